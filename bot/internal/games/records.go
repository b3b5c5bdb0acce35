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
	switch {
	case !TermsOf(g.Kind).Ranked:
	case !IsShared(g):
		p := tx.Player(OnlyPlayer(g))
		improve(&p.Tally, g, won)
		tx.SavePlayer(p)
	default:
		if c := tx.Chat(g.Place.Chat); c != nil {
			c.Tally.Moves++
			improve(&c.Tally, g, won)
			tx.SaveChat(c)
		}
	}
}

func improve(tally *store.Tally, g *store.Game, won bool) {
	want := store.Record{Size: g.Position.Board.Size(), Class: classOf(g)}
	i, found := slices.BinarySearchFunc(tally.Records, want, func(a, b store.Record) int {
		return cmp.Or(cmp.Compare(a.Class, b.Class), cmp.Compare(a.Size, b.Size))
	})
	if !found {
		tally.Records = slices.Insert(tally.Records, i, want)
	}
	r := &tally.Records[i]
	r.Score, r.Tile = max(r.Score, g.Position.Score), max(r.Tile, g.Position.Board.Top())
	if won {
		r.Wins++
	}
}

// finishRanked counts the result of a classic game that one player made alone.
func (tx *Tx) finishRanked(g *store.Game) {
	if OnlyPlayer(g) == "" || classOf(g) != store.ClassicClass {
		return
	}
	p, top := tx.Player(OnlyPlayer(g)), int(g.Position.Board.Top())
	p.RecentScores = append(p.RecentScores[max(0, len(p.RecentScores)-recentScores+1):], g.Position.Score)
	p.TopTiles = append(p.TopTiles, make([]int, max(0, top+1-len(p.TopTiles)))...)
	p.TopTiles[top]++
	tx.SavePlayer(p)
	tx.rank(g, p.ID)
}
