package solver_test

import (
	"slices"
	"testing"

	"chat2048/engine"
	"chat2048/engine/solver"
)

// This file checks what each flaw's sentence tells a player. It shares no code with the
// solver or the engine: it has boards and pushes of its own.

// A grid is the numbers on a board, row by row.
type grid [][]int

func gridOf(b engine.Board) (g grid) {
	for cell := range b.Cells() {
		if cell%b.Size() == 0 {
			g = append(g, nil)
		}
		g[len(g)-1] = append(g[len(g)-1], int(b.At(cell).Value()))
	}
	return g
}

// turned returns a copy, a quarter turn clockwise for each of the turns.
func (g grid) turned(turns int) grid {
	out := make(grid, len(g))
	for row := range g {
		for column := range g {
			out[row] = append(out[row], g[len(g)-1-column][row])
		}
	}
	if turns == 1 {
		return out
	}
	return out.turned(turns - 1)
}

// push returns the grid after a push, and the numbers of which it merged two.
func (g grid) push(way string) (after grid, merged []int) {
	turns := map[string]int{"down": 1, "right": 2, "up": 3, "left": 4}[way]
	for _, row := range g.turned(turns) {
		tiles, out := slices.DeleteFunc(row, func(n int) bool { return n == 0 }), make([]int, len(g))
		for i := 0; len(tiles) > 0; i++ {
			out[i], tiles = tiles[0], tiles[1:]
			if len(tiles) > 0 && tiles[0] == out[i] {
				merged, tiles = append(merged, out[i]), tiles[1:]
				out[i] *= 2
			}
		}
		after = append(after, out)
	}
	return after.turned(8 - turns), merged
}

var ways = []string{"left", "right", "up", "down"}

// at is -1 off the board.
func (g grid) at(row, column int) int {
	if min(row, column) < 0 || max(row, column) >= len(g) {
		return -1
	}
	return g[row][column]
}

// has reports whether some cell with this number passes a test of what is left of, right of, above and below it.
func (g grid) has(number int, test func(around []int) bool) bool {
	for r := range g {
		for c := range g {
			if g[r][c] == number && test([]int{g.at(r, c-1), g.at(r, c+1), g.at(r-1, c), g.at(r+1, c)}) {
				return true
			}
		}
	}
	return false
}

func (g grid) free() int {
	return len(slices.DeleteFunc(slices.Concat(g...), func(n int) bool { return n != 0 }))
}

func (g grid) largest() int { return slices.Max(slices.Concat(g...)) }

func (g grid) ready() (pairs []int) {
	for _, way := range ways {
		_, merged := g.push(way)
		pairs = append(pairs, merged...)
	}
	return pairs
}

// risk is the percentage of deals of so many tiles that end the game, with the safest pushes between them.
func (g grid) risk(tiles int) (sum float64) {
	if g.free() > tiles {
		return 0
	}
	for cell, n := range slices.Concat(g...) {
		for number, chance := range map[int]float64{2: 0.9, 4: 0.1} {
			if n != 0 {
				break
			}
			dealt, least := g.turned(4), 100.0
			dealt[cell/len(g)][cell%len(g)] = number
			for _, way := range ways {
				if next, _ := dealt.push(way); !slices.EqualFunc(next, dealt, slices.Equal) {
					least = min(least, next.risk(tiles-1))
				}
			}
			sum += least * chance / float64(g.free())
		}
	}
	return sum
}

// builds reports whether pushes that merge two of a number, then two of its double, and so on, make the goal.
func (g grid) builds(number, goal int) bool {
	return number == goal || slices.ContainsFunc(ways, func(way string) bool {
		next, merged := g.push(way)
		return slices.Contains(merged, number) && next.builds(2*number, goal)
	})
}

// chainsTo reports whether the goal can be built from a number no larger than this one.
func (g grid) chainsTo(goal, from int) bool {
	return from >= 2 && (g.builds(from, goal) || g.chainsTo(goal, from/2))
}

// isTrue reports whether the sentence for a flaw is true of two moves.
func isTrue(f solver.Flaw, b engine.Board, worse, better engine.Direction) bool {
	before, tile := gridOf(b), int(f.Tile.Value())
	bad, mergedByBad := before.push(worse.String())
	good, mergedByGood := before.push(better.String())
	onlyBad := func(number int, test func([]int) bool) bool { return bad.has(number, test) && !good.has(number, test) }
	inCorner := func(a []int) bool { return min(a[0], a[1]) < 0 && min(a[2], a[3]) < 0 }
	onEdge := func(a []int) bool { return slices.Contains(a, -1) }
	byGap := func(a []int) bool { return slices.Contains(a, 0) }
	// The largest tile may have been merged by the push.
	keeps := func(g grid, test func([]int) bool) bool { return g.has(tile, test) || g.has(2*tile, test) }
	risks := func(tiles int) bool {
		near := func(risk float64, figure int) bool { return max(risk-float64(figure), float64(figure)-risk) < 0.501 }
		return f.Figure > f.Instead && near(bad.risk(tiles), f.Figure) && near(good.risk(tiles), f.Instead)
	}
	badHasPair := slices.Contains(append(mergedByBad, bad.ready()...), tile)
	switch f.Kind {
	case solver.RisksEnd:
		return risks(1)
	case solver.RisksEndNext:
		return risks(2)
	case solver.LeavesCorner:
		return tile == before.largest() && before.has(tile, inCorner) && !keeps(bad, inCorner) && keeps(good, inCorner)
	case solver.MissesMerge:
		return slices.Contains(mergedByGood, tile) && !badHasPair
	case solver.MissesChain:
		return good.chainsTo(tile, tile/4) && !bad.chainsTo(tile, tile/2) && !slices.Contains(mergedByBad, tile/2)
	case solver.MissesLineUp:
		return slices.Contains(good.ready(), tile) && !badHasPair
	case solver.LeavesEdge:
		return tile == bad.largest() && !bad.has(tile, onEdge) && keeps(good, onEdge)
	case solver.LeavesNoPair:
		return len(bad.ready()) == 0 && len(good.ready()) > 0
	case solver.Wedges:
		return onlyBad(tile, func(a []int) bool { return max(min(a[0], a[1]), min(a[2], a[3])) >= 8*tile })
	case solver.WallsIn:
		return onlyBad(tile, func(a []int) bool { return !slices.ContainsFunc(a, func(n int) bool { return n >= 0 && n <= tile }) })
	case solver.StrandsNewTile:
		return !bad.has(2, byGap) && good.has(2, byGap)
	case solver.Crowds:
		return bad.free() == f.Figure && good.free() == f.Instead && f.Figure < f.Instead
	}
	return false
}

func TestEveryReasonIsTrueOfItsBoard(t *testing.T) {
	seen := map[solver.FlawKind]int{}
	for size, games := range map[int]int{3: 12, 4: 3, 5: 1} {
		for number := range games {
			turns, _ := random().game(t, size, number, 400)
			for _, turn := range turns {
				for d := range engine.Directions {
					if !turn.Board.Slide(d, engine.Classic).Moved {
						continue
					}
					f := solver.FlawOf(turn.Board, engine.Classic, turn.Played, d)
					seen[f.Kind]++
					if f.Kind != 0 && !isTrue(f, turn.Board, turn.Played, d) {
						t.Errorf("%v, %s against %s: %+v is false", gridOf(turn.Board), turn.Played, d, f)
					}
				}
			}
		}
	}
	for kind := solver.RisksEnd; kind <= solver.Crowds; kind++ {
		if seen[kind] == 0 {
			t.Errorf("flaw %d was never checked", kind)
		}
	}
}
