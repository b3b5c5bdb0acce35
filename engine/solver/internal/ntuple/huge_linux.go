package ntuple

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// newHuge allocates a table and asks for huge pages under it. Weights are read at
// random, so with small pages nearly every read would miss the TLB.
func newHuge[T any]() *T {
	table := new(T)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(table)), unsafe.Sizeof(*table))
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE) // advice: a kernel that refuses it is only slower
	return table
}
