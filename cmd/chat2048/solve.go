package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"chat2048/engine"
	"chat2048/engine/solver"
)

// SearchFlags are the flags that solve and selfplay share.
type SearchFlags struct {
	Rules   string `default:"classic" enum:"classic,capped" help:"Rule set: classic or capped."`
	Budget  uint32 `placeholder:"NODES" help:"Most nodes to search for a move (default: about a millisecond's worth)."`
	Weights string `placeholder:"FILE" help:"Weights from the train command, in place of the built-in ones for their size."`
}

func (f SearchFlags) rules() engine.Rules {
	if f.Rules == engine.Capped.String() {
		return engine.Capped
	}
	return engine.Classic
}

func (f SearchFlags) budget() solver.Budget {
	if f.Budget == 0 {
		return solver.PlayBudget
	}
	return solver.Budget(f.Budget)
}

// solver returns the solver that the flags ask for, and the board size that --weights is for, or 0 without that
// flag.
func (f SearchFlags) solver() (s *solver.Solver, weightsSize int, err error) {
	if f.Weights == "" {
		return solver.New(), 0, nil
	}
	weights, err := os.ReadFile(f.Weights)
	if err != nil {
		return nil, 0, fmt.Errorf("read the weights: %w", err)
	}
	return solver.NewWithWeights(weights), solver.WeightsSize(weights), nil
}

type solveCmd struct {
	SearchFlags
}

// Run answers each board before it reads the next, so that a program can play through
// a pipe. It stops at a bad line: going on would pair later answers with the wrong boards.
func (c *solveCmd) Run(ctx context.Context, con *console) error {
	s, _, err := c.solver()
	if err != nil {
		return err
	}
	lines := bufio.NewScanner(con.in)
	var boards boardReader
	for number := 1; ; number++ {
		line, err := nextLine(ctx, lines)
		if errors.Is(err, io.EOF) {
			return onLine(number-1, boards.end())
		}
		if err != nil {
			return onLine(number, err)
		}
		board, complete, err := boards.add(line)
		if complete {
			err = c.answer(ctx, s, board, con.out)
		}
		if err != nil {
			return onLine(number, err)
		}
	}
}

func onLine(number int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", number, err)
}

// nextLine waits for a line, or for ctx to end. A read from a terminal cannot be interrupted. So when ctx ends, the
// read is left running, and the caller must not use the scanner again.
func nextLine(ctx context.Context, lines *bufio.Scanner) (string, error) {
	scanned := make(chan bool, 1)
	go func() { scanned <- lines.Scan() }()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case ok := <-scanned:
		if !ok {
			return "", cmp.Or(lines.Err(), io.EOF)
		}
		return lines.Text(), nil
	}
}

func (c *solveCmd) answer(ctx context.Context, s *solver.Solver, board engine.Board, out io.Writer) error {
	choices, err := s.Rank(ctx, board, c.rules(), c.budget())
	if err != nil {
		return err
	}
	words := make([]string, len(choices))
	for i, choice := range choices {
		words[i] = fmt.Sprintf("%s %.0f%%", choice.Direction, 100*choice.Closeness)
	}
	_, err = fmt.Fprintln(out, cmp.Or(strings.Join(words, ", "), "none"))
	return err
}
