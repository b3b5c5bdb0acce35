package app_test

import (
	"testing"
	"time"

	"chat2048/bot/app"
	"chat2048/store"
)

func TestSocketsThatNeverSignInKeepNobodyOut(t *testing.T) {
	inWorld(t, func(w *world) {
		w.server.LimitSockets(2)
		playing := w.connect(helloOf(ann, ""))
		oldest := dial(w, w.dialer, socketAddress)
		for range 200 {
			dial(w, w.dialer, socketAddress)
		}
		began := time.Now()
		w.connect(helloOf(bo, "")).move()
		playing.move()
		if _, _, err := oldest.ReadMessage(); err == nil || time.Since(began) > time.Second {
			w.Errorf("after %v the oldest silent socket got %v", time.Since(began), err)
		}
	})
}

func TestAReloadedPageCountsApartFromItsEarlierInputs(t *testing.T) {
	inWorld(t, func(w *world) {
		before := w.connect(helloOf(ann, ""))
		before.moveTimes(2)
		after := w.connect(app.Hello{Ticket: before.ticket, Reloaded: true})
		after.move()
		before.until(func(app.Message) bool { return before.state.Moves == 3 })
		if before.move(); before.state.Moves != 4 || after.state.Done != 1 {
			w.Errorf("the two pages have %+v and %+v", before.state, after.state)
		}
	})
}

func TestAVoteCountsOnlyInItsOwnRound(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		w.changeGroup(func(c *store.Chat) { c.Mode = store.Voting })
		a, b := w.open(ann, board), w.open(bo, board)
		seen := b.state.Revision
		a.move()
		b.until(func(app.Message) bool { return b.state.Moves == 1 })
		if w.expect(b.do(app.Action{Do: b.openMove(), Seen: &seen}).Notice, "round was over"); b.state.Vote != nil {
			w.Errorf("a late vote gave %+v", b.state.Vote)
		}
		if b.do(app.Action{Do: b.openMove(), Seen: new(b.state.Revision)}); b.state.Vote == nil {
			w.Error("a vote in time did not count")
		}
	})
}

func TestAChangeOfLanguageReachesAnOpenPage(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.connect(helloOf(ann, ""))
		w.changePlayer("stage:1", func(p *store.Player) { p.Preferences.Language = "ru" })
		c.move()
		if w.expect(c.words["button.undo"], "Отмен"); c.move().Look != nil {
			w.Error("the words came again with the next move")
		}
	})
}
