package games

import (
	"cmp"
	"math/rand/v2"

	"chat2048/store"
)

// scheduleSummary sets or cancels a chat's timer for the coming midnight, as its settings say.
func (tx *Tx) scheduleSummary(c *store.Chat) {
	if !c.Summary {
		tx.check(tx.db.CancelTimer(store.SummaryTimer, string(c.ID)))
		return
	}
	tx.check(tx.db.SetTimer(store.Timer{
		Kind: store.SummaryTimer, Subject: string(c.ID), Place: store.Place{Chat: c.ID},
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
	tx.scheduleSummary(of)
}

// endDay asks for yesterday's summary, once. A day on which nobody played passes in silence.
func (tx *Tx) endDay(t store.Timer) {
	c := tx.Chat(store.ChatID(t.Subject))
	if c == nil || !c.Summary {
		return
	}
	tx.scheduleSummary(c)
	day := tx.Today() - 1
	ended := Change{Kind: DayEnded, Day: day, Place: tx.summaryPlace(c, day)}
	ranks, err := tx.db.Ranks(Standings(day, c).name, 0, 1)
	if tx.checkRead(err); len(ranks) > 0 && ended.Place.Chat != "" && !tx.Remembers(ended.Key()) {
		tx.Remember(ended.Key(), tx.EndOf(day+standingsKept))
		tx.owe(ended)
	}
}

// summaryPlace returns where a chat's summary goes. That of a server with no home follows the day's card, if there was one.
func (tx *Tx) summaryPlace(c *store.Chat, day store.Day) store.Place {
	own := store.Place{Chat: c.ID, Topic: c.SummaryTopic}
	switch {
	case c.ID != groupID(c):
		return own
	case c.Server == "":
		return tx.homeOr(c, own)
	}
	return tx.homeOr(c, cmp.Or(CardOf(c, day), &store.Card{}).Place)
}
