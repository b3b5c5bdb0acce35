package app

import (
	"context"
	"sync"
	"sync/atomic"

	"chat2048/bot/internal/games/play"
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

// gameToReview returns a finished game that the player may study, or why they may not.
func gameToReview(p player, id store.GameID) (g *store.Game, excuse string) {
	g, r := play.GameToStudy(p.Tx, p.actor, id)
	if r == nil {
		r = play.MayReplay(p.Tx, p.actor, g)
	}
	switch {
	case r != nil:
		return nil, p.Refusal(r)
	case !g.HasEnded(): // a review would mark it as assisted
		return nil, p.Say("app.not_ended")
	}
	return g, ""
}

// attempt answers a second try at a move of a review later, with the coach's verdict.
func (s *session) attempt(ctx context.Context, wanted screen, ask uint64) error {
	var g *store.Game
	var voice words.Voice
	var excuse string
	err := s.bot.Games.View(ctx, s.atHome(func(p player) {
		g, excuse = gameToReview(p, parseID(wanted.Game))
		voice = p.Voice
	}))
	tried, known := directionNamed(wanted.Data)
	switch {
	case err != nil:
		return err
	case g == nil:
	case g.Revision != wanted.Revision:
		excuse = voice.Say("retry.outdated")
	case !known || wanted.Move < 1 || wanted.Move > g.Position.Moves:
		excuse = voice.Say("error.unreadable")
	default:
		s.sendLater(ctx, func() message {
			return message{Shown: &answered{Ask: ask}, Verdict: s.judge(ctx, voice, g, wanted.Move, tried)}
		})
		return nil
	}
	s.page.write(message{Shown: &answered{Ask: ask}, Verdict: &verdict{Text: excuse}})
	return nil
}

// review handles a request for a finished game's review. The answer is sent later, once the coach has studied the game.
func (s *session) review(ctx context.Context, id store.GameID, ask uint64) error {
	var g *store.Game
	var voice words.Voice
	var title string
	excuse := message{Shown: &answered{Ask: ask}}
	err := s.bot.Games.View(ctx, s.atHome(func(p player) {
		g, excuse.Notice = gameToReview(p, id)
		if g != nil {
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
