package solver

import "chat2048/engine/solver/internal/ntuple"

// A Trainer makes the weights with which a [Solver] values classic 4×4 boards. They
// depend on its seed and the number of games played, and not on the machine.
type Trainer struct{ inner *ntuple.Trainer }

// NewTrainer starts from no knowledge of the game.
func NewTrainer(seed uint64) *Trainer { return &Trainer{ntuple.NewTrainer(seed)} }

// Play learns from one more game, and returns how many moves that game lasted.
func (t *Trainer) Play() int { return t.inner.Game() }

// Weights returns what has been learned so far, in the form that [NewWithWeights] reads.
func (t *Trainer) Weights() []byte { return t.inner.Encode() }
