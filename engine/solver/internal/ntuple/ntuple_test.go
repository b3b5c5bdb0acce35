package ntuple

import (
	"crypto/sha256"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"chat2048/engine/solver/internal/bitboard"
	"chat2048/engine/solver/internal/expectimax"
)

func newTrainer(size int, seed uint64) *Trainer {
	t, err := NewTrainer(size, seed)
	if err != nil {
		panic(err)
	}
	return t
}

func train(size int, seed uint64, games int) *Trainer {
	t := newTrainer(size, seed)
	for range games {
		t.Play()
	}
	return t
}

// If this fails, the documented commands no longer make the built-in weights.
func TestTrainingIsPinned(t *testing.T) {
	for _, c := range []struct {
		size, games int
		want        string
	}{
		{3, 200, "af7fbb7f912437ee7e58d40e0c1bdbb6d0a894813d262688cc974b52f9773e4e"},
		{4, 20, "3c699d3feec143ca374b4b8a112b06acd729acee59f8d7806a658e3ca148eff8"},
	} {
		if got := fmt.Sprintf("%x", sha256.Sum256(train(c.size, 1, c.games).Weights())); got != c.want {
			t.Errorf("size %d: %d games from seed 1 give weights with SHA-256 %s, want %s", c.size, c.games, got, c.want)
		}
	}
}

func TestTrainingMakesGamesLonger(t *testing.T) {
	for size, games := range map[int]int{3: 200, 4: 10} {
		trainer := newTrainer(size, 2)
		play := func(games int) (moves int) {
			for range games {
				moves += trainer.Play()
			}
			return moves
		}
		early := play(games)
		play(10 * games)
		if late := play(games); late < early*3/2 {
			t.Errorf("size %d: %d games lasted %d moves at first, and %d after training", size, games, early, late)
		}
	}
}

func TestSpawnIsFair(t *testing.T) {
	const board, draws = bitboard.Board(0x1230_1111_0111_1110), 30_000
	trainer := newTrainer(4, 1)
	counts := map[bitboard.Board]int{}
	for range draws {
		counts[trainer.spawn(board)^board]++
	}
	for empty := board.Empty(); empty != 0; empty &= empty - 1 {
		two := empty & -empty
		if twos, fours := counts[two], counts[2*two]; twos < 8700 || twos > 9300 || fours < 900 || fours > 1100 {
			t.Errorf("cell %d got %d twos and %d fours, want about 9000 and 1000", bits.TrailingZeros64(uint64(two))/4, twos, fours)
		}
	}
}

func TestValueIgnoresRotationAndReflection(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	n := newLarge(make([]int16, slots))
	for i := range n.weights {
		n.weights[i] = int16(dice.Uint32())
	}
	for range 1000 {
		b := bitboard.Board(dice.Uint64())
		if v := n.value(b); n.value(b.Mirror()) != v || n.value(b.Flip()) != v || n.value(b.Transpose()) != v {
			t.Fatalf("a reflection of %016x has another value", b)
		}
	}
}

func TestSmallValueIgnoresRotationAndReflection(t *testing.T) {
	trainer := train(3, 1, 20)
	for _, s := range trainer.path {
		for _, view := range s.board.SmallViews() {
			if trainer.network.value(view) != trainer.network.value(s.board) {
				t.Fatalf("a reflection of %012x has another value", s.board)
			}
		}
	}
}

func TestRecallChangesNoValue(t *testing.T) {
	trainer := train(3, 1, 20)
	read, err := Decode(trainer.Weights())
	if err != nil {
		t.Fatal(err)
	}
	for range 20_000 {
		b := trainer.spawn(trainer.untidyBoard(0, true))
		var got, want expectimax.Moves[bitboard.Board]
		read.Moves(b, &got)
		trainer.network.Moves(b, &want)
		if got != want {
			t.Fatalf("%012x: got %v, want %v", b, got, want)
		}
	}
}

func TestFillingsOfOneGroupNeverCollide(t *testing.T) {
	for name, tuple := range map[string]struct {
		place   func(b, salt uint64) uint32
		lowBits uint64
	}{"axe": {axe, 0x11_1111}, "block": {block, 0x0111_0111}} {
		seen := map[uint32]bool{}
		for low := tuple.lowBits; low != 0; low = (low - 1) & tuple.lowBits {
			seen[tuple.place(low, 1)] = true
		}
		seen[tuple.place(0, 1)] = true
		if len(seen) != 1<<groupBits {
			t.Errorf("%s: a group has %d places, want %d", name, len(seen), 1<<groupBits)
		}
	}
}

func TestWeightsFile(t *testing.T) {
	for size, limit := range map[int]int{3: 4 << 20, 4: 12 << 20} {
		trainer := train(size, 3, 5)
		file := trainer.Weights()
		if len(file) > limit || SizeOf(file) != size {
			t.Errorf("size %d: the file is for size %d, and takes %d bytes of %d", size, SizeOf(file), len(file), limit)
		}
		read, err := Decode(file)
		if err != nil || !slices.Equal(read.weights, trainer.network.weights) {
			t.Errorf("size %d: the network did not survive its file: %v", size, err)
		}
		runtime.KeepAlive(read)
		for name, bad := range map[string][]byte{"empty": nil, "cut short": file[:len(file)-1], "foreign": make([]byte, len(file))} {
			if _, err := Decode(bad); err == nil {
				t.Errorf("size %d: a file that is %s was accepted", size, name)
			}
		}
	}
}
