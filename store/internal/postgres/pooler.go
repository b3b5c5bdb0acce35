package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"chat2048/store/internal/backend"
)

// requireSessions refuses a connection pooler that is in transaction or statement mode. Such a pooler lends
// a server's session for one transaction at a time, which breaks advisory locks, LISTEN and prepared statements.
//
// No pooler announces its mode. So two connections ask several times which server process they talk to: each connection
// must always get the same process, and never the other connection's process.
func requireSessions(ctx context.Context, config *pgx.ConnConfig) error {
	ctx, cancel := context.WithTimeout(ctx, maxWait)
	defer cancel()
	var conns [2]*pgx.Conn
	for i := range conns {
		conn, err := pgx.ConnectConfig(ctx, config)
		if err != nil {
			return err
		}
		defer disconnect(conn)
		conns[i] = conn
	}
	var pids [2]int
	// The order is uneven, so that a pooler that takes its sessions in turn cannot fall into step with it.
	for _, i := range []int{0, 1, 1, 0, 0, 0, 1, 0, 1, 1} {
		var pid int
		if err := conns[i].QueryRow(ctx, "SELECT pg_backend_pid()", pgx.QueryExecModeSimpleProtocol).Scan(&pid); err != nil {
			return err
		}
		if pid == pids[1-i] || pids[i] != 0 && pid != pids[i] {
			return backend.Unusable(errors.New("the URL leads to a connection pooler, such as PgBouncer, in transaction mode, " +
				"where the bot's locks and LISTEN cannot work: use the database's direct address, or a pooler with pool_mode = session"))
		}
		pids[i] = pid
	}
	return nil
}
