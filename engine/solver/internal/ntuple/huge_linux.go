package ntuple

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// makeHuge allocates a table and asks for huge pages under it. Weights are read at
// random, so with small pages nearly every read would miss the TLB.
func makeHuge[T any](length int) []T {
	table := make([]T, length)
	_ = unix.Madvise(bytesOf(table), unix.MADV_HUGEPAGE) // advice: a kernel that refuses it is only slower
	return table
}

// mapHuge is makeHuge outside the heap, where the collector would let as much garbage gather beside the table.
func mapHuge(length int) []int16 {
	memory, err := unix.Mmap(-1, 0, 2*length, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANON)
	if err != nil {
		panic(err) // out of memory, as make would be
	}
	_ = unix.Madvise(memory, unix.MADV_HUGEPAGE)
	return unsafe.Slice((*int16)(unsafe.Pointer(&memory[0])), length)
}

func unmap(table []int16) { _ = unix.Munmap(bytesOf(table)) }

func bytesOf[T any](table []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(&table[0])), uintptr(len(table))*unsafe.Sizeof(table[0]))
}
