// Package ranking decides what a game counts for: best scores, leaderboards, streaks and skill.
package ranking

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// CountsIn returns the chat whose leaderboards a game is on: where it is played, unless it moved there from a group.
func CountsIn(tx *ledger.Tx, g *store.Game) *store.Chat {
	return cmp.Or(tx.Chat(g.Home), tx.Chat(g.Place.Chat))
}

// IsRanked reports whether a game, as it stands, belongs on the leaderboards: it is classic, unassisted and one player's.
func IsRanked(g *store.Game) bool {
	return g.Terms().Ranked && g.OnlyPlayer() != "" && classOf(g) == store.ClassicClass
}

// enterScore puts a game's score so far on its leaderboards, by the day of its last move.
func enterScore(tx *ledger.Tx, g *store.Game) {
	c := CountsIn(tx, g)
	if c == nil || !IsRanked(g) || g.Position.Score == 0 {
		return
	}
	result, improved := ResultOf(g, g.OnlyPlayer()), false
	// Beating one's own score is a group record only if someone else is on the leaderboard too.
	if best := bestTwo(tx, g, c); len(best) > 0 && best[0].Game != g.ID && result.Score > best[0].Score {
		g.Record = g.Record || len(best) > 1 || best[0].Player != result.Player
	}
	tb := Table{Size: g.Size()}
	for _, tb.Scope = range tb.Scopes(c) {
		if tb.Scope == ScopeChat && c.Embedded {
			continue // an inline message takes no command that could show it
		}
		for _, tb.Period = range tb.Periods() {
			improved = Enter(tx, tb.On(tx.DayOf(g.Touched), c), result) || improved
		}
	}
	if improved {
		QueueFairnessCheck(tx, g)
	}
}

// bestTwo returns the first two results of all time in a chat's group, for a game's size.
func bestTwo(tx *ledger.Tx, g *store.Game, c *store.Chat) []store.Rank {
	if !c.IsGroup() {
		return nil
	}
	return Ranks(tx, DefaultTable(c, g.Size()).On(0, c), 0, 2)
}

// enterFinalScore enters the score of a game that will not be ranked again, and announces it if it is a group record.
func enterFinalScore(tx *ledger.Tx, g *store.Game) {
	c := CountsIn(tx, g)
	if c == nil || !IsRanked(g) {
		return
	}
	enterScore(tx, g)
	if g.Record && slices.IndexFunc(bestTwo(tx, g, c), func(r store.Rank) bool { return r.Game == g.ID }) == 0 {
		announce(tx, ledger.PostRecord, g)
	}
}

// KeepEarned ranks what a game has earned so far. Call it before the game becomes shared or assisted.
func KeepEarned(tx *ledger.Tx, g *store.Game) {
	if !g.Counted {
		enterFinalScore(tx, g)
	}
	if g.IsOver() && IsRanked(g) {
		g.FirstResult = g.Position.Score
	}
	g.Best, g.Record = false, false
}

// announce queues a message about a game for its group.
func announce(tx *ledger.Tx, kind ledger.JobKind, g *store.Game) {
	c := CountsIn(tx, g)
	if c == nil || !c.IsGroup() || groups.HasLeft(tx, c, g.OnlyPlayer()) {
		return
	}
	here := store.Place{Chat: c.ID}
	if g.Place.Chat == c.ID {
		here = g.Place
	}
	tx.Enqueue(ledger.Job{Kind: kind, Game: g.ID, Player: g.OnlyPlayer(), Place: groups.HomeOr(tx, c, here)})
}

// MovesOfRecord returns how many of a game's original moves set the record that is announced for a player,
// or for the chat if the player is empty. The game may have gone on since, with help or with others.
func MovesOfRecord(tx *ledger.Tx, g *store.Game, player store.PlayerID) int {
	if c := CountsIn(tx, g); c != nil && player != "" {
		if e := EntryOf(tx, DefaultTable(c, g.Size()).On(0, c), player); e != nil && e.Game == g.ID {
			return e.Moves
		}
	}
	return cmp.Or(g.FirstUndo, g.Position.Moves)
}

// entrySearch bounds how many games are searched for an entry of format 1, which does not name its game.
const entrySearch = 500

// GameBehind returns the game of an entry, and how many of its original moves made the entry.
// Anyone who may see the player's name may see those moves.
func GameBehind(tx *ledger.Tx, e Entry) (g *store.Game, moves int, _ *refuse.Refusal) {
	g, moves = tx.Game(e.Game), e.Moves
	if e.Game == 0 {
		for _, old := range LatestGames(tx, e.Player, 0, entrySearch) {
			if g == nil && old.Position.Score == e.Score && old.Touched.Equal(e.At) {
				g, moves = old, old.Position.Moves
			}
		}
	}
	if g == nil || !e.Named || g.Terms().Private {
		return nil, 0, refuse.NoReplay.Always()
	}
	return g, moves, nil
}

// LatestGames returns up to limit games that a player has moved in, latest start first, after the first offset.
func LatestGames(tx *ledger.Tx, player store.PlayerID, offset, limit int) (found []*store.Game) {
	all, err := tx.DB.GamesOf(player)
	tx.CheckRead(err)
	slices.Reverse(all)
	for ids := range slices.Chunk(all, offset+limit) {
		tx.ExpectGames(ids...)
		for _, id := range ids {
			if g := tx.Game(id); g != nil && (g.Position.Moves > 0 || g.FirstResult > 0) && (!g.Terms().Communal || tx.HasMovedIn(g, player)) {
				found = append(found, g)
			}
		}
		if len(found) >= offset+limit {
			break
		}
	}
	return found[min(offset, len(found)):min(offset+limit, len(found))]
}
