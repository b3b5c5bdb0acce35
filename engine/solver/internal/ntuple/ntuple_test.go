package ntuple

import (
	"crypto/sha256"
	"fmt"
	"math/bits"
	"math/rand/v2"
	"testing"

	"chat2048/engine/solver/internal/bitboard"
)

func train(seed uint64, games int) *Trainer {
	t := NewTrainer(seed)
	for range games {
		t.Game()
	}
	return t
}

// If this fails, the documented command no longer makes the built-in weights.
func TestTrainingIsPinned(t *testing.T) {
	const want = "3c699d3feec143ca374b4b8a112b06acd729acee59f8d7806a658e3ca148eff8"
	if got := fmt.Sprintf("%x", sha256.Sum256(train(1, 20).Encode())); got != want {
		t.Errorf("20 games from seed 1 give weights with SHA-256 %s, want %s", got, want)
	}
}

func TestTrainingMakesGamesLonger(t *testing.T) {
	trainer := NewTrainer(2)
	play := func(games int) (moves int) {
		for range games {
			moves += trainer.Game()
		}
		return moves
	}
	early := play(10)
	play(100)
	if late := play(10); late < early*3/2 {
		t.Errorf("ten games lasted %d moves at first, and %d after training", early, late)
	}
}

func TestSpawnIsFair(t *testing.T) {
	const board, draws = bitboard.Board(0x1230_1111_0111_1110), 30_000
	trainer := NewTrainer(1)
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
	n := new(Network)
	for i := range n {
		n[i] = int16(dice.Uint32())
	}
	for range 1000 {
		b := bitboard.Board(dice.Uint64())
		if v := n.Value(b); n.Value(b.Mirror()) != v || n.Value(b.Flip()) != v || n.Value(b.Transpose()) != v {
			t.Fatalf("a reflection of %016x has another value", b)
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
	trainer := train(3, 5)
	file := trainer.Encode()
	if len(file) > 12<<20 {
		t.Errorf("the file takes %d bytes, more than 12 MiB", len(file))
	}
	if read, err := Decode(file); err != nil || *read != *trainer.network {
		t.Errorf("the network did not survive its file: %v", err)
	}
	for name, bad := range map[string][]byte{"empty": nil, "cut short": file[:len(file)-1], "foreign": make([]byte, len(file))} {
		if _, err := Decode(bad); err == nil {
			t.Errorf("a file that is %s was accepted", name)
		}
	}
}
