package app_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"chat2048/bot/app"
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
)

func labelsIn(m app.Message) (labels []string) {
	for _, l := range linksIn(m) {
		labels = append(labels, l.Label)
	}
	return labels
}

func TestHomeLeadsToEachGameAndKeepsIt(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, group, "play"))
		c.move()
		want := []string{"Today's puzzle", "Race", "My own game", "The group's game", "Standings", "Stats", "History", "Settings"}
		if got := labelsIn(c.visit()); !slices.Equal(got, want) {
			w.Errorf("Home has %q", got)
		}
		c.visit("My own game")
		c.moveTimes(2)
		solo := c.state.Game
		c.visit("Today's puzzle")
		c.moveTimes(3)
		if again := w.connect(app.Hello{Ticket: c.ticket, Reloaded: true}); again.state.Game != c.state.Game {
			w.Errorf("a reload leads to %+v", again.state)
		}
		for i, moves := range []string{"Moves 3", "Two minutes", "Moves 2", "Moves 1"} {
			w.expect(c.visit().Home.Games[i].Detail, moves)
		}
		if c.show(app.Screen{Name: "game", Game: solo}); c.move().State.Moves != 3 || c.state.Title != "Ann's game" {
			w.Errorf("going back leads to %+v", c.state)
		}
		pass(time.Minute)
		for _, m := range w.host.Messages(bo, group) {
			if strings.Contains(m.Text, "Daily puzzle") {
				w.Errorf("the group sees %q", m.Text)
			}
		}
	})
}

func TestThePuzzleEndsWithTheGroupsStandings(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, group, "play"))
		c.visit("Today's puzzle")
		c.finish()
		next := c.state.Result.Next
		w.expect(next.Label+c.show(next.Screen).View.Text, "Standings", "Ann — "+scoreOf(c.state))
		w.expect(c.visit("Standings", "Best games", "Daily puzzle").View.Text, "Ann")
		w.expect(w.say(bo, group, "top daily").Text, "Ann — "+scoreOf(c.state))
		stranger := w.connect(helloOf(cy, "")).visit("Standings").View.Text
		if w.expect(stranger, scoreOf(c.state)); strings.Contains(stranger, "Ann") {
			w.Errorf("a stranger reads %q", stranger)
		}
	})
}

func TestADuelIsOnHomeAndEndsWithARematch(t *testing.T) {
	inWorld(t, func(w *world) {
		w.host.Type(ann, group, conversation.Command{Name: "duel", Target: &bo})
		challenge := w.newest(bo, group)
		w.host.Press(bo, challenge, w.button(challenge, "Accept"))
		pass(20 * time.Second)
		a, b := w.connect(helloOf(ann, "")), w.connect(helloOf(bo, ""))
		a.visit(" vs ")
		a.finish()
		w.expect(a.state.Result.Next.Label, "My own game")
		b.visit(" vs ")
		b.finish()
		a.until(func(app.Message) bool { return a.state.Result.Next.Label == "Rematch" })
		w.expect(a.show(a.state.Result.Next.Screen).Notice, "Your challenge")
		w.button(w.newest(bo, group), "Accept")
		if b.show(b.state.Result.Next.Screen); b.state.Result != nil {
			w.Errorf("the second Rematch gave %+v", b.state)
		}
		pass(20 * time.Second)
		for _, m := range w.host.Messages(bo, group) {
			if slices.ContainsFunc(m.Buttons, func(b conversation.Button) bool { return b.Label == "Accept" }) {
				w.Errorf("%q can still be accepted", m.Text)
			}
		}
		if a.visit(" vs "); a.state.Result != nil || a.state.Moves != 0 {
			w.Errorf("the rematch is %+v", a.state)
		}
	})
}

func TestSettingsKeepTheChatsRules(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		a, b := w.open(ann, board), w.open(bo, board)
		w.expect(b.visit("Settings", "This chat's").Notice, "Only a moderator")
		if m := a.visit("Settings", "This chat's", "Language"); !m.View.Nested || slices.Contains(labelsIn(m), "‹ Back") {
			w.Errorf("the choices are %+v", m.View)
		}
		a.visit("Settings", "This chat's", "Language", "Русский")
		b.until(func(app.Message) bool { return strings.Contains(b.words["button.undo"], "Отмен") })
	})
}

