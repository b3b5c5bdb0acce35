package discord_test

import (
	"math/rand/v2"
	"net/http"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
	fake "chat2048/internal/discordtest"
)

const left, up, down, right = "⬅️", "⬆️", "⬇️", "➡️"

func withArrows() chat.View { return chat.View{Text: "board", Arrows: true} }

// board opens a board that is played with reactions.
func (s *scene) board(in fake.Channel) fake.Message {
	id := s.typed(in).send(s.t, withArrows())
	pass(time.Second)
	return s.Message(string(id))
}

// taps taps an arrow so many times, at leisure, and returns the number of presses.
func (s *scene) taps(m fake.Message, emoji string, times int) int {
	for range times {
		s.Tap(ann, m.ID, emoji)
		pass(time.Second)
	}
	return len(s.events())
}

func (s *scene) reactionsOf(user string, m fake.Message) (emoji []string) {
	pass(time.Second)
	for _, r := range s.Message(m.ID).Reactions {
		if r.User == user {
			emoji = append(emoji, r.Emoji)
		}
	}
	return emoji
}

func TestArrowsAreAddedOnceAndTakenOffAgain(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, withArrows())
		must(t, s.edit(m, withArrows()))
		equal(t, "arrows", s.reactionsOf(fake.BotID, m), []string{left, up, down, right})
		must(t, s.edit(m, text("game over")))
		must(t, s.edit(m, text("game over")))
		equal(t, "arrows", s.reactionsOf(fake.BotID, m), nil)
		equal(t, "requests", len(s.Requests("reactions")), 8)
		equal(t, "presses", len(s.events()), 0)
	})
}

func TestArrowsFromBeforeARestartAreTakenOff(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		retired, pressed := s.board(lounge), s.board(lounge)
		s.restart()
		s.Fail(refuse("DELETE", 403, 50013))
		must(t, s.adapter.Retire(t.Context(), chat.Place{Chat: lounge.ID}, chat.MessageID(retired.ID)))
		s.Press(ann, pressed, "up")
		must(t, s.responder().Edit(t.Context(), chat.MessageID(pressed.ID), text("game over")))
		equal(t, "on the retired board", s.reactionsOf(fake.BotID, retired), nil)
		equal(t, "on the pressed board", s.reactionsOf(fake.BotID, pressed), nil)
	})
}

func TestArrowsAreTriedAgainOnlyWhereThatCanHelp(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Fail(fake.Fault{Route: "reactions", Status: http.StatusTooManyRequests, Body: `{"retry_after":5}`})
		s.Fail(fake.Fault{Route: "reactions", Times: 3, Status: http.StatusBadGateway})
		m := s.post(lounge, withArrows())
		pass(time.Minute)
		must(t, s.edit(m, withArrows()))
		equal(t, "arrows after an outage", len(s.reactionsOf(fake.BotID, m)), 4)

		strict := fake.Channel{ID: "5", Server: "1"}
		s.Put(strict)
		m = s.post(strict, withArrows())
		pass(time.Minute)
		must(t, s.edit(m, withArrows()))
		s.typed(strict).send(t, chat.View{Text: "ephemeral", Private: true, Arrows: true})
		pass(time.Minute)
		equal(t, "requests without the permission", len(s.Requests("PUT channels/5/")), 1)
	})
}

func TestReactionBecomesAnEvent(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.board(lounge)
		s.Tap(ann, m.ID, "➡")
		added := s.event()
		equal(t, "event", added, chat.Event{
			Kind: chat.Reacted, ID: added.ID, Message: chat.MessageID(m.ID), Direction: engine.Right,
			Chat: chat.Chat{ID: "100", Server: "1"}, User: chat.User{ID: "11", Name: "Ann"},
		})
		s.Tap(ann, m.ID, "➡")
		if removed := s.event(); removed.ID <= added.ID {
			t.Errorf("the ids are %q and then %q", added.ID, removed.ID)
		}
	})
}

func TestEachTapIsOnePress(t *testing.T) {
	for _, c := range []struct {
		in    fake.Channel
		stays []string
	}{{managed, nil}, {lounge, []string{left}}, {annsDM, []string{left}}} {
		for before := range 3 { // so that a restart is followed by an added arrow, and by a removed one
			play(t, func(t *testing.T, s *scene) {
				m := s.board(c.in)
				equal(t, "presses", s.taps(m, left, before), before)
				s.restart()
				equal(t, "presses after a restart", s.taps(m, left, 5-before), 5-before)
				equal(t, "what stays", s.reactionsOf(ann.ID, m), c.stays)
				if n := len(s.Requests("DELETE")); c.stays != nil && n > 1 {
					t.Errorf("%d take-backs were refused", n)
				}
			})
		}
	}
}

