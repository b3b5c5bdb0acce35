package web

import (
	"testing"
	"testing/synctest"

	"chat2048/bot/internal/chat"
)

// arrive opens a tab, and returns the interaction of the Returned event that it caused, or nil.
func (s *stubbed) arrive(l *pipeListener, query string) (*client, chat.Interaction) {
	s.t.Helper()
	s.holdReturns.Store(true)
	c := l.open(s.t, query)
	switch events := s.drain(); {
	case len(events) == 0:
		return c, nil
	case len(events) == 1 && events[0].Kind == chat.Returned:
		return c, events[0].Responder.(chat.Interaction)
	default:
		s.t.Fatalf("opening %s caused %+v", query, events)
		return nil, nil
	}
}

func (s *stubbed) answer(i chat.Interaction, v chat.View) chat.MessageID {
	s.t.Helper()
	id, err := i.Send(s.t.Context(), v)
	must(s.t, err)
	must(s.t, i.Acknowledge(s.t.Context(), ""))
	synctest.Wait()
	return id
}

func (s *stubbed) commands() (names []string) {
	for _, e := range s.drain() {
		names = append(names, e.Command)
	}
	return names
}

func TestEachPlayerIsBroughtBackToTheirGameOnce(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		asks := func(query string) bool {
			_, opening := s.arrive(l, query)
			return opening != nil
		}
		_, opening := s.arrive(l, "player=1&chat=group&newcomer")
		equal(t, "while that board is on its way", asks("player=1&chat=group"), false)
		board := s.answer(opening, chat.View{Text: "Game over"})
		equal(t, "commands, since there was a game", s.commands(), nil)
		equal(t, "with a finished game", asks("player=1&chat=group"), false)
		equal(t, "another player, who may have had another game", asks("player=2&chat=group"), true)
		equal(t, "in another chat", asks("player=1&chat=private"), true)
		must(t, s.Retire(t.Context(), chat.Place{Chat: groupID}, board))
		equal(t, "with a retired board", asks("player=1&chat=group"), true)
	})
}

func TestABoardThatTwoPlayersReturnToStandsOnce(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		c, first := s.arrive(l, "player=1&chat=group")
		_, second := s.arrive(l, "player=2&chat=group")
		_, third := s.arrive(l, "player=3&chat=group")
		solo := boardView("solo")
		solo.Buttons[1][0].Data = "another game's left"
		s.answer(first, boardView("shared"))
		s.answer(second, solo)
		s.answer(third, boardView("shared"))
		equal(t, "the chat", c.texts(), []string{"solo", "shared"})
	})
}

func TestANewcomerIsDealtAGame(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		c, opening := s.arrive(l, "player=1&chat=private&newcomer")
		must(t, opening.Acknowledge(t.Context(), ""))
		play := <-s.events
		equal(t, "the command", play.Command, "play")
		s.answer(play.Responder.(chat.Interaction), boardView("board"))
		equal(t, "the chat", c.texts(), []string{"board"})
	})
}

func TestAnyoneElseWithNoGameIsWelcomedUntilTheyPlay(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		var c *client
		for range 2 { // the second time is a reload
			var opening chat.Interaction
			c, opening = s.arrive(l, "player=1&chat=group&locale=es")
			must(t, opening.Acknowledge(t.Context(), ""))
			equal(t, "commands", s.commands(), nil)
			equal(t, "the chat", c.texts(), []string{s.site.catalog.pick("es").Welcome})
		}
		other, _ := s.arrive(l, "player=2&chat=group")
		equal(t, "another player's chat", other.texts(), nil)

		welcome := c.shown()[0]
		c.send(input{Message: welcome.ID, Data: welcome.Buttons[0][0].Data})
		equal(t, "commands after its button", s.commands(), []string{"play"})
		s.post(boardView("board"))
		equal(t, "the chat with a board", c.texts(), []string{"board"})
	})
}

func TestTheHelloTakesTheWelcomesPlace(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		first, opening := s.arrive(l, "player=1&chat=group&newcomer")
		must(t, opening.Acknowledge(t.Context(), ""))
		equal(t, "commands", s.commands(), nil)
		equal(t, "joins", s.joins.Load(), 1)
		s.post(chat.View{Text: "hello", Buttons: [][]chat.Button{{{Label: "Play", Data: "play"}}}})

		second, opening := s.arrive(l, "player=2&chat=group")
		must(t, opening.Acknowledge(t.Context(), ""))
		equal(t, "the two chats", append(first.texts(), second.texts()...), []string{"hello", "hello"})
	})
}
