package app

import (
	"cmp"
	"context"
	"errors"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// A turn plays a batch of inputs in one transaction, which may run more than once.
type turn struct {
	views.Speaker
	session *session
	actor   ledger.Actor
	game    *store.Game

	// done is the number of the last input that has been played.
	done  uint64
	reply message
	steps []engine.Step
	// coach, if set, is to be called after the commit. coached is a copy of the game as it was when the player asked.
	coach   func(context.Context, words.Voice, *store.Game) message
	coached *store.Game
}

// answer plays inputs, and after the commit tells the page what came of them. If that fails
// the socket ends, and the counter tells the next one whether they were stored.
func (s *session) answer(ctx context.Context, batch []input) error {
	var t *turn
	var committed *ledger.Records
	rights := ledger.RightsUnknown
	run := func(tx *ledger.Tx) {
		tx.Expect(s.intent)
		t = &turn{session: s}
		t.Speaker, t.actor, t.game = s.find(tx)
		if t.game != nil {
			t.actor.Rights = rights
			t.playAll(batch)
		}
		tx.OnCommit(func(r *ledger.Records) { committed = r })
	}
	err := s.bot.Games.Update(ctx, run)
	if errors.Is(err, ledger.ErrRightsUnknown) {
		rights = s.bot.RightsOf(ctx, s.shown.Pass)
		err = s.bot.Games.Update(ctx, run)
	}
	if err != nil {
		if ctx.Err() == nil {
			s.log.Warn("could not save a move from the app", "error", err)
		}
		return err
	}
	s.done = t.done
	t.reply.State, err = s.read(ctx, committed, t.steps)
	if err != nil {
		return err
	}
	if t.coach != nil {
		s.workers.Go(func(context.Context) {
			select {
			case s.later <- t.coach(ctx, t.Voice, t.coached):
			case <-ctx.Done():
			}
		})
	}
	s.send(t.reply)
	return nil
}

// playAll skips the inputs that are stored already, and stores the number of the last with their effects.
func (t *turn) playAll(batch []input) {
	ticket := t.session.ticket
	stored := t.Tx.Counter(ticket.counter())
	t.done = stored
	for _, in := range batch {
		if in.N <= t.done {
			continue
		}
		t.done = in.N
		switch r := t.play(in.action); {
		case r == nil, r.Is(refuse.Blocked):
		case r.Question:
			in.Sure = new(t.game.Revision)
			t.reply.Question = &question{Action: in.action}
			t.reply.Question.Text, t.reply.Question.Yes = t.Question(r, t.game)
		default:
			t.reply.Notice = t.Refusal(r)
		}
	}
	if t.done > stored {
		t.Tx.SetCounter(ticket.counter(), t.done, ticket.counterExpires())
	}
}

// play calls the action that the chat's button for the same thing calls.
func (t *turn) play(a action) (r *refuse.Refusal) {
	g, consent := t.game, play.Consent{}
	if a.Sure != nil {
		consent = play.Consent{Given: true, Revision: *a.Sure}
	}
	direction, isMove := directionNamed(a.Do)
	switch {
	case a.Game != nameOf(g.ID) && (!isMove || !a.Next):
		t.reply.Notice = t.Say("app.replaced")
	case isMove && a.Seen != nil && *a.Seen != g.Revision && play.ModeOf(t.Tx, g, t.actor.Chat) == store.Voting:
		t.reply.Notice = t.Say("app.late_vote")
	case isMove:
		var made play.Result
		made, r = play.Move(t.Tx, t.actor, g, direction)
		t.steps = append(t.steps, made.Steps...)
	case a.Do == doNew:
		v := play.VariantOf(g)
		if a.Size >= engine.MinSize && a.Size <= engine.MaxSize {
			v.Size = a.Size
		}
		t.game, r = play.StartOver(t.Tx, t.actor, g, v, consent)
		t.game = cmp.Or(t.game, g)
	case a.Do == doUndo:
		r = play.Undo(t.Tx, t.actor, g, consent)
	case a.Do == doHint && !t.session.bot.Coach.Hints.Open(t.actor.Player.ID): // so that the game is not marked for a hint that does not come
		t.reply.Notice = t.Say("job.busy")
	case a.Do == doHint:
		r = play.Hint(t.Tx, t.actor, g, consent)
		if r == nil {
			t.coach, t.coached = t.session.advise, new(*g)
		}
	case a.Do == doReview && g.HasEnded():
		r = play.Review(t.Tx, t.actor, g, consent)
		if r == nil {
			t.coach, t.coached = t.session.study, new(*g)
		}
	default:
		t.reply.Notice = t.Say("error.unreadable")
	}
	return r
}
