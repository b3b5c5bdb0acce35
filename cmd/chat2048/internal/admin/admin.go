// Package admin lets commands such as backup and forget work while the bot is serving.
//
// Only one process can have a store file open. So the command asks the running bot to do the work, by HTTP over a
// Unix socket that only the file's owner can open.
package admin

import (
	"context"
	"io"

	"chat2048/store"
)

// A Store is what the commands work on: the store itself, or a [Client] of the bot that holds it.
type Store interface {
	// Backup writes a copy of the store, and returns how many damaged records it left out.
	Backup(ctx context.Context, file string) (leftOut int, err error)
	Check(ctx context.Context) (store.Report, error)
	// Export writes one player's data, or everyone's for "".
	Export(ctx context.Context, w io.Writer, only store.PlayerID) error
	Forget(ctx context.Context, player store.PlayerID) error
	// Unrank takes a player off every leaderboard, or puts them back. It returns how many entries it hid or
	// restored.
	Unrank(ctx context.Context, player store.PlayerID, off bool) (moved int, err error)
}

// leftOutHeader is the response header that says how many damaged records a backup left out.
const leftOutHeader = "Left-Out"
