package app

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// maxBatch is how many waiting inputs are played in one transaction. Any more wait in the network.
const maxBatch = 16

// newsGap is the least time between two messages about other players' moves, which bounds the cost of a crowded board.
// presenceGap is the least time between two messages about who is present, which bounds the cost of a page that keeps
// reconnecting.
const (
	newsGap     = 40 * time.Millisecond
	presenceGap = time.Second
)

// A session is a signed-in socket. One goroutine plays its inputs and writes all its messages, so
// that its states are in order. Nothing else ever waits for the page.
type session struct {
	*Server
	page socket
	// player never changes, so other goroutines may read it. They must not read the ticket.
	player store.PlayerID
	// ticket is the ticket that the page was last given.
	ticket ticket

	inputs chan input
	// later receives the messages that background work produces. See [session.sendLater].
	later chan message
	// changed signals that the game has changed, and company that the list of players who have it open has changed.
	changed, company chan struct{}
	// launched signals that the player may have pressed Swipe.
	launched chan struct{}
	// raced signals that the follower has a new state. That is nil unless the session has a race.
	raced    chan struct{}
	follower *follower
	// viewer is nil while the session has no game, and seat is nil unless the game is a group's shared game.
	viewer *viewer
	seat   *seat

	// done is the number of the last input that is stored. shown and here are what the page was last told about the game
	// and about who is present.
	done  uint64
	shown sight
	here  company
	// lastReview caches the latest review, so that the player can go back to it without a new search.
	lastReview *pendingReview
}

func (s *Server) newSession(page socket, t ticket, browser words.Voice) *session {
	return &session{
		Server: s, page: page, player: t.Player, ticket: t, shown: sight{pass: t.Pass, voice: browser},
		inputs: make(chan input, maxBatch), later: make(chan message, 1),
		changed: make(chan struct{}, 1), company: make(chan struct{}, 1), launched: make(chan struct{}, 1),
		raced: make(chan struct{}, 1),
	}
}

// run greets the page and serves it until the socket ends. fresh says that the ticket has just been issued. grant is the
// access token that the page needs to talk to the platform's client.
func (s *session) run(ctx context.Context, fresh bool, grant string) error {
	if err := s.awaitTurn(ctx); err != nil { // signing in counts as a press
		return err
	}
	ctx, end := context.WithCancelCause(ctx)
	defer end(nil)
	defer func() { s.watch(sight{}) }()

	// A sign-out ends the player's claims, so register this claim before checking the ticket. Then no sign-out can be
	// missed.
	defer s.sockets.claim(s.player, &claim{s.ticket.Page, end, s.launched}, s.limits.socketsEach)()
	err := s.checkTicket(ctx, fresh)
	if err == nil {
		err = s.greet(ctx, grant)
		nudge(s.launched) // Swipe may have been pressed while the page had no socket.
	}
	if err == nil {
		s.workers.Go(func(context.Context) {
			defer close(s.inputs) // Inputs that are already queued are still played.
			err := s.page.readInputs(func(in input) error { return s.queue(ctx, in) })
			s.log.Debug("stopped reading from a page", "error", err)
		})
		err = s.serve(ctx)
	}
	return cmp.Or(context.Cause(ctx), err)
}

// checkTicket refuses a ticket that has been signed out, and reads the number of the page's last stored input. A fresh
// ticket is given the player's current sign-in epoch.
func (s *session) checkTicket(ctx context.Context, fresh bool) error {
	return s.bot.Games.View(ctx, func(tx *ledger.Tx) {
		switch epoch := games.SignInEpoch(tx, s.player); {
		case fresh:
			s.ticket.Epoch = epoch
			if s.ticket.Follows {
				s.ticket.Launch = games.NewestLaunch(tx, s.player).ID
			}
		case s.ticket.isSignedOut(epoch):
			tx.Check(swipe.ErrSignedOut)
		}
		s.done = tx.Counter(s.ticket.counter())
	})
}

// checkSignedIn fails if the player has signed out since the ticket was checked.
func (s *session) checkSignedIn(ctx context.Context) error {
	return s.bot.Games.View(ctx, func(tx *ledger.Tx) {
		if s.ticket.isSignedOut(games.SignInEpoch(tx, s.player)) {
			tx.Check(swipe.ErrSignedOut)
		}
	})
}

func (s *session) greet(ctx context.Context, grant string) error {
	s.watch(s.shown)
	m, err := s.read(ctx, s.ticket.Pass, nil, nil)
	if err != nil {
		return err
	}
	platform, _, _ := strings.Cut(string(s.player), ":")
	m.Look, m.Ticket, m.Welcome = nil, "", &welcome{
		Ticket: s.seal(s.ticket), Life: s.ticket.Expires.Sub(s.bot.Games.Now()).Milliseconds(), appearance: appearanceOf(s.shown),
		Grant: grant, Invite: s.setups(ctx)[platform].Invite,
	}
	s.page.write(m)
	return nil
}

// serve is the session's main loop. It returns nil once the page has gone.
func (s *session) serve(ctx context.Context) (err error) {
	beat := time.NewTicker(s.limits.beat)
	defer beat.Stop()
	// To rate-limit messages about other players, each of these channels is set to nil after a message, until its gap has
	// passed.
	changed, company := s.changed, s.company
	var newsDue, presenceDue <-chan time.Time
	for err == nil {
		select {
		case in, open := <-s.inputs:
			if !open {
				return nil
			}
			err = s.take(ctx, s.batchFrom(in))
		case <-changed:
			if s.viewer != nil && s.viewer.isBehind(s.shown.version()) {
				changed, newsDue = nil, time.After(newsGap)
				err = s.catchUp(ctx)
			}
		case <-newsDue:
			changed = s.changed
		case <-company:
			if s.tellCompany() {
				company, presenceDue = nil, time.After(presenceGap)
			}
		case <-presenceDue:
			company = s.company
		case <-s.raced:
			err = s.tellRace(ctx)
		case <-s.launched:
			err = cmp.Or(s.checkSignedIn(ctx), s.tellLaunch(ctx))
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
	return err
}

// queue passes an input to the session's loop. While the player is over their rate limit it waits, and never drops the
// input.
func (s *session) queue(ctx context.Context, in input) error {
	if err := s.awaitTurn(ctx); err != nil {
		return err
	}
	select {
	case s.inputs <- in:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *session) awaitTurn(ctx context.Context) (err error) {
	for err == nil && !s.bot.Allow(s.player) {
		err = backoff.Sleep(ctx, 25*time.Millisecond)
	}
	return err
}

func (s *session) batchFrom(first input) []input {
	batch := []input{first}
	for len(batch) < maxBatch && len(s.inputs) > 0 {
		batch = append(batch, <-s.inputs)
	}
	return batch
}

// take answers what the page has sent, in order. Inputs that follow each other share a transaction.
func (s *session) take(ctx context.Context, batch []input) (err error) {
	for len(batch) > 0 && err == nil {
		switch n := slices.IndexFunc(batch, func(in input) bool { return in.Show != nil }); n {
		case -1:
			return s.answer(ctx, batch)
		case 0:
			err, batch = s.show(ctx, batch[0]), batch[1:]
		default:
			err, batch = s.answer(ctx, batch[:n]), batch[n:]
		}
	}
	return err
}
