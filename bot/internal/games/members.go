package games

import (
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

// SetMembership stores whether a player is in a chat's group. A player who has left is off its leaderboards and
// its card, is out of its races, and cannot play its games in the app. Nothing is stored about someone who has never been seen there.
func SetMembership(tx *ledger.Tx, c *store.Chat, player store.PlayerID, isIn bool) {
	m := tx.Member(c.GroupID(), player)
	if m == nil || m.Left != isIn && groups.IsFresh(tx, m) {
		return
	}
	changed := m.Left == isIn
	m.Left, m.Checked = !isIn, tx.Now
	tx.SaveMember(m)
	if changed && !isIn {
		contest.LeaveRacesOf(tx, c, player)
	}
	if changed {
		ranking.RefileEntries(tx, player)
		contest.RefreshCardsOf(tx, player, tx.Today())
	}
}
