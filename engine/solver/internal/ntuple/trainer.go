package ntuple

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"chat2048/engine/solver/internal/bitboard"
)

// shortestRetry is the length of play below which a game is not taken up again.
const shortestRetry = 16

// A Trainer improves a network by letting it play. What it learns depends on its seed
// and the number of games alone.
type Trainer struct {
	seed, games uint64
	random      rand.PCG
	rows        *bitboard.Rows
	network     *Network
	exact       *[slots]weight
	// path holds the boards of the latest attempt, each before its new tile.
	path []bitboard.Board
}

// A weight is one of the network's before rounding, with the history that sets its
// learning rate: errors that keep one sign keep it high, and errors that cancel lower it.
type weight struct {
	value, errors, magnitudes float32
}

// NewTrainer starts from a network that knows nothing. It takes about 85 MiB.
func NewTrainer(seed uint64) *Trainer {
	return &Trainer{
		seed:    seed,
		random:  *rand.NewPCG(seed, 0),
		rows:    bitboard.NewRows(),
		network: newHuge[Network](),
		exact:   newHuge[[slots]weight](),
	}
}

// Game plays one game and learns from it. As late positions are the hard and the rare
// ones, it then tries again from halfway, from halfway through that attempt, and so on.
// It returns the length of the first attempt.
func (t *Trainer) Game() (moves int) {
	t.games++
	t.attempt(t.spawn(0))
	moves = len(t.path) - 1
	for len(t.path) >= shortestRetry {
		t.attempt(t.path[len(t.path)/2])
	}
	return moves
}

func (t *Trainer) attempt(from bitboard.Board) {
	t.path = t.path[:0]
	for from != 0 {
		t.path = append(t.path, from)
		from = t.move(t.spawn(from))
	}
	t.learn()
}

// move returns the board that the best push leaves, or zero if b is stuck.
func (t *Trainer) move(b bitboard.Board) (best bitboard.Board) {
	var slides bitboard.Slides
	t.rows.Slide(b, &slides)
	top := int32(Blocked)
	for d, value := range t.network.Values(b, &slides) {
		if value > top {
			best, top = slides[d], value
		}
	}
	return best
}

func (t *Trainer) spawn(b bitboard.Board) bitboard.Board {
	empty := b.Empty()
	skip, rest := bits.Mul64(t.random.Uint64(), uint64(bits.OnesCount64(uint64(empty))))
	for range skip {
		empty &= empty - 1
	}
	tile := empty & -empty
	if rest < math.MaxUint64/10 {
		tile *= 2
	}
	return b | tile
}

// learn applies TD(0.5) with temporal coherence to the path, from its end backward.
//
// The float32 conversions round each product before it is added. Without them Go may
// fuse the two steps on some processors, which would then learn other weights.
func (t *Trainer) learn() {
	var at places
	var target float32
	network, exact := t.network, t.exact
	for i := len(t.path) - 1; i >= 0; i-- {
		at.find(t.path[i])
		var value float32
		for _, slot := range &at {
			value += exact[slot].value
		}
		miss := target - value
		share := float32(miss / features)
		magnitude := abs(miss) + 1e-6 // never zero, as it is divided by
		value = 0
		for _, slot := range &at {
			w := &exact[slot]
			w.errors += miss
			w.magnitudes += magnitude
			w.value += float32(abs(w.errors) / w.magnitudes * share)
			value += w.value
			network[slot] = int16(min(max(int32(w.value), math.MinInt16), math.MaxInt16))
		}
		target = Move + float32((target+value)/2)
	}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
