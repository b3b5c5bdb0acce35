package store

import (
	"fmt"
	"net"
	"testing"
)

func TestNoErrorHoldsThePassword(t *testing.T) {
	// This server hangs up on everyone.
	listener := got(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			conn.Close()
		}
	}()
	for _, url := range []string{
		"postgres://bot:hunter2@%s/games",
		"postgres://bot@%s/games?password=hunter2",
		"postgres://bot:hunter2@%s/games?sslmode=sometimes",
		"postgres://bot:hunter2@%s/games?pool_max_conns=many",
		"postgres://bot:hunter2@%sx/games",
		"postgres://bot:%%zzhunter2@%s/games",
		"postgres://bot:a@hunter2@%s/games",
		"postgres://bot:1/hunter2@%s/games",
		"postgres://bot:1?hunter2@%s/games",
		"mysql://bot:hunter2@%s/games",
		"bot:hunter2@%s/games",
		"password=hunter2 host=%s '",
	} {
		_, err := Open(t.Context(), Options{URL: fmt.Sprintf(url, listener.Addr())})
		failsSaying(t, err, "store")
		lacks(t, fmt.Sprint(err), "hunter2")
	}
}
