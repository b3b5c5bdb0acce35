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

// Tell sends up to 4,000 bytes to the other processes that listen to a topic, if and after the
// update commits. News from different updates may arrive out of order.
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

// Listen calls hear with what other processes tell on a topic, until ctx ends. It calls missed each
// time that it has begun to listen, at first and after an outage, as earlier news is lost. Both run
// on the caller's goroutine, and should be quick. A store that is not [Store.Shared] calls neither.
func (s *Store) Listen(ctx context.Context, topic string, hear func(news string), missed func()) {
	s.db.Listen(ctx, topic, hear, missed)
}

// TryLock takes the named lock unless another process holds it. It does not keep goroutines of
// this process apart. Thousands may be held at once, and all are freed when the process dies.
func (s *Store) TryLock(ctx context.Context, name string) (unlock func(), ok bool, err error) {
	return s.db.TryLock(ctx, name)
}

// LockBoard is [Store.TryLock] for the right to draw a game. In the same round trip it tells whether
// the stored game still has the given Post, so that what was just committed can be drawn without
// reading it again. Its unlock does not wait: the lock is free some milliseconds later.
func (s *Store) LockBoard(ctx context.Context, id GameID, post Post) (unlock func(), ok, current bool, err error) {
	name := "board:" + strconv.FormatUint(uint64(id), 10)
	unlock, ok, record, err := s.db.TryLockAndRead(ctx, name, posts, idKey(id))
	g := as[gamePost](record)
	return unlock, ok, ok && g != nil && g.Post == post, err
}

// Lead waits until this process alone holds the named duty, and then calls work. Work goes on while
// the database is out of reach. If another process turns out to have taken the duty meanwhile, work's
// context ends, and Lead waits again. It returns when work returns of its own accord, or with nil when ctx ends.
func (s *Store) Lead(ctx context.Context, duty string, work func(context.Context) error) error {
	return s.db.Lead(ctx, duty, work)
}

// Reserve takes the next turn at a pace that all processes share, and returns how long to wait for
// it. Turns come once in every, in bursts of up to burst, in the order of asking and after any
// [Store.Pause]. If every is zero it takes no turn, and returns what is left of a pause.
// While the database is down, each process keeps the pace by itself.
func (s *Store) Reserve(ctx context.Context, name string, every time.Duration, burst int) time.Duration {
	_, wait := s.ReserveAll(ctx, Pace{Name: name, Every: every, Burst: burst})
	return wait
}

// A Pace holds the arguments of [Store.Reserve].
type Pace struct {
	Name  string
	Every time.Duration
	Burst int
}

// ReserveAll is [Store.Reserve] for several paces in one round trip. It goes through them in order,
// and stops after the first that has to be waited for: a later turn would be stale by then.
func (s *Store) ReserveAll(ctx context.Context, paces ...Pace) (taken int, wait time.Duration) {
	asked := make([]pace.Pace, len(paces))
	for i, p := range paces {
		asked[i] = pace.Pace(p)
	}
	return s.db.Reserve(ctx, asked)
}

// Pause makes the named pace give out no turn for d. It never shortens a pause.
func (s *Store) Pause(ctx context.Context, name string, d time.Duration) {
	s.db.Pause(ctx, name, d)
}
