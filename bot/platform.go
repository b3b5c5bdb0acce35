package bot

import (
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

func (p *platform) chatVoice(c *store.Chat) words.Voice {
	return p.voice(c.Preferences.Language, c.Locale)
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

// follow shows a committed change in its chat, whoever made it.
func (ps *platforms) follow(c games.Change) {
	p := ps.of(c.Place.Chat)
	if p == nil {
		return
	}
	announce := func(compose func(*announcement) (delivery.Draft, bool)) {
		p.courier.Announce(c, func(tx *games.Tx, in *store.Chat) (delivery.Draft, words.Voice, bool) {
			a := &announcement{speaker{p, tx, p.chatVoice(in)}, c, in}
			d, ok := compose(a)
			return d, a.voice, ok
		})
	}
	switch c.Kind {
	case games.GameMoved, games.GameChanged, games.GameEnded, games.GameReplaced:
		p.courier.Redraw(c)
	case games.DuelEnded:
		announce((*announcement).duelOutcome)
	case games.DayEnded:
		announce((*announcement).summary)
	case games.ResultShared:
		announce((*announcement).sharedResult)
	}
}

// An announcement is a change on its way to becoming a message in a chat.
type announcement struct {
	speaker
	change games.Change
	in     *store.Chat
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
