package bot_test

import (
	"testing"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
)

func TestOnlyTheFirstMentionOfAnOpponentNotifies(t *testing.T) {
	onBoth(t, func(w world) {
		w.TypeAt(w.Ann, group, "duel", w.Bo)
		w.TypeAt(w.Ann, group, "duel", w.Bo)
		w.Sees(w.Cy, group).Once("challenges")
		w.Tap(w.Bo, group, "Accept").Says("Ann, Bo has accepted")
		w.Finish(w.Ann, w.OpenDuel(w.Ann))
		w.Finish(w.Bo, w.OpenDuel(w.Bo))
		var loud []chattest.Write
		for _, write := range w.platform.Writes() {
			if write.View.Notify {
				loud = append(loud, write)
			}
		}
		if len(loud) != 1 || loud[0].View.Mention.ID != "2" {
			w.T.Errorf("these notify: %+v", loud)
		}
	})
}

func TestAChallengeCanBeWithdrawn(t *testing.T) {
	onBoth(t, func(w world) {
		w.TypeAt(w.Ann, group, "duel", w.Bo)
		challenge := w.Find(w.Ann, "challenges", group)
		w.Press(w.Ann, challenge, "Decline").Says("Ann withdrew the challenge")
		if left := w.Find(w.Bo, "withdrew", group); left.ID != challenge.ID || len(left.Buttons) > 0 {
			w.T.Errorf("the challenge became %+v", left)
		}
		w.Press(w.Bo, challenge, "Accept").Says("no longer open")
	})
}

func TestAButtonThatAnotherOutranSaysSo(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, group, "duel")
		challenge := w.Find(w.Bo, "challenges", group)
		w.Press(w.Bo, challenge, "Accept")
		w.platform.Adjust = func(e *chat.Event) { e.Absent = true }
		w.Press(w.Cy, challenge, "Accept").Says("no longer open")
		w.Press(w.Ann, challenge, "Withdraw").Says("has changed in the meantime")
		w.Sees(w.Cy, group).Says("The duel is on")
	})
}

func TestASecondChallengeLeadsToThatPairsDuel(t *testing.T) {
	onBoth(t, func(w world) {
		w.StartDuel()
		w.TypeAt(w.Ann, group, "duel", w.Cy)
		w.Tap(w.Cy, group, "Accept")
		w.TypeAt(w.Ann, group, "duel", w.Bo).Says("already have a duel", "Ann vs Bo").Omits("Cy")
		if !w.platform.Interactive {
			w.Tap(w.Ann, group, "Open my board")
		}
		w.Finish(w.Ann, w.Board(w.Ann, "Ann vs Bo", group, private))
		w.TypeAt(w.Ann, group, "duel", w.Bo).Says("You have finished your board").Omits("Moves")
		w.Type(w.Ann, private, "duel").Says("Ann vs Cy")
	})
}
