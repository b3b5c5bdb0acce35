package ranking

import (
	"cmp"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// Each leaderboard has a Hidden twin. It holds the entries, old and new, of the players who were taken
// off the leaderboard or have left its group. The note that a player was taken off is stored under a
// hash of their id, so deleting their data does not put them back.

// unrankedKey names the note that a player is off a group's leaderboards, or off all if the group is empty.
func unrankedKey(tx *ledger.Tx, player store.PlayerID, group store.ChatID) string {
	return "unranked:" + tx.Ledger.ShortMAC("unranked", string(player), string(group))
}

// IsUnranked reports whether a player has been taken off a group's leaderboards, or off all if the group is empty.
func IsUnranked(tx *ledger.Tx, player store.PlayerID, group store.ChatID) bool {
	note, err := tx.DB.Note(unrankedKey(tx, player, group))
	tx.CheckRead(err)
	return note != ""
}

// isHidden reports whether a player's entry belongs on a leaderboard's Hidden twin.
func isHidden(tx *ledger.Tx, l Leaderboard, player store.PlayerID) bool {
	group := l.Chat
	if c := tx.Chat(l.Chat); c != nil {
		group = c.GroupID()
	}
	return IsUnranked(tx, player, "") || group != "" && (IsUnranked(tx, player, group) || groups.HasLeft(tx, &store.Chat{ID: group}, player))
}

// SetUnranked takes a player off a group's leaderboards, or off all if the group is empty, or puts
// them back. It returns how many entries it moved.
func SetUnranked(tx *ledger.Tx, player store.PlayerID, group store.ChatID, off bool) (moved int) {
	var note string
	if off {
		note = "off"
	}
	tx.Check(tx.DB.PutNote(unrankedKey(tx, player, group), note, ledger.Forever()))
	return RefileEntries(tx, player)
}

// UnrankedIn lists everyone whom the moderators of a group have taken off its leaderboards.
func UnrankedIn(tx *ledger.Tx, group store.ChatID) (players []store.PlayerID) {
	members, err := tx.DB.Members(group)
	tx.CheckRead(err)
	var notes store.Reads
	for _, m := range members {
		notes.Remembered = append(notes.Remembered, unrankedKey(tx, m.Player, group))
	}
	tx.DB.Expect(notes)
	for _, m := range members {
		if IsUnranked(tx, m.Player, group) {
			players = append(players, m.Player)
		}
	}
	return players
}

// RefileEntries moves each of a player's entries to its leaderboard or to the Hidden twin, wherever it
// belongs now. It returns how many entries it moved.
func RefileEntries(tx *ledger.Tx, player store.PlayerID) (moved int) {
	return rewriteRanks(tx, player, func(r *store.Rank) {
		l := parseKey(r.Leaderboard)
		l.Hidden = isHidden(tx, l, player)
		r.Leaderboard = l.key()
	})
}

// rewriteRanks calls change with each of a player's entries, saves the changed entries, and returns their number.
func rewriteRanks(tx *ledger.Tx, player store.PlayerID, change func(*store.Rank)) (changed int) {
	ranks, err := tx.DB.RanksOf(player)
	tx.CheckRead(err)
	for _, old := range ranks {
		r := old
		change(&r)
		if r != old {
			tx.Check(cmp.Or(tx.DB.DeleteRank(old.Leaderboard, player), tx.DB.PutRank(r)))
			changed++
		}
	}
	return changed
}

// checkedPlaces is how far down a leaderboard the games are compared with the coach's play.
const checkedPlaces = 10

// QueueFairnessCheck asks for a game that has just been ranked to be compared with the coach's play.
func QueueFairnessCheck(tx *ledger.Tx, g *store.Game) {
	if !g.Marked {
		tx.Enqueue(ledger.Job{Kind: ledger.CheckFairness, Game: g.ID})
	}
}

// MovesToCheck returns how many of a ranked game's moves are to be compared with the coach's.
// That is zero unless the moves have earned one of the first places on a leaderboard that others see.
func MovesToCheck(tx *ledger.Tx, id store.GameID) (moves int) {
	g := tx.Game(id)
	if g == nil || g.Marked || g.Players() == 0 || g.Credits[0].Player == "" {
		return 0
	}
	player := g.Credits[0].Player
	ranks, err := tx.DB.RanksOf(player)
	tx.CheckRead(err)
	for _, r := range ranks {
		l := parseKey(r.Leaderboard)
		if r.Game != id || r.Moves <= moves || l.Hidden || cmp.Or(tx.Chat(l.Chat), &store.Chat{}).Private {
			continue
		}
		_, place, err := tx.DB.RankOf(r.Leaderboard, player, checkedPlaces)
		tx.CheckRead(err)
		if place <= checkedPlaces {
			moves = r.Moves
		}
	}
	return moves
}

// Mark flags a game, and its entries, as following the coach too closely for a person.
func Mark(tx *ledger.Tx, g *store.Game) {
	g.Marked = true
	tx.SaveGame(g)
	rewriteRanks(tx, g.Credits[0].Player, func(r *store.Rank) { r.Marked = r.Marked || r.Game == g.ID })
}
