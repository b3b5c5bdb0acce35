package app

import (
	"cmp"
	"context"
	"errors"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// A turn plays a batch of inputs in one transaction, which may run more than once.
type turn struct {
	player
	session *session
	// game is nil if the player no longer has a game.
	game *store.Game

	// done is the number of the last input that has been played.
	done  uint64
	reply message
	steps []engine.Step
	// coach, if set, is to be called after the commit. coached is a copy of the game as it was when the player asked.
	coach   func(context.Context, words.Voice, *store.Game) message
	coached *store.Game
}

// answer plays inputs, and after the commit sends the result to the page. If that fails the socket ends, and the stored
// counter tells the page's next socket which inputs were saved.
func (s *session) answer(ctx context.Context, batch []input) error {
	var t *turn
	var committed *ledger.Records
	pass, intent := s.shown.pass, s.shown.intent
	intent.Key = s.ticket.counter()
	err := s.bot.Update(ctx, pass, func(tx *ledger.Tx, rights ledger.Rights) {
		if pass.Game != 0 {
			tx.Expect(intent)
		}
		p, g, _, err := find(s.bot, tx, pass)
		if tx.Check(err); err == nil {
			t = &turn{player: p, session: s, game: g}
			t.actor.Rights = rights
			t.playAll(batch)
			tx.OnCommit(func(r *ledger.Records) { committed = r })
		}
	})
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, swipe.ErrSignedOut) {
			s.log.Warn("could not save a move from the app", "error", err)
		}
		return err
	}
	s.done = t.done
	m, err := s.read(ctx, pass, committed, t.steps)
	if err != nil {
		return err
	}
	if t.coach != nil {
		s.sendLater(ctx, func() message { return t.coach(ctx, t.Voice, t.coached) })
	}
	m.Notice, m.Question = cmp.Or(m.Notice, t.reply.Notice), t.reply.Question
	s.page.write(m)
	return nil
}

// playAll plays the inputs, and skips any that are stored already. It stores the last input's number in the same
// transaction as their effects.
func (t *turn) playAll(batch []input) {
	ticket := t.session.ticket
	stored := t.Tx.Counter(ticket.counter())
	t.done = stored
	for _, in := range batch {
		if in.N <= t.done {
			continue
		}
		t.done = in.N
		g, wasAssisted := t.game, t.game == nil || t.game.Assisted
		switch r := t.play(in.action); {
		case !wasAssisted && g.Assisted && in.Sure == nil:
			t.reply.Notice = t.Say("assist.marked")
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

// play takes one action, through the same rule as the matching button in the chat.
func (t *turn) play(a action) (r *refuse.Refusal) {
	g, consent := t.game, play.Consent{}
	if a.Sure != nil {
		consent = play.Consent{Given: true, Revision: *a.Sure}
	}
	direction, isMove := directionNamed(a.Do)
	switch {
	case g == nil, a.Game != formatID(g.ID) && (!isMove || !a.Next):
		t.reply.Notice = t.Say("app.replaced")
	case a.Deal != "" && a.Deal != dealOf(g): // it was meant for a board that is gone, and would be played blind on the next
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
	case a.Do == doGiveUp:
		r = contest.GiveUp(t.Tx, t.actor, g)
	case a.Do == doUndo:
		r = play.Undo(t.Tx, t.actor, g, consent)
	case a.Do == doHint && !t.session.bot.Coach.Hints.Open(t.actor.Player.ID): // so that the game is not marked for a hint that does not come
		t.reply.Notice = t.Say("job.busy")
	case a.Do == doHint:
		r = play.Hint(t.Tx, t.actor, g, consent)
		if r == nil {
			t.coach, t.coached = t.session.advise, new(*g)
		}
	case a.Do == doReview && g.HasEnded(): // from a page that was opened before the upgrade; later ones send a request
		r = play.Review(t.Tx, t.actor, g, consent)
		if r == nil {
			t.coach, t.coached = t.session.study, new(*g)
		}
	default:
		t.reply.Notice = t.Say("error.unreadable")
	}
	return r
}
