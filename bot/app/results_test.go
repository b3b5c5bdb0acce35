package app_test

import (
	"strings"
	"testing"

	"chat2048/bot/app"
)

func TestHelpThatDoesNotAskSaysWhatItDid(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, group, "solo"))
		c.moveTimes(3)
		w.expect(c.do(app.Action{Do: "undo"}).Notice, "now marked as assisted")
		if again := c.do(app.Action{Do: "undo"}).Notice; again != "" {
			w.Errorf("the second undo says %q", again)
		}
	})
}

func TestThePageSaysWhoEndedTheGame(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(bo, w.say(ann, group, "play"))
		c.moveTimes(3)
		w.say(ann, group, "new")
		c.until(func(app.Message) bool { return c.state.Moves == 0 })
		w.expect(strings.Join(c.state.Notes, "\n"), "Ann ended the game at a score of", "Bo: 3 moves")
	})
}
