package render

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/flipbook"
)

const (
	// A replay opens on the first board, plays, and rests on the last: 30 s at most.
	openingTime = 500 * time.Millisecond
	playingTime = 26 * time.Second
	endingTime  = 3 * time.Second

	// A beat is the time from one shown move to the next.
	slowestBeat = 500 * time.Millisecond
	fastestBeat = 80 * time.Millisecond

	// playingBytes leaves room within 5 MB for the beat that crosses it, and for the ending.
	playingBytes = 4_500_000
)

// Replay returns a looping GIF of the moves that were made from start, of at most
// 30 s and 5 MB. A short game is animated, a longer one shows a board for each
// move, and a long one shows boards at even intervals. The first frame and the
// last are both the final board.
//
// Replay lets other goroutines run between frames. It fails if ctx ends, or if a
// move cannot be made.
func (r *Renderer) Replay(ctx context.Context, t Theme, start engine.Game, moves []engine.Direction) ([]byte, error) {
	beats := min(len(moves), int(playingTime/fastestBeat))
	steps, err := sample(ctx, start, moves, beats)
	if err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	f := r.startFilm(t, true)
	defer r.books.Put(f.Book)

	end := art.Position{Board: start.Board}
	if beats > 0 {
		end.Board = steps[beats-1].After
	}
	f.still(end, posterTime)
	f.still(art.Position{Board: start.Board}, openingTime)
	if err := f.play(ctx, steps); err != nil {
		return nil, fmt.Errorf("replay: %w", err)
	}
	f.progress = 0
	f.still(end, endingTime)
	return f.Finish(), nil
}

// sample plays a game through and returns n of its moves, evenly spaced and ending with the last.
func sample(ctx context.Context, g engine.Game, moves []engine.Direction, n int) ([]engine.Step, error) {
	const movesBetweenPauses = 256
	steps := make([]engine.Step, 0, n)
	for i, d := range moves {
		if i%movesBetweenPauses == 0 {
			if err := pause(ctx); err != nil {
				return nil, err
			}
		}
		step, moved := engine.Step{}, false
		if d < engine.Directions {
			g, step, moved = g.Play(d)
		}
		if !moved {
			return nil, fmt.Errorf("move %d (%s) cannot be made", i+1, d)
		}
		if int64(i+1)*int64(n) >= int64(len(steps)+1)*int64(len(moves)) {
			steps = append(steps, step)
		}
	}
	return steps, ctx.Err()
}

// play adds a beat for each step.
func (f film) play(ctx context.Context, steps []engine.Step) error {
	beat := min(playingTime/time.Duration(max(len(steps), 1)), slowestBeat).Truncate(flipbook.Tick)
	before := f.Len()
	for i, s := range steps {
		if err := pause(ctx); err != nil {
			return err
		}
		f.progress = float64(i+1) / float64(len(steps))
		switch {
		case float64(f.Len()-before) > playingBytes*f.progress:
			f.Hold(beat)
		case beat >= motionTime+2*frameTime:
			f.motion(s, slideFrames)
			f.still(art.Position{Board: s.After}, beat-motionTime)
		default:
			f.still(art.Position{Board: s.After}, beat)
		}
	}
	return nil
}

// pause lets a waiting press go first.
func pause(ctx context.Context) error {
	runtime.Gosched()
	return ctx.Err()
}
