package solver

import (
	"context"
	"fmt"
	"runtime"

	"chat2048/engine"
	"chat2048/engine/solver/internal/expectimax"
)

// A Report is what there is to learn from a game. It holds facts, and no words.
type Report struct {
	// Skill is from 0, for moves no better than random ones, to 99, for the solver's own.
	Skill int
	// Luck is from 0 to 99, and 50 if the new tiles fell neither well nor badly.
	Luck int
	// Verdicts has one for each turn.
	Verdicts []Verdict
	// Strength rates the board before each turn, and then the last board, from 0 (lost) to 1 (as good as a new
	// game).
	Strength []float64
	// Mistakes holds the few moves that mattered most, in the order of play.
	Mistakes []Mistake
	Ending   Ending
	// Trained says that a network judged the game, and not the rule of thumb. Strength and
	// costs are then shares of the moves that the game could be expected to last.
	Trained bool

	marks []mark
}

// Study judges a game from its turns and the board that they led to. Its time hardly grows beyond a thousand moves.
// It is an error if a board does not follow from the turn before it.
func (s *Solver) Study(ctx context.Context, r engine.Rules, turns []Turn, last engine.Board) (Report, error) {
	st := study{solver: s, rules: r, turns: turns, last: last}
	final, err := s.analyse(ctx, last, r, PlayBudget)
	if err != nil {
		return Report{}, err
	}
	st.analyses, err = s.analyseAll(ctx, r, turns)
	if err != nil {
		return Report{}, err
	}
	report := Report{Trained: final.learned}
	report.Luck, err = st.luck(ctx)
	if err != nil {
		return Report{}, err
	}
	report.Mistakes, err = st.mistakes(ctx)
	if err != nil {
		return Report{}, err
	}
	for i, a := range st.analyses {
		report.Verdicts = append(report.Verdicts, a.verdict(turns[i].Played))
		report.Strength = append(report.Strength, a.share(a.values.Best()))
		report.marks = append(report.marks, a.mark(turns[i].Played))
		report.Trained = report.Trained && a.learned
	}
	report.Strength = append(report.Strength, final.share(max(final.values.Best(), 0)))
	report.Skill = report.SkillOf(func(int) bool { return true })
	report.Ending = st.ending(report.Mistakes)
	return report, nil
}

// A study is a game, with an analysis of each turn.
type study struct {
	solver   *Solver
	rules    engine.Rules
	turns    []Turn
	last     engine.Board
	analyses []analysis
}

// newTile returns which of the [judge]'s new tiles came after a turn.
func (st study) newTile(turn int) (int, error) {
	next := st.last
	if turn+1 < len(st.turns) {
		next = st.turns[turn+1].Board
	}
	pushed, empty := st.turns[turn].Board.Slide(st.turns[turn].Played, st.rules).After, 0
	for cell := range pushed.Cells() {
		if pushed.At(cell) != 0 {
			continue
		}
		if tile := next.At(cell); (tile == 1 || tile == 2) && pushed.With(cell, tile) == next {
			return 2*empty + int(tile) - 1, nil
		}
		empty++
	}
	return 0, fmt.Errorf("review move %d: it does not lead to the next board", turn+1)
}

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
}

// analyseAll searches each turn. The more turns there are, the less it searches each. A blocked move is an error.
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
	if a.loss(played) > 0 {
		return Verdict{Best: a.choices()[0].Direction}
	}
	return Verdict{Best: played}
}
