package app

import (
	"context"
	"sync"
	"sync/atomic"

	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// A pendingReview is a review that the coach has been asked for. get waits for the result.
type pendingReview struct {
	of  reviewKey
	get func() message
	// failed is set once get has returned with no review.
	failed atomic.Bool
}

type reviewKey struct {
	game     store.GameID
	revision uint64
	language string
}

// review answers a request later, once the coach has studied a finished game.
func (s *session) review(ctx context.Context, id store.GameID, ask uint64) error {
	var g *store.Game
	var voice words.Voice
	var title string
	excuse := message{Shown: &answered{Ask: ask}}
	err := s.bot.Games.View(ctx, s.atHome(func(p player) {
		var r *refuse.Refusal
		g, r = play.GameToStudy(p.Tx, p.actor, id)
		if r == nil {
			r = play.MayReplay(p.Tx, p.actor, g)
		}
		switch {
		case r != nil:
			excuse.Notice = p.Refusal(r)
		case !g.HasEnded(): // a review would mark it as assisted
			excuse.Notice = p.Say("app.not_ended")
		default:
			voice, title = p.Voice, views.ReviewTitle(p.Speaker, g)
		}
	}))
	if err != nil {
		return err
	}
	if excuse.Notice != "" {
		s.page.write(excuse)
		return nil
	}
	if key := (reviewKey{g.ID, g.Revision, voice.Language()}); s.lastReview == nil || s.lastReview.of != key || s.lastReview.failed.Load() {
		pending := &pendingReview{of: key}
		pending.get = sync.OnceValue(func() message {
			m := s.study(ctx, voice, g)
			pending.failed.Store(m.Review == nil)
			if m.Review != nil {
				m.Review.Title = title
			}
			return m
		})
		s.lastReview = pending
	}
	get := s.lastReview.get
	s.sendLater(ctx, func() message {
		m := get()
		m.Shown = &answered{Ask: ask}
		return m
	})
	return nil
}
