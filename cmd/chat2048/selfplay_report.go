package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"chat2048/engine"
	"chat2048/engine/solver"
)

// A selfplayReport sums up some games. Its JSON is what `selfplay --json` prints.
type selfplayReport struct {
	Player solver.Strategy `json:"player"`
	Size   int             `json:"size"`
	Rules  string          `json:"rules"`
	Seed   uint64          `json:"seed"`
	Budget solver.Budget   `json:"budget"`
	Games  int             `json:"games"`
	// Stopped counts the games that --max-moves cut short.
	Stopped   int     `json:"stopped"`
	MeanScore float64 `json:"mean_score"`
	// Margin is half the width of the mean's 95% confidence interval. It is nil for a single game.
	Margin    *float64   `json:"margin_95"`
	MeanMoves float64    `json:"mean_moves"`
	MoveTime  float64    `json:"ms_per_move"`
	TopTiles  []tileRate `json:"top_tiles"`
}

// A tileRate says how often a tile was reached. Ended is the share of games whose top tile was this one, and Reached
// the share whose top tile was at least this one.
type tileRate struct {
	Tile    int64   `json:"tile"`
	Ended   float64 `json:"ended"`
	Reached float64 `json:"reached"`
}

func (c *selfplayCmd) report(outcomes []outcome) selfplayReport {
	r := selfplayReport{Player: c.Player, Size: c.Size, Rules: c.Rules, Seed: c.Seed, Budget: c.budget(), Games: len(outcomes)}
	// Floating-point sums depend on their order, so it must not depend on which worker finished first.
	slices.SortFunc(outcomes, func(a, b outcome) int { return cmp.Compare(a.game.Score, b.game.Score) })
	var (
		scores []float64
		moves  int
		took   time.Duration
		tops   [engine.MaxTile + 1]int
	)
	for _, o := range outcomes {
		scores = append(scores, float64(o.game.Score))
		moves += o.game.Moves
		took += o.took
		tops[o.game.Board.Top()]++
		if !o.game.Over() {
			r.Stopped++
		}
	}
	games := float64(r.Games)
	r.MeanScore, r.Margin = meanWithMargin(scores)
	r.MeanMoves = float64(moves) / games
	r.MoveTime = took.Seconds() * 1000 / float64(moves)
	reached := r.Games
	for tile, ended := range tops {
		if ended > 0 {
			r.TopTiles = append(r.TopTiles, tileRate{engine.Tile(tile).Value(), float64(ended) / games, float64(reached) / games})
			reached -= ended
		}
	}
	return r
}

func meanWithMargin(samples []float64) (mean float64, margin *float64) {
	n := float64(len(samples))
	var sum, squares float64
	for _, x := range samples {
		sum += x
	}
	mean = sum / n
	if len(samples) < 2 {
		return mean, nil
	}
	for _, x := range samples {
		squares += (x - mean) * (x - mean)
	}
	return mean, new(student95(len(samples)-1) * math.Sqrt(squares/(n-1)/n))
}

// student95 returns the two-sided 95% point of Student's t distribution, to within 0.5%.
func student95(freedom int) float64 {
	if few := [...]float64{1: 12.706, 4.303, 3.182, 2.776, 2.571}; freedom < len(few) {
		return few[freedom]
	}
	n := float64(freedom)
	return 1.96 + 2.372/n + 2.823/(n*n) // the Cornish-Fisher series
}

func (r selfplayReport) String() string {
	var text strings.Builder
	fmt.Fprintf(&text, "Games       %d (%s, %d×%d, %s)\n", r.Games, r.Player, r.Size, r.Size, r.Rules)
	if r.Stopped > 0 {
		fmt.Fprintf(&text, "Cut short   %d\n", r.Stopped)
	}
	fmt.Fprintf(&text, "Mean score  %.0f", r.MeanScore)
	if r.Margin != nil {
		fmt.Fprintf(&text, " ± %.0f (95%% confidence)", *r.Margin)
	}
	fmt.Fprintf(&text, "\nMean moves  %.0f\nTime        %.3f ms a move\n\nTop tile    Ended  Reached\n", r.MeanMoves, r.MoveTime)
	for _, t := range r.TopTiles {
		fmt.Fprintf(&text, "%8d  %6.1f%%  %6.1f%%\n", t.Tile, 100*t.Ended, 100*t.Reached)
	}
	return text.String()
}
