// Package chat is the contract between the bot and its adapters.
//
// An adapter turns what happens on a platform into an [Event], and a [View] into that platform's message. It decides
// nothing about the game, and it neither rate-limits nor retries a message: each write is one attempt, whose failure it
// reports as one of this package's errors.
//
// All ids are the platform's own, and only its adapter reads them.
package chat

import (
	"context"
	"slices"
	"time"

	"chat2048/engine"
)

// A Platform is a chat service, as its adapter presents it. Its methods are safe for concurrent use.
type Platform interface {
	// Traits is cheap, and always gives the same answer.
	Traits() Traits
	// Run passes events to the core until ctx ends, and then returns nil. It retries during
	// outages, and returns an error only when retrying is useless, as with a refused token.
	// The other methods also work before Run and after it.
	Run(ctx context.Context, core Core) error
	// Connections reports the state of each connection over which events arrive.
	Connections() []Connection
	// Send posts a message.
	Send(ctx context.Context, to Place, v View) (MessageID, error)
	// Edit replaces all of a message. An edit that changes nothing succeeds.
	Edit(ctx context.Context, in Place, m MessageID, v View) error
	// Retire deletes a message. If the bot may not delete it, Retire removes the message's buttons and the bot's own
	// reactions.
	Retire(ctx context.Context, in Place, m MessageID) error
}

// Traits are what the bot needs to know about a platform.
type Traits struct {
	// Name is stored as the first part of every id. It also labels logs and metrics.
	Name string
	// CommandPrefix is what a player types before a command's name: "/" or "/2048 ".
	CommandPrefix string
	// PicturesFlicker says that replacing a picture makes the message flicker, so the auto style avoids pictures.
	PicturesFlicker bool
	// PicturesStay says that a message with a picture cannot be edited into a message without a picture.
	PicturesStay bool
	// Controls is the operator's default. It is empty on a platform where reactions cannot be used as controls.
	Controls Controls
	// These are the rate limits on sends and edits together: in one private chat, in one group, and overall.
	// Writes through an [Interaction] do not count.
	PrivatePace, GroupPace, OverallPace Pace
}

// Qualify prefixes an id with the platform's name, which makes it unique across platforms.
func (t Traits) Qualify(id string) string { return t.Name + ":" + id }

// A Pace is a rate limit. It allows Burst writes at once, and then one per interval Every. The zero Pace is no limit.
type Pace struct {
	Every time.Duration
	Burst int
}

// Controls says what a board is played with.
type Controls string

// The choices of controls.
const (
	Buttons   Controls = "buttons"
	Reactions Controls = "reactions"
	Both      Controls = "both"
)

// A Connection is one over which events arrive, such as a gateway shard. Health checks and metrics call it a link.
type Connection struct {
	Name string
	// Up says that the connection works. It is also true if another process holds it.
	Up bool
	// Trouble says why it is down, if the adapter knows.
	Trouble string
}

// A ModeratorLookup is a [Platform] that can be asked who is a moderator, because its events may have [RightsUnknown].
type ModeratorLookup interface {
	IsModerator(ctx context.Context, in Place, user UserID) (bool, error)
}

// A MemberLookup is a [Platform] that can be asked whether a user is in a group.
type MemberLookup interface {
	// Membership makes a request at each call, and caches nothing. It reads the group's ID and Server.
	// With an error, the result is [MembershipUnknown].
	Membership(ctx context.Context, group Chat, user UserID) (Membership, error)
}

// Membership says whether a user is in a group.
type Membership uint8

// The answers of a [MemberLookup].
const (
	// MembershipUnknown says that the platform will not tell.
	MembershipUnknown Membership = iota
	MembershipIn
	// MembershipOut says that the user has left, was banned, or was never there.
	MembershipOut
)

// A PrivateLinker is a [Platform] that has links which open a player's private chat with the bot.
type PrivateLinker interface {
	// PrivateLink returns a link that arrives as the command "start" with the payload as its arguments, or "" while it
	// cannot make one. A payload has at most 64 characters from A-Z a-z 0-9 _ and -.
	PrivateLink(payload string) string
}

// A PrivateOpener is a [Platform] on which the bot can write first to a user, as it does for a reminder that they asked for.
type PrivateOpener interface {
	// OpenPrivate returns the id of the user's private chat with the bot.
	OpenPrivate(ctx context.Context, user UserID) (string, error)
}

// Core is the bot, as an adapter sees it. Its methods are safe for concurrent use.
type Core interface {
	// Submit queues an event and never blocks. Call it in the order in which events arrived.
	//
	// The channel receives one value, and need not be read. Nil means that the adapter may confirm the
	// event to the platform: it was committed, refused for good or a repeat, or its player was told that
	// it is not saved. An error means that it should be delivered again, if the platform can do that.
	// Either way, the core answers the player.
	Submit(e Event) <-chan error
	// Commands lists the commands to register.
	Commands() []Command
	// Description says what the bot is: full in at most 512 characters, and short in at most 120.
	Description() (full, short Translations)
	// Offer returns a board that a user can place in any chat, and a title for it. It has no
	// picture. Presses on the placed message are events with [Chat.Embedded] set.
	Offer(from User) (title string, v View)
	// TileArt returns a 128×128 PNG of a tile, for a platform that has custom emoji.
	TileArt(t engine.Tile) []byte
	// Lead waits until this process holds the named duty, and then calls work. Of all the processes that
	// share the store, only one holds a duty at a time. If the duty is lost, work's context ends and Lead
	// waits again. Lead returns when work returns by itself, or with nil when ctx ends.
	Lead(ctx context.Context, duty string, work func(context.Context) error) error
	// AwaitPace waits until the named rate limit allows one more request. All processes on the store share the limit.
	AwaitPace(ctx context.Context, name string, pace Pace) error
}

// A Command is one entry of the command menu.
type Command struct {
	Name        string
	Description Translations
	// Options lists the command's options, with the required options first.
	Options []Option
}

// TakesUser reports whether the command has an option that names a user.
func (c Command) TakesUser() bool {
	return slices.ContainsFunc(c.Options, func(o Option) bool { return o.Kind == UserOption })
}

// Translations maps "en", "es", "pt-BR", "ru" and "zh" (simplified) to a text. That of a command or an option
// has at most 100 characters.
type Translations map[string]string

// An Option is a command's argument, for a platform whose commands have structured arguments. An adapter joins the values
// that were given into [Event.Args], with spaces.
type Option struct {
	Name        string
	Description Translations
	Kind        OptionKind
	Required    bool
	// Choices lists the allowed values, or is empty if any value is allowed. Each is shown as it is.
	Choices []string
}

// An OptionKind is the type of an option's value.
type OptionKind uint8

// The kinds of option. A UserOption arrives as [Event.Target].
const (
	TextOption OptionKind = iota
	NumberOption
	UserOption
)
