//go:build postgres

package app_test

import (
	"fmt"
	"slices"
	"testing"

	"chat2048/bot/app"
	"chat2048/bot/internal/conversation"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/swipe"
	"chat2048/internal/pgtest"
	"chat2048/store"
)

// seatInGroup returns passes to a group's game, for players with these names.
func (w *world) seatInGroup(names ...string) []swipe.Pass {
	passes := make([]swipe.Pass, len(names))
	must(w, w.games.Update(w.Context(), func(tx *ledger.Tx) {
		here := &store.Chat{ID: "stage:group", Address: "group", Visiting: true}
		tx.SaveChat(here)
		for i, name := range names {
			a := ledger.Actor{Player: tx.Player(store.PlayerID(fmt.Sprint("stage:", i+1))), Chat: here}
			a.Player.Name = name
			g, _ := play.Resume(tx, a, store.ChatGame, play.NoChoice)
			passes[i] = swipe.Pass{Player: a.Player.ID, Home: g.Place}.For(g)
		}
	}))
	return passes
}

func TestAChangeIsReadOnceHoweverManyWatch(t *testing.T) {
	url := pgtest.Start(t).URL(t)
	proxy := pgtest.StartProxy(t, url)
	playing, watching := newWorld(t, store.Options{URL: url}), newWorld(t, store.Options{URL: proxy.URL})
	passes := playing.seatInGroup(slices.Repeat([]string{"Player"}, 101)...)
	mover := playing.connect(app.Hello{Ticket: playing.server.TicketFor(passes[100])})
	var watchers []*client
	// The fewest of several moves leaves out the round trips that the process makes for other reasons.
	tripsWith := func(count int) (fewest int) {
		for len(watchers) < count {
			watchers = append(watchers, watching.connect(app.Hello{Ticket: playing.server.TicketFor(passes[len(watchers)])}))
		}
		var trips []int
		for range 5 {
			before := proxy.RoundTrips()
			mover.move()
			for _, c := range watchers {
				c.until(func(app.Message) bool { return c.state.Moves == mover.state.Moves })
			}
			trips = append(trips, proxy.RoundTrips()-before)
		}
		return slices.Min(trips)
	}
	few, many := tripsWith(3), tripsWith(100)
	if t.Logf("%d round trips with 3 pages, and %d with 100", few, many); many > few+2 {
		t.Error("the round trips grow with the pages")
	}

	must(t, playing.games.Forget(t.Context(), passes[0].Player))
	watching.expect(watchers[0].end(), "signed out")
}

func TestAnyProcessServesAnySocket(t *testing.T) {
	where := store.Options{URL: pgtest.Start(t).URL(t)}
	one, other := newWorld(t, where), newWorld(t, where)
	passes := one.seatInGroup("Ann", "Bo")
	a := one.connect(app.Hello{Ticket: other.server.TicketFor(passes[0])})
	b := other.connect(app.Hello{Ticket: one.server.TicketFor(passes[1])})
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

func TestALaunchReachesAnyProcess(t *testing.T) {
	where := store.Options{URL: pgtest.Start(t).URL(t)}
	one, other := newLauncherWorld(t, where), newLauncherWorld(t, where)
	activity := other.connect(helloOf(ann, ""))
	eventually(t, "the bot", func() bool { return one.host.Core() != nil })
	one.host.Type(ann, group, conversation.Command{Name: "play", Options: []conversation.Option{{Value: "3"}}})
	eventually(t, "the board", func() bool { return len(one.host.Messages(ann, group)) > 0 })
	secret := one.pressSwipe(ann, one.host.Messages(ann, group)[0])

	if activity.follow(); activity.state.Board.Size() != 3 {
		t.Errorf("the Activity has %+v", activity.state)
	}
	if tab := other.connect(app.Hello{Secret: secret, Holder: "a"}); tab.state.Game != activity.state.Game {
		t.Errorf("the link leads to %+v", tab.state)
	}
	one.expectUsed(app.Hello{Secret: secret, Holder: "b"})
}
