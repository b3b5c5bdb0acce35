//go:build postgres

package bot_test

import (
	"testing"

	"chat2048/internal/pgtest"
	"chat2048/store"
)

// BenchmarkLoadOnPostgreSQL is BenchmarkLoad with a server on the same machine.
func BenchmarkLoadOnPostgreSQL(b *testing.B) {
	server := pgtest.Start(b)
	load(b, func(b *testing.B) store.Options { return store.Options{URL: server.URL(b)} })
}
