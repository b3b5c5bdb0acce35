package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"chat2048/engine/solver"
)

type trainCmd struct {
	File       string `arg:"" help:"Where to write the weights."`
	Size       int    `default:"4" help:"Side of the board: 3 or 4."`
	Seed       uint64 `default:"1" help:"Seed of the training games."`
	Games      int    `default:"10000" help:"How many games to learn from."`
	Checkpoint int    `default:"1000" help:"Write the file and report progress after every so many games."`
}

// Run trains until all the games are played, or until it is interrupted. After an interruption, the file is the same
// as if --games had been the number of games played so far.
func (c *trainCmd) Run(ctx context.Context, con *console) error {
	if c.Games < 1 || c.Checkpoint < 1 {
		return errors.New("--games and --checkpoint must be at least 1")
	}
	trainer, err := solver.NewTrainer(c.Size, c.Seed)
	if err != nil {
		return err
	}
	start := time.Now()
	var recentGames, recentMoves int
	for game := 1; game <= c.Games; game++ {
		recentMoves += trainer.Play()
		recentGames++
		interrupted := ctx.Err() != nil
		if game%c.Checkpoint != 0 && game != c.Games && !interrupted {
			continue
		}
		if err := writeWeights(c.File, trainer.Weights()); err != nil {
			return fmt.Errorf("write the weights: %w", err)
		}
		fmt.Fprintf(con.err, "%d of %d games in %s; the last %d lasted %d moves on average\n",
			game, c.Games, time.Since(start).Round(time.Second), recentGames, recentMoves/recentGames)
		if interrupted {
			return fmt.Errorf("interrupted: %s holds the weights of --games %d", c.File, game)
		}
		recentGames, recentMoves = 0, 0
	}
	return nil
}

// writeWeights replaces the file by a rename, so that a crash leaves the last checkpoint whole.
func writeWeights(path string, weights []byte) error {
	partial := path + ".partial"
	if err := os.WriteFile(partial, weights, 0o600); err != nil {
		return err
	}
	if err := os.Rename(partial, path); err != nil {
		return errors.Join(err, os.Remove(partial))
	}
	return nil
}
