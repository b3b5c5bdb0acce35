//go:build postgres

package app_test

import (
	"slices"
	"testing"

	"chat2048/bot/app"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/swipe"
	"chat2048/internal/pgtest"
	"chat2048/store"
)

func TestAnyProcessServesAnySocket(t *testing.T) {
	where := store.Options{URL: pgtest.Start(t).URL(t)}
	one, other := newWorld(t, where), newWorld(t, where)
	passes := map[store.PlayerID]swipe.Pass{}
	must(t, one.games.Update(t.Context(), func(tx *ledger.Tx) {
		here := &store.Chat{ID: "stage:group", Address: "group"}
		tx.SaveChat(here)
		for id, name := range map[store.PlayerID]string{"stage:1": "Ann", "stage:2": "Bo"} {
			a := ledger.Actor{Player: tx.Player(id), Chat: here}
			a.Player.Name = name
			g, _ := play.Resume(tx, a, store.ChatGame, play.NoChoice)
			passes[id] = swipe.Pass{Player: id, Place: g.Place, Game: g.ID}
		}
	}))
	a := one.connect(app.Hello{Ticket: other.server.TicketFor(passes["stage:1"])})
	b := other.connect(app.Hello{Ticket: one.server.TicketFor(passes["stage:2"])})
	a.until(func(app.Message) bool { return slices.Equal(a.here, []string{"Ann", "Bo"}) })
	b.until(func(app.Message) bool { return slices.Equal(b.here, []string{"Bo", "Ann"}) })

	a.moveTimes(3)
	b.until(func(app.Message) bool { return b.state.Moves == 3 })
	b.move()
	if a.until(func(app.Message) bool { return a.state.Moves == 4 }); a.state.Steps[0].By != "Bo" {
		t.Errorf("Ann saw %+v", a.state)
	}

	a.conn.Close()
	b.until(func(app.Message) bool { return slices.Equal(b.here, []string{"Bo"}) })
	moved := other.connect(app.Hello{Ticket: a.ticket})
	for n := range 3 {
		moved.send(app.Action{Do: circling(n)})
	}
	if moved.move(); moved.state.Moves != 5 {
		t.Errorf("three inputs again and a new one led to move %d", moved.state.Moves)
	}
}
