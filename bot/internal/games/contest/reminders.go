package contest

import (
	"math/rand/v2"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

// reminderLead is how long before a streak would end its player is reminded.
const reminderLead = 3 * time.Hour

// SetReminder turns on or off the one private reminder that the actor gets on a day when their streak is about to end.
func SetReminder(tx *ledger.Tx, a ledger.Actor, on bool) {
	a.Player.Reminder = on
	tx.SavePlayer(a.Player)
	scheduleReminder(tx, a.Player)
}

func reminderTime(tx *ledger.Tx, p *store.Player) time.Time {
	return tx.EndOf(ranking.StreakAsOf(p.Daily.Streak, tx.Today()).Last + 1).Add(-reminderLead)
}

// scheduleReminder sets or cancels a player's reminder timer. It sets no timer for a time that has
// passed, so turning reminders off and on does not send a second reminder.
func scheduleReminder(tx *ledger.Tx, p *store.Player) {
	due := reminderTime(tx, p)
	if !p.Reminder || due.Before(tx.Now) {
		tx.CancelTimer(store.ReminderTimer, string(p.ID))
		return
	}
	tx.SetTimer(store.Timer{Kind: store.ReminderTimer, Subject: string(p.ID), Due: due.Add(rand.N(timerSpread))})
}

// NeedsReminder reports whether a player wants reminders, and has a streak that ends unless they finish today's puzzle.
func NeedsReminder(tx *ledger.Tx, p *store.Player) bool {
	return p.Reminder && ranking.StreakAsOf(p.Daily.Streak, tx.Today()).Last == tx.Today()-1
}

// ReminderTimer is the rule of [store.ReminderTimer].
func ReminderTimer() ledger.TimerRule {
	return ledger.TimerRule{Latest: byEndOfDay(1), Fire: func(tx *ledger.Tx, t store.Timer) {
		switch p := tx.Player(store.PlayerID(t.Subject)); {
		case reminderTime(tx, p).After(tx.Now): // the timer fired early, as it does after a change of time zone
			scheduleReminder(tx, p)
		case NeedsReminder(tx, p):
			// A job's place picks its platform. The private chat's id may be unknown, but the player's id names the platform too.
			tx.Enqueue(ledger.Job{Kind: ledger.SendReminder, Player: p.ID, Place: store.Place{Chat: store.ChatID(p.ID)}})
		}
	}}
}
