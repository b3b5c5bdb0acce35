package ranking

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/games/ledger"
	"chat2048/engine"
	"chat2048/store"
)

const (
	// firstMilestone is 256. From there on, a game in progress is ranked at each new top tile.
	firstMilestone engine.Tile = 8
	// resultsRead is how many of a player's latest games are read to compute their averages.
	resultsRead = 500
)

func classOf(g *store.Game) store.Class {
	switch {
	case g.Assisted:
		return store.AssistedClass
	case g.Rules == engine.Capped:
		return store.CappedClass
	}
	return store.ClassicClass
}

// CountMove adds a game's newest move to the records of whoever the game counts for: its one
// player, or the chat. won says that the move made the game's first 2048.
func CountMove(tx *ledger.Tx, g *store.Game, won bool) {
	tally := tallyOf(tx, g)
	if tally == nil {
		return
	}
	if g.IsShared() {
		tally.Moves++
		tx.SaveChat(tx.Chat(g.Place.Chat))
	} else {
		tx.SavePlayer(tx.Player(g.OnlyPlayer()))
	}
	r, top := recordFor(tally, g), g.Position.Board.Top()
	if g.Position.Score > r.Score && !g.Best {
		g.Best, g.Record = true, g.Record || g.IsShared() && r.Score > 0
	}
	r.Score, r.Tile = max(r.Score, g.Position.Score), max(r.Tile, top)
	if won {
		r.Wins++
	}
	if won && r.Wins == 1 && r.Class == store.ClassicClass {
		announce(tx, ledger.PostFirstWin, g)
	}
	if top >= firstMilestone && top > g.Previous.Board.Top() {
		enterScore(tx, g)
	}
}

// tallyOf returns the totals that a game counts toward, or nil.
func tallyOf(tx *ledger.Tx, g *store.Game) *store.Tally {
	switch c := tx.Chat(g.Place.Chat); {
	case !g.Terms().Ranked:
	case !g.IsShared():
		return &tx.Player(g.OnlyPlayer()).Tally
	case c != nil:
		return &c.Tally
	}
	return nil
}

// BestFor returns the best score of whoever a game counts for, and whether this game set it. The score
// is zero for an assisted or a capped game, which sets no best.
func BestFor(tx *ledger.Tx, g *store.Game) (score int64, own bool) {
	if tally := tallyOf(tx, g); tally != nil && classOf(g) == store.ClassicClass {
		score = bestIn(tally, g)
	}
	return score, g.Best && score > 0 && score == g.Position.Score
}

// ScoreToBeat returns the actor's best unassisted score for g's size and rules, even before they have moved in it.
func ScoreToBeat(a ledger.Actor, g *store.Game) int64 {
	unassisted := &store.Game{Rules: g.Rules, Position: g.Position}
	if g.IsShared() {
		return bestIn(&a.Chat.Tally, unassisted)
	}
	return bestIn(&a.Player.Tally, unassisted)
}

func bestIn(tally *store.Tally, g *store.Game) int64 {
	if i, found := findRecord(tally, g); found {
		return tally.Records[i].Score
	}
	return 0
}

func findRecord(tally *store.Tally, g *store.Game) (int, bool) {
	return slices.BinarySearchFunc(tally.Records, store.Record{Class: classOf(g), Size: g.Size()}, func(r, wanted store.Record) int {
		return cmp.Or(cmp.Compare(r.Class, wanted.Class), cmp.Compare(r.Size, wanted.Size))
	})
}

// recordFor returns the record of a game's size and class, adding it if need be.
func recordFor(tally *store.Tally, g *store.Game) *store.Record {
	i, found := findRecord(tally, g)
	if !found {
		tally.Records = slices.Insert(tally.Records, i, store.Record{Size: g.Size(), Class: classOf(g)})
	}
	return &tally.Records[i]
}

// Finish counts the result of a game whose terms are Ranked.
func Finish(tx *ledger.Tx, g *store.Game) {
	if _, best := BestFor(tx, g); best && g.Record && g.IsShared() {
		announce(tx, ledger.PostRecord, g)
	}
	enterFinalScore(tx, g)
}

// Results returns, for each size, the scores of the ranked games that a player has played to the end, latest first.
// It looks through their latest 500 games.
func Results(tx *ledger.Tx, player store.PlayerID) map[int][]int64 {
	scores := map[int][]int64{}
	for _, g := range LatestGames(tx, player, 0, resultsRead) {
		switch {
		case g.Credits[0].Player != player:
		case g.FirstResult > 0:
			scores[g.Size()] = append(scores[g.Size()], g.FirstResult)
		case g.IsOver() && IsRanked(g):
			scores[g.Size()] = append(scores[g.Size()], g.Position.Score)
		}
	}
	return scores
}
