package engine_test

import (
	"fmt"
	"log"

	"chat2048/engine"
)

// A game is its size, rules, seed and moves, so the same four always give the same position.
func Example() {
	start, err := engine.New(engine.DefaultSize, engine.Classic, engine.Seed{1}) // A real seed comes from crypto/rand.
	if err != nil {
		log.Fatal(err)
	}

	game := start
	var moves []engine.Direction
	for d := engine.Left; !game.Over(); d = (d + 1) % engine.Directions {
		if next, _, moved := game.Play(d); moved {
			game, moves = next, append(moves, d)
		}
	}
	fmt.Println("score", game.Score, "in", game.Moves, "moves, best tile", game.Board.Top().Value())

	replayed, err := start.Replay(moves)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("the replay agrees:", replayed == game)
	// Output:
	// score 952 in 119 moves, best tile 64
	// the replay agrees: true
}

func ExampleBoard_Slide() {
	board, err := engine.BoardOf(
		2, 2, 4,
		0, 0, 0,
		0, 0, 0,
	)
	if err != nil {
		log.Fatal(err)
	}
	slide := board.Slide(engine.Left, engine.Classic)
	fmt.Println(slide.After.At(0).Value(), slide.After.At(1).Value(), slide.After.At(2).Value())
	fmt.Println(slide.Points, "points")
	// Output:
	// 4 4 0
	// 4 points
}
