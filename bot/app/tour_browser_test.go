//go:build browser

package app_test

import (
	"strings"
	"testing"

	"chat2048/internal/browsertest"
)

func browserBack(w *browsertest.Window) { w.Await(`history.back() ?? true`) }

// fromHome presses Home, and then one of its buttons.
func fromHome(w *browsertest.Window, label string) {
	w.T.Helper()
	w.Click(`main:not([hidden]) [aria-label="Home"]`, "")
	w.Click("#sheet-body button", label)
}

// tour has Ann finish some games, and then open the app afresh and go all round it without the chat.
// open opens it for her, and back presses the host's own Back.
func tour(t *testing.T, v venue, open func() *browsertest.Window, back func(*browsertest.Window)) {
	v.command(ann, "play", "3")
	earlier := v.swipe(ann)
	finishQuickly(earlier)
	for range 2 { // the stats have a chart from three games on
		earlier.Click("#again", "")
		expectMoves(earlier, 0)
		finishQuickly(earlier)
	}
	oldScore := earlier.Text("#score")
	earlier.Await(`$(":focus")?.id === "card"`)
	earlier.Click("#again", "") // a finished board keeps Swipe behind More
	expectMoves(earlier, 0)
	eventually(t, "the new board", func() bool { return strings.Contains(v.said(), "Moves 0") })

	w := open()
	fromHome(w, "Today's puzzle")
	w.See("#title", "Daily puzzle")
	finishQuickly(w)
	score := w.Text("#score")
	reload(w)
	w.See("#title", "Daily puzzle")
	w.Click("#next", "Standings")
	w.See("#sheet li", "— "+score)
	reload(w)
	w.See("#sheet li", "— "+score)
	back(w)
	w.See("#card-score", score)

	fromHome(w, "Stats")
	w.See("#sheet li", "3×3")
	w.Await(`$("#sheet img").naturalWidth > 0`)
	fromHome(w, "History")
	w.Click("#sheet li button", "— "+oldScore)
	w.See("#lesson", "Skill")
	back(w)
	w.See("#sheet-title", "Your latest games")

	fromHome(w, "Settings")
	w.Click("#sheet li button", "Language")
	w.Click("#sheet .row button", "Español")
	w.See("#sheet li button", "Español")
	back(w)
	w.See("#sheet-body button", "Reto de hoy")
	back(w)
	w.See("#tools", "Nueva partida")
	if title := w.Text("#title"); strings.Contains(title, "Reto") {
		t.Errorf("the way back ends at %q, and not at the game that the app opened with", title)
	}
}

func (r rig) openAStrangersLink(t *testing.T) {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "play", "")
	w := r.browser.Open(t, v.launch(bo), browsertest.Phone())
	w.See("#door", "a chat that you are not in")
	w.Click("#door-home", "Home")
	w.Click("#sheet-body button", "My own game")
	moveIn(awaitBoard(w), byKey)
}
