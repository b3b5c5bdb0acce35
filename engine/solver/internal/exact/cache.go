//go:build exact

package exact

import (
	"encoding/gob"
	"errors"
	"io/fs"
	"os"

	"chat2048/engine/solver/internal/bitboard"
)

// Cached reads the solution from a file. If there is none, it solves the game and writes one.
func Cached(path string) (*Solution, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		s := Solve()
		return s, s.save(path)
	}
	if err != nil {
		return nil, err
	}
	s := &Solution{rows: bitboard.NewSmallRows()}
	return s, errors.Join(gob.NewDecoder(file).Decode(s), file.Close())
}

func (s *Solution) save(path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(s), file.Close())
}
