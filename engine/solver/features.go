package solver

import (
	"math"
	"slices"

	"chat2048/engine"
)

// These are the facts about one board that flaws are made of.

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

// edgesAt returns the most edges that touch this tile or a larger one: 2 in a corner, and 0 in the middle.
func edgesAt(b engine.Board, t engine.Tile) (edges int) {
	for cell := range b.Cells() {
		if b.At(cell) >= t {
			across, down := neighbours(b, cell)
			edges = max(edges, 4-len(across)-len(down))
		}
	}
	return edges
}

// neighbours returns what is beside a cell in its row, and in its column.
func neighbours(b engine.Board, cell int) (across, down []engine.Tile) {
	side := b.Size()
	for _, step := range [...]int{-1, 1} {
		if column := cell%side + step; column >= 0 && column < side {
			across = append(across, b.At(cell+step))
		}
		if row := cell/side + step; row >= 0 && row < side {
			down = append(down, b.At(cell+step*side))
		}
	}
	return across, down
}

// pairsOf returns the tiles of which a push merged two.
func pairsOf(s engine.Slide) (pairs []engine.Tile) {
	for cell := range s.After.Cells() {
		if s.Merged>>cell&1 == 1 {
			pairs = append(pairs, s.After.At(cell)-1)
		}
	}
	return pairs
}

// largestPair returns the largest tile of which a push merged two, or 0.
func largestPair(s engine.Slide) engine.Tile { return slices.Max(append(pairsOf(s), 0)) }

// largestReady returns the largest tile of which some push would merge two, or 0.
func largestReady(b engine.Board, r engine.Rules) engine.Tile {
	return max(largestPair(b.Slide(engine.Left, r)), largestPair(b.Slide(engine.Up, r)))
}

// chainTop returns the largest tile that a chain of merges can build, or 0. In a chain, each push merges
// two tiles of the value that the last one made. New tiles are left out, as a player who plans one does.
func chainTop(b engine.Board, r engine.Rules) engine.Tile { return continueChain(b, r, 0) }

// continueChain is chainTop for a chain that has made this tile, which is 0 at its start.
func continueChain(b engine.Board, r engine.Rules, made engine.Tile) engine.Tile {
	top := made
	for d := range engine.Directions {
		slide := b.Slide(d, r)
		for _, pair := range pairsOf(slide) {
			if made == 0 || pair == made {
				top = max(top, continueChain(slide.After, r, pair+1))
			}
		}
	}
	return top
}

// wedged returns the tiles that lie between two which are at least eight times as large.
func wedged(b engine.Board) (tiles []engine.Tile) {
	for cell := range b.Cells() {
		t := b.At(cell)
		between := func(pair []engine.Tile) bool { return len(pair) == 2 && slices.Min(pair) >= t+3 }
		if across, down := neighbours(b, cell); t != 0 && (between(across) || between(down)) {
			tiles = append(tiles, t)
		}
	}
	return tiles
}

// walledIn returns the small tiles whose neighbours are all larger.
func walledIn(b engine.Board) (tiles []engine.Tile) {
	for cell := range b.Cells() {
		if t := b.At(cell); t != 0 && t <= smallTile && slices.Min(slices.Concat(neighbours(b, cell))) > t {
			tiles = append(tiles, t)
		}
	}
	return tiles
}

// hasTwoByGap reports whether a 2 is beside an empty cell.
func hasTwoByGap(b engine.Board) bool {
	for cell := range b.Cells() {
		if b.At(cell) == 1 && slices.Contains(slices.Concat(neighbours(b, cell)), 0) {
			return true
		}
	}
	return false
}

func count(b engine.Board, t engine.Tile) (n int) {
	for cell := range b.Cells() {
		if b.At(cell) == t {
			n++
		}
	}
	return n
}
