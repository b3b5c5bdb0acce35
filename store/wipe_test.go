package store

import (
	"bytes"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func holds(path, text string) bool { return bytes.Contains(got(os.ReadFile(path)), []byte(text)) }

func TestASweepWipesDeletedPlayersFromTheFile(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, newFile(t))
		populate(t, s)
		// Enough players for trees of several levels, and for more free pages than one batch wipes.
		const crowd = 2000
		update(t, s, func(tx *Tx) {
			for i := range crowd {
				must(tx.PutPlayer(&Player{ID: playerNumber(i), Name: strings.Repeat("n", 1000)}), tx.PutMember(&Member{Chat: group, Player: playerNumber(i)}))
			}
		})
		ok(t, s.Sweep(t.Context(), noon.AddDate(-1, 0, 0)))
		update(t, s, func(tx *Tx) {
			must(tx.ErasePlayer(ann))
			for i := range crowd / 2 {
				must(tx.ErasePlayer(playerNumber(i)))
			}
		})
		equal(t, "her id is in a free page", holds(s.path, string(ann)), true)
		before := export(t, s, "")

		time.Sleep(10 * time.Minute)
		ok(t, s.Sweep(t.Context(), time.Now()))
		// The ids of the first half of the crowd, and no others, start with telegram:100000.
		for _, trace := range []string{string(ann), "Ann", "telegram:100000"} {
			equal(t, trace+" is in the file", holds(s.path, trace), false)
		}
		equal(t, "export", export(t, s, ""), before)
		sound(t, s)
	})
}

func TestNoPageIsWipedUnderAView(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := open(t, newFile(t))
		populate(t, s)
		swept := make(chan struct{})
		go view(t, s, func(tx *Tx) {
			<-swept
			equal(t, "the view's player", got(tx.Player(ann)).Name, "Ann")
		})
		synctest.Wait()
		update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
		// If the sweep held the writer's lock while it waits, the fake clock would stop and the test would hang.
		time.AfterFunc(time.Millisecond, func() { update(t, s, func(tx *Tx) { must(tx.PutPlayer(&Player{ID: playerNumber(1)})) }) })
		ok(t, s.Sweep(t.Context(), time.Now()))
		close(swept)
		synctest.Wait()
		ok(t, s.Sweep(t.Context(), time.Now()))
		equal(t, "her id is in the file", holds(s.path, string(ann)), false)
	})
}
