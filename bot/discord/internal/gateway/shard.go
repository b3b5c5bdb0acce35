package gateway

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/transport"
)

// The close codes that need more than a resume.
const (
	closeNotAuthenticated  = 4003
	closeBadToken          = 4004
	closeBadSequence       = 4007
	closeTimedOut          = 4009
	closeBadShard          = 4010
	closeShardingRequired  = 4011
	closeBadVersion        = 4012
	closeBadIntents        = 4013
	closeIntentsNotAllowed = 4014
)

const (
	// stableAfter is how long a connection must last before earlier failures are forgotten.
	stableAfter = 10 * time.Second
	// resumeURLTries is how often the resume URL may fail before every other attempt goes to the general URL.
	resumeURLTries = 5
)

// A shard keeps one of the bot's gateway sessions connected. It resumes the session when it can, and starts a new one otherwise.
type shard struct {
	Config
	starts        *starts
	number, count int

	up       atomic.Bool
	sequence atomic.Int64 // the sequence number of the session's last event

	session        string // Discord's session id, or empty if there is no session to resume
	url, resumeURL string
	name           string // the session's name in [Dispatch.Session]
	inherited      bool   // the session comes from an earlier run, and has not been resumed yet

	failures int           // connections in a row that ended before stableAfter
	pause    time.Duration // before the next connection
	// afterLoss gives the pauses after a lost connection, and afterRefusal the pauses after a failed identify.
	afterLoss, afterRefusal backoff.Backoff
}

func newShard(config Config, starts *starts, number, count int) *shard {
	config.Log = config.Log.With("shard", number)
	return &shard{
		Config: config, starts: starts, number: number, count: count,
		// A resume uses up no session start and presses are waiting, so the first attempts come quickly.
		afterLoss:    backoff.Backoff{Min: 50 * time.Millisecond, Max: 30 * time.Second},
		afterRefusal: backoff.Backoff{Min: 3 * time.Second, Max: 10 * time.Minute},
	}
}

// inherit takes over the session of an earlier run's shard, if it had one.
func (s *shard) inherit(old *shard) {
	s.session, s.name, s.url, s.resumeURL, s.inherited = old.session, old.name, old.url, old.resumeURL, true
	s.sequence.Store(old.sequence.Load())
}

// newSessionName returns a name that no process has used. Later names sort after earlier ones, which is cheapest to store.
func newSessionName() string {
	return strconv.FormatInt(time.Now().UnixMilli(), 36) + rand.Text()[:8]
}

// run keeps the shard connected until ctx ends, or Discord refuses it for good.
func (s *shard) run(ctx context.Context) error {
	for {
		url, err := s.nextURL(ctx)
		if err != nil {
			return err
		}
		c := &connection{shard: s, beatNow: make(chan struct{}, 1)}
		err = c.run(ctx, url)
		s.up.Store(false)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err := s.planReconnect(c, err); err != nil {
			return err
		}
		if errors.Is(err, errAskedToReconnect) {
			s.Log.Debug("Discord's gateway asked for a new connection")
		} else {
			s.Log.Warn("lost Discord's gateway; connecting again", "resume", s.session != "", "err", transport.Scrub(err, s.Token))
		}
	}
}

// nextURL waits until it is time to connect, and returns the URL to connect to.
func (s *shard) nextURL(ctx context.Context) (string, error) {
	if err := backoff.Sleep(ctx, s.pause); err != nil {
		return "", err
	}
	switch {
	case s.session == "":
		var err error
		s.url, err = s.starts.await(ctx, s.number)
		return s.url, err
	case s.resumeURL == "", s.failures > resumeURLTries && s.failures%2 == 0:
		return s.url, nil
	default:
		return s.resumeURL, nil
	}
}

// planReconnect decides, after a connection has ended, how long to pause and whether to resume. It fails if reconnecting is useless.
func (s *shard) planReconnect(c *connection, cause error) error {
	ready := !c.readyAt.IsZero()
	if ready {
		s.afterRefusal.Reset()
	}
	switch {
	case ready && time.Since(c.readyAt) >= stableAfter:
		s.afterLoss.Reset()
		s.failures, s.pause = 0, 0
	case !ready && c.identified:
		s.pause = s.afterRefusal.Next()
	default:
		s.failures, s.pause = s.failures+1, s.afterLoss.Next()
	}

	closed, ok := errors.AsType[*websocket.CloseError](cause)
	if !ok {
		return nil
	}
	if reason := fatalReason(closed.Code); reason != nil {
		return fmt.Errorf("the Discord gateway closed with code %d: %w", closed.Code, reason)
	}
	if closed.Code == closeBadSequence || closed.Code == closeTimedOut || closed.Code == closeNotAuthenticated && !ready {
		s.session = ""
	}
	return nil
}

var errTooFewShards = errors.New("the bot needs more shards than Discord recommends")

// fatalReason explains a close code after which a new connection would only be closed again. It returns nil for other codes.
func fatalReason(code int) error {
	switch code {
	case closeBadToken:
		return errors.New("it refused the token; check discord.token")
	case closeBadShard:
		return errors.New("it refused the shard's number")
	case closeShardingRequired:
		return errTooFewShards
	case closeBadVersion:
		return errors.New("it no longer speaks this version of the API; upgrade chat2048")
	case closeBadIntents:
		return errors.New("it does not know the intents that the bot asks for; upgrade chat2048")
	case closeIntentsNotAllowed:
		return errors.New("the application may not have the intents that the bot asks for")
	default:
		return nil
	}
}
