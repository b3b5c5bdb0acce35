// Package admin carries the operator's commands to the store.
//
// A store file belongs to one process. While the bot is serving, a command therefore
// asks it to do the work, over a socket that only the file's owner can open.
package admin

import (
	"context"
	"io"

	"chat2048/store"
)

// A Store is what the commands work on: the store itself, or a [Client] of the bot that holds it.
type Store interface {
	// Backup counts the damaged records that it left out.
	Backup(ctx context.Context, file string) (leftOut int, err error)
	Check(ctx context.Context) (store.Report, error)
	// Export writes one player's data, or everyone's for "".
	Export(ctx context.Context, w io.Writer, only store.PlayerID) error
	Forget(ctx context.Context, player store.PlayerID) error
	// Unrank takes a player off every leaderboard, or puts them back, and counts the entries that this moves.
	Unrank(ctx context.Context, player store.PlayerID, off bool) (moved int, err error)
}

// digestHeader carries the SHA-256 of a response's body.
const digestHeader = "Body-Sha256"

// leftOutHeader carries the count that comes with a backup.
const leftOutHeader = "Left-Out"
