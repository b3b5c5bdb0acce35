package solver

import (
	"context"
	"fmt"

	"chat2048/engine"
)

// An Attempt is a second try at a [Mistake], and how it went.
type Attempt struct {
	Played, Tried, Best engine.Direction
	Grade               Grade
	// Flaw is why the move played is worse than the one tried. For a grade below
	// [Improved], it is why the one tried is worse than the best.
	Flaw Flaw
}

// A Grade compares a move that was tried with the one that was played.
type Grade uint8

// The grades, from worst to best.
const (
	// Blocked moves no tile.
	Blocked Grade = iota
	// Repeated is the move that was played.
	Repeated
	// NoBetter gives away about as much, or more.
	NoBetter
	// Improved gives away clearly less, and is still a mistake.
	Improved
	// Sound gives away clearly less, and is no mistake.
	Sound
	// Best is the solver's own move.
	Best
)

// Retry judges another move in a turn, by the searches that name a mistake. So it agrees with [Solver.Study] on the best move.
func (s *Solver) Retry(ctx context.Context, r engine.Rules, turn Turn, tried engine.Direction) (Attempt, error) {
	b, attempt := turn.Board, Attempt{Played: turn.Played, Tried: tried}
	if !b.Slide(turn.Played, r).Moved {
		return attempt, fmt.Errorf("retry a move: %s is blocked", turn.Played)
	}
	if !b.Slide(tried, r).Moved {
		return attempt, nil
	}
	j, err := s.judgeOf(b, r)
	if err != nil {
		return attempt, err
	}
	a, _, err := confirm(ctx, j, turn.Played)
	if err != nil {
		return attempt, err
	}
	attempt.Best = a.choices()[0].Direction
	if tried != attempt.Best && tried != turn.Played {
		a, err = j.scrutinise(ctx, a, tried)
	}
	switch {
	case tried == attempt.Best:
		attempt.Grade = Best
	case tried == turn.Played:
		attempt.Grade = Repeated
	case a.loss(tried) >= a.loss(turn.Played)*3/4:
		attempt.Grade = NoBetter
	case a.matters(tried):
		attempt.Grade = Improved
	default:
		attempt.Grade = Sound
	}
	if attempt.Grade < Improved {
		attempt.Flaw = flawOf(b, r, tried, attempt.Best)
	} else {
		attempt.Flaw = flawOf(b, r, turn.Played, tried)
	}
	return attempt, err
}
