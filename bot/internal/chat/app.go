package chat

import (
	"context"
	"errors"
)

// ErrUnproven says that the app's page could not prove who its player is: the proof is wrong, too old or missing.
var ErrUnproven = errors.New("the player is not proven")

// ErrNoLaunch says that the platform's client is not sure to run the app here, so no launch was tried.
var ErrNoLaunch = errors.New("the app may not run here")

// An AppHost is a [Platform] whose clients can show the app. So that players can open the app, the platform must also be
// an [AppLinker], or the responders of its presses must be [AppLauncher]s.
type AppHost interface {
	// HostsApp is cheap, and reports whether the operator has set the app up for this platform.
	HostsApp() bool
	// AppSetup returns what the page needs. It may be incomplete while the platform cannot be reached.
	AppSetup(ctx context.Context) AppSetup
	// Prove verifies the sign-in data that the page got from the platform's client. It fails with
	// [ErrUnproven], or with another error if a retry may work. No error holds any part of the proof.
	Prove(ctx context.Context, proof string) (Visit, error)
}

// AppSetup is what the app's page needs to run in a platform's clients.
type AppSetup struct {
	// ClientID is the id that the page needs to talk to the platform's client.
	ClientID string
	// Origin is the page's origin if the platform serves it through a proxy.
	Origin string
	// Framers lists the sites that may show the page in a frame, as Content-Security-Policy sources.
	Framers []string
	// FrameParameter, if set, names a query parameter that the platform adds whenever it frames the page. Any site may
	// frame a page that has this parameter, because some clients frame it from a local file, which no
	// Content-Security-Policy source matches. Such a page accepts only this platform's proof.
	FrameParameter string
	// Invite is a link that leads a player's friends to the bot.
	Invite string
	// StaysOpen says that a launch does not load the page again if it is open, so the page must follow launches itself.
	StaysOpen bool
}

// A Visit is what the platform has confirmed about someone who opened the app.
type Visit struct {
	User User
	// Chat is a chat that the user is known to be in.
	Chat Chat
	// Link is the value given to [AppLinker.AppButton], if the proof includes it. It proves nothing, since anyone can forward a link.
	Link string
	// Grant is an access token that the page needs to talk to the platform's client.
	Grant string
}

// An AppLinker is an [AppHost] whose buttons open the app directly, without sending the bot an event.
type AppLinker interface {
	// AppButton returns a button, without a label, that opens the app with a link. The link has at most 40 characters
	// from A-Z a-z 0-9 _ and -. AppButton reports false if this kind of chat can have no such button.
	AppButton(link string, private bool) (Button, bool)
}

// An AppLauncher is a [Responder] that can answer a press by opening the app for its player.
type AppLauncher interface {
	// LaunchApp opens the app. It must be the first answer to the press. If it fails, with
	// [ErrNoLaunch] or otherwise, the press can still be given another answer.
	LaunchApp(ctx context.Context) error
}

// A BrowserHost is an [AppHost] whose players get a sign-in link for their browser wherever the app cannot be launched.
// The responders of its presses must be [Interaction]s, since nobody else may see the link.
type BrowserHost interface {
	// AppURL returns the app's public address.
	AppURL() string
}
