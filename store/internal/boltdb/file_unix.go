//go:build unix

package boltdb

import (
	"errors"
	"math/bits"
	"os"
	"syscall"
)

// initialMapping is 8 GiB of address space, or none on a 32-bit system. It costs no memory,
// and a writer that outgrows the mapping has to wait for every reader.
const initialMapping = bits.UintSize / 64 * (8 << 30)

func syncDir(dir string) error {
	d, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(d.Sync(), d.Close())
}

// abandon releases a file that bbolt panicked while opening. Its mapping would keep the lock alive.
func abandon(file *os.File) {
	_ = syscall.Flock(int(file.Fd()), syscall.LOCK_UN)
	_ = file.Close()
}
