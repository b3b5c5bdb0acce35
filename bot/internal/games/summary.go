package games

import (
	"cmp"
	"math/rand/v2"

	"chat2048/store"
)

// ScheduleSummary sets or cancels a chat's timer for the coming midnight, as its settings say.
func (tx *Tx) ScheduleSummary(c *store.Chat) {
	if !c.Summary {
		tx.check(tx.db.CancelTimer(store.SummaryTimer, string(c.ID)))
		return
	}
	tx.check(tx.db.SetTimer(store.Timer{
		Kind: store.SummaryTimer, Subject: string(c.ID), Place: store.Place{Chat: c.ID, Topic: c.SummaryTopic},
		Due: tx.EndOf(tx.Today()).Add(rand.N(timerSpread)),
	}))
}

// SetSummary turns on or off the posting of each day's standings, for the actor's group or for their channel.
func (tx *Tx) SetSummary(a Actor, of *store.Chat, on bool) {
	of.Summary, of.SummaryTopic = on, a.Topic
	if on && of != a.Chat && of.Home.Chat == "" {
		tx.SetHome(a, true) // a server has no other place for it
	}
	tx.SaveChat(of)
	tx.ScheduleSummary(of)
}

// endDay asks for yesterday's summary, once. A day on which nobody played passes in silence.
func (tx *Tx) endDay(t store.Timer) {
	c := tx.Chat(store.ChatID(t.Subject))
	if c == nil || !c.Summary {
		return
	}
	tx.ScheduleSummary(c)
	ended := Change{Kind: DayEnded, Day: tx.Today() - 1, Place: store.Place{Chat: c.ID, Topic: c.SummaryTopic}}
	if c.ID == groupID(c) {
		last := store.Place{}
		if card := CardOf(c, ended.Day); card != nil && c.Server != "" {
			last = card.Place
		}
		ended.Place = tx.homeOr(c, cmp.Or(last, ended.Place))
	}
	ranks, err := tx.db.Ranks(Standings(ended.Day, c).name, 0, 1)
	if tx.checkRead(err); len(ranks) > 0 && !tx.Remembers(ended.Key()) {
		tx.Remember(ended.Key(), tx.EndOf(ended.Day+standingsKept))
		tx.owe(ended)
	}
}
