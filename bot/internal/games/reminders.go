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

func (tx *Tx) reminderTime(p *store.Player) time.Time {
	return tx.EndOf(asOf(p.Daily.Streak, tx.Today()).Last + 1).Add(-reminderLead)
}

// scheduleReminder sets no timer for a moment that has passed, so turning it off and on brings no second reminder.
func (tx *Tx) scheduleReminder(p *store.Player) {
	due := tx.reminderTime(p)
	if !p.Reminder || due.Before(tx.Now) {
		tx.check(tx.db.CancelTimer(store.ReminderTimer, string(p.ID)))
		return
	}
	tx.check(tx.db.SetTimer(store.Timer{Kind: store.ReminderTimer, Subject: string(p.ID), Due: due.Add(rand.N(timerSpread))}))
}

// NeedsReminder reports whether a player wants to hear that their streak ends with this day, and it does.
func (tx *Tx) NeedsReminder(p *store.Player) bool {
	return p.Reminder && asOf(p.Daily.Streak, tx.Today()).Last == tx.Today()-1
}

// remind sets the timer again if it has come early, as it does after a change of time zone.
func (tx *Tx) remind(t store.Timer) {
	switch p := tx.Player(store.PlayerID(t.Subject)); {
	case tx.reminderTime(p).After(tx.Now):
		tx.scheduleReminder(p)
	case tx.NeedsReminder(p):
		// Their private chat may not be known. Their own id names the platform as well.
		tx.owe(Change{Kind: StreakEnding, Player: p.ID, Place: store.Place{Chat: store.ChatID(p.ID)}})
	}
}
