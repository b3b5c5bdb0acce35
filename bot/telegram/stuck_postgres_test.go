//go:build postgres

package telegram_test

import (
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"chat2048/internal/pgtest"
	"chat2048/store"
)

func TestOthersPlayOnWhenPostgreSQLLocksOrRefusesOneGame(t *testing.T) {
	server := pgtest.Start(t)
	for route, webhookURL := range map[string]string{"polling": "", "webhook": hookURL} {
		t.Run("refused by "+route, func(t *testing.T) {
			url := server.URL(t)
			v := newVenue(newFixture(t), store.Options{URL: url}, webhookURL)
			v.open(ann)
			v.open(cy)
			pgtest.Exec(t, url, "ALTER TABLE games ADD CONSTRAINT frozen CHECK (chat <> 'telegram:11' OR moves = 0)")
			v.othersPlayOn(v.push(ann))

			again := v.push(ann)
			v.deliver()
			v.await("the next press's notice", func() bool { toast, _ := v.api.Toast(again); return strings.Contains(toast, "try again") })
		})
		t.Run("locked by "+route, func(t *testing.T) {
			url := server.URL(t)
			v := newVenue(newFixture(t), store.Options{URL: url}, webhookURL)
			v.open(ann)
			v.open(cy)
			holder, err := pgx.Connect(t.Context(), url)
			if err != nil {
				t.Fatal(err)
			}
			defer holder.Close(t.Context())
			if _, err := holder.Exec(t.Context(), "BEGIN; SELECT FROM games WHERE chat = 'telegram:11' FOR UPDATE"); err != nil {
				t.Fatal(err)
			}
			v.othersPlayOn(v.push(ann))

			// The move was confirmed while it waited, and counts as soon as the lock ends.
			if _, err := holder.Exec(t.Context(), "ROLLBACK"); err != nil {
				t.Fatal(err)
			}
			v.awaitMoves(ann, 1)
		})
	}
}

func TestUpdatesStayWithTelegramWhileTheWholeDatabaseIsDown(t *testing.T) {
	proxy := pgtest.StartProxy(t, pgtest.Start(t).URL(t))
	v := newVenue(newFixture(t), store.Options{URL: proxy.URL}, "")
	v.open(ann)
	proxy.Cut()
	v.push(ann)
	v.await("a third attempt", func() bool { return strings.Count(v.log.String(), "could not save events") >= 3 })
	v.wantPending(1)
	proxy.Mend()
	v.awaitMoves(ann, 1)
}
