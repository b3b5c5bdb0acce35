package contest

import (
	"cmp"
	"math/rand/v2"
	"time"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

// SetSummary turns the posting of each day's final standings on or off, for the actor's channel or their group.
func SetSummary(tx *ledger.Tx, a ledger.Actor, of *store.Chat, on bool) {
	of.Summary, of.SummaryTopic = on, a.Topic
	if on && of != a.Chat && of.Home.Chat == "" {
		SetHome(tx, a, true) // nothing can be posted to a server itself, so its summary needs a home channel
	}
	tx.SaveChat(of)
	scheduleSummary(tx, of)
}

// scheduleSummary sets or cancels a chat's timer for the coming midnight, as its settings say.
func scheduleSummary(tx *ledger.Tx, c *store.Chat) {
	if !c.Summary {
		tx.CancelTimer(store.SummaryTimer, string(c.ID))
		return
	}
	tx.SetTimer(store.Timer{
		Kind: store.SummaryTimer, Subject: string(c.ID), Place: store.Place{Chat: c.ID},
		Due: tx.EndOf(tx.Today()).Add(rand.N(timerSpread)),
	})
}

// SummaryTimer is the rule of [store.SummaryTimer].
func SummaryTimer() ledger.TimerRule {
	return ledger.TimerRule{Fire: queueSummary, Latest: byEndOfDay(0)}
}

// byEndOfDay returns a [ledger.TimerRule.Latest] for a timer that is due by the end of today plus `ahead` days.
func byEndOfDay(ahead store.Day) func(*ledger.Tx) time.Time {
	return func(tx *ledger.Tx) time.Time { return tx.EndOf(tx.Today() + ahead).Add(timerSpread) }
}

// queueSummary has yesterday's summary posted, once. No summary is posted for a day on which nobody played.
func queueSummary(tx *ledger.Tx, t store.Timer) {
	c := tx.Chat(store.ChatID(t.Subject))
	if c == nil || !c.Summary {
		return
	}
	scheduleSummary(tx, c)
	day := tx.Today() - 1
	job := ledger.Job{Kind: ledger.PostSummary, Day: day, Place: summaryPlace(tx, c, day)}
	queueChampion(tx, c, job.Place)
	if len(ranking.Ranks(tx, ranking.Standings(day, c), 0, 1)) > 0 && job.Place.Chat != "" && !tx.Remembers(job.Key()) {
		tx.Remember(job.Key(), tx.EndOf(day+ranking.StandingsKept))
		tx.Enqueue(job)
	}
}

// summaryPlace returns where a chat's summary goes. In a server with no home, it goes where the day's
// card was, if there was a card.
func summaryPlace(tx *ledger.Tx, c *store.Chat, day store.Day) store.Place {
	own := store.Place{Chat: c.ID, Topic: c.SummaryTopic}
	switch {
	case c.ID != c.GroupID():
		return own
	case c.Server == "":
		return groups.HomeOr(tx, c, own)
	}
	return groups.HomeOr(tx, c, cmp.Or(c.Card(day), &store.Card{}).Place)
}
