package games

import (
	"math/rand/v2"
	"time"

	"chat2048/store"
)

// reminderLead is how long before a streak would end its player is reminded.
const reminderLead = 3 * time.Hour

// SetReminder turns on or off the actor's one private reminder on a day when their streak is about to end.
func (tx *Tx) SetReminder(a Actor, on bool) {
	a.Player.Reminder = on
	tx.SavePlayer(a.Player)
	tx.scheduleReminder(a.Player)
}

// scheduleReminder sets no timer for a moment that has passed, so turning it off and on brings no second reminder.
func (tx *Tx) scheduleReminder(p *store.Player) {
	due := tx.EndOf(asOf(p.Daily.Streak, tx.Today()).Last + 1).Add(-reminderLead)
	if !p.Reminder || due.Before(tx.Now) {
		tx.check(tx.db.CancelTimer(store.ReminderTimer, string(p.ID)))
		return
	}
	tx.check(tx.db.SetTimer(store.Timer{Kind: store.ReminderTimer, Subject: string(p.ID), Due: due.Add(rand.N(timerSpread))}))
}

// NeedsReminder reports whether a player wants to hear that their streak ends with this day, and it does.
func (tx *Tx) NeedsReminder(p *store.Player) bool {
	return p.Reminder && p.Daily.Streak.Length > 0 && p.Daily.Streak.Last == tx.Today()-1
}

func (tx *Tx) remind(t store.Timer) {
	if p := tx.Player(store.PlayerID(t.Subject)); tx.NeedsReminder(p) {
		tx.owe(streakEnding(p.ID))
	}
}

// streakEnding has the player's id for its chat, as their private one may not be known: it names the platform.
func streakEnding(id store.PlayerID) Change {
	return Change{Kind: StreakEnding, Player: id, Place: store.Place{Chat: store.ChatID(id)}}
}
