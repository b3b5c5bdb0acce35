package games

import (
	"cmp"
	"slices"

	"chat2048/engine"
	"chat2048/store"
)

// firstMilestone is 256, from which on a running game is ranked at each new top tile.
const firstMilestone engine.Tile = 8

// CountsIn returns the chat whose tables a game is on: where it is played, unless it was carried on from another.
func (tx *Tx) CountsIn(g *store.Game) *store.Chat {
	return cmp.Or(tx.Chat(g.Home), tx.Chat(g.Place.Chat))
}

// IsRanked reports whether a game, as it stands, is one for the leaderboards: classic, and one player's.
func IsRanked(g *store.Game) bool {
	return TermsOf(g.Kind).Ranked && OnlyPlayer(g) != "" && classOf(g) == store.ClassicClass
}

// leaderboardsOf lists those that a game belongs on, by the day of its last move.
func (tx *Tx) leaderboardsOf(g *store.Game, c *store.Chat) (all []Leaderboard) {
	tb := Table{Size: g.Position.Board.Size()}
	for _, tb.Scope = range tb.Scopes(c) {
		if tb.Scope == ScopeChat && c.Embedded {
			continue // nobody can ask for it
		}
		for _, tb.Period = range tb.Periods() {
			all = append(all, tb.on(tx.dayOf(g.Touched), c))
		}
	}
	return all
}

// rank enters a game's score so far on its leaderboards.
func (tx *Tx) rank(g *store.Game) {
	c := tx.CountsIn(g)
	if c == nil || !IsRanked(g) {
		return
	}
	result, improved := resultOf(g, OnlyPlayer(g)), false
	// To beat oneself is a record of the group's only if anyone else has tried.
	if best := tx.groupBest(g, c); len(best) > 0 && best[0].Game != g.ID && result.Score > best[0].Score {
		g.Record = g.Record || len(best) > 1 || best[0].Player != result.Player
	}
	for _, l := range tx.leaderboardsOf(g, c) {
		improved = tx.enterRank(l, result) || improved
	}
	if improved {
		tx.oweCheck(g)
	}
}

// groupBest returns the first two entries of all time in a chat's group, for a game's size.
func (tx *Tx) groupBest(g *store.Game, c *store.Chat) []store.Rank {
	if !IsGroup(c) {
		return nil
	}
	best, err := tx.db.Ranks(tx.Leaderboard(HomeTable(c, g.Position.Board.Size()), c).name, 0, 2)
	tx.checkRead(err)
	return best
}

// rankFinally is rank for a game that will not be ranked again: it has ended, or is about to be shared or assisted.
func (tx *Tx) rankFinally(g *store.Game) {
	c := tx.CountsIn(g)
	if c == nil || !IsRanked(g) {
		return
	}
	if tx.rank(g); g.Record && slices.IndexFunc(tx.groupBest(g, c), func(r store.Rank) bool { return r.Game == g.ID }) == 0 {
		tx.announce(RecordSet, g)
	}
}

// keepEarned ranks what a game has earned, before it stops being one for the leaderboards.
func (tx *Tx) keepEarned(g *store.Game) {
	if !g.Counted && g.Position.Score > 0 {
		tx.rankFinally(g)
	}
	g.Best, g.Record = false, false
}

// announce owes a game's group the news of it.
func (tx *Tx) announce(kind ChangeKind, g *store.Game) {
	c := tx.CountsIn(g)
	if c == nil || !IsGroup(c) {
		return
	}
	here := store.Place{Chat: c.ID}
	if g.Place.Chat == c.ID {
		here = g.Place
	}
	tx.owe(Change{Kind: kind, Game: g.ID, Player: OnlyPlayer(g), Place: tx.homeOr(c, here)})
}

// entrySearch bounds the games that are looked through for an entry which does not name its own.
const entrySearch = 500

// GameBehind returns the game of an entry, and how many of its moves made the entry.
// Anyone who may see the player's name may see those.
func (tx *Tx) GameBehind(e Entry) (g *store.Game, moves int, _ *Refusal) {
	if g, moves = tx.Game(e.Game), e.Moves; e.Game == 0 {
		ids := tx.gamesOf(e.Player)
		ids = ids[:min(len(ids), entrySearch)]
		tx.ExpectGames(ids...)
		for _, id := range ids {
			if old := tx.Game(id); old != nil && old.Position.Score == e.Score && old.Touched.Equal(e.At) {
				g, moves = old, old.Position.Moves
				break
			}
		}
	}
	if g == nil || !e.Named || TermsOf(g.Kind).Private {
		return nil, 0, refuse(NoReplay)
	}
	return g, min(moves, g.Position.Moves), nil // some may have been taken back since
}

// gamesOf lists a player's games, latest first.
func (tx *Tx) gamesOf(player store.PlayerID) []store.GameID {
	ids, err := tx.db.GamesOf(player)
	tx.checkRead(err)
	slices.Reverse(ids)
	return ids
}

// LatestGames returns up to limit games of a player's in which a move was made, latest first, after the first offset.
func (tx *Tx) LatestGames(player store.PlayerID, offset, limit int) (found []*store.Game) {
	for ids := range slices.Chunk(tx.gamesOf(player), offset+limit) {
		tx.ExpectGames(ids...)
		for _, id := range ids {
			if g := tx.Game(id); g != nil && g.Position.Moves > 0 {
				found = append(found, g)
			}
		}
		if len(found) >= offset+limit {
			break
		}
	}
	return found[min(offset, len(found)):min(offset+limit, len(found))]
}
