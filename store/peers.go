package store

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"chat2048/store/internal/backend"
	"chat2048/store/internal/pace"
)

// maxNews leaves room for encoding within the 8,000 bytes of a PostgreSQL notification.
const maxNews = 4000

func checkNews(news string) error {
	if len(news) > maxNews {
		return fmt.Errorf("news has %d bytes, and may have %d", len(news), maxNews)
	}
	return nil
}

// Tell sends a message of up to 4,000 bytes to the other processes that listen to a topic. It is sent only after the
// update has committed. Messages from different updates may arrive out of order.
func (tx *Tx) Tell(topic, news string) error {
	if err := checkNews(news); err != nil {
		return err
	}
	return tx.db.Tell(backend.News{Topic: topic, Text: news})
}

// Tell is [Tx.Tell] outside a transaction.
func (s *Store) Tell(ctx context.Context, topic, news string) error {
	if err := checkNews(news); err != nil {
		return err
	}
	return s.db.Tell(ctx, backend.News{Topic: topic, Text: news})
}

// Listen calls hear with each message that another process sends on a topic, until ctx ends.
//
// Messages that are sent while nobody listens are lost. So Listen calls missed whenever it has started to listen: at
// first, and after each outage. Both functions run on the caller's goroutine, and should be quick. A store that is
// not [Store.Shared] calls neither.
func (s *Store) Listen(ctx context.Context, topic string, hear func(news string), missed func()) {
	s.db.Listen(ctx, topic, hear, missed)
}

// TryLock takes the named lock unless another process holds it. It does not keep goroutines of
// this process apart. Thousands may be held at once, and all are freed when the process dies.
func (s *Store) TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error) {
	return s.db.TryLock(ctx, name)
}

// LockBoard tries to take the lock for drawing a game's board, as [Store.TryLock] does. In the same
// round trip it checks whether the stored game still has the given Post, and reports that as current.
// If so, the caller can draw what it has just committed without reading the game again.
//
// Its unlock returns at once, and the lock is released some milliseconds later.
func (s *Store) LockBoard(ctx context.Context, id GameID, post Post) (unlock func(), ok, current bool, err error) {
	name := "board:" + strconv.FormatUint(uint64(id), 10)
	unlock, ok, record, err := s.db.TryLockAndRead(ctx, name, posts, idKey(id))
	g := as[gamePost](record)
	return unlock, ok, ok && g != nil && g.Post == post, err
}

// Lead elects one process to do a named duty, such as polling Telegram. It waits until this process is elected, and
// then calls work.
//
// work keeps running while the database is unreachable. If another process turns out to have been elected meanwhile,
// work's context ends and Lead waits again. Lead returns work's error when work returns by itself, and nil when ctx ends.
func (s *Store) Lead(ctx context.Context, duty string, work func(context.Context) error) error {
	return s.db.Lead(ctx, duty, work)
}

// Reserve takes the next turn at a pace, which is a named rate limit that all processes share. It returns how long
// the caller must wait for that turn.
//
// The pace allows one turn per interval `every`, in bursts of up to burst turns. Turns are given in the
// order of asking, and none is given during a [Store.Pause]. If every is zero, Reserve takes no turn and
// returns what is left of a pause. While the database is down, each process applies the limit by itself.
func (s *Store) Reserve(ctx context.Context, name string, every time.Duration, burst int) time.Duration {
	_, wait := s.ReserveAll(ctx, Pace{Name: name, Every: every, Burst: burst})
	return wait
}

// A Pace holds the arguments of [Store.Reserve]: Name, Every and Burst.
type Pace = pace.Pace

// ReserveAll reserves turns at several paces in one round trip. It goes through the paces in order,
// and stops after the first that makes the caller wait, because a turn at a later pace would be stale
// after that wait. It returns how many turns it took.
func (s *Store) ReserveAll(ctx context.Context, paces ...Pace) (taken int, wait time.Duration) {
	return s.db.Reserve(ctx, paces)
}

// Pause makes the named pace give out no turn for d. It never shortens a pause.
func (s *Store) Pause(ctx context.Context, name string, d time.Duration) {
	s.db.Pause(ctx, name, d)
}
