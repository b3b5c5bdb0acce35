package ntuple

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// makeHuge allocates a table and asks for huge pages under it. Weights are read at
// random, so with small pages nearly every read would miss the TLB.
func makeHuge[T any](length int) []T {
	table := make([]T, length)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), uintptr(length)*unsafe.Sizeof(table[0]))
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // advice: a kernel that refuses it is only slower
	return table
}
