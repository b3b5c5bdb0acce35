package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"chat2048/engine"
	"chat2048/engine/solver"
)

type selfplayCmd struct {
	SearchFlags
	Size     int             `default:"4" help:"Side of the board, from 3 to 6."`
	Player   solver.Strategy `default:"solver" enum:"solver,greedy,corner,random" help:"Who plays: solver, greedy, corner or random."`
	Games    int             `default:"10" help:"How many games to play."`
	Seed     uint64          `default:"1" help:"Seed from which the games are dealt."`
	MaxMoves int             `placeholder:"N" help:"Stop each game after this many moves. On 5×5 and 6×6 the solver may play for hours."`
	Workers  int             `default:"1" help:"How many games to play at once."`
	JSON     bool            `help:"Print the results as JSON."`
}

// Run plays the games and reports on them. Apart from the time, the report is the same on every machine and with any
// number of workers.
func (c *selfplayCmd) Run(ctx context.Context, con *console) error {
	if c.Games < 1 || c.Workers < 1 {
		return errors.New("--games and --workers must be at least 1")
	}
	if c.MaxMoves < 0 {
		return errors.New("--max-moves must not be negative")
	}
	outcomes, err := c.playAll(ctx, con.err)
	if err != nil {
		return err
	}
	report := c.report(outcomes)
	if c.JSON {
		return json.NewEncoder(con.out).Encode(report)
	}
	_, err = fmt.Fprint(con.out, report)
	return err
}

// An outcome is how one game ended.
type outcome struct {
	game engine.Game
	took time.Duration
}

func (c *selfplayCmd) playAll(ctx context.Context, progress io.Writer) ([]outcome, error) {
	s, weightsSize, err := c.solver()
	if err != nil {
		return nil, err
	}
	if weightsSize != 0 && weightsSize != c.Size {
		fmt.Fprintf(progress, "%s is for --size %d, so these games do not use it.\n", c.Weights, weightsSize)
	}
	var (
		mu       sync.Mutex
		outcomes []outcome
	)
	drawProgress(progress, 0, c.Games)
	defer fmt.Fprintln(progress)
	group, playing := errgroup.WithContext(ctx)
	group.SetLimit(c.Workers)
	for number := 0; number < c.Games && playing.Err() == nil; number++ {
		group.Go(func() error {
			o, err := c.playOne(playing, s, number)
			if err != nil {
				return err
			}
			mu.Lock()
			defer mu.Unlock()
			outcomes = append(outcomes, o)
			drawProgress(progress, len(outcomes), c.Games)
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return outcomes, ctx.Err()
}

func (c *selfplayCmd) playOne(ctx context.Context, s *solver.Solver, number int) (outcome, error) {
	var seed engine.Seed
	binary.BigEndian.PutUint64(seed[:], c.Seed)
	binary.BigEndian.PutUint64(seed[8:], uint64(number))
	game, err := engine.New(c.Size, c.rules(), seed)
	if err != nil {
		return outcome{}, err
	}
	start := time.Now()
	game, _, err = s.Play(ctx, game, solver.Player{Strategy: c.Player, Budget: c.budget(), MaxMoves: c.MaxMoves})
	return outcome{game, time.Since(start)}, err
}

// drawProgress redraws the bar, at most once for each percent.
func drawProgress(w io.Writer, done, total int) {
	if done > 0 && 100*done/total == 100*(done-1)/total {
		return
	}
	const width = 30
	fmt.Fprintf(w, "\r[%-*s] %d of %d games", width, strings.Repeat("#", width*done/total), done, total)
}
