package web

import (
	"context"
	"net/url"

	"chat2048/bot/internal/chat"
)

// appPath is where the page serves the swipe app, behind its own guard.
const appPath = "/app"

var (
	_ chat.AppHost     = (*Adapter)(nil)
	_ chat.AppLauncher = interaction{}
)

// HostsApp reports whether the page was given the app.
func (a *Adapter) HostsApp() bool { return a.app != nil }

// AppSetup is empty: the app opens in the page's own tab.
func (*Adapter) AppSetup(context.Context) chat.AppSetup { return chat.AppSetup{} }

// Prove believes whichever player and chat the app names, as the page itself does.
func (*Adapter) Prove(_ context.Context, proof string) (chat.Visit, error) {
	seat, err := url.ParseQuery(proof)
	p := player(seat.Get("player"))
	c, ok := p.chatNamed(seat.Get("chat"))
	if err != nil || !ok || !p.exists() {
		return chat.Visit{}, chat.ErrUnproven
	}
	return chat.Visit{User: p.user(), Chat: c}, nil
}

// LaunchApp sends the tab to the app.
func (i interaction) LaunchApp(context.Context) error {
	select {
	case i.tab.launches <- struct{}{}:
	default: // It has been asked already.
	}
	return nil
}
