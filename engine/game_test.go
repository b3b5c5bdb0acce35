package engine_test

import (
	"encoding/binary"
	"encoding/json"
	"flag"
	"math"
	"os"
	"testing"

	"pgregory.net/rapid"

	"chat2048/engine"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "2048"); err != nil { // the command line may still set another
		panic(err)
	}
	os.Exit(m.Run())
}

func deal(t rapid.TB, size int, n uint64) engine.Game {
	t.Helper()
	var seed engine.Seed
	binary.BigEndian.PutUint64(seed[:], n)
	g, err := engine.New(size, engine.Classic, seed)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

// Stored games are replayed from their seeds, so this test must never be changed to fit the code.
func TestNewTilesArePinned(t *testing.T) {
	g := deal(t, 4, 2048)
	if want := grid(t, `
		  .   .   .   .
		  2   2   .   .
		  .   .   .   .
		  .   .   .   .`); g.Board != want {
		t.Errorf("the game opens with %v", valuesOf(g.Board))
	}
	for i := range 120 {
		g, _, _ = g.Play([]engine.Direction{engine.Left, engine.Down, engine.Right, engine.Up}[i%4])
	}
	if want := grid(t, `
		  2  16   8   2
		  8   4  32   4
		  4  64  16   2
		  2  16   2   4`); g.Board != want || g.Score != 612 || g.Moves != 84 {
		t.Errorf("got %v, score %d, %d moves", valuesOf(g.Board), g.Score, g.Moves)
	}
}

func TestNewRefusesOtherSizes(t *testing.T) {
	for _, size := range []int{-1, 0, 2, 7, 99} {
		if _, err := engine.New(size, engine.Classic, engine.Seed{}); err == nil {
			t.Errorf("size %d was accepted", size)
		}
	}
}

func TestPlayAndReplay(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		start := deal(t, rapid.IntRange(engine.MinSize, engine.MaxSize).Draw(t, "size"), rapid.Uint64().Draw(t, "seed"))
		g := start
		var made []engine.Direction
		for _, d := range rapid.SliceOfN(rapid.Uint8Max(3), 20, 60).Draw(t, "moves") {
			next, step, moved := g.Play(engine.Direction(d))
			if !moved {
				if next != g {
					t.Fatal("a blocked move changed the game")
				}
				continue
			}
			tile := next.Board.At(step.Spawned)
			if tile < 1 || tile > 2 || next.Board.With(step.Spawned, 0) != step.Slide.After || next.Score != g.Score+step.Slide.Points {
				t.Fatalf("want the slide and one new 2 or 4; got %+v", step)
			}
			if back, err := start.Replay(made); err != nil || back != g {
				t.Fatalf("replaying the earlier moves gives another position (%v)", err)
			}
			made = append(made, step.Direction)
			g = next
		}
		if again, err := start.Replay(made); err != nil || again != g || g.Moves != len(made) {
			t.Fatalf("the replay ends elsewhere (%v)", err)
		}
	})
}

func TestReplayRefusesWhatWasNeverPlayed(t *testing.T) {
	g := engine.Game{Board: grid(t, "2 . . 4 . . . . .")}
	for _, moves := range [][]engine.Direction{{engine.Left}, {engine.Directions}} {
		if _, err := g.Replay(moves); err == nil {
			t.Errorf("%v was replayed", moves)
		}
	}
}

func TestTheLastEmptyCellIsFilled(t *testing.T) {
	g, _, _ := engine.Game{Board: grid(t, `
		.  8  16
		32 64 128
		8  16 32`)}.Play(engine.Left)
	if g.Board.At(2) == 0 || !g.Over() {
		t.Errorf("got %v", valuesOf(g.Board))
	}
}

func TestNewTilesAreFair(t *testing.T) {
	const games = 40000
	before := grid(t, `
		. . . 8
		. . . .
		. . 4 2
		. . . .`)
	fours, hits := 0, map[int]float64{}
	for n := range uint64(games) {
		g := deal(t, 4, n)
		g.Board, g.Moves = before, int(n%1000)
		g, step, _ := g.Play(engine.Left)
		hits[step.Spawned]++
		fours += int(g.Board.At(step.Spawned) - 1)
	}
	if deviations := math.Abs(float64(fours)-0.1*games) / math.Sqrt(games*0.1*0.9); deviations > 3.5 {
		t.Errorf("%d fours in %d tiles", fours, games)
	}
	const empty, oneInAThousand = 13, 32.9 // chi-squared, for 12 degrees of freedom
	var chiSquared float64
	for _, n := range hits {
		chiSquared += math.Pow(n-games/float64(empty), 2) / (games / float64(empty))
	}
	if len(hits) != empty || chiSquared > oneInAThousand {
		t.Errorf("uneven cells (χ² = %.1f): %v", chiSquared, hits)
	}
}

func TestBoardOfRefusesWhatIsNoBoard(t *testing.T) {
	for _, values := range [][]int64{nil, make([]int64, 4), make([]int64, 10), make([]int64, 49), {8: 1}, {8: 6}, {8: -2}, {8: 1 << 38}} {
		if _, err := engine.BoardOf(values...); err == nil {
			t.Errorf("%v was accepted", values)
		}
	}
}

func TestBoardSurvivesEncoding(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		b := anyBoard(t)
		var fromBinary, fromJSON engine.Board
		data, _ := b.MarshalBinary()
		text, _ := json.Marshal(b)
		if fromBinary.UnmarshalBinary(data) != nil || json.Unmarshal(text, &fromJSON) != nil || fromBinary != b || fromJSON != b {
			t.Fatalf("%s came back as %v and %v", text, valuesOf(fromBinary), valuesOf(fromJSON))
		}
	})
}
