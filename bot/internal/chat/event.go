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
	// Topic is a part of the chat, such as a forum topic. All topics share the chat's rate limit and settings.
	Topic string
	// Embedded has the same meaning as [Chat.Embedded].
	Embedded bool
}

// A Chat is where an event happened.
type Chat struct {
	ID    string
	Topic string
	// Server is the id of the Discord server, or the like, that the chat belongs to, if any.
	Server string
	// Private says that the user is alone here with the bot.
	Private bool
	// Embedded says that this is not a real chat, but one message that a user posted from [Core.Offer]
	// in a chat that the bot cannot see. ID and [Event.Message] are both that message's id. The message
	// can only be edited, and never holds a picture.
	Embedded bool
	// Visiting says that the bot is not a member here, and can write only through an [Interaction].
	Visiting bool
	// Locale is the chat's language as an IETF tag, if the platform has one.
	Locale string
	// Missing is what the bot may not do here, or nil if the event does not say.
	Missing *Missing
}

// Missing holds, for each thing that the bot may not do, the platform's name for the permission that it lacks.
// An empty field means that the bot may do that thing.
type Missing struct {
	Pictures  string
	Reactions string
	// Posting is about [Platform.Send] and [Platform.Edit]; an [Interaction] still works.
	Posting string
}

// A User is whoever caused an event, or is named in one.
type User struct {
	ID UserID
	// Name is the name that the user chose for all chats. It is empty if the event does not include it.
	Name string
	// Nickname is the user's name in the event's server, if that differs from Name.
	Nickname string
	// Username is what others type after an @. It is set only on a platform where such a mention arrives as plain text.
	Username string
	// Locale is the user's language as an IETF tag, if the event includes it.
	Locale string
	Bot    bool
	// Anonymous marks an id that many people share, such as the id of all anonymous admins. It never becomes a player.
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

// An EventKind says what happened, and so which of an event's fields are set.
type EventKind uint8

// The kinds of event.
const (
	// Typed is a command. It sets Command, Args and Target.
	Typed EventKind = iota + 1
	// Pressed is a button press. It sets Message and Data.
	Pressed
	// Reacted is an arrow reaction that counts as a press. It sets Message and Direction.
	Reacted
	// Moved says that the chat had the id MovedFrom before. It has no user.
	Moved
	// Removed says that the bot was blocked in the chat, or removed from it. It has no user.
	Removed
	// Unreadable is an event that the adapter could not read. Only its ID and Responder are set.
	Unreadable
	// Returned says that the user has come back to a chat whose messages were lost. The core shows their
	// current game again. If they have none, it only acknowledges the event, and stores nothing.
	Returned
	// Joined says that the bot has just been added to the chat's group, and may post in this chat.
	// It has no user. An adapter does not send it after a reconnect or an outage.
	Joined
	// Left says that User has left the chat's group, or was banned from it. Entered says that User has
	// joined it, perhaps again. Neither has a Responder. A platform may never send them, or skip some.
	Left
	Entered
)

// An Event is something that happened on a platform.
type Event struct {
	Kind EventKind
	// ID is unique to this event, and stays the same if the platform delivers the event again.
	// Ids that grow with time are cheapest to store.
	ID string
	// Redelivered says that the platform delivers this event again unless it is confirmed.
	Redelivered bool
	Chat        Chat
	User        User
	Rights      Rights
	// Membership is set by the core alone, once it has looked up whether the user is in a group that the event leads to.
	Membership *Membership

	// Command is the command's name in lower case. The core answers unknown commands. Command is empty for other text in
	// a private chat, all of which is then in Args.
	Command string
	// Addressed says that the command was surely meant for this bot. If it is false, an unknown command is ignored.
	Addressed bool
	Args      string
	// Target is the user whom the command names or replies to.
	Target *User
	// Source is the user's own message that holds the command, if the platform has such a message.
	Source MessageID

	Message MessageID
	// Data is the pressed button's [Button.Data]. A client can forge it.
	Data string
	// Absent says that the message is known not to have a button with this Data.
	Absent    bool
	Direction engine.Direction
	MovedFrom string

	// Responder answers the event, and may be an [Interaction]. It is nil if the platform has no way
	// to answer, as for a reaction.
	Responder Responder
}

// A Responder answers one event. Its methods are safe for concurrent use.
type Responder interface {
	// Acknowledge stops the player's loading indicator. If notice is not empty, it is shown to that player alone. It is
	// plain text, which the adapter escapes and cuts to fit. If the event has been answered already, an empty notice does
	// nothing, and any other notice is shown if the platform allows that.
	Acknowledge(ctx context.Context, notice string) error
}

// An Interaction is a [Responder] that can also write messages, including private ones. Its writes
// do not count toward the chat's rate limit. The first call of any method answers the event, and calls
// take effect one at a time. An empty notice cannot be the first answer to a command.
type Interaction interface {
	Responder
	// Send posts a message in the event's chat.
	Send(ctx context.Context, v View) (MessageID, error)
	// Edit replaces the whole of a message, which must be the pressed message or a message that Send posted. It fails
	// with [ErrExpired] if this interaction cannot reach the message.
	Edit(ctx context.Context, m MessageID, v View) error
	// Expires is when Send and Edit stop working.
	Expires() time.Time
}

// A Remover is an [Interaction] that can delete the messages that it can edit. As a first call, Remove also acknowledges the event.
type Remover interface {
	Remove(ctx context.Context, m MessageID) error
}
