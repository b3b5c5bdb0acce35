package web

import (
	"errors"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
)

// inBubble runs a test against a stubbed adapter, on the fake clock.
func inBubble(t *testing.T, test func(*testing.T, *stubbed, *pipeListener)) {
	synctest.Test(t, func(t *testing.T) {
		l := newPipeListener()
		test(t, runStubbed(t, l), l)
	})
}

// drain returns the events so far, once all has settled.
func (s *stubbed) drain() []chat.Event {
	synctest.Wait()
	events := make([]chat.Event, len(s.events))
	for i := range events {
		events[i] = <-s.events
	}
	return events
}

func TestEventsSayWhoAndWhere(t *testing.T) {
	group := chat.Chat{ID: "group", Server: "local"}
	for query, want := range map[string]chat.Event{
		"player=1&chat=group&locale=pt-br": {
			Chat: group, User: chat.User{ID: "1", Name: "Player 1", Locale: "pt-BR"}, Rights: chat.RightsModerator,
		},
		"player=2&chat=group&locale=not+a+locale": {
			Chat: group, User: chat.User{ID: "2", Name: "Player 2"},
		},
		"player=3&chat=private": {
			Chat: chat.Chat{ID: "private-3", Private: true}, User: chat.User{ID: "3", Name: "Player 3"}, Rights: chat.RightsModerator,
		},
	} {
		inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
			l.open(t, query).send(input{Typed: "/play"})
			got := <-s.events
			want.Kind, want.Command, want.Addressed, want.ID = chat.Typed, "play", true, got.ID
			if !got.Responder.(chat.Interaction).Expires().After(time.Now()) {
				t.Error("the interaction has expired already")
			}
			got.Responder = nil
			equal(t, query, got, want)
		})
	}
}

func TestPressesArriveInOrderWithIDsOfTheirOwn(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		const presses = 300
		board := s.post(boardView("board"))
		c := l.open(t, "player=1&chat=group")
		for i := range presses {
			c.send(input{Message: board, Data: strconv.Itoa(i)})
		}
		events := s.drain()
		equal(t, "events", len(events), presses)
		for i, e := range events {
			if e.Kind != chat.Pressed || e.Message != board || e.Data != strconv.Itoa(i) || (i > 0 && e.ID <= events[i-1].ID) {
				t.Fatalf("event %d is %+v", i, e)
			}
		}
	})
}

func TestEveryTabFollowsItsChat(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		board := s.post(boardView("first"))
		one, two, elsewhere := l.open(t, "player=1&chat=group"), l.open(t, "player=2&chat=group"), l.open(t, "player=2&chat=private")
		one.send(input{Typed: " /help <b> "})
		s.edit(board, boardView("second"))

		want := []string{"second", "/help <b>"}
		equal(t, "the sender's chat", one.texts(), want)
		equal(t, "another player's", two.texts(), want)
		equal(t, "a latecomer's", l.open(t, "player=3&chat=group").texts(), want)
		equal(t, "a private chat", elsewhere.texts(), []string{elsewhere.words.Welcome})

		must(t, s.Retire(t.Context(), chat.Place{Chat: groupID}, board))
		equal(t, "the chat without the retired board", two.texts(), want[1:])
	})
}

func TestPrivateAnswersReachOnlyTheirPlayer(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		s.post(boardView("board"))
		asker := l.open(t, "player=1&chat=group")
		sameAsker, other := l.open(t, "player=1&chat=group"), l.open(t, "player=2&chat=group")
		asker.send(input{Message: "m", Data: "ask"})
		answer := (<-s.events).Responder.(chat.Interaction)

		id, err := answer.Send(t.Context(), chat.View{Text: "secret", Private: true})
		must(t, err)
		must(t, answer.Edit(t.Context(), id, chat.View{Text: "still secret"}))
		_, err = answer.Send(t.Context(), chat.View{Text: "public"})
		must(t, err)
		must(t, answer.Acknowledge(t.Context(), ""))
		must(t, answer.Acknowledge(t.Context(), "a notice"))

		equal(t, "the asker's chat", sameAsker.texts(), []string{"board", "still secret", "public"})
		equal(t, "marked private", asker.shown()[1].Private, true)
		equal(t, "the other's chat", other.texts(), []string{"board", "public"})
		equal(t, "the asking tab's notices", asker.takeNotices(), []string{"a notice"})
		equal(t, "other tabs' notices", append(sameAsker.takeNotices(), other.takeNotices()...), nil)

		must(t, answer.(chat.Remover).Remove(t.Context(), id))
		equal(t, "the asker's chat after a removal", sameAsker.texts(), []string{"board", "public"})
	})
}

