package app

import (
	"context"
	"errors"

	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// A turn plays a batch of inputs in one transaction. It may be played more than once.
type turn struct {
	*games.Tx
	session *session
	actor   games.Actor
	voice   words.Voice
	game    *store.Game

	done  uint64
	reply message
	steps []engine.Step
	// coach, if set, is to work on the game as it was when that was allowed.
	coach   func(context.Context, words.Voice, *store.Game) message
	coached *store.Game
}

// answer plays inputs, and after the commit tells the page what came of them. If that fails
// the socket ends, and the counter tells the next one whether they were stored.
func (s *session) answer(ctx context.Context, batch []input) error {
	var t *turn
	var committed *games.Records
	rights := games.RightsUnknown
	play := func(tx *games.Tx) {
		tx.Expect(s.intent)
		t = &turn{Tx: tx, session: s}
		if t.actor, t.game = s.find(tx); t.game != nil {
			t.actor.Rights, t.voice = rights, s.look.Voice
			t.playAll(batch)
		}
		tx.OnCommit(func(r *games.Records) { committed = r })
	}
	err := s.bot.Games.Update(ctx, play)
	if errors.Is(err, games.ErrRightsUnknown) {
		rights = s.bot.RightsOf(ctx, s.shown.Pass)
		err = s.bot.Games.Update(ctx, play)
	}
	if err != nil {
		if ctx.Err() == nil {
			s.log.Warn("could not save a move from the app", "error", err)
		}
		return err
	}
	s.done = t.done
	if t.reply.State, err = s.read(ctx, committed, t.steps); err != nil {
		return err
	}
	if t.coach != nil {
		s.workers.Go(func(context.Context) {
			select {
			case s.later <- t.coach(ctx, t.voice, t.coached):
			case <-ctx.Done():
			}
		})
	}
	s.page.write(t.reply)
	return nil
}

// playAll skips the inputs that are stored already, and stores the number of the last with their effects.
func (t *turn) playAll(batch []input) {
	ticket := t.session.ticket
	stored := t.Counter(ticket.counter())
	t.done = stored
	for _, in := range batch {
		if in.N <= t.done {
			continue
		}
		t.done = in.N
		switch r := t.play(in.action); {
		case r == nil, r.Is(games.Blocked):
		case r.Is(games.Unconfirmed):
			t.ask(in.action)
		default:
			t.reply.Notice = t.session.bot.Explain(t.Tx, t.actor, t.voice, r)
		}
	}
	if t.done > stored {
		t.SetCounter(ticket.counter(), t.done, ticket.counterExpires())
	}
}

func (t *turn) play(a action) (r *games.Refusal) {
	g, sure := t.game, a.Sure != nil
	direction, isMove := directionNamed(a.Do)
	switch {
	case a.Game != nameOf(g.ID):
		t.reply.Notice = t.voice.Say("app.replaced")
	case isMove:
		var made games.Result
		made, r = t.Move(t.actor, g, direction)
		t.steps = append(t.steps, made.Steps...)
	case a.Do == doNew:
		r = t.startOver(a.Size, sure)
	case sure && *a.Sure != g.Revision:
		r = &games.Refusal{Reason: games.Lapsed}
	case a.Do == doUndo:
		r = t.Undo(t.actor, g, sure)
	case a.Do == doHint && !t.session.bot.CanAdvise(t.actor.Player.ID): // before the game is marked for nothing
		t.reply.Notice = t.voice.Say("job.busy")
	case a.Do == doHint:
		if r = t.Hint(t.actor, g, sure); r == nil {
			t.coach, t.coached = t.session.advise, new(*g)
		}
	case a.Do == doReview && games.HasEnded(g):
		if r = t.MayReplay(t.actor, g); r == nil {
			t.coach, t.coached = t.session.study, new(*g)
		}
	default:
		t.reply.Notice = t.voice.Say("error.unreadable")
	}
	return r
}

func (t *turn) startOver(size int, sure bool) *games.Refusal {
	v := games.VariantOf(t.game)
	if size >= engine.MinSize && size <= engine.MaxSize {
		v.Size = size
	}
	next, r := t.StartOver(t.actor, t.game, v, sure)
	if r == nil {
		t.game = next
	}
	return r
}

// ask puts the chat's own question about an action.
func (t *turn) ask(a action) {
	key := map[string]string{doUndo: "undo.ask", doHint: "hint.ask", doNew: "new.ask"}[a.Do]
	a.Sure = new(t.game.Revision)
	t.reply.Question = &question{
		Text: t.voice.Say(key, words.Number("Score", t.game.Position.Score)), Yes: t.voice.Say(key + "_yes"), Action: a,
	}
}
