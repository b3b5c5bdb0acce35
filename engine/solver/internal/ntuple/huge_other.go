//go:build !linux

package ntuple

func makeHuge[T any](length int) []T { return make([]T, length) }

func mapHuge(length int) []int16 { return make([]int16, length) }

func unmap([]int16) {}
