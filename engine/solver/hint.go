package solver

import (
	"context"

	"chat2048/engine"
)

// A Hint is advice on one board.
type Hint struct {
	// Choices holds the legal moves, best first.
	Choices []Choice
	// Alike counts the first choices that hardly differ, the best among them.
	Alike int
	// Flaw is why the best move beats Rival, the first clearly worse move that has a flaw.
	// It is zero if none has.
	Flaw  Flaw
	Rival engine.Direction
}

// clearlyWorse is the closeness below which a move is worth a warning.
const clearlyWorse = 0.9

// Hint searches with [HintBudget]. On a stuck board it has no choices.
func (s *Solver) Hint(ctx context.Context, b engine.Board, r engine.Rules) (Hint, error) {
	a, err := s.analyse(ctx, b, r, HintBudget)
	if err != nil {
		return Hint{}, err
	}
	h := Hint{Choices: a.choices()}
	for i, c := range h.Choices {
		flaw := flawOf(b, r, c.Direction, h.Choices[0].Direction)
		switch {
		case i == 0, i == h.Alike && a.loss(c.Direction) <= a.slack/2 && flaw.Kind != RisksEnd:
			h.Alike++
		case flaw.Kind == RisksEnd, flaw.Kind != 0 && c.Closeness < clearlyWorse:
			h.Flaw, h.Rival = flaw, c.Direction
			return h, nil
		}
	}
	return h, nil
}
