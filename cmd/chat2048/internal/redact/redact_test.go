package redact

import (
	"errors"
	"log/slog"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"
)

func TestDatabase(t *testing.T) {
	for conn, want := range map[string]string{
		"postgres://me@host:5432/db":                       "postgres://me@host:5432/db",
		"postgres://me:hush@host/db?sslmode=require":       "postgres://me:*@host/db?sslmode=require",
		"postgresql://me:hu%40sh@one:1,two:2/db":           "postgresql://me:*@one:1,two:2/db",
		"postgres://me:hu@s/h?#@host/db":                   "postgres://me:*@host/db",
		"postgres:///db?password=hush&host=/run":           "postgres:///db?password=*&host=/run",
		"postgres://host/db?pass%77ord=hush&sslpassword=a": "postgres://host/db?pass%77ord=*&sslpassword=*",
		"host=db password=hush user=me":                    "host=db password=* user=me",
		`host=db password = 'hu \' sh' sslpassword=a\ b`:   "host=db password = * sslpassword=*",
	} {
		if got := strings.ReplaceAll(Database(conn), Mask, "*"); got != want {
			t.Errorf("%s: got %s, want %s", conn, got, want)
		}
	}
}

// The driver is the judge of what a password is, in strings thrown together from awkward pieces.
func TestDatabaseAgreesWithTheDriver(t *testing.T) {
	const secret = "hush"
	starts := []string{"postgres://", "postgresql://me:", "postgres://host/db?", "host=db ", "password=", "user="}
	pieces := []string{secret, secret, "password=", " password = ", "&pass%77ord=", "?password=", "a=", "@", ":", "/", "?", "&", "'", `\`, " ", "%20", "#", ","}
	random := rand.New(rand.NewPCG(1, 2))
	passwords := 0
	for range 10_000 {
		conn := starts[random.IntN(len(starts))]
		for n := range 1 + random.IntN(7) {
			piece := pieces[random.IntN(len(pieces))]
			if piece == secret {
				piece += string(rune('a' + n)) // so that each can be told from the others
			}
			conn += piece
		}
		parsed, err := pgconn.ParseConfig(conn)
		if err != nil {
			continue
		}
		if at := strings.Index(parsed.Password, secret); at >= 0 {
			passwords++
			if masked := Database(conn); strings.Contains(masked, parsed.Password[at:at+len(secret)+1]) {
				t.Errorf("%q has the password %q, and is shown as %q", conn, parsed.Password, masked)
			}
			if !slices.Contains(Passwords(conn), parsed.Password) {
				t.Errorf("%q has the password %q, which is not among %q", conn, parsed.Password, Passwords(conn))
			}
		}
	}
	if passwords < 100 {
		t.Errorf("only %d strings had a password", passwords)
	}
}

func TestFilterCleansLogs(t *testing.T) {
	var filter Filter
	filter.Add(`hush"quoted`, "", "a")
	var out strings.Builder
	log := slog.New(slog.NewJSONHandler(&out, &slog.HandlerOptions{ReplaceAttr: filter.Attr}))
	log.With("early", `hush"quoted`).Info(`a message with hush"quoted`,
		"error", errors.New(`Post "http://host/bot123456:hush`+strings.Repeat("x", 31)+`/getMe": EOF`),
		slog.Group("group", "struct", struct{ Token string }{`hush"quoted`}),
		"bytes", []byte(`hush"quoted`),
		"interaction", "/api/v10/webhooks/42/hush/messages/@original",
		"discord", strings.Repeat("M", 24)+".abcdef.hush"+strings.Repeat("y", 30),
		"database", "cannot reach postgres://me:hush@host/db today",
		"count", 7)
	if strings.Contains(out.String(), "hush") || strings.Count(out.String(), Mask) != 8 {
		t.Errorf("want eight secrets masked in %s", &out)
	}
	for _, kept := range []string{"a message with", "/getMe", "/messages/@original", "@host/db today", `"count":7`} {
		if !strings.Contains(out.String(), kept) {
			t.Errorf("%s is missing from %s", kept, &out)
		}
	}
}
