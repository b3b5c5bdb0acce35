package solver

import (
	"context"
	"slices"

	"chat2048/engine"
)

// A Hint is advice on one board.
type Hint struct {
	// Choices holds the legal moves, best first. Of moves that hardly differ, one that follows the usual advice is first.
	Choices []Choice
	// Alike counts the first choices that hardly differ, the best among them.
	Alike int
	// Fatal holds the moves after which the game ends within two new tiles, whatever they are.
	Fatal []engine.Direction
	// Flaw is why the best move beats Rival. It is zero if no clearly worse move has one.
	Flaw  Flaw
	Rival engine.Direction
	// Despite is set if the best move goes against the usual advice, and Rival does not: it risks
	// the end at once, or leaves the corner.
	Despite Flaw
}

// ClearlyWorse is the closeness below which a move is worth a warning.
const ClearlyWorse = 0.9

// Hint searches with [HintBudget]. On a stuck board it has no choices.
func (s *Solver) Hint(ctx context.Context, b engine.Board, r engine.Rules) (Hint, error) {
	a, err := s.analyse(ctx, b, r, HintBudget)
	if err != nil {
		return Hint{}, err
	}
	h := Hint{Choices: a.choices()}
	for i, c := range h.Choices {
		// No chance of a way out is so small that it rounds away.
		fatal := riskOfEnd(b.Slide(c.Direction, r).After, r, 2) > 0.9999
		if fatal {
			h.Fatal = append(h.Fatal, c.Direction)
		}
		if i == 0 || i == h.Alike && !fatal && a.loss(c.Direction) <= a.slack/2 && flawOf(b, r, c.Direction, h.Choices[0].Direction).Kind != RisksEnd {
			h.Alike++
		}
	}
	for i := 1; i < h.Alike; i++ {
		if againstAdvice(b, r, h.Choices[0].Direction, h.Choices[i].Direction).Kind != 0 {
			h.Choices[0], h.Choices[i] = h.Choices[i], h.Choices[0]
		}
	}
	h.explain(b, r)
	return h, nil
}

// explain picks the rival: a move that follows the usual advice where the best does not, or else
// the first clearly worse one that has a flaw. A fatal move needs no other reason.
func (h *Hint) explain(b engine.Board, r engine.Rules) {
	for i, c := range h.Choices {
		if i < h.Alike || slices.Contains(h.Fatal, c.Direction) {
			continue
		}
		best := h.Choices[0].Direction
		flaw, despite := flawOf(b, r, c.Direction, best), againstAdvice(b, r, best, c.Direction)
		switch {
		case despite.Kind != 0:
			h.Flaw, h.Rival, h.Despite = flaw, c.Direction, despite
			return
		case h.Flaw.Kind == 0 && (flaw.Kind == RisksEnd || flaw.Kind != 0 && c.Closeness < ClearlyWorse):
			h.Flaw, h.Rival = flaw, c.Direction
		}
	}
}

// againstAdvice returns how a move goes against the usual advice where another move does not, or the zero Flaw.
func againstAdvice(b engine.Board, r engine.Rules, move, other engine.Direction) Flaw {
	c := comparison{b, r, b.Slide(move, r), b.Slide(other, r)}
	if risk := c.risk(); risk.Kind == RisksEnd {
		return risk
	}
	return c.corner()
}
