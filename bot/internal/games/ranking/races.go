package ranking

import (
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// RacePeriods lists the periods for which a group's races are added up.
func RacePeriods() []string { return []string{PeriodWeek, PeriodAll} }

// RaceTable returns the leaderboard of the races in a chat's group, for the period that a day is in.
func RaceTable(c *store.Chat, period string, day store.Day) Leaderboard {
	l := Leaderboard{Races: true, Period: period, Chat: c.GroupID()}
	if period == PeriodWeek {
		l.Day = day.Monday()
	}
	return l
}

// AddPoints adds to a player's entry on a leaderboard that holds totals.
func AddPoints(tx *ledger.Tx, l Leaderboard, player store.PlayerID, points int64) {
	l.Hidden = isHidden(tx, l, player)
	old, _, err := tx.DB.RankOf(l.key(), player, 0)
	tx.CheckRead(err)
	if old != nil {
		points += old.Score
	}
	Enter(tx, l, store.Rank{Player: player, Score: points, At: tx.Now})
}
