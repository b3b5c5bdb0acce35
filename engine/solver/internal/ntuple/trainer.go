package ntuple

import (
	"math"
	"math/bits"
	"math/rand/v2"

	"chat2048/engine"
	"chat2048/engine/solver/internal/bitboard"
)

// shortestRetry is the length of play below which a game is not taken up again.
const shortestRetry = 16

// A course says how the network of one size is best trained.
type course struct {
	// lambda is the part of a board's lesson that comes from beyond the next board.
	lambda float32
	// optimism is the moves that an unseen board is thought to last, so that it gets tried.
	optimism float32
	// One move in stray is picked at random, to see what else there is. With 0, none is.
	stray uint64
	// rescues is how many careless games go with each careful one, and rescueMoves is how
	// long the network then gets to put each right.
	rescues, rescueMoves int
}

// A Trainer improves a network by letting it play. What it learns depends on its seed
// and the number of games alone.
type Trainer struct {
	seed, games uint64
	random      rand.PCG
	network     *Network
	exact       []weight
	// path holds the latest attempt.
	path []step
	// slides and at are scratch space.
	slides bitboard.Slides
	at     places
}

// A step is a board before its new tile.
type step struct {
	board bitboard.Board
	// strayed says that the next move was not the best, whose value was forgone.
	strayed bool
	forgone int32
}

// A weight is one of the network's before rounding, with the history that sets its
// learning rate: errors that keep one sign keep it high, and errors that cancel lower it.
type weight struct {
	value, errors, magnitudes float32
}

// NewTrainer starts from a network that knows nothing. It takes about 85 MiB for size 4,
// and 30 MiB for size 3.
func NewTrainer(size int, seed uint64) (*Trainer, error) {
	n, err := newNetwork(size, makeHuge[int16])
	if err != nil {
		return nil, err
	}
	t := &Trainer{seed: seed, random: *rand.NewPCG(seed, 0), network: n, exact: makeHuge[weight](len(n.weights))}
	first := n.course.optimism * float32(n.move) / float32(len(t.at))
	for slot := range t.exact {
		t.exact[slot].value, n.weights[slot] = first, int16(first)
	}
	return t, nil
}

// Play plays one game and learns from it. As late positions are the hard and the rare
// ones, it then tries again from halfway, from halfway through that attempt, and so on.
// Last it practises on untidy boards, which its own play would never show it and which
// players ask about. It returns the length of the first attempt.
func (t *Trainer) Play() (moves int) {
	t.games++
	t.attempt(t.spawn(0), math.MaxInt)
	moves = len(t.path) - 1
	for len(t.path) >= shortestRetry {
		t.attempt(t.path[len(t.path)/2].board, math.MaxInt)
	}
	c := t.network.course
	for i := range c.rescues {
		kind := (int(t.games)*c.rescues + i) % 16 // of carelessness, each in its turn
		t.attempt(t.untidyBoard(uint64(kind/4*2), kind%4 == 0), c.rescueMoves)
	}
	return moves
}

// attempt plays until the game is lost or has lasted limit moves, and learns from that.
func (t *Trainer) attempt(from bitboard.Board, limit int) {
	t.path = t.path[:0]
	var value int32
	for from != 0 && len(t.path) < limit {
		s, b := step{board: from}, t.spawn(from)
		from, value = t.best(b)
		if other := t.strayFrom(b); other != b && other != from {
			from, s.strayed, s.forgone = other, true, value
		}
		t.path = append(t.path, s)
	}
	if from == 0 {
		t.learn(0)
	} else {
		t.learn(float32(t.network.move + value))
	}
}

// strayFrom returns b, or now and then what any push makes of it. It follows [Trainer.best].
func (t *Trainer) strayFrom(b bitboard.Board) bitboard.Board {
	if odds := t.network.course.stray; odds > 0 {
		if dice := t.random.Uint64(); dice%odds == 0 {
			return t.slides[dice>>62]
		}
	}
	return b
}

// untidyBoard returns any board of a game in which only care moves in 8 are thought
// about, and the rest are made at random or toward one corner.
func (t *Trainer) untidyBoard(care uint64, atRandom bool) bitboard.Board {
	habit := [...]engine.Direction{engine.Left, engine.Down, engine.Right, engine.Up}
	t.path = t.path[:0]
	for from := t.spawn(0); from != 0; {
		t.path = append(t.path, step{board: from})
		b, dice := t.spawn(from), t.random.Uint64()
		if dice%8 < care {
			from, _ = t.best(b)
			continue
		}
		var first uint64
		if atRandom {
			first = dice >> 62
		}
		t.network.Slide(b, &t.slides)
		from = 0
		for i := range uint64(len(habit)) {
			if slid := t.slides[habit[(first+i)%4]]; slid != b {
				from = slid
				break
			}
		}
	}
	return t.path[t.random.Uint64()%uint64(len(t.path))].board
}

// best pushes b every way, and returns the best result with its value, or zero if b is stuck.
func (t *Trainer) best(b bitboard.Board) (best bitboard.Board, value int32) {
	t.network.Slide(b, &t.slides)
	value = blocked
	for d, v := range t.network.values(b, &t.slides) {
		if v > value {
			best, value = t.slides[d], v
		}
	}
	return best, value
}

func (t *Trainer) spawn(b bitboard.Board) bitboard.Board {
	empty := b.Empty() & t.network.cells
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

// learn applies TD(λ) with temporal coherence to the path, from its end backward.
// The target is what the last board turned out to be worth.
//
// The float32 conversions round each product before it is added. Without them Go may
// fuse the two steps on some processors, which would then learn other weights.
func (t *Trainer) learn(target float32) {
	network, exact, at := t.network.weights, t.exact, &t.at
	move, lambda := float32(t.network.move), t.network.course.lambda
	for i := len(t.path) - 1; i >= 0; i-- {
		if t.path[i].strayed {
			target = move + float32(t.path[i].forgone)
		}
		t.network.find(t.path[i].board, at)
		var value float32
		for _, slot := range at {
			value += exact[slot].value
		}
		miss := target - value
		share := float32(miss / float32(len(at)))
		magnitude := abs(miss) + 1e-6 // never zero, as it is divided by
		value = 0
		for _, slot := range at {
			w := &exact[slot]
			w.errors += miss
			w.magnitudes += magnitude
			w.value += float32(abs(w.errors) / w.magnitudes * share)
			value += w.value
			network[slot] = int16(min(max(int32(w.value), math.MinInt16), math.MaxInt16))
		}
		target = move + float32(float32(lambda*target)+float32((1-lambda)*value))
	}
}

func abs(x float32) float32 { return math.Float32frombits(math.Float32bits(x) &^ (1 << 31)) }
