package solver

import (
	"chat2048/engine"
	"chat2048/engine/solver/internal/ntuple"
)

// A Trainer makes the weights with which a [Solver] values 3×3 or classic 4×4 boards. They
// depend on its seed and the number of games played, and not on the machine.
type Trainer struct{ inner *ntuple.Trainer }

// NewTrainer starts from no knowledge of the 4×4 game.
func NewTrainer(seed uint64) *Trainer {
	t, _ := NewTrainerForSize(engine.DefaultSize, seed) // which refuses only other sizes
	return t
}

// NewTrainerForSize is like [NewTrainer], for boards whose side is 3 or 4.
func NewTrainerForSize(size int, seed uint64) (*Trainer, error) {
	inner, err := ntuple.NewTrainer(size, seed)
	if err != nil {
		return nil, err
	}
	return &Trainer{inner}, nil
}

// Play learns from one more game, and returns how many moves that game lasted.
func (t *Trainer) Play() int { return t.inner.Game() }

// Weights returns what has been learned so far, in the form that [NewWithWeights] reads.
func (t *Trainer) Weights() []byte { return t.inner.Encode() }

// WeightsSize returns the side of the boards that weights were trained for, or 0 if no
// [Trainer] made them.
func WeightsSize(weights []byte) int { return ntuple.SizeOf(weights) }
