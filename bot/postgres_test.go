//go:build postgres

package bot_test

import (
	"testing"

	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/internal/pgtest"
	"chat2048/store"
)

type onPostgreSQL struct {
	*memory
	url string
}

func (d onPostgreSQL) Store() store.Options { return store.Options{URL: d.url} }

func TestConversationsOnPostgreSQL(t *testing.T) {
	server := pgtest.Start(t)
	conversation.Run(t, func(t *testing.T) conversation.Driver { return onPostgreSQL{chattest.New(false), server.URL(t)} })
}

// BenchmarkLoadOnPostgreSQL is BenchmarkLoad with a server on the same machine.
func BenchmarkLoadOnPostgreSQL(b *testing.B) {
	server := pgtest.Start(b)
	load(b, func(b *testing.B) store.Options { return store.Options{URL: server.URL(b)} })
}
