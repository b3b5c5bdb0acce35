package bot

import (
	"cmp"
	"context"
	"strings"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// A platform is one chat service as the features see it.
type platform struct {
	chat.Traits
	*tools
	adapter chat.Platform
	courier *delivery.Courier
}

func (p *platform) chatID(address string) store.ChatID { return store.ChatID(p.Qualify(address)) }

// playerID is empty for a user who cannot be a player.
func (p *platform) playerID(u chat.User) store.PlayerID {
	if u.Anonymous || u.Bot || u.ID == "" {
		return ""
	}
	return store.PlayerID(p.Qualify(string(u.ID)))
}

func (p *platform) voice(languages ...string) words.Voice {
	return p.words.Voice(p.CommandPrefix, languages...)
}

// userID undoes playerID.
func (p *platform) userID(id store.PlayerID) chat.UserID {
	return chat.UserID(strings.TrimPrefix(string(id), p.Qualify("")))
}

// speakTo returns the speaker of what is meant for a player in a chat, or, with a blank player, for all who are there.
// A choice of language goes before the language of anyone's app.
func (p *platform) speakTo(tx *games.Tx, player *store.Player, in *store.Chat) speaker {
	group := tx.Group(in)
	return speaker{p, tx, p.voice(player.Preferences.Language, tx.Settings(in).Language, cmp.Or(player.Locale, in.Locale, group.Locale)), in}
}

func (p *platform) speakIn(tx *games.Tx, in *store.Chat) speaker {
	return p.speakTo(tx, tx.Player(in.With), in)
}

// platforms are those that this process serves.
type platforms struct{ all []*platform }

// of returns the platform that a chat is on, or nil.
func (ps *platforms) of(id store.ChatID) *platform {
	name, _, _ := strings.Cut(string(id), ":")
	for _, p := range ps.all {
		if p.Name == name {
			return p
		}
	}
	return nil
}

// core is the [chat.Core] that a platform's adapter sees.
type core struct {
	*platform
	intake *intake
	peers  *store.Store
}

func (c core) Submit(e chat.Event) <-chan error { return c.intake.submit(c.platform, e) }

func (c core) TileArt(t engine.Tile) []byte { return c.renderer.Tile(render.Classic, t) }

func (c core) Lead(ctx context.Context, duty string, work func(context.Context) error) error {
	return c.peers.Lead(ctx, c.Qualify(duty), work)
}

func (c core) Turn(ctx context.Context, name string, pace chat.Pace) error {
	return backoff.Sleep(ctx, c.peers.Reserve(ctx, c.Qualify(name), pace.Every, pace.Burst))
}
