package ranking

import (
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// RaceTable returns the leaderboard of the races in a chat's group, for the period that a day is in.
func RaceTable(c *store.Chat, period string, day store.Day) Leaderboard {
	return Table{Period: period, Races: true}.On(day, c)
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
