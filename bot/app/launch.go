package app

import (
	"context"
	"errors"

	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/swipe"
)

// How a press of Swipe reaches the app where the platform cannot pass it on: by a
// sign-in link, or as news for a page that is open already.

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

// tellLaunch tells the page of a launch that it has yet to follow. The page then asks
// for it, so that the swipes which are on their way still count in the game that it has.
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

// followLaunch makes the game of the player's newest launch the session's, and its place their Home.
func (s *session) followLaunch(ctx context.Context) (message, error) {
	l, err := s.newestLaunch(ctx)
	if err != nil {
		return message{}, err
	}
	if s.ticket.Follows && l.ID != "" {
		s.watch(sight{}) // its feed would bring the old Home back
		s.ticket.Launch, s.shown.pass, s.shown.game = l.ID, passOf(l), nil
	}
	m, err := s.open(ctx, 0)
	m.Ticket = s.seal(s.ticket)
	return m, err
}
