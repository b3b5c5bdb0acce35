package bot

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

// keepRecords adds the newest move to the records of whoever the game counts for: its one
// player, whom the caller saves, or the chat. Daily puzzles and duels have records of their
// own, and stay out of these, where a rival could read a score too early.
func (t *turn) keepRecords(g *store.Game, won bool) {
	switch {
	case isContest(g):
	case !isShared(g):
		improve(&t.playerOf(g.Credits[0].Player).Tally, g, won)
	default:
		if c := t.chat(g.Place.Chat); c != nil {
			c.Tally.Moves++
			improve(&c.Tally, g, won)
			t.saveChat(c)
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

// becomeShared makes a game the chat's, with the first player's moves so far as their part in it.
func (t *turn) becomeShared(g *store.Game) {
	first := g.Credits[0]
	t.join(g.Place.Chat, first.Player, int64(first.Moves), first.Points)
	if c := t.chat(g.Place.Chat); c != nil {
		c.Tally.Games++
		c.Tally.Moves += int64(g.Position.Moves)
		t.saveChat(c)
	}
}

// count puts the result of a game that has ended into the records, once. The caller saves the game.
func (t *turn) count(g *store.Game) {
	if g.Counted || g.Position.Moves == 0 {
		return
	}
	g.Counted = true
	switch {
	case g.Kind == store.DailyGame:
		t.finishDaily(g)
	case g.Kind == store.DuelGame:
		t.finishSide(g)
	case len(g.Credits) == 1 && g.Credits[0].Player != "" && classOf(g) == store.ClassicClass:
		p, top := t.playerOf(g.Credits[0].Player), int(g.Position.Board.Top())
		p.RecentScores = append(p.RecentScores[max(0, len(p.RecentScores)-recentScores+1):], g.Position.Score)
		p.TopTiles = append(p.TopTiles, make([]int, max(0, top+1-len(p.TopTiles)))...)
		p.TopTiles[top]++
		t.savePlayer(p)
		t.rank(g, p.ID)
	}
}
