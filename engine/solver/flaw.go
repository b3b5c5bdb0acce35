package solver

import (
	"slices"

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

// A FlawKind says what is wrong with a move. Its number may change.
type FlawKind uint8

// The kinds of flaw. Each holds of the board that the push leaves, and not after the better move.
const (
	// RisksEnd is a greater chance that the new tile ends the game. The figures are percentages.
	RisksEnd FlawKind = iota + 1
	// RisksEndNext is the same for this new tile and the next, whatever move is made between them.
	RisksEndNext
	// LeavesCorner takes the largest tile from the corners.
	LeavesCorner
	// MissesMerge neither merges nor lines up two tiles that the better move merges.
	MissesMerge
	// MissesChain does not set up merges that build the tile, one doubling at each push.
	MissesChain
	// MissesLineUp does not put two such tiles where the next push merges them.
	MissesLineUp
	// LeavesEdge leaves the largest tile away from the edges.
	LeavesEdge
	// LeavesNoPair leaves no two tiles that a push would merge.
	LeavesNoPair
	// Wedges breaks the order of a row or column: the tile is between two that are at least eight times as large.
	Wedges
	// WallsIn leaves a small tile with only larger neighbours.
	WallsIn
	// StrandsNewTile leaves no 2 beside an empty cell, for a new 2 to join.
	StrandsNewTile
	// Crowds leaves the board nearly full. The figures count the empty cells.
	Crowds
)

const (
	// largeTile is the least whose place is worth a remark, a 32.
	largeTile engine.Tile = 5
	// smallTile is an 8: the most that can be walled in, and the least whose merge is worth a remark.
	smallTile engine.Tile = 3
	// crowded is the most empty cells that a nearly full board has.
	crowded = 2
	// notableRisk is the least difference, in percent, that is worth looking two tiles ahead for.
	notableRisk = 4
)

// A comparison is two legal moves on one board.
type comparison struct {
	board     engine.Board
	rules     engine.Rules
	bad, good engine.Slide
}

// flawOf returns the first flaw that a move has and a better one has not.
func flawOf(b engine.Board, r engine.Rules, move, better engine.Direction) Flaw {
	c := comparison{b, r, b.Slide(move, r), b.Slide(better, r)}
	for _, find := range [...]func() Flaw{c.risk, c.corner, c.merges, c.edge, c.pairs, c.order, c.room} {
		if f := find(); f.Kind != 0 {
			return f
		}
	}
	return Flaw{}
}

func (c comparison) risk() Flaw {
	risks := func(newTiles int) (bad, good int) {
		return percent(riskOfEnd(c.bad.After, c.rules, newTiles)), percent(riskOfEnd(c.good.After, c.rules, newTiles))
	}
	if risk, instead := risks(1); risk > instead {
		return Flaw{Kind: RisksEnd, Figure: risk, Instead: instead}
	}
	if risk, instead := risks(2); risk >= instead+notableRisk {
		return Flaw{Kind: RisksEndNext, Figure: risk, Instead: instead}
	}
	return Flaw{}
}

func (c comparison) corner() Flaw {
	const corner = 2
	top := c.board.Top()
	if top >= largeTile && edgesAt(c.board, top) == corner && edgesAt(c.bad.After, top) < corner && edgesAt(c.good.After, top) == corner {
		return Flaw{Kind: LeavesCorner, Tile: top}
	}
	return Flaw{}
}

// merges names a merge only if the worse move has none as large, now or at the next push.
func (c comparison) merges() Flaw {
	merged, linedUp := largestPair(c.good), largestReady(c.good.After, c.rules)
	instead := max(largestPair(c.bad), largestReady(c.bad.After, c.rules))
	chain := chainTop(c.good.After, c.rules)
	switch {
	case merged >= smallTile && merged > instead:
		return Flaw{Kind: MissesMerge, Tile: merged}
	case chain > smallTile && chain > linedUp+1 && chain > max(instead+1, chainTop(c.bad.After, c.rules)):
		return Flaw{Kind: MissesChain, Tile: chain}
	case linedUp >= smallTile && linedUp > instead:
		return Flaw{Kind: MissesLineUp, Tile: linedUp}
	}
	return Flaw{}
}

func (c comparison) edge() Flaw {
	if top := c.bad.After.Top(); top >= largeTile && edgesAt(c.bad.After, top) == 0 && edgesAt(c.good.After, top) > 0 {
		return Flaw{Kind: LeavesEdge, Tile: top}
	}
	return Flaw{}
}

func (c comparison) pairs() Flaw {
	if largestReady(c.bad.After, c.rules) == 0 && largestReady(c.good.After, c.rules) > 0 {
		return Flaw{Kind: LeavesNoPair}
	}
	return Flaw{}
}

// order names a tile that is out of place only if the worse move leaves more such tiles in all.
func (c comparison) order() Flaw {
	onlyAfterBad := func(find func(engine.Board) []engine.Tile) engine.Tile {
		bad, good := find(c.bad.After), find(c.good.After)
		for _, t := range bad {
			if len(bad) > len(good) && !slices.Contains(good, t) {
				return t
			}
		}
		return 0
	}
	if t := onlyAfterBad(wedged); t != 0 {
		return Flaw{Kind: Wedges, Tile: t}
	}
	if t := onlyAfterBad(walledIn); t != 0 {
		return Flaw{Kind: WallsIn, Tile: t}
	}
	return Flaw{}
}

func (c comparison) room() Flaw {
	if !hasTwoByGap(c.bad.After) && hasTwoByGap(c.good.After) {
		return Flaw{Kind: StrandsNewTile}
	}
	if free, instead := count(c.bad.After, 0), count(c.good.After, 0); free <= crowded && instead > free {
		return Flaw{Kind: Crowds, Figure: free, Instead: instead}
	}
	return Flaw{}
}