func TestTheBotCanWriteToAPlayerFirst(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		address, err := s.OpenPrivate(t.Context(), "2")
		must(t, err)
		_, err = s.Send(t.Context(), chat.Place{Chat: address}, boardView("a reminder"))
		must(t, err)
		equal(t, "their private chat", l.open(t, "player=2&chat=private").texts(), []string{"a reminder"})
		if _, err := s.OpenPrivate(t.Context(), "4"); !errors.Is(err, chat.ErrRefused) {
			t.Errorf("opening a stranger's chat: %v", err)
		}
	})
}

func TestMentionsAndTheWordsOnFillersAreShown(t *testing.T) {
	shown := contentOf(chat.View{
		Text: "Your turn, " + chat.MentionMark, Mention: new(player("2").user()),
		Buttons: [][]chat.Button{{{Filler: true, Label: "·"}, {Filler: true, Label: "Game over"}}},
	})
	equal(t, "the content", shown, content{
		Text: "Your turn, Player 2", Mentions: "2", Buttons: [][]button{{{Filler: true}, {Filler: true, Label: "Game over"}}},
	})
}

func TestATabThatStopsReadingHoldsNobodyUp(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		stuck, _ := l.handshake(t, "player=1&chat=group", nil)
		must(t, stuck.WriteJSON(input{Message: "m", Data: "ask"}))
		answer := (<-s.events).Responder
		live := l.open(t, "player=2&chat=group")
		board := s.post(boardView(""))
		for i := range 100 {
			s.edit(board, boardView(strconv.Itoa(i)))
			must(t, answer.Acknowledge(t.Context(), "a notice"))
		}
		equal(t, "the live tab", live.texts(), []string{"99"})

		time.Sleep(writeTimeout + time.Second)
		if _, _, err := stuck.ReadMessage(); err == nil {
			t.Error("the stuck tab is still connected")
		}
	})
}

func TestTabsHearNoBeatWhileTheBotHangs(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		c := l.open(t, "player=1&chat=group")
		c.send(input{Typed: "/help"})
		equal(t, "beats of a bot that answers", c.beatsIn(10*beatInterval), 10)

		hang := make(chan error, 1)
		s.hang.Store(&hang)
		c.send(input{Typed: "/help"})
		c.beatsIn(stallTime)
		equal(t, "beats of one that hangs", c.beatsIn(10*beatInterval), 0)
		equal(t, "in a new tab", l.open(t, "player=2&chat=group").beats, 0)
		hang <- nil
		equal(t, "beats once it answers", c.beatsIn(10*beatInterval), 10)
	})
}

func TestThePageSpeaksAsTheBotDoesToItsPlayer(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		group, private := l.open(t, "player=1&chat=group&locale=pt"), l.open(t, "player=1&chat=private&locale=pt")
		other := l.open(t, "player=2&chat=group&locale=pt&language=zh")
		s.post(chat.View{Text: "for all", Language: "ru"})
		equal(t, "after a message for the whole group", group.language(), "pt-BR")

		group.send(input{Typed: "/settings"})
		s.answer((<-s.events).Responder.(chat.Interaction), chat.View{Private: true, Language: "es"})
		equal(t, "after one for the player", group.language(), "es")
		equal(t, "the menu", group.commands[0].Description, "Jugar")
		group.send(input{Typed: "/"})
		equal(t, "a notice", group.takeNotices(), []string{s.site.catalog.pick("es").NoCommand})

		private.beatsIn(beatInterval)
		equal(t, "in the player's other chat", private.language(), "es")
		_, err := s.Send(t.Context(), chat.Place{Chat: "private-1"}, chat.View{Language: "ru"})
		must(t, err)
		equal(t, "after a message there", private.language(), "ru")
		equal(t, "another player, whose browser remembers", other.language(), "zh")
	})
}

