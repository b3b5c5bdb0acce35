package solver

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"chat2048/engine"
)

// A Mistake is a move that mattered, by two searches of different depth.
type Mistake struct {
	// Move is its number in the game, from 1.
	Move int
	// Board is the position in which it was made.
	Board          engine.Board
	Played, Better engine.Direction
	// Cost is the share of the position's strength that it gave away, from 0 to 1.
	Cost float64
	Flaw Flaw
}

// MostMistakes is how many a report names: as many as a player can take in.
const MostMistakes = 3

const (
	// mostSuspects is how many moves may be searched again.
	mostSuspects = 20
	// apart is the fewest moves between two mistakes, so that one crisis does not supply them all.
	apart = 6
)

// matters reports whether a move gave away enough to be named. The rule of thumb is often
// wrong about small differences, so it needs a larger one.
func (a analysis) matters(d engine.Direction) bool {
	least := 0.1
	if a.learned {
		least = 0.02
	}
	return a.cost(d) >= least && a.loss(d) >= 4*a.slack
}

// mistakes confirms the moves that lost the most. It keeps the deeper analysis of each.
func (st study) mistakes(ctx context.Context) ([]Mistake, error) {
	var found []Mistake
	searched := 0
	for _, i := range st.suspects() {
		if len(found) == MostMistakes || searched == mostSuspects {
			break
		}
		if slices.ContainsFunc(found, func(m Mistake) bool { return max(m.Move-1-i, i+1-m.Move) < apart }) {
			continue
		}
		searched++
		turn := st.turns[i]
		j, err := st.solver.judgeOf(turn.Board, st.rules)
		if err != nil {
			return nil, err
		}
		a, confirmed, err := confirm(ctx, j, turn.Played)
		if err != nil {
			return nil, err
		}
		if confirmed {
			better := a.choices()[0].Direction
			found = append(found, Mistake{i + 1, turn.Board, turn.Played, better, a.cost(turn.Played), flawOf(turn.Board, st.rules, turn.Played, better)})
		}
		st.analyses[i] = a
		runtime.Gosched()
	}
	slices.SortFunc(found, func(a, b Mistake) int { return cmp.Compare(a.Move, b.Move) })
	return found, nil
}

// suspects returns the turns that seem to matter, costliest first.
func (st study) suspects() (turns []int) {
	for i, a := range st.analyses {
		if a.matters(st.turns[i].Played) {
			turns = append(turns, i)
		}
	}
	lost := func(i int) float64 { return st.analyses[i].share(st.analyses[i].loss(st.turns[i].Played)) }
	slices.SortStableFunc(turns, func(i, j int) int { return cmp.Compare(lost(j), lost(i)) })
	return turns
}

// confirm searches a move as for play, since a long game gets less, and then deeper.
// It returns the last analysis that it made.
func confirm(ctx context.Context, j judge, played engine.Direction) (a analysis, confirmed bool, err error) {
	a, err = j.search(ctx, PlayBudget)
	if err != nil || !a.matters(played) {
		return a, false, err
	}
	a, err = j.scrutinise(ctx, a, played)
	return a, a.matters(played), err
}
