package games

import (
	"context"
	"sync"
	"time"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// feedPause is the least time between two reads of one race, however many of its boards move.
const feedPause = 100 * time.Millisecond

// A raceFeed reads one race for all who follow it in this process.
type raceFeed struct {
	// followers is guarded by the service's lock.
	followers map[*func(*contest.RaceState)]bool
	changed   chan struct{}
	stop      func()
}

// FollowRace passes a race's state to see at once, and again after any change to it or its boards, in any
// process, until stop is called. All followers get the same state, so see must not change it, nor block or call stop.
// The caller checks who may follow, with [contest.RaceFor].
func (s *Service) FollowRace(id store.MatchID, see func(*contest.RaceState)) (stop func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f := s.feeds[id]
	if f == nil {
		f = s.openFeed(id)
		s.feeds[id] = f
	}
	f.followers[&see] = true
	f.wake()
	return sync.OnceFunc(func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(f.followers, &see)
		if len(f.followers) == 0 {
			delete(s.feeds, id)
			f.stop()
		}
	})
}

func (f *raceFeed) wake() {
	select {
	case f.changed <- struct{}{}:
	default:
	}
}

func (s *Service) openFeed(id store.MatchID) *raceFeed {
	f := &raceFeed{followers: map[*func(*contest.RaceState)]bool{}, changed: make(chan struct{}, 1)}
	ctx, cancel := context.WithCancel(context.Background())
	unwatch := s.WatchMatch(id, func(ledger.Change) { f.wake() })
	f.stop = func() {
		unwatch()
		cancel()
	}
	go func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-f.changed:
				s.feed(ctx, f, id)
			}
			select {
			case <-ctx.Done():
			case <-time.After(feedPause):
			}
		}
	}()
	return f
}

func (s *Service) feed(ctx context.Context, f *raceFeed, id store.MatchID) {
	var state *contest.RaceState
	err := s.View(ctx, func(tx *ledger.Tx) {
		if m := tx.Match(id); m != nil && m.Race != nil {
			state = contest.StateOf(tx, m)
		}
	})
	if err != nil {
		f.wake() // the race is read again after the pause
	} else if state != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		for see := range f.followers {
			(*see)(state)
		}
	}
}
