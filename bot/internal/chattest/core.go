package chattest

import (
	"context"
	"slices"
	"sync"

	"golang.org/x/time/rate"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
)

// A Core is a fake [chat.Core], for testing an adapter without the bot. Set its fields before the adapter starts.
type Core struct {
	// Menu is what Commands returns.
	Menu []chat.Command
	// OnSubmit, if set, gives the result of each event. Otherwise every event succeeds at once.
	OnSubmit func(chat.Event) <-chan error
	// OnLead, if set, replaces Lead. Otherwise every duty is granted at once.
	OnLead func(ctx context.Context, duty string, work func(context.Context) error) error

	mu     sync.Mutex
	events []chat.Event
	turns  sync.Map // of *rate.Limiter, by name
}

// Events returns every event that has been submitted, oldest first.
func (c *Core) Events() []chat.Event {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.events)
}

func (c *Core) Submit(e chat.Event) <-chan error {
	c.mu.Lock()
	c.events = append(c.events, e)
	c.mu.Unlock()
	if c.OnSubmit != nil {
		return c.OnSubmit(e)
	}
	done := make(chan error, 1)
	done <- nil
	return done
}

func (c *Core) Lead(ctx context.Context, duty string, work func(context.Context) error) error {
	if c.OnLead != nil {
		return c.OnLead(ctx, duty, work)
	}
	return work(ctx)
}

func (c *Core) AwaitPace(ctx context.Context, name string, pace chat.Pace) error {
	limiter, _ := c.turns.LoadOrStore(name, rate.NewLimiter(rate.Every(pace.Every), pace.Burst))
	return limiter.(*rate.Limiter).Wait(ctx)
}

func (c *Core) Commands() []chat.Command { return c.Menu }

func (*Core) TileArt(t engine.Tile) []byte { return []byte{byte(t)} }

func (*Core) Description() (full, short chat.Translations) {
	return chat.Translations{"en": "Slide tiles", "pt-BR": "Deslize"}, chat.Translations{"en": "2048"}
}

func (*Core) Offer(from chat.User) (string, chat.View) {
	return "Play 2048", chat.View{Title: from.Name, Grid: "2 .\n. 2", Buttons: [][]chat.Button{{{Emoji: "⬅️", Data: "left"}}}}
}
