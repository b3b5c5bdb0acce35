package discord

import (
	"context"
	"encoding/base64"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/engine"
)

const (
	// topEmojiTile is 131072, the largest tile of a 4×4 game.
	topEmojiTile engine.Tile = 17
	// uploadDelay comes before each round of uploads. It lets the boards be redrawn first after a start, and it
	// gives an earlier upload that timed out, in this process or another, time to show up in the list.
	uploadDelay = 3 * time.Second
	uploadEvery = 250 * time.Millisecond
)

// An emojiSet holds the markup of each tile's emoji, or "" for a tile that has none.
type emojiSet [topEmojiTile + 1]string

// covers reports whether the set has an emoji for every cell of the board. The set and the board may each be nil.
func (s *emojiSet) covers(board *engine.Board) bool {
	if s == nil || board == nil {
		return false
	}
	for cell := range board.Cells() {
		if tile := board.At(cell); tile > topEmojiTile || s[tile] == "" {
			return false
		}
	}
	return true
}

func (s *emojiSet) write(b *strings.Builder, board *engine.Board) {
	b.Grow(board.Cells() * (len(s[0]) + 4))
	for cell := range board.Cells() {
		if cell > 0 && cell%board.Size() == 0 {
			b.WriteByte('\n')
		}
		b.WriteString(s[board.At(cell)])
	}
}

// emojiName returns the name of a tile's emoji, which screen readers read out. Discord refuses a name as short as "2".
func emojiName(t engine.Tile) string { return "tile_" + strconv.FormatInt(t.Value(), 10) }

// provideTiles finds the application's tile emoji, and uploads the missing emoji.
func (a *Adapter) provideTiles(ctx context.Context, core chat.Core, app string) {
	endpoint := discordgo.EndpointApplication(app) + "/emojis" // discordgo has no application emoji.
	set, err := a.listTiles(ctx, endpoint)
	if err == nil && slices.Contains(set[:], "") {
		err = core.Lead(ctx, "emoji", func(ctx context.Context) error { return a.uploadTiles(ctx, core, endpoint) })
	}
	if err != nil && ctx.Err() == nil {
		a.log.Warn("boards on Discord do without some tile emoji until the next start", "err", err)
	}
}

func (a *Adapter) listTiles(ctx context.Context, endpoint string) (emojiSet, error) {
	var list struct {
		Items []discordgo.Emoji `json:"items"`
	}
	err := a.retryForever("list the tile emoji").Do(ctx, func(ctx context.Context) error {
		return a.rest.request(ctx, route{}, http.MethodGet, endpoint, nil, &list)
	})
	var set emojiSet
	if err != nil {
		return set, err
	}
	for tile := range topEmojiTile + 1 {
		name := emojiName(tile)
		if i := slices.IndexFunc(list.Items, func(e discordgo.Emoji) bool { return e.Name == name }); i >= 0 {
			set[tile] = list.Items[i].MessageFormat()
		}
	}
	a.tiles.Store(new(set))
	return set, nil
}

// uploadTiles uploads the missing emoji. It lists them again before each attempt, because an upload that seemed to fail may have succeeded.
func (a *Adapter) uploadTiles(ctx context.Context, core chat.Core, endpoint string) error {
	retry := backoff.Retry{Final: isFinal, Pausing: func(err error, _ time.Duration) {
		a.log.Debug("could not upload a tile emoji", "err", err)
	}}
	return retry.Do(ctx, func(ctx context.Context) error {
		if err := backoff.Sleep(ctx, uploadDelay); err != nil {
			return err
		}
		set, err := a.listTiles(ctx, endpoint)
		for tile := engine.Tile(0); err == nil && tile <= topEmojiTile; tile++ {
			if set[tile] == "" {
				set[tile], err = a.uploadTile(ctx, endpoint, tile, core.TileArt(tile))
				a.tiles.Store(new(set))
			}
		}
		return err
	})
}

func (a *Adapter) uploadTile(ctx context.Context, endpoint string, tile engine.Tile, png []byte) (string, error) {
	upload := discordgo.EmojiParams{Name: emojiName(tile), Image: "data:image/png;base64," + base64.StdEncoding.EncodeToString(png)}
	calling, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var made discordgo.Emoji
	if err := a.rest.request(calling, route{}, http.MethodPost, endpoint, upload, &made); err != nil {
		return "", err
	}
	return made.MessageFormat(), backoff.Sleep(ctx, uploadEvery)
}
