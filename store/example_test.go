package store_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"chat2048/engine"
	"chat2048/store"
)

// A press is applied once, however often it is delivered: its id is remembered with its move.
func Example() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "chat2048-")
	check(err)
	defer os.RemoveAll(dir)
	s, err := store.Open(ctx, store.Options{Path: filepath.Join(dir, "games.db")})
	check(err)
	defer s.Close()

	board, err := engine.BoardOf(2, 2, 0, 4, 4, 0, 0, 0, 0)
	check(err)
	start := store.Position{Board: board}
	check(s.Update(ctx, func(tx *store.Tx) error {
		return tx.PutGame(&store.Game{ID: 1, Position: start, Recent: store.Segment{Start: start}})
	}))

	press := func(tx *store.Tx) error {
		tx.Expect(store.Reads{Games: []store.GameID{1}, Remembered: []string{"press 1"}})
		if seen, err := tx.Remembered("press 1"); seen || err != nil {
			return err
		}
		g, err := tx.Game(1)
		if err != nil {
			return err
		}
		if _, _, err := tx.Play(g, store.Move{Direction: engine.Left}); err != nil {
			return err
		}
		if err := tx.PutGame(g); err != nil {
			return err
		}
		return tx.Remember("press 1", time.Now().Add(time.Hour))
	}
	check(s.Update(ctx, press))
	check(s.Update(ctx, press))

	check(s.View(ctx, func(tx *store.Tx) error {
		g, err := tx.Game(1)
		if err == nil {
			fmt.Println("score", g.Position.Score, "after", g.Position.Moves, "move")
		}
		return err
	}))
	// Output: score 12 after 1 move
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
