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
	// steady is how long a connection must last for earlier failures to be forgotten.
	steady = 10 * time.Second
	// resumeURLTries is how often the resume URL may fail before the general one is tried as well.
	resumeURLTries = 5
)

// A shard is one session after another, each over one connection after another.
type shard struct {
	Config
	starts        *starts
	number, count int

	up       atomic.Bool
	sequence atomic.Int64 // of the session's last event

	session        string // empty if there is none to resume
	url, resumeURL string
	name           string // the session's, as [Dispatch.Session]
	inherited      bool   // the session is an earlier run's, and has not been resumed yet

	failures int           // connections in a row that did not become steady
	pause    time.Duration // before the next connection
	// afterLoss and afterRefusal space out connections that are lost, and identifies that bring no session.
	afterLoss, afterRefusal backoff.Backoff
}

func newShard(config Config, starts *starts, number, count int) *shard {
	config.Log = config.Log.With("shard", number)
	return &shard{
		Config: config, starts: starts, number: number, count: count,
		// A resume is free and presses are waiting, so the first attempts come quickly.
		afterLoss:    backoff.Backoff{Min: 50 * time.Millisecond, Max: 30 * time.Second},
		afterRefusal: backoff.Backoff{Min: 3 * time.Second, Max: 10 * time.Minute},
	}
}

// inherit takes over the session of an earlier run's shard, if it had one.
func (s *shard) inherit(old *shard) {
	s.session, s.name, s.url, s.resumeURL, s.inherited = old.session, old.name, old.url, old.resumeURL, true
	s.sequence.Store(old.sequence.Load())
}

// newSessionName returns one that no process has used. Names grow with time, as the store prefers.
func newSessionName() string {
	return strconv.FormatInt(time.Now().UnixMilli(), 36) + rand.Text()[:8]
}

// run returns when ctx ends, or Discord will never take the shard.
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
		if err := s.judge(c, err); err != nil {
			return err
		}
		if errors.Is(err, errAskedToReconnect) {
			s.Log.Debug("Discord's gateway asked for a new connection")
		} else {
			s.Log.Warn("lost Discord's gateway; connecting again", "resume", s.session != "", "err", transport.Scrub(err, s.Token))
		}
	}
}

// nextURL waits until it is time to connect.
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

// judge draws the lessons from a connection that has ended. It returns an error if there is no use in another.
func (s *shard) judge(c *connection, cause error) error {
	ready := !c.readyAt.IsZero()
	if ready {
		s.afterRefusal.Reset()
	}
	switch {
	case ready && time.Since(c.readyAt) >= steady:
		s.afterLoss.Reset()
		s.failures, s.pause = 0, 0
	case !ready && c.identified:
		s.pause = s.afterRefusal.Next()
	default:
		s.failures, s.pause = s.failures+1, s.afterLoss.Next()
	}

	code := closeCode(cause)
	if reason := fatalReason(code); reason != "" {
		return &fatalClose{code, reason}
	}
	if code == closeBadSequence || code == closeTimedOut || code == closeNotAuthenticated && !ready {
		s.session = ""
	}
	return nil
}

// A fatalClose is a close code after which the same connection would only be closed again.
type fatalClose struct {
	code   int
	reason string
}

func (f *fatalClose) Error() string {
	return fmt.Sprintf("the Discord gateway closed with code %d: %s", f.code, f.reason)
}

// closeCode returns the code with which Discord closed a connection, or 0.
func closeCode(err error) int {
	if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
		return closed.Code
	}
	if fatal, ok := errors.AsType[*fatalClose](err); ok {
		return fatal.code
	}
	return 0
}

func fatalReason(code int) string {
	switch code {
	case closeBadToken:
		return "it refused the token; check discord.token"
	case closeBadShard:
		return "it refused the shard's number"
	case closeShardingRequired:
		return "the bot needs more shards than Discord recommends"
	case closeBadVersion:
		return "it no longer speaks this version of the API; upgrade chat2048"
	case closeBadIntents:
		return "it does not know the intents that the bot asks for; upgrade chat2048"
	case closeIntentsNotAllowed:
		return "the application may not have the intents that the bot asks for"
	default:
		return ""
	}
}
