//go:build browser

package app_test

import (
	"net/url"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
	"chat2048/internal/telegramtest"
)

// smallBoardOf is a script for the tiles of a racer's small board, by the name that it has there.
const smallBoardOf = `[...$$(".boards li").find((li) => li.checkVisibility() && li.innerText.includes(%s))?.querySelectorAll("i") ?? []].map((i) => Number(i.innerText))`

// raceAgainstButtons has Ann race in the app and Bo in his private chat, while Cy watches. A round
// lasts too long to wait for, so the race is called off. The socket's tests go on to the podium.
func (r rig) raceAgainstButtons(t *testing.T) {
	v := r.newStage(t, 0).telegram(telegramGroup, true)
	v.command(cy, "play", "")
	onlooker := v.swipe(cy)
	v.command(ann, "race", "1")
	_, join := v.button("Join")
	racer := v.frame(url.Values{"platform": {"telegram"}, "src": {v.launch(ann)}})
	racer.See("#racers .you", "Ann")

	link, err := url.Parse(join.URL)
	must(t, err)
	buttons := onTelegram{v.stage, v.api, telegramtest.Place{Chat: int64(bo.ID)}}
	buttons.command(bo, "start", link.Query().Get("start"))
	racer.See("#racers li", "Bo")
	racer.Click("#race-buttons button", "Start")
	racer.See("#ready-count", "")
	awaitBoard(racer).See("#round", "Round 1 of 1")
	expectRoomForAll(racer)

	// Both are dealt the same tiles, so Bo's small board follows his press as Ann's own does her swipe.
	d := openMoveIn(racer)
	moveIn(racer, bySwipe)
	buttons.press(bo, chat.Arrow(d))
	racer.Await(smallBoardOf+`.join() === $$("[role=gridcell]").map((c) => Number(c.ariaLabel) || 0).join()`, "Bo")
	for racer.Text("#score") == "0" {
		moveIn(racer, byKey)
	}
	score, tiles := racer.Text("#score"), tilesOf(boardIn(racer))
	racer.Await(`$$("[role=grid]").length === 1 && $$("[role=gridcell]").length === 9`)

	onlooker.Front()
	fromHome(onlooker, "Race")
	onlooker.Await(smallBoardOf+`.join() === %s`, "Ann", tiles)
	onlooker.See("#racers li:first-child", "Ann")
	reload(onlooker)
	onlooker.Click("#race-buttons button", "Join")
	awaitBoard(onlooker).See("#rivals .you", "You")

	racer.Front()
	racer.See("#rivals li", "Cy")
	racer.Click("#give-up", "")
	expectMoves(racer, 0)
	racer.See("#rivals .you .best", score)
	v.press(ann, "Call off")
	v.press(ann, "Yes")
	racer.See("#race-text", "called off")
	// Start comes where Rematch was, so a double tap must not reach it.
	racer.Await(`(new MutationObserver(() => { window.guarded ??= $("#race-buttons").inert }).observe($("#race-buttons"), { childList: true }), true)`)
	racer.Click("#race-buttons button", "Rematch")
	racer.Await(`window.guarded`)
	racer.Click("#race-buttons button", "Add a bot")
	racer.See("#racers li", "Rookie")
}

func tilesOf(b engine.Board) string {
	var values []string
	for cell := range b.Cells() {
		values = append(values, strconv.FormatInt(b.At(cell).Value(), 10))
	}
	return strings.Join(values, ",")
}

func (r rig) joinARaceOnDiscord(t *testing.T) {
	v := r.newStage(t, 0).discord()
	v.command(ann, "race", "")
	v.press(bo, "Swipe")
	w := v.frame(url.Values{"platform": {"discord"}, "code": {v.api.Authorize(discordUser(bo))}, "src": {"/?" + v.launch(bo).Encode()}})
	w.See("#racers .you", "Bo")
	w.Click("#race-buttons button", "Start")
	w.See("#race .toast", "The host or a moderator")
}

// raceOnTheLocalPage takes the steps that the README gives.
func (r rig) raceOnTheLocalPage(t *testing.T) {
	v := r.newStage(t, 0).localPage()
	v.chat.Keys("/race", kb.Enter)
	v.chat.Click(".button", "Swipe")
	eventually(t, "the app", func() bool { return strings.Contains(v.chat.Address(), "/app/") })
	v.chat.Click("#race-buttons button", "Add a bot")
	v.chat.See("#racers li", "Rookie")
	v.chat.Click("#race-buttons button", "Start")
	moveIn(awaitBoard(v.chat), byKey)
	reload(v.chat)
	v.chat.See("#rivals li", "Rookie")
	expectMoves(v.chat, 1)
}
