// Package store keeps everything that the bot remembers, in a bbolt file or in PostgreSQL.
//
// All reading and writing happens in a [Tx], within [Store.View] or [Store.Update]. Nothing
// outside this package can tell which database is in use, except by [Store.Shared].
//
// README.md in this directory describes the stored format, and how to change it.
package store
