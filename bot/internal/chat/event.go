package chat

import (
	"context"
	"time"

	"chat2048/engine"
)

// The platform's ids.
type (
	UserID    string
	MessageID string
)

// A Place is where a message goes.
type Place struct {
	Chat string
	// Topic is a part of the chat that shares its rate limit and its settings, such as a forum topic.
	Topic string
	// Embedded is [Chat.Embedded].
	Embedded bool
}

// A Chat is where an event happened.
type Chat struct {
	ID    string
	Topic string
	// Server is the id of the group of chats that this one belongs to, if any.
	Server string
	// Private says that the user is alone here with the bot.
	Private bool
	// Embedded says that the chat is a single message, placed from [Core.Offer] in a chat that
	// the bot cannot see. ID and [Event.Message] are both that message's id. It can only be
	// edited, and never holds a picture.
	Embedded bool
	// Visiting says that the bot is no member here, and can write only through an [Interaction].
	Visiting bool
	// Locale is the chat's language as an IETF tag, if the platform has one.
	Locale string
	// Missing is what the bot may not do here, or nil if the event does not tell.
	Missing *Missing
}

// Missing holds, for each thing that the bot may not do, the platform's name for the permission it lacks.
type Missing struct {
	Pictures  string
	Reactions string
	// Posting is about [Platform.Send] and [Platform.Edit]; an [Interaction] still works.
	Posting string
}

// A User is whoever caused an event, or is named in one.
type User struct {
	ID UserID
	// Name is as the user typed it, and is theirs in every chat. It is empty if the event does not tell.
	Name string
	// Nickname is what the user goes by in the event's server alone, if that is another name.
	Nickname string
	// Username is what others type after an @ to name the user, on a platform where that arrives as text.
	Username string
	// Locale is an IETF tag, if the event tells.
	Locale string
	Bot    bool
	// Anonymous marks a placeholder that many people share. It never becomes a player.
	Anonymous bool
}

// Rights says whether an event's user is a moderator of its chat.
type Rights uint8

// The rights. The core resolves RightsUnknown through [ModeratorLookup] when it matters.
const (
	RightsNone Rights = iota
	RightsModerator
	RightsUnknown
)

// An EventKind says which of an event's fields matter.
type EventKind uint8

// The kinds of event.
const (
	// Typed is a command: Command, Args and Target.
	Typed EventKind = iota + 1
	// Pressed is a button: Message and Data.
	Pressed
	// Reacted is an arrow reaction that counts as a press: Message and Direction.
	Reacted
	// Moved says that the chat had the id MovedFrom before. It has no user.
	Moved
	// Removed says that the bot was blocked in the chat, or removed from it. It has no user.
	Removed
	// Unreadable is an event of which nothing is known but how to answer it.
	Unreadable
	// Returned says that the user is back in a chat whose messages are lost. The game that they had
	// in hand is shown again. If there is none, the event is only acknowledged, and nothing is stored.
	Returned
	// Joined says that the bot has just been added to the chat's group, and may post in this chat.
	// It has no user, and a reconnect or the end of an outage is none.
	Joined
)

// An Event is something that happened on a platform.
type Event struct {
	Kind EventKind
	// ID is the same for each delivery of this event, and is never that of another.
	// Ids that grow with time are cheapest to store.
	ID string
	// Redelivered says that the platform delivers this event again unless it is confirmed.
	Redelivered bool
	Chat        Chat
	User        User
	Rights      Rights

	// Command is the command's name in lower case. The core answers unknown ones.
	// It is empty for other text in a private chat, all of which is then in Args.
	Command string
	// Addressed says that the command was surely meant for this bot. If not, an unknown one is ignored.
	Addressed bool
	Args      string
	// Target is the user whom the command names or replies to.
	Target *User
	// Source is the user's own message that holds the command, where it has one.
	Source MessageID

	Message MessageID
	// Data is the pressed button's [Button.Data], or a forgery.
	Data string
	// Absent says that the message is known to have no such button now.
	Absent    bool
	Direction engine.Direction
	MovedFrom string

	// Responder answers the event. It is nil where a platform has no way to, as for a
	// reaction. It may be an [Interaction].
	Responder Responder
}

// A Responder answers one event. Its methods are safe for concurrent use.
type Responder interface {
	// Acknowledge ends the player's wait, with a notice that only they see if it is not
	// empty. A notice is plain text, which the adapter escapes and cuts to fit. If the event
	// has been answered already, an empty notice does nothing, and any other is shown if it can be.
	Acknowledge(ctx context.Context, notice string) error
}

// An Interaction is a [Responder] that can also write messages, private ones too, outside
// the chat's pace. The first call of any of its methods is the answer to the event, and
// calls take effect one at a time. A command is never acknowledged with an empty notice
// before something else has answered it.
type Interaction interface {
	Responder
	// Send posts a message in the event's chat.
	Send(ctx context.Context, v View) (MessageID, error)
	// Edit replaces all of the pressed message, or of one that Send returned.
	// It fails with [ErrExpired] if this interaction cannot reach the message.
	Edit(ctx context.Context, m MessageID, v View) error
	// Expires is when Send and Edit stop working.
	Expires() time.Time
}

// A Remover is an [Interaction] that can delete what it could edit. If that is its first call, it also acknowledges the event.
type Remover interface {
	Remove(ctx context.Context, m MessageID) error
}
