package web

import (
	"context"
	"net/url"

	"chat2048/bot/internal/chat"
)

// appPath is where the page serves the app. Its requests pass through [guard] too.
const appPath = "/app"

var (
	_ chat.AppHost     = (*Adapter)(nil)
	_ chat.AppLauncher = interaction{}
)

// HostsApp reports whether the page was given the app.
func (a *Adapter) HostsApp() bool { return a.app != nil }

// AppSetup is empty: the app opens in the page's own tab.
func (*Adapter) AppSetup(context.Context) chat.AppSetup { return chat.AppSetup{} }

// Prove accepts whichever player and chat the app names, because the page has no accounts.
func (*Adapter) Prove(_ context.Context, proof string) (chat.Visit, error) {
	fields, err := url.ParseQuery(proof)
	p := player(fields.Get("player"))
	c, ok := p.chatNamed(fields.Get("chat"))
	if err != nil || !ok || !p.exists() {
		return chat.Visit{}, chat.ErrUnproven
	}
	return chat.Visit{User: p.user(), Chat: c}, nil
}

// LaunchApp sends the tab to the app.
func (i interaction) LaunchApp(context.Context) error {
	select {
	case i.tab.launches <- struct{}{}:
	default: // A launch is already waiting.
	}
	return nil
}
