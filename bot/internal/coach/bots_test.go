package coach

import (
	"math"
	"math/rand/v2"
	"testing"

	"chat2048/bot/internal/games/contest"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

func TestBotsScoreWhatTheirLevelsPromise(t *testing.T) {
	const rounds = 200
	c := &Coach{Solver: solver.New()}
	for i, want := range []float64{500, 1100, 2000} {
		var sum, squares float64
		for round := range rounds {
			series := func(index int) engine.Game {
				g, _ := engine.New(engine.MinSize, engine.Classic, engine.Seed{byte(round), byte(index)})
				return g
			}
			b := &store.Bot{Level: i + 1, Position: store.PositionOf(series(0))}
			contest.PlayBot(b, contest.RoundLength, c.Advise, rand.New(rand.NewPCG(uint64(round), 0)), series)
			best := float64(max(b.Progress.Best, b.Position.Score))
			sum, squares = sum+best, squares+best*best
		}
		mean := sum / rounds
		t.Logf("level %d: mean %.0f, deviation %.0f", i+1, mean, math.Sqrt(squares/rounds-mean*mean))
		if math.Abs(mean-want) > want/10 {
			t.Errorf("level %d averages %.0f, want about %.0f", i+1, mean, want)
		}
	}
}
