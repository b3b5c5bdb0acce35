package chat

import (
	"context"
	"errors"
)

// ErrUnproven says that what a page offered as proof of its player is wrong, old or missing.
var ErrUnproven = errors.New("the player is not proven")

// An AppHost is a [Platform] whose clients can show the app. It is an [AppLinker] too,
// or else the responders of its presses are [AppLauncher]s.
type AppHost interface {
	// HostsApp is cheap, and reports whether the operator has set the app up for this platform.
	HostsApp() bool
	// AppSetup may be incomplete while the platform cannot be reached.
	AppSetup(ctx context.Context) AppSetup
	// Prove checks what the page got from the platform's client. It fails with [ErrUnproven],
	// or with another error if a new attempt may work. No error holds any part of the proof.
	Prove(ctx context.Context, proof string) (Visit, error)
}

// AppSetup is what the app's page needs to run in a platform's clients.
type AppSetup struct {
	// ClientID is given to the page, for the platform's bridge.
	ClientID string
	// Origin is the page's origin if the platform serves it through a proxy.
	Origin string
	// Framers lists the sites that may frame the page, as sources of a content policy.
	Framers []string
	// Invite is a link that leads a player's friends to the bot.
	Invite string
}

// A Visit is what a platform vouches for about someone who has opened the app.
type Visit struct {
	User User
	// Chat is one that the user is surely in.
	Chat Chat
	// Link is what was given to [AppLinker.AppButton], if it came back in the proof. Anyone can pass it on.
	Link string
	// Grant is given to the page, for the platform's bridge.
	Grant string
}

// An AppLinker is an [AppHost] whose buttons open the app without the bot hearing of it.
type AppLinker interface {
	// AppButton returns a button, without a label, that opens the app with a link of at most
	// 40 of A-Z a-z 0-9 _ and -. It reports false if there is none for this kind of chat.
	AppButton(link string, private bool) (Button, bool)
	// IsMember reports false if the platform will not tell.
	IsMember(ctx context.Context, in Place, user UserID) (bool, error)
}

// An AppLauncher is a [Responder] that can answer a press by opening the app for its player.
type AppLauncher interface {
	// LaunchApp must be the first answer.
	LaunchApp(ctx context.Context) error
}
