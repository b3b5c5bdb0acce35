//go:build browser

package app_test

import (
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"chat2048/internal/browsertest"
	"chat2048/internal/discordtest"
)

// byLink is Discord with no client secret, and nothing done in the portal.
type byLink struct{ onDiscord }

func (s *stage) discordByLink() byLink {
	return byLink{s.discordWith(func(set *discordtest.Settings) { set.NoRedirect = true })}
}

func (v byLink) link(who person) string {
	return v.answerTo(who, "Swipe").Messages()[0].Rows[0][0].URL
}

func (v byLink) swipe(who person) *browsertest.Window {
	return awaitBoard(v.browser.Open(v.t, v.link(who), browsertest.Phone()))
}

func (r rig) signInByLink(t *testing.T) {
	v := r.newStage(t, 0).discordByLink()
	v.command(ann, "solo", "5")
	link := v.link(ann)

	v.cut()
	w := r.browser.Open(t, link, browsertest.Phone())
	w.Await(`location.href === %s`, v.url+"/")
	reload(w)
	v.mend()
	moveIn(awaitBoard(w), byKey)
	reload(w)
	expectMoves(awaitBoard(w), 1)
	moveIn(w, byKey)
	_, secret, _ := strings.Cut(link, "=")
	w.Await(`!JSON.stringify([location.href, history.state, sessionStorage, localStorage]).includes(%s)`, secret)

	other := r.browser.Open(t, link, browsertest.Phone())
	other.See("#door", "For a new one, press the Swipe button")
	other.Await(`location.hash === "" && $$("[role=gridcell]").length === 0`)
	other.Do(chromedp.Navigate(v.link(ann)))
	eventually(t, "the page to load again", func() bool { return !strings.Contains(other.Address(), "#") })
	expectMoves(awaitBoard(other), 2)

	other.Click("#game .home", "")
	other.See("#sheet-body button", "Sign out")
	v.cut()
	other.Click("#sheet-body button", "Sign out")
	other.Await(`sessionStorage.length === 0`)
	v.mend()
	other.See("#door", "You are signed out")
	other.Click("#retry", "")
	other.See("#door", "could not tell who you are")
	if v.kill(); strings.Contains(v.log.text.String(), secret) {
		t.Error("the log holds the link's secret")
	}
}

func (r rig) switchTheActivity(t *testing.T) {
	v := r.newStage(t, 0).discord()
	v.command(ann, "play", "3")
	w := v.swipe(ann)
	fromHome(w, "Stats")

	v.channel.ID = "101"
	v.command(ann, "solo", "5")
	v.press(ann, "Swipe")
	w.Await(`$("#grid").checkVisibility() && $$("[role=gridcell]").length === 25`)
	moveIn(w, byKey)
	reload(w)
	expectMoves(awaitBoard(w), 1)

	v.cut()
	v.channel.ID = "100"
	v.press(ann, "Swipe")
	v.mend()
	w.Await(`$("#grid").checkVisibility() && $$("[role=gridcell]").length === 9`)
	moveIn(w, byKey)
}
