package solver

import (
	"context"
	"fmt"

	"chat2048/engine"
)

// A Report is what there is to learn from a game. It holds facts, and no words.
type Report struct {
	// Skill is from 0, for moves no better than random ones, to 99, for the solver's own.
	Skill int
	// Luck is from 0 to 99, and 50 if the new tiles fell neither well nor badly.
	Luck int
	// Verdicts has one for each turn.
	Verdicts []Verdict
	// Strength holds each [Verdict.Strength], and then that of the last board, which is 0 if it is stuck.
	Strength []float64
	// Mistakes holds the few moves that mattered most, in the order of play.
	Mistakes []Mistake
	Ending   Ending
	// Trained says that a network judged the game, and not the rule of thumb. Strength and
	// costs are then shares of the moves that the game could be expected to last.
	Trained bool

	marks []mark
}

// Study judges a game from its turns and the board that they led to. Like [Solver.Review],
// it takes a time that hardly grows beyond a thousand moves. It is an error if a board does
// not follow from the turn before it.
func (s *Solver) Study(ctx context.Context, r engine.Rules, turns []Turn, last engine.Board) (Report, error) {
	st := study{solver: s, rules: r, turns: turns, last: last}
	final, err := s.analyse(ctx, last, r, PlayBudget)
	if err != nil {
		return Report{}, err
	}
	if st.analyses, err = s.analyseAll(ctx, r, turns); err != nil {
		return Report{}, err
	}
	report := Report{Trained: final.learned}
	if report.Luck, err = st.luck(ctx); err != nil {
		return Report{}, err
	}
	if report.Mistakes, err = st.mistakes(ctx); err != nil {
		return Report{}, err
	}
	for i, a := range st.analyses {
		verdict := a.verdict(turns[i].Played)
		report.Verdicts = append(report.Verdicts, verdict)
		report.Strength = append(report.Strength, verdict.Strength)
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
