package render_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"chat2048/engine"
	"chat2048/render"
	"chat2048/render/internal/art"
)

func TestAnimationOpensAndRestsOnTheResult(t *testing.T) {
	r := render.New()
	rapid.Check(t, func(t *rapid.T) {
		theme, step := rapid.SampledFrom(looks()).Draw(t, "look").theme, anyStep(t)
		data := r.Animation(theme, step)
		m := decodeGIF(t, data)
		m.wantBookends(t, decodePNG(t, r.Move(theme, step)))
		for i, screen := range m.screens {
			if i == 1 {
				wantSamePixels(t, screen, decodePNG(t, r.Board(theme, step.Before)))
				break
			}
		}
		if last := m.Delay[len(m.Delay)-1]; len(data) > 100_000 || last < 300 {
			t.Fatalf("%d bytes, and the last frame lasts %d ticks", len(data), last)
		}
	})
}

func TestAnimationSlidesATileAlongItsTravel(t *testing.T) {
	step := play(t, board(t,
		0, 0, 0, 64,
		0, 0, 0, 0,
		0, 0, 0, 0,
		0, 0, 0, 0,
	), engine.Left)
	fill, y := art.Classic().Face(6).Fill, art.Margin+art.Pitch(4)/4
	var lefts []int
	for _, screen := range decodeGIF(t, render.New().Animation(render.Classic, step)).screens {
		x := 0
		for x < art.Side && screen.RGBAAt(x, y) != fill {
			x++
		}
		lefts = append(lefts, x)
	}
	path := slices.Compact(lefts[1:])
	slices.Reverse(path)
	if len(path) < 6 || !slices.IsSorted(path) || path[len(path)-1]-path[0] != 3*art.Pitch(4) {
		t.Errorf("from last to first, the tile's left edge is at %v; want three cells in at least five steps", path)
	}
}

func TestAnimationOfTheBusiestBoardIsAtMost100KB(t *testing.T) {
	b := newGame(t, engine.MaxSize).Board
	for cell := range b.Cells() {
		// The longest numbers, with one pair at the start of each row, so that all of them move.
		row, column := cell/b.Size(), cell%b.Size()
		b = b.With(cell, engine.Tile(12+(row*3+max(column, 1))%8))
	}
	r := render.New()
	for _, l := range looks() {
		if size := len(r.Animation(l.theme, play(t, b, engine.Left))); size > 100_000 {
			t.Errorf("%d bytes in the %s theme", size, l.name)
		}
	}
}

func TestReplayIsBoundedHoweverLongTheGame(t *testing.T) {
	crowded := newGame(t, engine.MaxSize)
	for cell := range crowded.Board.Cells() / 3 {
		crowded.Board = crowded.Board.With(cell, engine.Tile(10+cell%10))
	}
	r := render.New()
	for _, c := range []struct {
		name             string
		start            engine.Game
		moves, minFrames int
	}{
		{"no move", newGame(t, 4), 0, 1},
		{"one move", newGame(t, 3), 1, 8},
		{"animated", newGame(t, 4), 20, 20 * 7},
		{"too busy for every move", crowded, 78, 78},
		{"a frame for each move", newGame(t, 5), 100, 100},
		{"sampled", newGame(t, 6), 3000, 300},
	} {
		t.Run(c.name, func(t *testing.T) {
			moves, _ := patternMoves(c.start, c.moves, engine.Left, engine.Down, engine.Right, engine.Up)
			end, err := c.start.Replay(moves)
			if err != nil || len(moves) != c.moves {
				t.Fatalf("the game has %d moves (%v)", len(moves), err)
			}
			data, err := r.Replay(t.Context(), render.Dark, c.start, moves)
			if err != nil {
				t.Fatal(err)
			}
			m := decodeGIF(t, data)
			m.wantBookends(t, decodePNG(t, r.Board(render.Dark, end.Board)))
			if len(data) > 5_000_000 || m.duration() > 30*time.Second || len(m.Image) < c.minFrames {
				t.Errorf("%d bytes, %v and %d frames", len(data), m.duration(), len(m.Image))
			}
		})
	}
}

func TestReplayShowsEveryBoardOfAMiddlingGame(t *testing.T) {
	r, start := render.New(), newGame(t, 4)
	moves, steps := cornerMoves(start, 90)
	data, err := r.Replay(t.Context(), render.Classic, start, moves)
	if err != nil {
		t.Fatal(err)
	}
	const opening = 2
	m := decodeGIF(t, data)
	if len(m.Image) != opening+len(steps)+1 {
		t.Fatalf("%d frames for %d moves", len(m.Image), len(steps))
	}
	for i, screen := range m.screens {
		if move := i - opening; move >= 0 && move < len(steps) {
			want := decodePNG(t, r.Board(render.Classic, steps[move].After))
			progressBar := want.PixOffset(0, art.Side-art.Margin)
			copy(want.Pix[progressBar:], screen.Pix[progressBar:])
			wantSamePixels(t, screen, want)
		}
	}
}

func TestReplayNamesAMoveThatCannotBeMade(t *testing.T) {
	start := engine.Game{Board: board(t,
		2, 0, 0,
		0, 0, 0,
		0, 0, 0,
	)}
	for want, moves := range map[string][]engine.Direction{
		"move 1 (left)": {engine.Left},
		"move 2 (none)": {engine.Right, 9},
	} {
		if _, err := render.New().Replay(t.Context(), render.Classic, start, moves); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

// impatient is a context that ends once it has been asked so many times.
type impatient struct {
	context.Context
	left *int
}

func (c impatient) Err() error {
	*c.left--
	if *c.left < 0 {
		return context.Canceled
	}
	return nil
}

func TestReplayStopsWhenCancelled(t *testing.T) {
	r, start := render.New(), newGame(t, 4)
	moves, _ := cornerMoves(start, 100)
	for _, left := range []int{0, 50} {
		data, err := r.Replay(impatient{t.Context(), &left}, render.Classic, start, moves)
		if !errors.Is(err, context.Canceled) || data != nil || left != -1 {
			t.Errorf("got %d bytes and %v, and asked %d times after the end", len(data), err, -1-left)
		}
	}
}
