package solver

import (
	"context"
	"fmt"
	"math/rand/v2"

	"chat2048/engine"
)

// A Strategy is a way of choosing moves.
type Strategy string

// The strategies. All but Search are there to be compared with.
const (
	// Search makes the move that [Solver.Rank] puts first.
	Search Strategy = "solver"
	// Greedy makes the move that scores the most at once, and breaks ties as Corner does.
	Greedy Strategy = "greedy"
	// Corner makes the first legal move of left, down, right and up.
	Corner Strategy = "corner"
	// Random makes any legal move.
	Random Strategy = "random"
)

// A Player plays games unattended.
type Player struct {
	Strategy Strategy
	// Budget is the effort of each move, for [Search].
	Budget Budget
	// MaxMoves stops a game that has this many moves. Zero sets no limit.
	MaxMoves int
}

// Play lets a player finish a game. It returns the last position and the moves that led there.
func (s *Solver) Play(ctx context.Context, g engine.Game, p Player) (engine.Game, []engine.Direction, error) {
	dice := rand.NewChaCha8(g.Seed)
	var moves []engine.Direction
	for !g.Over() && (p.MaxMoves == 0 || g.Moves < p.MaxMoves) {
		d, err := s.choose(ctx, g.Board, g.Rules, p, dice)
		if err != nil {
			return engine.Game{}, nil, err
		}
		g, _, _ = g.Play(d)
		moves = append(moves, d)
	}
	return g, moves, nil
}

// choose picks a move on a board that is not stuck.
func (s *Solver) choose(ctx context.Context, b engine.Board, r engine.Rules, p Player, dice rand.Source) (engine.Direction, error) {
	switch p.Strategy {
	case Search:
		choices, err := s.Rank(ctx, b, r, p.Budget)
		if err != nil {
			return 0, err
		}
		return choices[0].Direction, nil
	case Greedy:
		return favourite(b, r, func(slide engine.Slide) int64 { return slide.Points }), ctx.Err()
	case Corner:
		return favourite(b, r, func(engine.Slide) int64 { return 0 }), ctx.Err()
	case Random:
		return favourite(b, r, func(engine.Slide) int64 { return int64(dice.Uint64() >> 1) }), ctx.Err()
	}
	return 0, fmt.Errorf("unknown strategy %q", p.Strategy)
}

// favourite returns the legal move with the most appeal, which is never negative.
func favourite(b engine.Board, r engine.Rules, appeal func(engine.Slide) int64) (best engine.Direction) {
	most := int64(-1)
	for _, d := range [...]engine.Direction{engine.Left, engine.Down, engine.Right, engine.Up} {
		if slide := b.Slide(d, r); slide.Moved {
			if a := appeal(slide); a > most {
				best, most = d, a
			}
		}
	}
	return best
}
