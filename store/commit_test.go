package store

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

// On the fake clock a commit takes no time, so any time that passes is spent waiting for company.

func remember(t *testing.T, s *Store, key ...any) {
	failsWith(t, s.Update(t.Context(), func(tx *Tx) error { return tx.Remember(fmt.Sprint(key...), noon) }), nil)
}

func TestALoneWriterNeverWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, start := open(t, newFile(t)), time.Now()
		for i := range 50 {
			remember(t, s, i)
		}
		equal(t, "time waited", time.Since(start), 0)
	})
}

func TestUpdatesThatArriveTogetherShareACommit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var commits []int
		o := newFile(t)
		o.OnCommit = func(_ time.Duration, writes int) { commits = append(commits, writes) }
		s := open(t, o)
		commits = nil

		var all sync.WaitGroup
		gate := make(chan struct{})
		all.Go(func() { update(t, s, func(*Tx) { <-gate }) })
		for i := range 20 {
			synctest.Wait()
			all.Go(func() {
				want := map[int]error{7: errRefused}[i]
				failsWith(t, s.Update(t.Context(), func(tx *Tx) error {
					p := got(tx.Player(ann))
					if p == nil {
						p = &Player{ID: ann}
					}
					p.Name += string(rune('a' + i))
					must(tx.PutPlayer(p))
					return want
				}), want)
			})
		}
		synctest.Wait()
		close(gate)
		all.Wait()
		equal(t, "commits", commits, []int{19})
		view(t, s, func(tx *Tx) { equal(t, "order", got(tx.Player(ann)).Name, "abcdefgijklmnopqrst") })
	})
}

func TestCommitsAreSpacedOnlyWhileUpdatesOverlap(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const presses = 300
		commits, o := 0, newFile(t)
		o.OnCommit = func(time.Duration, int) { commits++ }
		s := open(t, o)
		var all sync.WaitGroup
		// The first update takes long enough for another to come.
		all.Go(func() { update(t, s, func(*Tx) { time.Sleep(time.Millisecond) }) })
		for i := range presses {
			time.Sleep(500 * time.Microsecond)
			all.Go(func() {
				start := time.Now()
				remember(t, s, i)
				if waited := time.Since(start); waited > 5*time.Millisecond {
					t.Errorf("a press waited for %v", waited)
				}
			})
		}
		all.Wait()
		if commits > presses/5 {
			t.Errorf("%d presses took %d commits", presses, commits)
		}

		time.Sleep(time.Second)
		start := time.Now()
		for i := range 50 {
			remember(t, s, "alone", i)
		}
		equal(t, "time waited afterwards", time.Since(start), 0)
	})
}
