// Package conversation tests the bot as players meet it, through any adapter.
//
// An adapter's tests implement [Driver] over their stand-in for the platform and call [Run].
// Everything happens in a testing/synctest bubble, whose clock starts at midnight UTC, so the
// stand-in must be reached over in-memory connections.
package conversation

import (
	"chat2048/bot/internal/chat"
	"chat2048/store"
)

// A Driver plays the part of a platform and its users. None of its methods waits for the bot.
type Driver interface {
	// Platform returns a new adapter that talks to the stand-in. It is called at each start of the bot.
	Platform() chat.Platform
	// Type sends a command.
	Type(who Person, in Room, c Command)
	// Press taps a button. A link is followed as the platform would follow it.
	Press(who Person, m Message, b Button)
	// Messages returns the bot's messages that a person sees in a room, oldest first.
	Messages(who Person, in Room) []Message
	// Toasts returns the pop-up notices that a person has been shown, oldest first.
	Toasts(who Person) []string
}

// A Person is a user of the platform. There are three, with the ids 1 to 3. The first is the group's moderator.
type Person struct {
	ID int
	// Name is replaced if the driver is a [Namer].
	Name      string
	Moderator bool
}

// A Namer is a [Driver] whose platform chooses its users' names.
type Namer interface {
	Name(id int) string
}

// A Keeper is a [Driver] that chooses the store. With any other driver, the bot gets a new store file.
type Keeper interface {
	Store() store.Options
}

// A Room is a chat.
type Room int

// The rooms. Everyone is in the one group, and has a private chat with the bot.
const (
	Group Room = iota
	Private
)

// A Command is a command that a person types. Name has no prefix. The options' names matter only on a platform that has named options.
type Command struct {
	Name    string
	Options []Option
	// Target is the user whom the command names, or replies to.
	Target *Person
}

// An Option is one argument of a command.
type Option struct{ Name, Value string }

// A Message is what a person sees of one of the bot's messages.
type Message struct {
	ID   string
	Room Room
	// Text is all of its text, with no markup or escapes, and each row of a grid on a line of its own.
	Text    string
	File    []byte
	Buttons []Button
}

// A Button's Label includes its emoji.
type Button struct{ Label, Data, URL string }
