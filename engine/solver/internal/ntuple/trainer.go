package ntuple

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
)

const (
	// shortestRetry is the length of play below which a game is not taken up again.
	shortestRetry = 16
	// rescues is how many careless games go with each careful one, and rescueMoves is how
	// long the network then gets to put each right.
	rescues     = 16
	rescueMoves = 100
)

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
// Last it practises on untidy boards, which its own play would never show it and which
// players ask about. It returns the length of the first attempt.
func (t *Trainer) Game() (moves int) {
	t.games++
	t.attempt(t.spawn(0), math.MaxInt)
	moves = len(t.path) - 1
	for len(t.path) >= shortestRetry {
		t.attempt(t.path[len(t.path)/2], math.MaxInt)
	}
	for i := range rescues {
		t.attempt(t.untidyBoard(uint64(i/4*2), i%4 == 0), rescueMoves)
	}
	return moves
}

// attempt plays until the game is lost or has lasted limit moves, and learns from that.
func (t *Trainer) attempt(from bitboard.Board, limit int) {
	t.path = t.path[:0]
	var slides bitboard.Slides
	var value int32
	for from != 0 && len(t.path) < limit {
		t.path = append(t.path, from)
		from, value = t.best(t.spawn(from), &slides)
	}
	if from == 0 {
		t.learn(0)
	} else {
		t.learn(float32(Move + value))
	}
}

// untidyBoard returns any board of a game in which only care moves in 8 are thought
// about, and the rest are made at random or toward one corner.
func (t *Trainer) untidyBoard(care uint64, atRandom bool) bitboard.Board {
	habit := [...]engine.Direction{engine.Left, engine.Down, engine.Right, engine.Up}
	t.path = t.path[:0]
	var slides bitboard.Slides
	for from := t.spawn(0); from != 0; {
		t.path = append(t.path, from)
		b, dice := t.spawn(from), t.random.Uint64()
		if dice%8 < care {
			from, _ = t.best(b, &slides)
			continue
		}
		var first uint64
		if atRandom {
			first = dice >> 62
		}
		t.rows.Slide(b, &slides)
		from = 0
		for i := range uint64(len(habit)) {
			if slid := slides[habit[(first+i)%4]]; slid != b {
				from = slid
				break
			}
		}
	}
	return t.path[t.random.Uint64()%uint64(len(t.path))]
}

// best pushes b every way, and returns the best result with its value, or zero if b is stuck.
func (t *Trainer) best(b bitboard.Board, slides *bitboard.Slides) (best bitboard.Board, value int32) {
	t.rows.Slide(b, slides)
	value = Blocked
	for d, v := range t.network.Values(b, slides) {
		if v > value {
			best, value = slides[d], v
		}
	}
	return best, value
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
// The target is what the last board turned out to be worth.
//
// The float32 conversions round each product before it is added. Without them Go may
// fuse the two steps on some processors, which would then learn other weights.
func (t *Trainer) learn(target float32) {
	var at places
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
