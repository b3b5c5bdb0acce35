package solver

import (
	"math"

	"chat2048/engine"
	"chat2048/engine/solver/internal/expectimax"
)

// topRating is the most skill or luck that there is.
const topRating = 99

// A mark is what a move gave away, and the mean and variance of what a random one would have.
type mark struct{ given, random, variance float64 }

func (a analysis) mark(played engine.Direction) mark {
	var sum, squares, legal float64
	for d, v := range a.values {
		if v != expectimax.Blocked {
			demerit := a.demerit(engine.Direction(d))
			sum, squares, legal = sum+demerit, squares+demerit*demerit, legal+1
		}
	}
	mean := sum / legal
	return mark{a.demerit(played), mean, max(squares/legal-mean*mean, 0)}
}

// demerit grows in step with a small loss and as the root of a large one. Otherwise a
// game's skill would be that of its two or three most dangerous moves.
func (a analysis) demerit(d engine.Direction) float64 {
	return math.Sqrt(1+ratio(a.loss(d), a.slack)) - 1
}

// SkillOf returns the skill of some of the game's moves, such as one player's. Counts is
// given each turn's index. Moves that left no choice have the top skill.
func (r Report) SkillOf(counts func(turn int) bool) int {
	var total mark
	for i, m := range r.marks {
		if counts(i) {
			total = mark{total.given + m.given, total.random + m.random, total.variance + m.variance}
		}
	}
	if total.given == 0 {
		return topRating
	}
	// In a short game random moves often do well by chance, so the bar is set a little higher.
	// It stays above 0, as a deviation is at most √3 times the mean.
	bar := total.random - math.Sqrt(total.variance)/2
	avoided := max(1-total.given/bar, 0)
	return int(math.Round(topRating * avoided * math.Sqrt(avoided)))
}