func TestTakeBackOfTheLastProcessIsNoPress(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.board(managed)
		s.Fail(fake.Fault{Route: "DELETE", Served: true, Delay: 10 * time.Second})
		equal(t, "presses", s.taps(m, left, 1), 1)
		s.restart()
		equal(t, "the arrow, yet to be taken back", s.reactionsOf(ann.ID, m), []string{left})
		pass(10 * time.Second)
		equal(t, "presses", len(s.events()), 0)
	})
}

func TestQuickTapsKeepTheirOrderWhileTheModeIsFoundOut(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.board(lounge)
		s.taps(m, left, 1)
		s.restart()
		s.Fail(fake.Fault{Route: "channels", Times: 2, Served: true, Delay: time.Second})
		for _, emoji := range []string{left, up, up, right} {
			s.Tap(ann, m.ID, emoji)
		}
		pass(5 * time.Second)
		var moves []engine.Direction
		for _, e := range s.events() {
			moves = append(moves, e.Direction)
		}
		equal(t, "moves", moves, []engine.Direction{engine.Left, engine.Up, engine.Up, engine.Right})
	})
}

func TestChangeOfPermissionsCountsNothingTwice(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m, demoted := s.board(managed), managed
		demoted.Permissions = fake.Usual
		s.Put(demoted)
		equal(t, "presses once it is silently lost", s.taps(m, left, 4), 4)
		s.Put(managed)
		equal(t, "presses once it is silently given", s.taps(m, left, 4), 4)
		s.typed(managed)
		equal(t, "presses once that is known", s.taps(m, left, 4), 4)

		s.Fail(fake.Fault{Route: "DELETE", Served: true, Delay: 5 * time.Second})
		equal(t, "presses", s.taps(m, left, 1), 1)
		s.typed(demoted) // is heard of while a take-back is under way, which works all the same
		s.Put(managed)
		pass(5 * time.Second)
		equal(t, "presses from the take-back", len(s.events()), 0)
	})
}

func TestNoTapCountsTwiceWhateverHappens(t *testing.T) {
	arrows := []string{engine.Left: left, engine.Right: right, engine.Up: up, engine.Down: down}
	for seed := range uint64(10) {
		play(t, func(t *testing.T, s *scene) {
			random, in := rand.New(rand.NewPCG(seed, 0)), managed
			m, taps, presses := s.board(in), 0, 0
			for range 150 {
				switch random.IntN(12) {
				case 0:
					in.Permissions ^= discordgo.PermissionManageMessages
					s.Put(in)
				case 1:
					s.typed(in)
				case 2:
					s.restart()
				case 3:
					s.Fail(fake.Fault{Route: "DELETE", Served: true, Delay: time.Duration(random.IntN(3000)) * time.Millisecond})
				default:
					s.Tap(ann, m.ID, arrows[random.IntN(2)])
					taps++
				}
				pass(time.Duration(random.IntN(1500)) * time.Millisecond)
				presses += len(s.events())
				if presses > taps {
					t.Fatalf("seed %d: %d taps made %d presses", seed, taps, presses)
				}
			}
			if presses < taps*3/4 {
				t.Errorf("seed %d: %d taps made only %d presses", seed, taps, presses)
			}
		})
	}
}

func TestOtherReactionsAreLeftAlone(t *testing.T) {
	for _, in := range []fake.Channel{lounge, managed} {
		play(t, func(t *testing.T, s *scene) {
			m, chatter := s.board(in), s.Say(bo, in, "look left")
			for range 2 {
				s.Tap(fake.User{ID: "13", Bot: true}, m.ID, left)
			}
			equal(t, "presses from a bot or another emoji", s.taps(m, "🎉", 2), 0)
			equal(t, "presses on another's message", s.taps(chatter, left, 3), 0)
			s.restart()
			equal(t, "presses there after a restart", s.taps(chatter, left, 2), 0)
			equal(t, "take-backs", len(s.Requests("DELETE")), 0)
		})
	}
}
