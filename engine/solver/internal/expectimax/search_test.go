package expectimax_test

import (
	"context"
	"errors"
	"math"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver/internal/expectimax"
	"chat2048/engine/solver/internal/heuristic"
)

// A watched model reports every board that a search expands, and rules no move out.
type watched struct {
	*heuristic.Model
	onNode func()
}

func (w watched) Moves(b engine.Board, into *expectimax.Moves[engine.Board]) {
	w.onNode()
	w.Model.Moves(b, into)
}

func (watched) Margin(best expectimax.Value) expectimax.Value { return best }

func (watched) Cost() int { return 1 }

func search(ctx context.Context, t *testing.T, budget int, onNode func(), tiles ...int64) (expectimax.Values, error) {
	t.Helper()
	b, err := engine.BoardOf(tiles...)
	if err != nil {
		t.Fatal(err)
	}
	return expectimax.Search(ctx, watched{heuristic.New(b, engine.Classic), onNode}, b, budget)
}

func openBoard() []int64 { return []int64{0, 2, 0, 0, 4, 8, 0, 0, 0, 0, 2, 0, 0, 0, 0, 16} }

func TestSearchKeepsToItsBudget(t *testing.T) {
	for _, budget := range []int{-1, 0, 1, 7, 100, 3000, 50_000} {
		nodes := 0
		values, err := search(t.Context(), t, budget, func() { nodes++ }, openBoard()...)
		if err != nil || values.Best() <= 0 {
			t.Errorf("budget %d: got %v, %v", budget, values, err)
		}
		// A search that runs out finishes the new tile in hand at each depth.
		if nodes > max(budget, 0)+16 || nodes < budget/100 {
			t.Errorf("budget %d: visited %d nodes", budget, nodes)
		}
	}
}

func TestSearchStopsSoonAfterItIsCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	nodes := 0
	_, err := search(ctx, t, math.MaxInt, func() {
		nodes++
		if nodes == 1000 {
			cancel()
		}
	}, openBoard()...)
	if !errors.Is(err, context.Canceled) || nodes > 6000 {
		t.Errorf("got %v after %d nodes", err, nodes)
	}
}

// A coin is a game of one move, after which a new 2 wins the prize and a new 4 loses.
type coin struct{}

const (
	tossed = -1
	won    = -2
	prize  = 1000*expectimax.Move - expectimax.Move
)

func (coin) Moves(state int, into *expectimax.Moves[int]) {
	into.Values = expectimax.Values{expectimax.Blocked, expectimax.Blocked, expectimax.Blocked, expectimax.Blocked}
	switch state {
	case 0:
		into.After[engine.Up], into.Values[engine.Up] = tossed, 1
	case 1:
		into.After[engine.Left], into.Values[engine.Left] = won, prize
	}
}

func (coin) Empty(int) uint64                         { return 0b101 }
func (coin) Place(_, _ int, t engine.Tile) int        { return int(t) }
func (coin) Margin(expectimax.Value) expectimax.Value { return 0 }
func (coin) Cost() int                                { return 1 }

func TestSearchWeighsNewTilesNineToOne(t *testing.T) {
	values, err := expectimax.Search(t.Context(), coin{}, 0, 10)
	want := expectimax.Values{expectimax.Blocked, expectimax.Blocked, 900 * expectimax.Move, expectimax.Blocked}
	if err != nil || values != want {
		t.Errorf("got %v, %v, want %v", values, err, want)
	}
}
