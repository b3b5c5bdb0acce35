package games

import (
	"cmp"
	"strings"
	"time"

	"chat2048/store"
)

// Settings, standings, streaks and leaderboards belong to a group, and games to a place in it. A group
// is a chat, unless that is one of a server's channels. The server then has a record like a chat's.

// groupOf returns the id of the group that a chat on a server, or on none, belongs to.
func groupOf(c store.ChatID, server string) store.ChatID {
	if server == "" {
		return c
	}
	platform, _, _ := strings.Cut(string(c), ":")
	return store.ChatID(platform + ":server:" + server)
}

func groupID(c *store.Chat) store.ChatID { return groupOf(c.ID, c.Server) }

// Group returns the record of a chat's group. That of a new server is not stored unless it is saved.
func (tx *Tx) Group(c *store.Chat) *store.Chat {
	id := groupID(c)
	if id == c.ID {
		return c
	}
	if tx.Chat(id) == nil {
		tx.held.chats.hold(id, &store.Chat{ID: id, Server: c.Server})
	}
	return tx.Chat(id)
}

// Settings are a chat's own choices, and its group's where it has made none.
type Settings struct {
	store.Preferences
	Mode store.Mode
	// Assistance allows help in a shared game.
	Assistance bool
}

// Settings returns those in force in a chat.
func (tx *Tx) Settings(c *store.Chat) Settings {
	group := tx.Group(c)
	s := Settings{Preferred(c.Preferences, group.Preferences), group.Mode, group.Assistance}
	if HasOwnMode(c) {
		s.Mode = c.Mode
	}
	if HasOwnAssistance(c) {
		s.Assistance = c.Assistance
	}
	return s
}

// HasOwnMode reports whether a channel does not follow its server's mode.
func HasOwnMode(c *store.Chat) bool { return c.OwnMode || c.Mode != store.FreeForAll }

// HasOwnAssistance reports whether a channel does not follow its server on help in shared games.
func HasOwnAssistance(c *store.Chat) bool { return c.OwnAssistance || c.Assistance }

// Preferred fills the gaps in some preferences from others.
func Preferred(own, others store.Preferences) store.Preferences {
	return store.Preferences{
		Style: cmp.Or(own.Style, others.Style), Theme: cmp.Or(own.Theme, others.Theme),
		Controls: cmp.Or(own.Controls, others.Controls), Language: cmp.Or(own.Language, others.Language),
	}
}

// IsGroup reports whether several people can be in a chat.
func IsGroup(c *store.Chat) bool { return !c.Private && !c.Embedded }

// canPostIn reports whether the bot can write to a chat unasked. A server's own record is no chat.
func canPostIn(c *store.Chat) bool {
	return c != nil && !c.Visiting && !c.Refusing && (c.Server == "" || c.ID != groupID(c))
}

// homeOr returns the place that a chat's group has chosen for its announcements, or else the other.
func (tx *Tx) homeOr(c *store.Chat, other store.Place) store.Place {
	if home := tx.Chat(tx.Group(c).Home.Chat); canPostIn(home) {
		return tx.Group(c).Home
	}
	return other
}

// freshGreeting is how long a greeting stands for another. Adding the bot by a link also sends it a command.
const freshGreeting = 30 * time.Second

// Greet reports whether the bot is to introduce itself to a chat's group, which it is unless it has just done so.
func (tx *Tx) Greet(c *store.Chat) bool {
	group := tx.Group(c)
	if tx.Now.Sub(group.Greeted).Abs() < freshGreeting {
		return false
	}
	group.Greeted = tx.Now
	tx.SaveChat(group)
	return true
}

// Arrive owes a group that has just added the bot its greeting, in the actor's place.
func (tx *Tx) Arrive(a Actor) {
	if IsGroup(a.Chat) && tx.Greet(a.Chat) {
		tx.owe(Change{Kind: BotAdded, Place: a.Place()})
	}
}
