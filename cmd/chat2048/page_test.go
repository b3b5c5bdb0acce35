package main

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// A page is a browser tab on the local chat page, without the browser.
type page struct {
	t    *testing.T
	conn *websocket.Conn
}

type pageMessage struct {
	ID, Text string
	Buttons  [][]struct{ Arrow, Data string }
}

func openPage(program *running) page {
	t := program.t
	t.Helper()
	address := program.await(`Play at http://(\S+)`)
	expectIn(t, awaitStatus(t, "http://"+address, http.StatusOK), "<title>")
	conn, resp, err := websocket.DefaultDialer.Dial("ws://"+address+"/socket?newcomer=true&player=1&chat=private", nil)
	if err != nil {
		t.Fatal(err)
	}
	resp.Body.Close()
	t.Cleanup(func() { conn.Close() })
	if err := conn.SetReadDeadline(time.Now().Add(patience)); err != nil {
		t.Fatal(err)
	}
	return page{t, conn}
}

// awaitBoard waits for a board on which moves were made, or for one on which none was.
func (p page) awaitBoard(moved bool) pageMessage {
	p.t.Helper()
	for {
		var update struct {
			History struct{ Changed []pageMessage }
		}
		if err := p.conn.ReadJSON(&update); err != nil {
			p.t.Fatalf("no board came: %v", err)
		}
		for _, m := range update.History.Changed {
			if moves := figure(m.Text, "Moves"); moves >= 0 && (moves > 0) == moved {
				return m
			}
		}
	}
}

func (p page) playFirstMove() {
	p.t.Helper()
	board := p.awaitBoard(false)
	for _, button := range slices.Concat(board.Buttons...) {
		if button.Arrow != "" {
			if err := p.conn.WriteJSON(map[string]string{"message": board.ID, "data": button.Data}); err != nil {
				p.t.Fatal(err)
			}
		}
	}
	p.awaitBoard(true)
}

// playAcrossARestart is a new user's first minute.
func playAcrossARestart(start func() *running) {
	program := start()
	openPage(program).playFirstMove()
	program.stop()

	program = start()
	openPage(program).awaitBoard(true)
	program.stop()
}

func TestWithoutATokenTheLocalPagePlays(t *testing.T) {
	t.Parallel()
	m := newMachine(t)
	playAcrossARestart(func() *running { return m.start() })
}
