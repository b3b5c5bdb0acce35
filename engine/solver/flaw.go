package solver

import (
	"math"

	"chat2048/engine"
)

// A Flaw is a way in which one move is worse than another, which anyone can check on the
// board. The zero Flaw says that there is none so plain.
type Flaw struct {
	Kind FlawKind
	// Tile is the one that the flaw is about.
	Tile engine.Tile
	// Figure is a measure of the flawed move, and Instead is the same of the better one.
	Figure, Instead int
}

// A FlawKind says what is wrong with a move. Later releases may add kinds.
type FlawKind uint8

// The kinds of flaw. Each is of the board that the push leaves, and the first that holds is given.
const (
	// RisksEnd is a greater chance that the new tile ends the game. The figures are percentages.
	RisksEnd FlawKind = iota + 1
	// RisksEndNext is the same for this new tile and the next, whatever move is made between them.
	RisksEndNext
	// LeavesCorner takes the largest tile from the corners, where the better move keeps it.
	LeavesCorner
	// SplitsPair parts two large equal tiles that the better move merges.
	SplitsPair
	// WallsIn shuts a small tile in among neighbours that are all at least four times as large.
	WallsIn
	// Crowds leaves the board nearly full. The figures count the empty cells.
	Crowds
)

const (
	// largeTile is the least whose place is worth a remark, a 32.
	largeTile engine.Tile = 5
	// smallTile is the most that can be walled in, an 8.
	smallTile engine.Tile = 3
	// crowded is the most empty cells that a nearly full board has.
	crowded = 2
	// notableRisk is the least difference, in percent, that is worth looking two tiles ahead for.
	notableRisk = 4
)

// flawOf compares two legal moves.
func flawOf(b engine.Board, r engine.Rules, move, better engine.Direction) Flaw {
	bad, good := b.Slide(move, r), b.Slide(better, r)
	if risk, instead := percent(riskOfEnd(bad.After, r, 1)), percent(riskOfEnd(good.After, r, 1)); risk > instead {
		return Flaw{Kind: RisksEnd, Figure: risk, Instead: instead}
	}
	if risk, instead := percent(riskOfEnd(bad.After, r, 2)), percent(riskOfEnd(good.After, r, 2)); risk >= instead+notableRisk {
		return Flaw{Kind: RisksEndNext, Figure: risk, Instead: instead}
	}
	top := b.Top()
	if top >= largeTile && inCorner(b, top) && !inCorner(bad.After, top) && inCorner(good.After, top) {
		return Flaw{Kind: LeavesCorner, Tile: top}
	}
	if pair := largestPair(good); pair >= largeTile && largestPair(bad) < pair && !canMerge(bad.After, r, pair) {
		return Flaw{Kind: SplitsPair, Tile: pair}
	}
	for tile := engine.Tile(1); tile <= smallTile; tile++ {
		if walledIn(bad.After, tile) > max(walledIn(b, tile), walledIn(good.After, tile)) {
			return Flaw{Kind: WallsIn, Tile: tile}
		}
	}
	if free, instead := count(bad.After, 0), count(good.After, 0); free <= crowded && instead > free {
		return Flaw{Kind: Crowds, Figure: free, Instead: instead}
	}
	return Flaw{}
}

// riskOfEnd returns the chance that one of the next few new tiles leaves no move, with the
// safest moves between them.
func riskOfEnd(pushed engine.Board, r engine.Rules, newTiles int) (risk float64) {
	empty := count(pushed, 0)
	if empty > newTiles {
		return 0
	}
	for cell := range pushed.Cells() {
		if pushed.At(cell) != 0 {
			continue
		}
		for _, tile := range [...]engine.Tile{1, 2} {
			least := 1.0
			for d := range engine.Directions {
				if slide := pushed.With(cell, tile).Slide(d, r); slide.Moved {
					least = min(least, riskOfEnd(slide.After, r, newTiles-1))
				}
			}
			risk += least * float64(tenths(tile)) / float64(10*empty)
		}
	}
	return risk
}

func percent(share float64) int { return int(math.Round(100 * share)) }

// tenths returns how many new tiles in ten are of this kind.
func tenths(newTile engine.Tile) int {
	if newTile == 1 {
		return 9
	}
	return 1
}

// inCorner reports whether a corner holds this tile or a larger one.
func inCorner(b engine.Board, t engine.Tile) bool {
	side, cells := b.Size(), b.Cells()
	return max(b.At(0), b.At(side-1), b.At(cells-side), b.At(cells-1)) >= t
}

// largestPair returns the largest tile of which a push merged two, or 0.
func largestPair(s engine.Slide) (pair engine.Tile) {
	for cell := range s.After.Cells() {
		if s.Merged>>cell&1 == 1 {
			pair = max(pair, s.After.At(cell)-1)
		}
	}
	return pair
}

// canMerge reports whether some push merges two such tiles, or two larger ones.
func canMerge(b engine.Board, r engine.Rules, t engine.Tile) bool {
	return max(largestPair(b.Slide(engine.Left, r)), largestPair(b.Slide(engine.Up, r))) >= t
}

// walledIn counts such tiles whose neighbours are all at least four times as large.
func walledIn(b engine.Board, t engine.Tile) (n int) {
	side := b.Size()
	wall := func(row, column int) bool {
		return row < 0 || row >= side || column < 0 || column >= side || b.At(row*side+column) >= t+2
	}
	for cell := range b.Cells() {
		row, column := cell/side, cell%side
		if b.At(cell) == t && wall(row-1, column) && wall(row+1, column) && wall(row, column-1) && wall(row, column+1) {
			n++
		}
	}
	return n
}

func count(b engine.Board, t engine.Tile) (n int) {
	for cell := range b.Cells() {
		if b.At(cell) == t {
			n++
		}
	}
	return n
}
