//go:build postgres

package bot_test

import (
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/chat"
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

func TestResultsAreTrueOnPostgreSQL(t *testing.T) {
	server := pgtest.Start(t)
	for name, scenario := range trueResults {
		t.Run(name, func(t *testing.T) {
			url := server.URL(t)
			synctest.Test(t, func(t *testing.T) {
				p := chattest.New(false)
				scenario(world{conversation.New(t, onPostgreSQL{p, url}), p})
			})
		})
	}
}

// throughProxy plays a scenario on a database that is reached through a proxy.
func throughProxy(t *testing.T, scenario func(world, *pgtest.Proxy)) {
	server := pgtest.Start(t)
	forBoth(t, func(t *testing.T, interactive bool) {
		proxy := pgtest.StartProxy(t, server.URL(t))
		synctest.Test(t, func(t *testing.T) {
			p := chattest.New(interactive)
			p.Nature.GroupPace.Burst, p.Nature.PrivatePace.Burst = 100, 100 // the server keeps the paces, by the real clock
			scenario(world{conversation.New(t, onPostgreSQL{p, proxy.URL}, paced), p}, proxy)
		})
	})
}

func TestAPressTakesAtMostFiveRoundTrips(t *testing.T) {
	throughProxy(t, func(w world, proxy *pgtest.Proxy) {
		w.platform.Adjust = func(e *chat.Event) {
			if w.platform.Interactive && !e.Chat.Private {
				e.Chat.Server, e.User.Nickname = "server", "Nick"
			}
		}
		for what, b := range map[string]conversation.Board{
			"private": w.open(w.Ann, private, "play"),
			"solo":    w.open(w.Ann, group, "solo"),
			"shared":  w.open(w.Bo, group, "play"),
		} {
			w.Pass(10 * time.Second)
			if what == "shared" {
				b = w.Play(w.Bo, b, 1)
			}
			b = w.Play(w.Ann, b, 1)
			// Housekeeping reads at each whole second, so the press is made between two.
			w.Pass(20*time.Second - time.Duration(time.Now().Nanosecond()) + 100*time.Millisecond)
			before := proxy.RoundTrips()
			w.Play(w.Ann, b, 1)
			if trips := proxy.RoundTrips() - before; trips > 5 || trips == 0 {
				w.T.Errorf("a press on a %s board took %d round trips", what, trips)
			}
		}
	})
}

func TestPressesAreAnsweredWhileTheDatabaseIsDown(t *testing.T) {
	throughProxy(t, func(w world, proxy *pgtest.Proxy) {
		b := w.open(w.Ann, private, "play")
		proxy.Cut()
		w.Push(w.Ann, b).Says("not saved")
		w.Pass(time.Minute)
		w.Push(w.Ann, b).Says("not saved")
		proxy.Mend()
		w.Pass(5 * time.Second)
		w.Play(w.Ann, b, 1)
	})
}

func TestAMoveWhoseCommitWasNotAnsweredIsLookedUp(t *testing.T) {
	throughProxy(t, func(w world, proxy *pgtest.Proxy) {
		b := w.open(w.Ann, private, "play")
		w.Pass(20*time.Second + 100*time.Millisecond)
		proxy.LoseCommit(pgtest.Loss{})
		w.During(w.Ann, func() {
			w.Push(w.Ann, b)
			w.Pass(2 * time.Second)
		}).Says("Moves 1").Omits("not saved", "not made")
	})
}

func TestAMoveThatMayHaveBeenSavedIsSaidToBeAndRedrawn(t *testing.T) {
	throughProxy(t, func(w world, proxy *pgtest.Proxy) {
		b := w.open(w.Ann, private, "play")
		w.Pass(20*time.Second + 100*time.Millisecond)
		proxy.LoseCommit(pgtest.Loss{ThenCut: true})
		w.During(w.Ann, func() {
			w.Push(w.Ann, b)
			w.Pass(6 * time.Second)
		}).Says("cannot tell").Omits("not made")
		proxy.Mend()
		w.Pass(10 * time.Second)
		w.expectMoves(w.Ann, b, 1)
	})
}

// BenchmarkLoadOnPostgreSQL is BenchmarkLoad with a server on the same machine.
func BenchmarkLoadOnPostgreSQL(b *testing.B) {
	server := pgtest.Start(b)
	load(b, func(b *testing.B) store.Options { return store.Options{URL: server.URL(b)} })
}
