package solver_test

import (
	"context"
	"fmt"
	"log"

	"chat2048/engine"
	"chat2048/engine/solver"
)

// Right would leave the new tile between an 8 and a 16, which ends the game.
func Example() {
	board, err := engine.BoardOf(
		256, 128, 64, 32,
		16, 8, 32, 16,
		8, 4, 16, 8,
		16, 8, 2, 0)
	if err != nil {
		log.Fatal(err)
	}
	choices, err := solver.New().Rank(context.Background(), board, engine.Classic, solver.HintBudget)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range choices {
		fmt.Printf("%s %.0f%%\n", c.Direction, 100*c.Closeness)
	}
	// Output:
	// down 100%
	// right 0%
}
