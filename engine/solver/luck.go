package solver

import (
	"cmp"
	"context"
	"math"
	"runtime"
)

const (
	// mostTiles is how many new tiles are weighed. Those of a longer game are sampled evenly.
	mostTiles = 2000
	// widestGap is the most, in units of slack, by which one tile counts as better than
	// another. Without it, the tile that ends a long game would outweigh all the rest.
	widestGap = 50
)

// luck adds up how well each new tile fell, and says what share of all deals would do worse.
func (st study) luck(ctx context.Context) (int, error) {
	var sum, variance float64
	stride := 1 + (len(st.turns)-1)/mostTiles
	for i, turn := range st.turns {
		came, err := st.newTile(i)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return 0, err
		}
		if i%stride != 0 {
			continue
		}
		j, err := st.solver.judgeOf(turn.Board, st.rules)
		if err != nil {
			return 0, err
		}
		f, v := fortune(j.newTiles(turn.Played), came)
		sum, variance = sum+f, variance+v
		runtime.Gosched()
	}
	deviations := 0.0
	if variance > 0 {
		deviations = sum / math.Sqrt(variance)
	}
	share := math.Erfc(-deviations/math.Sqrt2) / 2
	return min(int(share*(topRating+1)), topRating), nil
}

// fortune compares the tile that came with each that could have, and returns the mean
// difference, which is 0 on average, and its variance.
func fortune(outcomes []outcome, came int) (fortune, variance float64) {
	chance := func(o outcome) float64 { return float64(tenths(o.tile)) / float64(5*len(outcomes)) }
	for i, o := range outcomes {
		var mean float64
		for _, other := range outcomes {
			gap := o.worth - other.worth
			mean += chance(other) * gap / (1 + math.Abs(gap)/widestGap)
		}
		variance += chance(o) * mean * mean
		if i == came {
			fortune = mean
		}
	}
	return fortune, variance
}