func TestARequestOpensNothingThatIsNotThePlayers(t *testing.T) {
	inWorld(t, func(w *world) {
		shared, solo := w.open(ann, w.say(ann, group, "play 3")), w.open(ann, w.say(ann, group, "solo 3"))
		shared.finish()
		solo.finish()
		c := w.connect(helloOf(cy, ""))
		for _, game := range []string{shared.state.Game, solo.state.Game, "zz", "?"} {
			if m := c.show(app.Screen{Name: "game", Game: game}); m.State != nil && m.State.Game == game {
				w.Errorf("Cy opened %+v", m.State)
			}
			if m := c.show(app.Screen{Name: "review", Game: game}); m.Review != nil || m.Notice == "" {
				w.Errorf("Cy's review of %s gave %+v", game, m)
			}
		}
		for _, s := range []app.Screen{
			{Name: "command", Data: "new"}, {Name: "command"}, {Name: "button", Data: button.Data{Action: button.ForgetYes}.String()}, {Name: "unknown"},
		} {
			w.expect(c.show(s).Notice, "could not read")
		}
	})
}

func TestAGameThatIsTakenAwayLeadsHome(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		b := w.open(bo, board)
		w.say(ann, group, "move ldr")
		for _, label := range []string{"More", "👤"} {
			board = w.newest(ann, group)
			w.host.Press(ann, board, w.button(board, label))
		}
		w.expect(b.until(func(m app.Message) bool { return m.Done != nil }).Notice, "belongs to Ann")
		b.send(app.Action{Do: "left"})
		b.until(func(m app.Message) bool { return m.Done != nil && *m.Done == 1 })

		b = w.connect(app.Hello{Ticket: b.ticket, Reloaded: true})
		if b.visit("The group's game"); b.move().State.Moves != 1 {
			w.Errorf("the group's next game is %+v", b.state)
		}
	})
}

func TestDeletionEndsEverySignIn(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		a, b := w.open(ann, board), w.open(bo, board)
		b.move()
		a.until(func(app.Message) bool { return len(a.here) == 2 })
		began := time.Now()
		must(w, w.games.Forget(w.Context(), "stage:2"))
		w.expect(b.end(), "signed out")
		if a.until(func(app.Message) bool { return len(a.here) == 1 }); time.Since(began) > 2*time.Second {
			w.Errorf("Bo was listed for %v", time.Since(began))
		}
		w.expectFarewell(w.connect(app.Hello{Ticket: b.ticket}), "signed out")

		back := w.open(bo, board)
		w.expectFarewell(w.connect(app.Hello{Ticket: b.ticket}), "signed out")
		w.connect(app.Hello{Ticket: back.ticket}).move()
	})
}

func TestSomeoneWhoHasLeftLosesTheGroupsHome(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		for _, s := range []app.Screen{{Name: "home"}, {Name: "button", Data: button.Data{Action: button.Standings}.String()}} {
			c := w.open(bo, board)
			c.move()
			must(w, w.games.Update(w.Context(), func(tx *ledger.Tx) { games.SetMembership(tx, tx.Chat("stage:"+chattest.GroupID), "stage:2", false) }))
			must(w, c.conn.WriteJSON(app.Input{Ask: 1, Show: &s}))
			w.expect(c.end(), "not in")
		}
	})
}

func TestSigningOutEndsTheTicket(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.connect(helloOf(ann, ""))
		must(w, c.conn.WriteJSON(app.Input{Ask: 1, Show: &app.Screen{Name: "sign out"}}))
		w.expect(c.end(), "signed out")
		w.expectFarewell(w.connect(app.Hello{Ticket: c.ticket}), "signed out")
	})
}

func TestAPageThatKeepsReconnectingSendsTheOthersLittle(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		a, b, began := w.open(ann, board), w.open(bo, board), time.Now()
		for range 300 {
			b.conn.Close()
			pass(time.Millisecond)
			b = w.connect(app.Hello{Ticket: b.ticket})
		}
		if took := time.Since(began); took < 5*time.Second || len(a.inbox) > int(took.Seconds())+3 {
			w.Errorf("Ann got %d messages in %v", len(a.inbox), took)
		}
	})
}
