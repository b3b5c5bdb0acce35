package app_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"chat2048/bot/app"
)

func (w *world) expectFarewell(c *client, text string) {
	w.Helper()
	if w.expect(c.end(), text); c.ticket != "" || c.state.Game != "" {
		w.Errorf("they were shown %+v", c.state)
	}
}

func TestWithoutProofThereIsNoGame(t *testing.T) {
	inWorld(t, func(w *world) {
		link := w.button(w.say(ann, group, "play"), "Swipe").URL
		ticket := w.connect(helloOf(ann, link)).ticket
		otherPlatform := helloOf(ann, link)
		otherPlatform.Platform = "web"
		for _, hello := range []app.Hello{
			{},
			{Platform: "stage", Proof: "wrong", Link: link},
			otherPlatform,
			helloOf(ann, link[:len(link)-8]+"AAAAAAAA"),
			{Ticket: "x"},
			{Ticket: ticket[:60] + strings.ToLower(ticket[60:])},
		} {
			w.expectFarewell(w.connect(hello), "could not tell who you are")
		}
	})
}

func TestATicketExpires(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.connect(helloOf(ann, ""))
		c.conn.Close()
		pass(app.TicketLife - time.Minute)
		late := w.connect(app.Hello{Ticket: c.ticket})
		late.move()
		w.expect(late.end(), "open it again")
		w.expectFarewell(w.connect(app.Hello{Ticket: c.ticket}), "open it again")
	})
}

func TestALinkAloneOpensNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		shared, solo := w.say(ann, group, "play"), w.say(ann, group, "solo")
		w.expectFarewell(w.open(cy, shared), "not in")
		w.expectFarewell(w.open(cy, solo), "not in")
		for _, command := range []string{"play", "solo", "daily"} {
			w.expectFarewell(w.open(bo, w.say(ann, private, command)), "not in")
		}

		w.host.Press(cy, shared, w.button(shared, "⬅"))
		w.host.Press(cy, shared, w.button(shared, "➡"))
		pass(time.Second)
		w.expectFarewell(w.open(cy, shared), "not in") // what the platform says outranks having played there
	})
}

func TestSomeoneElsesSoloBoardOpensOnesOwn(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "solo")
		a, b := w.open(ann, board), w.open(bo, board)
		b.move()
		if a.state.Title != "Ann's game" || b.state.Title != "Bo's game" || w.open(bo, board).state.Moves != 1 {
			w.Errorf("Ann has %+v, and Bo %+v", a.state, b.state)
		}
		w.expect(w.do(b, a.state.Game), "A new game")
		if w.open(ann, board).state.Moves != 0 {
			w.Error("Bo moved in Ann's game")
		}
	})
}

// do names a game in a move, and returns the notice.
func (w *world) do(c *client, game string) string {
	return c.do(app.Action{Do: "left", Game: game}).Notice
}

func TestASocketThatDoesNotSignInIsClosed(t *testing.T) {
	inWorld(t, func(w *world) {
		conn, began := dial(w, w.dialer, socketAddress), time.Now()
		if _, _, err := conn.ReadMessage(); err == nil || time.Since(began) != 10*time.Second {
			w.Errorf("after %v: %v", time.Since(began), err)
		}
	})
}

func TestWhatIsNoInputEndsTheSocketAndLosesNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.connect(helloOf(ann, ""))
		c.move()
		w.expect(c.do(app.Action{Do: "sideways"}).Notice, "could not read")
		for _, bad := range []string{`{"n":`, `{"n":-1}`, `{"n":3,"do":"` + strings.Repeat("l", 300) + `"}`} {
			_ = c.conn.WriteMessage(websocket.TextMessage, []byte(bad))
			c.end()
			if c = w.connect(app.Hello{Ticket: c.ticket}); c.state.Done != 2 || c.state.Moves != 1 {
				w.Errorf("after %.20s the state is %+v", bad, c.state)
			}
		}
	})
}

func TestSocketsAreLimited(t *testing.T) {
	inWorld(t, func(w *world) {
		w.server.LimitSockets(6)
		oldest := w.connect(helloOf(ann, ""))
		for range 5 {
			w.connect(helloOf(ann, ""))
		}
		w.expect(oldest.end(), "too many windows")
		pass(time.Second)
		w.connect(helloOf(bo, ""))
		_, response, err := w.dialer.Dial(socketAddress, nil)
		if response.Body.Close(); err == nil || response.StatusCode != http.StatusServiceUnavailable {
			w.Errorf("the seventh socket got %s", response.Status)
		}
	})
}

func TestOnlyThePagesOwnOriginsGetASocket(t *testing.T) {
	inWorld(t, func(w *world) {
		for origin, want := range map[string]bool{
			"https://play.example": true, "https://proxy.example": true, "https://other.example": false, "null": false,
		} {
			conn, response, err := w.dialer.Dial("ws://127.0.0.1/2048/socket", http.Header{"Origin": {origin}})
			if response.Body.Close(); (err == nil) != want {
				w.Errorf("%s: %s", origin, response.Status)
			}
			if err == nil {
				conn.Close()
			}
		}
	})
}

func TestASlowReaderIsDroppedAndHoldsNobodyUp(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play 6")
		deaf := dial(w, w.dialer, socketAddress)
		must(w, deaf.WriteJSON(helloOf(bo, w.button(board, "Swipe").URL)))
		_, _, err := deaf.ReadMessage()
		must(w, err)

		c, began := w.open(ann, board), time.Now()
		if c.moveTimes(50); time.Since(began) > time.Second {
			w.Errorf("50 moves took %v", time.Since(began))
		}
		if pass(6 * time.Second); w.server.OpenSockets() != 1 {
			w.Errorf("%d sockets are open", w.server.OpenSockets())
		}
	})
}
