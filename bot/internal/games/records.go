package games

import (
	"cmp"
	"slices"

	"chat2048/engine"
	"chat2048/store"
)

// recentScores is how many results a player's chart shows.
const recentScores = 20

func classOf(g *store.Game) store.Class {
	switch {
	case g.Assisted:
		return store.AssistedClass
	case g.Rules == engine.Capped:
		return store.CappedClass
	}
	return store.ClassicClass
}

// keepRecords adds the newest move to the records of whoever the game counts for: its one player, or the chat.
func (tx *Tx) keepRecords(g *store.Game, won bool) {
	tally := tx.tallyOf(g)
	if tally == nil {
		return
	}
	if c := tx.Chat(g.Place.Chat); IsShared(g) {
		tally.Moves++
		tx.SaveChat(c)
	} else {
		tx.SavePlayer(tx.Player(OnlyPlayer(g)))
	}
	r := recordFor(tally, g)
	if g.Position.Score > r.Score && !g.Best {
		g.Best, g.Record = true, g.Record || IsShared(g) && r.Score > 0
	}
	r.Score, r.Tile = max(r.Score, g.Position.Score), max(r.Tile, g.Position.Board.Top())
	if won {
		if r.Wins++; r.Wins == 1 && r.Class == store.ClassicClass {
			tx.announce(FirstWin, g)
		}
	}
}

// tallyOf returns the totals that a game counts toward, or nil.
func (tx *Tx) tallyOf(g *store.Game) *store.Tally {
	switch c := tx.Chat(g.Place.Chat); {
	case !TermsOf(g.Kind).Ranked:
	case !IsShared(g):
		return &tx.Player(OnlyPlayer(g)).Tally
	case c != nil:
		return &c.Tally
	}
	return nil
}

// BestFor returns the best score among the games that one counts with, and whether it is that game's.
func (tx *Tx) BestFor(g *store.Game) (score int64, own bool) {
	if tally := tx.tallyOf(g); tally != nil {
		score = bestIn(tally, g)
	}
	return score, g.Best && score == g.Position.Score
}

// Best returns the score that the actor has to beat in a game, even before they have moved in it.
func (tx *Tx) Best(a Actor, g *store.Game) int64 {
	if IsShared(g) {
		return bestIn(&a.Chat.Tally, g)
	}
	return bestIn(&a.Player.Tally, g)
}

func bestIn(tally *store.Tally, g *store.Game) int64 {
	if i, found := findRecord(tally, g); found {
		return tally.Records[i].Score
	}
	return 0
}

func findRecord(tally *store.Tally, g *store.Game) (int, bool) {
	return slices.BinarySearchFunc(tally.Records, g, func(r store.Record, g *store.Game) int {
		return cmp.Or(cmp.Compare(r.Class, classOf(g)), cmp.Compare(r.Size, g.Position.Board.Size()))
	})
}

// recordFor returns the record of a game's size and class, adding it if need be.
func recordFor(tally *store.Tally, g *store.Game) *store.Record {
	i, found := findRecord(tally, g)
	if !found {
		tally.Records = slices.Insert(tally.Records, i, store.Record{Size: g.Position.Board.Size(), Class: classOf(g)})
	}
	return &tally.Records[i]
}

// finishRanked counts the result of a classic game.
func (tx *Tx) finishRanked(g *store.Game) {
	if _, best := tx.BestFor(g); best && g.Record && IsShared(g) && classOf(g) == store.ClassicClass {
		tx.announce(RecordSet, g)
	}
	if !IsRanked(g) {
		return
	}
	p, top := tx.Player(OnlyPlayer(g)), int(g.Position.Board.Top())
	p.RecentScores = append(p.RecentScores[max(0, len(p.RecentScores)-recentScores+1):], g.Position.Score)
	p.TopTiles = append(p.TopTiles, make([]int, max(0, top+1-len(p.TopTiles)))...)
	p.TopTiles[top]++
	tx.SavePlayer(p)
	tx.rankFinally(g)
}
