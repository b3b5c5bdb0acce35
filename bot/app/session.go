package app

import (
	"context"
	"errors"
	"strings"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// maxBatch is how many waiting inputs are played in one transaction. Any more wait in the network.
const maxBatch = 16

// newsGap is the least time between two states that show others' moves, which bounds what a crowd on one board costs.
const newsGap = 40 * time.Millisecond

// A session is a signed-in socket. One goroutine plays its inputs and writes all its messages, so
// that its states are in order. Nothing else ever waits for that goroutine, or for the page.
type session struct {
	*Server
	page   socket
	ticket ticket
	// voice speaks the player's language, as it was at the last reading.
	voice words.Voice
	theme string
	// told names the language and the theme that the page has.
	told string
	// intent names what a move reads.
	intent ledger.Intent

	inputs chan input
	// later has the messages of work that was done aside.
	later chan message
	news  news
	// company signals that those who are here have changed.
	company chan struct{}
	unwatch func()

	// done is the number of the last input that is stored, and shown is what the page was last sent.
	done  uint64
	shown shown
}

func (s *Server) newSession(page socket, t ticket) *session {
	return &session{
		Server: s, page: page, ticket: t, shown: shown{Pass: t.Pass}, unwatch: func() {},
		inputs: make(chan input, maxBatch), later: make(chan message, 1),
		news: news{signal: make(chan struct{}, 1)}, company: make(chan struct{}, 1),
	}
}

func (s *session) run(ctx context.Context, grant string) error {
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer s.sockets.claim(s.ticket.Player, &claim{s.ticket.Page, end}, s.limits.socketsEach)()
	defer func() { s.unwatch() }()

	self, err := s.greet(ctx, grant)
	if err != nil {
		return err
	}
	if self.Name != "" {
		defer s.rooms.join(s.ticket.Place, self, s.company)()
	}
	s.workers.Go(func(context.Context) {
		defer close(s.inputs) // what came before the page went is still played
		err := s.page.readInputs(func(in input) error { return s.queue(ctx, in) })
		s.log.Debug("stopped reading from a page", "error", err)
	})

	beat := time.NewTicker(s.limits.beat)
	defer beat.Stop()
	var rested <-chan time.Time
	for news := s.news.signal; err == nil; {
		select {
		case in, open := <-s.inputs:
			if !open {
				return nil
			}
			err = s.take(ctx, s.batchFrom(in))
		case <-news:
			var sent bool
			sent, err = s.follow(ctx, s.news.take())
			if sent {
				news, rested = nil, time.After(newsGap)
			}
		case <-rested:
			news = s.news.signal
		case <-s.company:
			s.page.write(message{Here: s.rooms.companyIn(s.ticket.Place)})
		case m := <-s.later:
			s.page.write(m)
		case <-beat.C:
			s.page.beat()
			if s.bot.Games.Now().After(s.ticket.Expires) {
				err = chat.ErrUnproven
			}
		case <-ctx.Done():
			err = ctx.Err()
		}
	}
	if errors.Is(context.Cause(ctx), errCrowdedOut) {
		return &swipe.Denial{Text: s.voice.Say("app.crowded")}
	}
	return err
}

// greet sends the welcome. It returns the player as others are to see them, with no name if there can be no others.
func (s *session) greet(ctx context.Context, grant string) (self guest, err error) {
	s.watch(s.shown.Game)
	err = s.bot.Games.View(ctx, func(tx *ledger.Tx) {
		speaker, a, g := s.find(tx)
		if g == nil {
			return
		}
		s.done = tx.Counter(s.ticket.counter())
		if g.Terms().Communal && !a.Chat.Private {
			self = guest{ID: a.Player.ID, Name: speaker.NameOf(a.Player.ID)}
		}
	})
	if err != nil {
		return self, err
	}
	m := message{}
	m.State, err = s.read(ctx, nil, nil)
	if err != nil {
		return self, err
	}
	platform, _, _ := strings.Cut(string(s.ticket.Player), ":")
	m.Welcome = &welcome{
		Ticket: s.seal(s.ticket), Life: s.ticket.Expires.Sub(s.bot.Games.Now()).Milliseconds(), appearance: appearance{vocabularyOf(s.voice), s.theme},
		Grant: grant, Invite: s.setups(ctx)[platform].Invite,
	}
	s.told = s.voice.Language() + s.theme
	s.page.write(m)
	return self, nil
}

// queue holds an input back, and never drops it, while the player is over their limit.
func (s *session) queue(ctx context.Context, in input) error {
	for !s.bot.Allow(s.ticket.Player) {
		if err := backoff.Sleep(ctx, 25*time.Millisecond); err != nil {
			return err
		}
	}
	select {
	case s.inputs <- in:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *session) batchFrom(first input) []input {
	batch := []input{first}
	for len(batch) < maxBatch && len(s.inputs) > 0 {
		batch = append(batch, <-s.inputs)
	}
	return batch
}

// follow shows what someone else has done.
func (s *session) follow(ctx context.Context, c ledger.Change) (sent bool, err error) {
	if c.Version <= s.shown.version && c.Kind != ledger.GameReplaced {
		return false, nil
	}
	if c.Kind == ledger.GameReplaced {
		c.Committed = nil // the next game may have moved on since
	}
	next, err := s.read(ctx, c.Committed, nil)
	if err != nil {
		return false, err
	}
	s.send(message{State: next})
	return true, nil
}

// watch has a game's changes reported. One that came before is missed, so a reading must follow.
func (s *session) watch(id store.GameID) {
	s.unwatch()
	s.news.follow(id)
	s.unwatch = s.bot.Games.Watch(id, s.news.put)
}
