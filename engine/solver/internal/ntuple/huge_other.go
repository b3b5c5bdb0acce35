//go:build !linux

package ntuple

func newHuge[T any]() *T { return new(T) }
