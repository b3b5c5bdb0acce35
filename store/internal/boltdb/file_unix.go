//go:build unix

package boltdb

import (
	"errors"
	"math/bits"
	"os"
	"syscall"
)

// initialMapping reserves 8 GiB of address space, or none on a 32-bit system. That costs no memory, and spares bbolt
// from remapping the growing file, for which it has to wait for every reader.
const initialMapping = bits.UintSize / 64 * (8 << 30)

func syncDir(dir string) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// abandon unlocks and closes a file that bbolt was opening when it panicked. Closing is not enough, because the
// leaked memory mapping would keep the lock.
func abandon(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	_ = file.Close()
}
