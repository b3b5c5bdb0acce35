package solver

import (
	"context"
	"fmt"
	"runtime"

	"chat2048/engine"
	"chat2048/engine/solver/internal/expectimax"
)

// reviewBudget is shared out among the turns of a review.
const reviewBudget = 1000 * PlayBudget

// A Turn is a board and the move that was made on it.
type Turn struct {
	Board  engine.Board
	Played engine.Direction
}

// A Verdict is the solver's opinion of a [Turn].
type Verdict struct {
	// Best is the best move. It is the move played, unless another is better.
	Best engine.Direction
	// Strength rates the position before the move, from 0 (lost) to 1 (as good as a new game).
	Strength float64
	// Loss is the strength that the move gave away, which is 0 if it was the best.
	Loss float64
	// Accuracy is the move's [Choice.Closeness] as a percentage. A player's accuracy is
	// its mean over their moves.
	Accuracy float64
}

// Review returns a verdict for each turn. The more turns there are, the less it searches
// each, so a long game takes about as long as one of a thousand moves. A blocked move
// is an error.
func (s *Solver) Review(ctx context.Context, r engine.Rules, turns []Turn) ([]Verdict, error) {
	analyses, err := s.analyseAll(ctx, r, turns)
	if err != nil {
		return nil, err
	}
	verdicts := make([]Verdict, len(turns))
	for i, a := range analyses {
		verdicts[i] = a.verdict(turns[i].Played)
	}
	return verdicts, nil
}

func (s *Solver) analyseAll(ctx context.Context, r engine.Rules, turns []Turn) ([]analysis, error) {
	analyses := make([]analysis, len(turns))
	for i, turn := range turns {
		a, err := s.analyse(ctx, turn.Board, r, min(reviewBudget/Budget(len(turns)), PlayBudget))
		if err != nil {
			return nil, fmt.Errorf("review move %d: %w", i+1, err)
		}
		if turn.Played >= engine.Directions || a.values[turn.Played] == expectimax.Blocked {
			return nil, fmt.Errorf("review move %d: %s is blocked", i+1, turn.Played)
		}
		analyses[i] = a
		runtime.Gosched() // lets a waiting press run now, and not at the end of this time slice
	}
	return analyses, nil
}

func (a analysis) verdict(played engine.Direction) Verdict {
	v := Verdict{
		Best:     played,
		Strength: a.share(a.values.Best()),
		Loss:     a.share(a.loss(played)),
		Accuracy: 100 * a.closeness(played),
	}
	if a.loss(played) > 0 {
		v.Best = a.choices()[0].Direction
	}
	return v
}
