package app

import (
	"context"
	"errors"

	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/swipe"
)

// This file gets a press of Swipe to the app when the platform cannot pass it on. Either a browser signs in with a link,
// or a page that is already open is told of the launch.

var errLinkUsed = errors.New("the sign-in link is used, old or made up")

func passOf(l games.Launch) swipe.Pass {
	return swipe.Pass{Player: l.Player, Place: l.Place, Kind: l.Kind, Game: l.Game, Home: l.Home}
}

// useLink signs a page in by a sign-in link.
func (s *Server) useLink(ctx context.Context, h hello) (t ticket, err error) {
	err = s.bot.Games.Update(ctx, func(tx *ledger.Tx) {
		l := games.UseLink(tx, h.Secret, h.Holder)
		if l == nil {
			tx.Check(errLinkUsed)
			return
		}
		t = newTicket(passOf(*l), tx.Now)
	})
	return t, err
}

func (s *session) newestLaunch(ctx context.Context) (l games.Launch, err error) {
	err = s.bot.Games.View(ctx, func(tx *ledger.Tx) { l = games.NewestLaunch(tx, s.player) })
	return l, err
}

// tellLaunch tells the page if there is a launch that it has not followed yet. The session switches games only when the
// page asks, so that swipes in flight still count in the old game.
func (s *session) tellLaunch(ctx context.Context) error {
	if !s.ticket.Follows {
		return nil
	}
	l, err := s.newestLaunch(ctx)
	if err == nil && l.ID != "" && l.ID != s.ticket.Launch {
		s.page.write(message{Launched: true})
	}
	return err
}

// followLaunch switches the session to the game and the Home of the player's newest launch.
func (s *session) followLaunch(ctx context.Context) (message, error) {
	l, err := s.newestLaunch(ctx)
	if err != nil {
		return message{}, err
	}
	if s.ticket.Follows && l.ID != "" {
		s.watch(sight{}) // Leave the feed, whose copy of the pass still has the old Home.
		s.ticket.Launch, s.shown.pass, s.shown.game = l.ID, passOf(l), nil
	}
	m, err := s.open(ctx, 0)
	m.Ticket = s.seal(s.ticket)
	return m, err
}
