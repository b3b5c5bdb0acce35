package contest

import (
	"cmp"
	"strconv"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

// In a round, everyone is dealt the same series of games. Going from one game to the next neither
// reads nor writes the match, so that racers never wait for each other.

// seriesGame deals the game at the given index of a round's series. Its seed is derived, so the match stores no seed.
func seriesGame(tx *ledger.Tx, id store.MatchID, deal, index int) engine.Game {
	return opening(tx, tx.Ledger.Derive("race", ledger.FormatID(id), strconv.Itoa(deal), strconv.Itoa(index)))
}

func opening(tx *ledger.Tx, seed engine.Seed) engine.Game {
	g, err := engine.New(contestSize, engine.Classic, seed)
	tx.Check(err)
	return g
}

// redeal replaces a racer's game in its own record, and drops its moves. The caller must then touch the game.
func redeal(tx *ledger.Tx, g *store.Game, next engine.Game) {
	if g.Recent.Start.Moves > 0 {
		tx.Check(tx.DB.DeleteGame(g.ID)) // this deletes the move log; the record is saved again below
	}
	start := store.PositionOf(next)
	g.Seed, g.Position, g.Previous, g.Recent = next.Seed, start, store.Position{}, store.Segment{Start: start}
	g.Counted, g.WinningMove = false, 0
	g.Revision++
	if len(g.Credits) > 0 {
		// Without a credit, each game of the series would be added to the player's totals.
		g.Credits = []store.Credit{{Player: g.Owner}}
	}
	tx.SaveGame(g)
}

func beginSeries(tx *ledger.Tx, m *store.Match, g *store.Game) {
	g.Series = store.Series{Deal: m.Race.Deal, Ends: m.Deadline, Kept: g.Series.Kept, KeptBest: g.Series.KeptBest}
	redeal(tx, g, seriesGame(tx, m.ID, m.Race.Deal, 0))
}

// advance adds a game that is over or given up to a side's progress.
func advance(p *store.Progress, last store.Position) {
	p.Games, p.Moves, p.Best, p.Last = p.Games+1, p.Moves+last.Moves, max(p.Best, last.Score), last.Score
}

// resultOf returns a side's result in the round so far, including its current game.
func resultOf(p store.Progress, now store.Position) store.RoundResult {
	return store.RoundResult{Moved: p.Moves+now.Moves > 0, Best: max(p.Best, now.Score)}
}

// noteGame adds a racer's present game to their progress, with its moves if it is their best.
func noteGame(tx *ledger.Tx, g *store.Game) {
	s := &g.Series
	if s.Progress.Games == 0 || g.Position.Score > s.Progress.Best {
		moves, err := tx.DB.History(g)
		tx.CheckRead(err)
		s.BestGame, s.BestMoves = s.Progress.Games, nil
		for _, m := range moves {
			s.BestMoves = append(s.BestMoves, m.Direction)
		}
	}
	advance(&s.Progress, g.Position)
}

// DealNext gives a racer whose game is over the next game of the series.
func DealNext(tx *ledger.Tx, g *store.Game) {
	noteGame(tx, g)
	redeal(tx, g, seriesGame(tx, g.Match, g.Series.Deal, g.Series.Progress.Games))
}

// GiveUp abandons a racer's game and deals the next game of the series. The score still counts. A game
// with no move cannot be given up, so a double tap does not skip a game.
func GiveUp(tx *ledger.Tx, a ledger.Actor, g *store.Game) *refuse.Refusal {
	r := cmp.Or(
		play.MayPlay(a, g), refuse.Invalid.If(!g.Terms().Timed), play.MustBeOpen(g), play.MustBeInTime(tx, g),
		refuse.NothingToGiveUp.If(g.Position.Moves == 0),
	)
	if r == nil {
		DealNext(tx, g)
		tx.TouchAs(a, g, ledger.GameChanged)
	}
	return r
}

// endSeries resets a racer's record at the end of a round. If keep is set, the round's best game is
// stored as a separate game.
func endSeries(tx *ledger.Tx, g *store.Game, keep bool) {
	noteGame(tx, g)
	s, owner := g.Series, tx.Player(g.Owner)
	g.Series = store.Series{Kept: s.Kept, KeptBest: s.KeptBest}
	redeal(tx, g, opening(tx, tx.NewSeed()))
	a := ledger.Actor{Player: owner, Chat: tx.Chat(g.Place.Chat), Topic: g.Place.Topic}
	if !keep || len(s.BestMoves) == 0 || a.Chat == nil {
		return
	}
	best := play.Deal(tx, a, g.Kind, play.VariantOf(g), seriesGame(tx, g.Match, s.Deal, s.BestGame).Seed)
	for _, d := range s.BestMoves {
		_, _, err := tx.DB.Play(best, store.Move{Direction: d})
		tx.Check(err)
	}
	best.Credits = []store.Credit{{Player: g.Owner, Moves: best.Position.Moves, Points: best.Position.Score}}
	best.Match, best.Counted, best.Closed, g.Series.Kept = g.Match, true, true, best.ID
	owner.Tally.Moves += int64(s.Progress.Moves)
	tx.SavePlayer(owner)
	if earlier := tx.Game(s.KeptBest); earlier != nil && earlier.Position.Score >= best.Position.Score {
		best = earlier
	}
	g.Series.KeptBest = best.ID
	if focus, _ := play.Focused(tx, a); focus != nil && focus.Match == g.Match {
		play.Open(tx, a, best) // `review` and `replay` then act on it
	}
}

// AsShown returns a game as its board shows it. Outside a round, a racer's board shows their best game of
// the last round that they played, or of the whole race once they are out of it, or else no tiles. The
// result is then a copy, and must not be saved.
func AsShown(tx *ledger.Tx, g *store.Game) *store.Game {
	if !g.Terms().Timed || g.Series.Deal != 0 || g.Position.Moves > 0 {
		return g
	}
	shown := *g
	shown.Position.Board, _ = engine.BoardOf(make([]int64, g.Position.Board.Cells())...) // a game's size is always valid
	id := g.Series.Kept
	if g.Closed {
		id = g.Series.KeptBest
	}
	if kept := tx.Game(id); kept != nil {
		shown.Position = kept.Position
	}
	return &shown
}
