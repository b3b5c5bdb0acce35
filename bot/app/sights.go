package app

import (
	"cmp"
	"context"
	"slices"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/words"
	"chat2048/engine"
)

// This file keeps a session's page up to date with its game.

// read switches the session to the pass's game, and returns the message that shows the game. After a commit, the caller
// can pass the committed records and the steps that it made, so that they need not be read again.
func (s *session) read(ctx context.Context, pass swipe.Pass, committed *ledger.Records, made []engine.Step) (message, error) {
	for {
		var seen sight
		err := s.bot.Games.ViewFrom(ctx, committed, func(tx *ledger.Tx) {
			if committed == nil && pass == s.shown.pass && s.shown.game != nil {
				tx.Expect(s.shown.intent)
			}
			seen = reader{bot: s.bot, tx: tx}.sightOf(pass)
			tx.Check(seen.err)
		})
		if err != nil {
			return message{}, err
		}
		switch {
		case s.watch(seen):
			pass, committed = seen.pass, nil
		case committed == nil && s.follower != nil:
			return s.addRace(ctx, s.present(seen, made), nil)
		default:
			return s.present(seen, made), nil
		}
	}
}

// catchUp sends the page the game's state after someone else has changed it.
func (s *session) catchUp(ctx context.Context) error {
	seen, err := s.viewer.read(ctx)
	var m message
	switch {
	case err != nil || seen.err != nil:
		return cmp.Or(err, seen.err)
	case seen.pass == s.shown.pass && seen.version() <= s.shown.version():
		return nil // The page already got this state in the answer to its own input.
	case s.watch(seen):
		m, err = s.read(ctx, seen.pass, nil, nil)
	default:
		m = s.present(seen, nil)
	}
	if err == nil {
		s.page.write(m)
	}
	return err
}

func (seen sight) version() uint64 {
	if seen.game == nil {
		return 0
	}
	return seen.game.Post.Version
}

// watch joins the feed and the room of a sight's game, and leaves any other feed or room. It reports whether a change may
// have been missed, in which case the caller must read the game again.
func (s *session) watch(seen sight) (again bool) {
	pass := seen.pass
	s.follow(pass.Race)
	if s.seat != nil && (s.seat.place != pass.Place || s.seat.guest != seen.self) {
		s.rooms.leave(s.seat)
		s.seat = nil
		nudge(s.company)
	}
	if s.seat == nil && seen.self != (guest{}) {
		s.seat = s.rooms.join(pass.Place, seen.self, s.company)
	}

	if s.viewer != nil && (pass.Game == 0 || s.viewer.feed.key != feedKeyOf(pass)) {
		s.feeds.leave(s.viewer)
		s.viewer = nil
	}
	switch {
	case pass.Game == 0:
		return false
	case s.viewer == nil:
		s.viewer = s.feeds.join(s.bot, pass, s.changed)
		return true
	}
	return s.viewer.feed.follow(pass.Game)
}

// present returns the message that updates the page to a sight, and records that sight in s.shown.
func (s *session) present(seen sight, made []engine.Step) message {
	m, before := message{Notice: seen.excuse}, s.shown
	s.shown = seen
	if seen.theme != before.theme || seen.voice.Language() != before.voice.Language() {
		m.Look = new(appearanceOf(seen))
	}
	if seen.pass != s.ticket.Pass { // so that a new socket comes back to this game
		s.ticket.Pass = seen.pass
		m.Ticket = s.seal(s.ticket)
	}
	if seen.game == nil {
		m.Done = new(s.done)
		return m
	}
	m.State = new(seen.state)
	m.State.Done = s.done
	switch series := seen.game.Series; {
	case before.game == nil || before.game.ID != seen.game.ID:
	case before.state.Deal == seen.state.Deal:
		m.State.Steps = seen.stepsSince(before.game.Position.Moves, made)
	case series.Progress.Games > 0:
		m.Notice = seen.voice.Say("race.next_game", words.Number("Score", series.Progress.Last))
	}
	return m
}

func appearanceOf(seen sight) appearance { return appearance{vocabularyOf(seen.voice), seen.theme} }

// tellCompany sends who has the game open, unless the page knows that already. It reports whether it sent a message.
func (s *session) tellCompany() bool {
	here := company{Names: []string{}}
	if s.seat != nil {
		here = s.rooms.companyIn(s.seat.place)
	}
	if here.More == s.here.More && slices.Equal(here.Names, s.here.Names) {
		return false
	}
	s.here = here
	s.page.write(message{Here: &here})
	return true
}
