package bot

import (
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// A site is one platform as the bot sees it, and the [chat.Core] that its adapter sees.
type site struct {
	chat.Traits
	bot      *Bot
	platform chat.Platform
}

// callDeadline bounds each call to a platform. Telegram may sit out a flood wait of 8 s inside one.
const callDeadline = 20 * time.Second

func (s *site) Submit(e chat.Event) <-chan error { return s.bot.intake.submit(s, e) }

func (s *site) TileArt(t engine.Tile) []byte { return s.bot.renderer.Tile(render.Classic, t) }

func (s *site) Lead(ctx context.Context, duty string, work func(context.Context) error) error {
	return s.bot.store.Lead(ctx, s.qualify(duty), work)
}

func (s *site) Turn(ctx context.Context, name string, pace chat.Pace) error {
	return backoff.Sleep(ctx, s.bot.store.Reserve(ctx, s.qualify(name), pace.Every, pace.Burst))
}

func (s *site) qualify(id string) string { return s.Name + ":" + id }

func (s *site) chatID(address string) store.ChatID { return store.ChatID(s.qualify(address)) }

// playerID is empty for a user who cannot be a player.
func (s *site) playerID(u chat.User) store.PlayerID {
	if u.Anonymous || u.Bot || u.ID == "" {
		return ""
	}
	return store.PlayerID(s.qualify(string(u.ID)))
}

func (s *site) voice(languages ...string) words.Voice {
	return s.bot.words.Voice(s.CommandPrefix, languages...)
}

func (s *site) playerVoice(p *store.Player) words.Voice {
	return s.voice(p.Preferences.Language, p.Locale)
}

func (s *site) chatVoice(c *store.Chat) words.Voice {
	return s.voice(c.Preferences.Language, c.Locale)
}

// A destination is a place, with what it takes to write there.
type destination struct {
	site    *site
	id      store.ChatID
	place   chat.Place
	private bool
	// shut says that only an interaction can write there.
	shut bool
}

func (s *site) destination(c *store.Chat, topic string) destination {
	return destination{
		site:    s,
		id:      c.ID,
		place:   chat.Place{Chat: c.Address, Topic: topic, Embedded: c.Embedded},
		private: c.Private,
		shut:    c.Visiting || c.Refusing,
	}
}

// paceNames returns the names of the chat's pace and of the platform's.
func (d destination) paceNames() (own, overall string) {
	return d.site.qualify("chat:" + d.place.Chat), d.site.qualify("all chats")
}

// await waits for a turn to write, and reports whether it had to. It calls waiting before it sleeps.
// Turns are given in the order in which they are asked for, so a chat's boards and its one
// queue of messages take turns, and neither can starve the other.
func (d destination) await(ctx context.Context, waiting func()) (waited bool, err error) {
	pace, overallPace := d.site.GroupPace, d.site.OverallPace
	if d.private {
		pace = d.site.PrivatePace
	}
	if !d.site.bot.options.Pacing {
		pace, overallPace = chat.Pace{}, chat.Pace{}
	}
	own, overall := d.paceNames()
	turn := func(name string, p chat.Pace) {
		// After a sleep, look again for a pause that the platform asked for meanwhile.
		for ; err == nil; p = (chat.Pace{}) {
			wait := d.site.bot.store.Reserve(ctx, name, p.Every, p.Burst)
			if wait <= 0 {
				return
			}
			waiting()
			waited, err = true, backoff.Sleep(ctx, wait)
		}
	}
	turn(own, pace)
	turn(overall, overallPace)
	return waited, err
}

// learn keeps what a failed write says about the chat, and returns how long the platform asked to wait.
// The limits and refusals that an interaction meets are its own, and say nothing of the chat.
func (d destination) learn(ctx context.Context, failure error, throughInteraction bool) (wait time.Duration) {
	b := d.site.bot
	var change func(*ledger, *store.Chat)
	if flood, ok := errors.AsType[*chat.FloodError](failure); ok {
		b.metrics.floods.WithLabelValues(d.site.Name).Inc()
		name, overall := d.paceNames()
		if flood.Overall {
			name = overall
		}
		if !throughInteraction {
			b.store.Pause(ctx, name, flood.RetryAfter)
		}
		return flood.RetryAfter
	} else if moved, ok := errors.AsType[*chat.MovedError](failure); ok {
		change = func(l *ledger, c *store.Chat) { l.moveChat(d.site, c, moved.To) }
	} else if denied, ok := errors.AsType[*chat.NoPicturesError](failure); ok {
		change = func(_ *ledger, c *store.Chat) { c.NoPictures = denied.Permission }
	} else if errors.Is(failure, chat.ErrRefused) && !throughInteraction {
		change = func(_ *ledger, c *store.Chat) { c.Refusing = true }
	} else {
		return 0
	}
	err := b.update(ctx, func(l *ledger) {
		if c := l.chat(d.id); c != nil {
			change(l, c)
			l.saveChat(c)
		}
	})
	if err != nil {
		b.log.Warn("could not save what a chat refused", "chat", d.id, "error", err)
	}
	return 0
}

// isFinal reports whether the same write would fail again.
func isFinal(err error) bool {
	return errors.Is(err, chat.ErrGone) || errors.Is(err, chat.ErrRefused) || errors.Is(err, chat.ErrClosed) ||
		errors.Is(err, chat.ErrRejected) || errors.Is(err, chat.ErrExpired)
}

func retryBackoff() backoff.Backoff {
	return backoff.Backoff{Min: 250 * time.Millisecond, Max: 30 * time.Second}
}