func TestBadInputIsAnsweredAndNeverSubmitted(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		s.post(boardView("board"))
		c := l.open(t, "player=1&chat=group&locale=es-MX")
		w := s.site.catalog.pick("es")
		long := strings.Repeat("я", maxTyped+1)
		for frame, want := range map[string]string{
			`{"typed": "/duel @nobody"}`:               w.NoSuchPlayer,
			`{"typed": " / "}`:                         w.NoCommand,
			`{"typed": "` + long + `"}`:                w.TooLong,
			`{"message": "m", "data": "` + long + `"}`: w.Unreadable,
			`{"data": "left"}`:                         w.Unreadable,
			`{"typed": 5}`:                             w.Unreadable,
			`not JSON`:                                 w.Unreadable,
		} {
			must(t, c.conn.WriteMessage(websocket.TextMessage, []byte(frame)))
			equal(t, frame, c.takeNotices(), []string{want})
		}
		if c.conn.WriteJSON(input{Typed: strings.Repeat("l", 10*maxInputBytes)}) == nil {
			t.Error("an oversized frame was read to its end")
		}
		equal(t, "events", len(s.drain()), 0)
		equal(t, "the chat", c.texts(), []string{"board"})
	})
}

func TestHistoryIsBoundedAndKeepsABoardInPlay(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		board, oldest := s.post(boardView("board")), s.post(chat.View{Text: "oldest"})
		for range 2 * maxMessages {
			s.post(chat.View{Text: "talk"})
			s.edit(board, boardView("board"))
		}
		texts := l.open(t, "player=1&chat=group").texts()
		equal(t, "messages", len(texts), maxMessages)
		equal(t, "the first", texts[0], "board")
		if err := s.Edit(t.Context(), chat.Place{Chat: groupID}, oldest, chat.View{}); !errors.Is(err, chat.ErrGone) {
			t.Errorf("editing a dropped message: %v", err)
		}
	})

	r := newRoom("", new(sync.Map))
	large := content{File: &file{Data: make([]byte, maxHistoryBytes/2)}}
	for _, id := range []chat.MessageID{"a", "b", "c"} {
		r.post(message{ID: id, content: large})
	}
	equal(t, "large messages", r.since(0, moderator).Order, []chat.MessageID{"b", "c"})
}

func TestMessagesFromBeforeARestartAreGone(t *testing.T) {
	inBubble(t, func(t *testing.T, before *stubbed, _ *pipeListener) {
		old := before.post(chat.View{})
		before.stop()
		after := runStubbed(t, newPipeListener())
		after.post(chat.View{})

		group := chat.Place{Chat: groupID}
		for _, err := range []error{after.Edit(t.Context(), group, old, chat.View{}), after.Retire(t.Context(), group, old)} {
			if !errors.Is(err, chat.ErrGone) {
				t.Errorf("got %v, want ErrGone", err)
			}
		}
		if _, err := after.Send(t.Context(), chat.Place{Chat: "elsewhere"}, chat.View{}); !errors.Is(err, chat.ErrRefused) {
			t.Errorf("sending to an unknown chat: %v", err)
		}
	})
}

func TestRunEndsWithTabsOpen(t *testing.T) {
	inBubble(t, func(t *testing.T, s *stubbed, l *pipeListener) {
		c := l.open(t, "player=1&chat=group")
		equal(t, "while running", s.Connections(), []chat.Connection{{Name: "page", Up: true}})
		s.stop()
		equal(t, "afterwards", s.Connections(), []chat.Connection{{Name: "page"}})
		if c.conn.WriteJSON(input{Typed: "/help"}) == nil {
			t.Error("the tab is still connected")
		}
	})
}

func TestRunFailsWithItsListener(t *testing.T) {
	if _, err := New(Options{}); err == nil {
		t.Error("New took a nil listener")
	}
	l := newPipeListener()
	a, err := New(Options{Listener: l})
	must(t, err)
	must(t, l.Close())
	if a.Run(t.Context(), &chattest.Core{}) == nil {
		t.Error("Run returned nil on a closed listener")
	}
}

func TestOnlyWebAddressesBecomeLinks(t *testing.T) {
	equal(t, "https", buttonOf(chat.Button{URL: "https://example.com"}).URL, "https://example.com")
	equal(t, "javascript", buttonOf(chat.Button{URL: "javascript:alert(1)"}).URL, "")
}
