//go:build !linux

package ntuple

func makeHuge[T any](length int) []T { return make([]T, length) }
