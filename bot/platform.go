package bot

import (
	"context"
	"strings"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/commands"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/views"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// A platform is one chat service, with what serves it. It is the [chat.Core] that its adapter sees.
type platform struct {
	*views.Platform
	*commands.Handler
	courier *delivery.Courier
	bot     *Bot
}

// platformOf returns the platform that a chat is on, or nil if this process does not serve it.
func (b *Bot) platformOf(id store.ChatID) *platform {
	name, _, _ := strings.Cut(string(id), ":")
	for _, p := range b.platforms {
		if p.Name == name {
			return p
		}
	}
	return nil
}

func (p *platform) Submit(e chat.Event) <-chan error { return p.bot.intake.submit(p, e) }

func (p *platform) TileArt(t engine.Tile) []byte { return p.Renderer.Tile(render.Classic, t) }

func (p *platform) Lead(ctx context.Context, duty string, work func(context.Context) error) error {
	return p.bot.options.Store.Lead(ctx, p.Qualify(duty), work)
}

func (p *platform) AwaitPace(ctx context.Context, name string, pace chat.Pace) error {
	return backoff.Sleep(ctx, p.bot.options.Store.Reserve(ctx, p.Qualify(name), pace.Every, pace.Burst))
}
