// Package groups has the rules of a group: its settings, its members and where its announcements go.
//
// A group is a Telegram group or a Discord server. Settings, standings, streaks and leaderboards
// belong to the group, and games to a place in it.
package groups

import (
	"cmp"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// Settings are the choices in force in a chat. Where the chat has made no choice, its group's choice applies.
type Settings struct {
	store.Preferences
	Mode store.Mode
	// Assistance allows help in a shared game.
	Assistance bool
}

// SettingsOf returns the settings in force in a chat.
func SettingsOf(tx *ledger.Tx, c *store.Chat) Settings {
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

// HasOwnMode reports whether a channel overrides its server's mode.
func HasOwnMode(c *store.Chat) bool { return c.OwnMode || c.Mode != store.FreeForAll }

// HasOwnAssistance reports whether a channel overrides its server on help in shared games.
func HasOwnAssistance(c *store.Chat) bool { return c.OwnAssistance || c.Assistance }

// Preferred returns own, with each empty field taken from others.
func Preferred(own, others store.Preferences) store.Preferences {
	return store.Preferences{
		Style: cmp.Or(own.Style, others.Style), Theme: cmp.Or(own.Theme, others.Theme),
		Controls: cmp.Or(own.Controls, others.Controls), Language: cmp.Or(own.Language, others.Language),
	}
}

// HomeOr returns the place that a chat's group has chosen for its announcements, or else the fallback.
func HomeOr(tx *ledger.Tx, c *store.Chat, fallback store.Place) store.Place {
	if home := tx.Group(c).Home; tx.Chat(home.Chat).CanPost() {
		return home
	}
	return fallback
}

// greetingGap is the least time between two greetings. Adding the bot by a link also sends it a command, which would greet again.
const greetingGap = 30 * time.Second

// Greet reports whether the bot should introduce itself to a chat's group, and if so notes that it has.
func Greet(tx *ledger.Tx, c *store.Chat) bool {
	group := tx.Group(c)
	if tx.Now.Sub(group.Greeted).Abs() < greetingGap {
		return false
	}
	group.Greeted = tx.Now
	tx.SaveChat(group)
	return true
}

// BotAdded queues the greeting for a group that has just added the bot.
func BotAdded(tx *ledger.Tx, a ledger.Actor) {
	if a.Chat.IsGroup() && Greet(tx, a.Chat) {
		tx.Enqueue(ledger.Job{Kind: ledger.PostGreeting, Place: a.Place()})
	}
}
