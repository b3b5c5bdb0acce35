package engine

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"math/bits"
	"math/rand/v2"
)

// A Seed decides every new tile of a game. It must be random, and kept from the players.
type Seed [32]byte

// A Game is the position that a seed and some moves have led to.
type Game struct {
	Rules Rules
	Seed  Seed
	Board Board
	Score int64
	// Moves counts the moves that changed the board.
	Moves int
}

// A Step is one move in full: enough to mark it on a picture, or to animate it.
type Step struct {
	Before    Board
	Direction Direction
	Slide     Slide
	// Spawned is the cell of the new tile.
	Spawned int
	// After is Slide.After with the new tile.
	After Board
}

const openingTiles = 2

// New deals a game's first two tiles.
func New(size int, rules Rules, seed Seed) (Game, error) {
	if size < MinSize || size > MaxSize {
		return Game{}, fmt.Errorf("size %d is not from %d to %d", size, MinSize, MaxSize)
	}
	g := Game{Rules: rules, Seed: seed, Board: Board{size: uint8(size)}}
	for n := range openingTiles {
		g.Board, _ = spawn(g.Board, seed, n)
	}
	return g, nil
}

// Play makes a move. If it is blocked, Play returns the same game and false.
func (g Game) Play(d Direction) (Game, Step, bool) {
	step := Step{Before: g.Board, Direction: d, Slide: g.Board.Slide(d, g.Rules)}
	if !step.Slide.Moved {
		return g, Step{}, false
	}
	step.After, step.Spawned = spawn(step.Slide.After, g.Seed, openingTiles+g.Moves)
	g.Board = step.After
	g.Score += step.Slide.Points
	g.Moves++
	return g, step, true
}

// Over reports whether no move is left.
func (g Game) Over() bool { return g.Board.Stuck(g.Rules) }

// Replay makes recorded moves. A record holds no blocked move, so one is an error.
func (g Game) Replay(moves []Direction) (Game, error) {
	for _, d := range moves {
		if d >= Directions {
			return Game{}, fmt.Errorf("move %d is no direction", g.Moves+1)
		}
		next, _, moved := g.Play(d)
		if !moved {
			return Game{}, fmt.Errorf("move %d (%s) is blocked", g.Moves+1, d)
		}
		g = next
	}
	return g, nil
}

// spawn adds a game's nth new tile to a board with an empty cell, and returns that cell.
//
// Stored games are replayed through this function, so it can never change. It
// uses only ChaCha8's raw output, which is specified, and none of the helpers
// of math/rand, which are not.
func spawn(b Board, seed Seed, n int) (Board, int) {
	var input [len(seed) + 8]byte
	copy(input[:], seed[:])
	binary.BigEndian.PutUint64(input[len(seed):], uint64(n))
	var stream rand.ChaCha8
	stream.Seed(sha256.Sum256(input[:]))

	tile := Tile(1)
	if tenth, _ := bits.Mul64(stream.Uint64(), 10); tenth == 0 {
		tile = 2
	}
	// Every cell draws a rank, taken or not, so the order depends on the seed and n alone.
	first, firstRank := -1, uint64(0)
	for cell := range b.Cells() {
		if rank := stream.Uint64(); b.cells[cell] == 0 && (first < 0 || rank < firstRank) {
			first, firstRank = cell, rank
		}
	}
	return b.With(first, tile), first
}
