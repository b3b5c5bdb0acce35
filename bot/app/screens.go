package app

import (
	"context"
	"slices"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
)

// take answers what the page has sent, in order. Inputs that follow each other share a transaction.
func (s *session) take(ctx context.Context, batch []input) (err error) {
	for len(batch) > 0 && err == nil {
		n := slices.IndexFunc(batch, func(in input) bool { return in.Show != nil })
		switch n {
		case -1:
			return s.answer(ctx, batch)
		case 0:
			err = s.show(ctx, batch[0])
			batch = batch[1:]
		default:
			err = s.answer(ctx, batch[:n])
			batch = batch[n:]
		}
	}
	return err
}

// show answers a request for the session's game, or for its review.
func (s *session) show(ctx context.Context, request input) error {
	shown := &answered{Ask: request.Ask}
	if request.Show.Name != doReview {
		st, err := s.read(ctx, nil, nil)
		if err == nil {
			s.send(message{Shown: shown, State: st})
		}
		return err
	}
	return s.bot.Games.View(ctx, func(tx *ledger.Tx) {
		_, a, g := s.find(tx)
		if g == nil {
			return
		}
		voice := s.voice
		if !g.HasEnded() || play.MayReplay(tx, a, g) != nil {
			s.send(message{Shown: shown, Notice: voice.Say("app.replaced")})
			return
		}
		s.workers.Go(func(context.Context) {
			m := s.study(ctx, voice, g)
			m.Shown = shown
			select {
			case s.later <- m:
			case <-ctx.Done():
			}
		})
	})
}

// send adds the language and the theme to a message, if they have changed.
func (s *session) send(m message) {
	if look := s.voice.Language() + s.theme; look != s.told {
		s.told, m.Look = look, &appearance{vocabularyOf(s.voice), s.theme}
	}
	s.page.write(m)
}
