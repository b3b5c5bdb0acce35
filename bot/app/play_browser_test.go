//go:build browser

package app_test

import (
	"context"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"chat2048/engine"
	"chat2048/internal/browsertest"
	"chat2048/internal/telegramtest"
	"chat2048/store"
)

const (
	status        = `[role="status"]`
	telegramGroup = -500
)

func TestInTheBrowser(t *testing.T) {
	r := rig{buildProgram(t), browsertest.Start(t)}
	t.Run("local page", func(t *testing.T) { playThrough(t, r.newStage(t, 0).localPage(), "Player 1", "Player 2") })
	t.Run("Telegram", func(t *testing.T) { playThrough(t, r.newStage(t, 0).telegram(telegramGroup, true), "Ann", "Bo") })
	t.Run("Discord", func(t *testing.T) { playThrough(t, r.newStage(t, 0).discord(), "Ann", "Bo") })
	t.Run("tour on Telegram", func(t *testing.T) {
		v := r.newStage(t, 0).telegram(telegramGroup, true)
		tour(t, v, func() *browsertest.Window {
			cold := v.url + "/" + telegramFragment(telegramtest.LaunchData(telegramUser(ann), "", time.Now()))
			return awaitBoard(v.frame(url.Values{"platform": {"telegram"}, "src": {cold}}))
		}, func(w *browsertest.Window) { w.Await(`pressBack() ?? true`) })
	})
	t.Run("tour on the local page", func(t *testing.T) {
		v := r.newStage(t, 0).localPage()
		tour(t, v, func() *browsertest.Window { return v.swipe(ann) }, browserBack)
	})
	t.Run("tour by Discord's link", func(t *testing.T) {
		v := r.newStage(t, 0).discordByLink()
		tour(t, v, func() *browsertest.Window { return v.swipe(ann) }, browserBack)
	})
	t.Run("race", r.raceAgainstButtons)
	t.Run("race on the local page", r.raceOnTheLocalPage)
	t.Run("Swipe on a race in Discord", r.joinARaceOnDiscord)
	t.Run("sign-in link", r.signInByLink)
	t.Run("another board in the Activity", r.switchTheActivity)
	t.Run("a stranger's link", r.openAStrangersLink)
	t.Run("delay", func(t *testing.T) { r.playAtSpeed(t, false) })
	t.Run("delay and kill", func(t *testing.T) { r.playAtSpeed(t, true) })
	t.Run("keyboard", r.playByKeyboard)
	t.Run("second try", r.tryAMistakeAgain)
	t.Run("phone client", r.playInPhoneClient)
	t.Run("Discord on an iPhone", r.openFromAFile)
	t.Run("cut link", r.playOnACutLink)
	t.Run("no storage", r.playWithoutStorage)
	t.Run("slow link", r.playOnASlowLink)
	t.Run("reload and Back", r.reloadAndGoBack)
	t.Run("Home and back", r.goHomeAndBack)
	t.Run("too many windows", r.openTooManyWindows)
	t.Run("fingers", r.playByTouch)
	t.Run("keyboard layouts", r.playOnOtherLayouts)
	t.Run("screens", r.fitEveryScreen)
	t.Run("Caddy", func(t *testing.T) { r.playBehind(t, caddy) })
	t.Run("nginx", func(t *testing.T) { r.playBehind(t, nginx) })
	t.Run("WebKit", r.playInWebKit)
	t.Run("no proof", r.openWithoutProof)
	t.Run("Telegram's SDK", r.compareWithTelegramSDK)
	t.Run("Discord's SDK", r.compareWithDiscordSDK)
}

// boardIn reads the grid as a screen reader does.
func boardIn(w *browsertest.Window) engine.Board {
	w.T.Helper()
	b, err := engine.BoardOf(browsertest.Eval[[]int64](w, `$$("[role=grid] [role=row] [role=gridcell]").map((c) => Number(c.ariaLabel) || 0)`)...)
	must(w.T, err)
	return b
}

// expectTilesAtRest checks that what is drawn comes to be what the grid says.
func expectTilesAtRest(w *browsertest.Window) {
	w.T.Helper()
	w.Await(`{
		const near = (a, b) => ["x", "y", "width"].every((k) => Math.abs(a.getBoundingClientRect()[k] - b.getBoundingClientRect()[k]) < 1);
		const cells = $$("[role=gridcell]").filter((c) => Number(c.ariaLabel)), tiles = $$(".tile > div");
		return cells.length === tiles.length && cells.every((c) => tiles.some((t) => near(t, c) && t.innerText === c.ariaLabel));
	}`)
}

// expectRoomForAll checks that the board, each button and the notices lie on the screen, and apart.
func expectRoomForAll(w *browsertest.Window) {
	w.T.Helper()
	w.Await(`{
		const boxes = $$("#grid, button, #score, #news").filter((e) => e.checkVisibility()).map((e) => e.getBoundingClientRect());
		const apart = (a, b) => a === b || a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
		return $("#news").scrollHeight <= $("#news").clientHeight && boxes.every((a) => a.left >= 0 && a.top >= 0 && a.right <= innerWidth && a.bottom <= innerHeight && boxes.every((b) => apart(a, b)));
	}`)
}

func movesIn(w *browsertest.Window) int {
	n, _ := strconv.Atoi(regexp.MustCompile(`Moves (\d+)`).FindStringSubmatch(w.Text(status))[1])
	return n
}

func openMoveIn(w *browsertest.Window) engine.Direction {
	board := boardIn(w)
	for d := range engine.Directions {
		if board.Slide(d, engine.Classic).Moved {
			return d
		}
	}
	return engine.Directions
}

// moveIn makes a move that is not blocked, and waits for its answer.
func moveIn(w *browsertest.Window, how func(*browsertest.Window, engine.Direction)) {
	w.T.Helper()
	next := movesIn(w) + 1
	how(w, openMoveIn(w))
	w.See(status, "Moves "+strconv.Itoa(next))
}

func bySwipe(w *browsertest.Window, d engine.Direction) {
	w.Swipe("#grid", [...]browsertest.Point{engine.Left: {X: -60}, engine.Right: {X: 60}, engine.Up: {Y: -60}, engine.Down: {Y: 60}}[d])
}

func byKey(w *browsertest.Window, d engine.Direction) {
	w.Keys([...]string{engine.Left: kb.ArrowLeft, engine.Right: kb.ArrowRight, engine.Up: kb.ArrowUp, engine.Down: kb.ArrowDown}[d])
}

func byArrow(w *browsertest.Window, d engine.Direction) {
	w.Click(`#arrows [value="`+d.String()+`"]`, "")
}

func finishIn(w *browsertest.Window, how func(*browsertest.Window, engine.Direction)) {
	for openMoveIn(w) != engine.Directions {
		moveIn(w, how)
	}
	w.See("#card", "Game over")
}

// finishQuickly has the page press keys by itself, each once the last is answered, until the game is over.
func finishQuickly(w *browsertest.Window) {
	w.T.Helper()
	awaitBoard(w).Await(`{
		if (Object.keys(localStorage).some((name) => name.includes("unanswered"))) return false;
		window.presses = (window.presses ?? 0) + 1;
		const key = ["ArrowLeft", "ArrowDown", "ArrowRight", "ArrowUp"][presses %% 4];
		$("body").dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
		return $("#game").matches(".ended");
	}`)
	w.Await(`$("#card").getAnimations().length === 0`)
}

func playThrough(t *testing.T, v venue, first, second string) {
	hears := func(text string) {
		t.Helper()
		eventually(t, "the bot to say "+text, func() bool { return strings.Contains(v.said(), text) })
	}
	v.command(ann, "new", "3")
	v.press(ann, "⬅")
	v.press(ann, "➡")
	eventually(t, "a move", func() bool { // One of the two may be blocked.
		return strings.Contains(v.said(), " · ➡️") || strings.Contains(v.said(), " · ⬅️")
	})
	w := v.swipe(ann)
	if movesIn(w) == 0 {
		t.Errorf("the app opened at %q", w.Text(status))
	}
	expectRoomForAll(w)
	finishIn(w, bySwipe)
	expectTilesAtRest(w)
	score := w.Text("#score")
	w.See("#card", "Rank 1 in this group")
	hears("Score " + score + " · Moves " + strconv.Itoa(movesIn(w)))
	v.command(ann, "stats", "")
	hears("best score " + score)
	v.command(ann, "top", "3")
	hears(first + " — " + score)

	w.Front()
	w.Click("#again", "")
	w.See(status, "Moves 0")
	w.See("#best", score)
	hears("Moves 0")
	other := v.swipe(bo)
	other.See("#here", first)
	moveIn(other, byArrow)
	w.Front()
	w.See("#here", second)
	w.See(status, "Moves 1")
	moveIn(w, byKey)
	expectTilesAtRest(w)
	other.Front()
	other.See(status, first)
	if expectTilesAtRest(other); boardIn(w) != boardIn(other) {
		t.Errorf("one sees %v, and the other %v", boardIn(w), boardIn(other))
	}
}

// watchInputs notes, for each key, whether something moved before the page had heard anything more,
// and how long the first frame of that took.
const watchInputs = `{
	const page = frames[0];
	window.inputs = [];
	let before, Waiting;
	const moving = () => $("#tiles").getAnimations({ subtree: true });
	page.addEventListener("keydown", () => { before = new Set(moving()); Waiting = $("#link").innerText.includes("Waiting"); }, true);
	page.addEventListener("keydown", ({ timeStamp }) => {
		const begun = moving().filter((a) => !before.has(a));
		const input = { AtOnce: begun.length > 0, Slid: begun.some((a) => a.transitionProperty), Waiting };
		inputs.push(input);
		page.requestAnimationFrame(() => { input.Frame = page.performance.now() - timeStamp; });
	});
	return true;
}`

func (r rig) playAtSpeed(t *testing.T, kill bool) {
	const count = 120
	v := r.newStage(t, 150*time.Millisecond).telegram(int64(ann.ID), false)
	v.command(ann, "solo", "6")
	w := v.swipe(ann)
	browsertest.Eval[bool](w, watchInputs)
	circle := []engine.Direction{engine.Left, engine.Down, engine.Right, engine.Up}
	ticks := time.Tick(100 * time.Millisecond)
	for n := range count {
		<-ticks
		byKey(w, circle[n%4])
		if kill && n == 50 {
			v.kill()
		} else if kill && n == 70 {
			v.start()
		}
	}
	// A question is answered after every input before it.
	w.Await(`!$("#link").innerText`)
	w.Keys("u")
	w.See("dialog", "assisted")
	expectTilesAtRest(w)
	type input struct {
		AtOnce, Slid, Waiting bool
		Frame                 float64
	}
	inputs := browsertest.Eval[[]input](w, `inputs.slice(0, %s)`, count)

	v.kill()
	s, err := store.Open(t.Context(), store.Options{Path: v.store, MustExist: true})
	must(t, err)
	defer s.Close()
	must(t, s.View(t.Context(), func(tx *store.Tx) error {
		seat, err := tx.Seat(store.Place{Chat: "telegram:1"}, "telegram:1")
		must(t, err)
		g, err := tx.Game(seat.Game)
		must(t, err)
		want, err := engine.New(6, engine.Classic, g.Seed)
		for n, in := range inputs {
			if !in.Waiting { // the page takes no key then
				want, _, _ = want.Play(circle[n%4])
			}
		}
		if g.Position != store.PositionOf(want) || boardIn(w) != want.Board {
			t.Errorf("stored is %+v and shown %v, but the inputs lead to %+v", g.Position, boardIn(w), store.PositionOf(want))
		}
		return err
	}))

	var frames []float64
	var taken, slides int
	for n, in := range inputs {
		if in.Waiting {
			continue
		}
		taken++
		if frames = append(frames, in.Frame); in.Slid {
			slides++
		}
		if !in.AtOnce {
			t.Errorf("input %d moved nothing until the server answered", n)
		}
	}
	if kill && !inputs[70].Waiting || taken < 20 || slides < taken/2 {
		t.Errorf("of %d inputs that were taken %d slid tiles, and the page said that it was waiting: %v", taken, slides, inputs[70].Waiting)
	}
	slices.Sort(frames)
	t.Logf("%d taken, %d slid; from a key to its first frame: median %.0f ms, longest %.0f ms", taken, slides, frames[taken/2], frames[taken-1])
}

func (r rig) playByKeyboard(t *testing.T) {
	// Without the Main Mini App, the way leads through the private chat.
	v := r.newStage(t, 0).telegram(telegramGroup, false)
	marked := person{ID: 1, Name: "<img src=x>"}
	v.command(marked, "solo", "")
	still := chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		features := []*emulation.MediaFeature{{Name: "prefers-reduced-motion", Value: "reduce"}}
		_, err := chromedp.Call(ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: features})
		return err
	})
	w := awaitBoard(v.frame(url.Values{"platform": {"telegram"}, "src": {v.launch(marked)}}, browsertest.Desktop(), still))
	w.See("#title", "<img src=x>")
	expectRoomForAll(w)
	browsertest.Eval[bool](w, watchInputs)
	for range 11 {
		moveIn(w, byKey)
	}
	if browsertest.Eval[bool](w, `inputs.some((input) => input.AtOnce)`) {
		t.Error("tiles move although less motion was asked for")
	}
	w.Await(`/New [24] in row \d, column \d/.test($("#spoken").textContent) && $$(%s).length === 1`, status)

	w.Keys("h")
	w.See("dialog", "assisted")
	w.Keys(kb.ArrowLeft, kb.Escape, "h")
	w.TabTo("dialog button", "Yes")
	w.Keys(kb.Enter)
	w.See("#pointer", "")
	w.See(status, "Moves 11")
	w.Keys("u")
	w.See(status, "Moves 10")
	expectTilesAtRest(w)

	w.TabTo("#size", "4×4")
	w.Keys(kb.Enter)
	w.TabTo("dialog input", "")
	w.Keys(kb.ArrowLeft)
	w.TabTo("dialog button", "New game")
	w.Keys(kb.Enter)
	w.TabTo("dialog button", "Yes, start over")
	w.Keys(kb.Enter)
	w.Await(`$$("[role=gridcell]").length === 9`)
	finishIn(w, byKey)
	w.Await(`$(":focus")?.id === "card"`)

	end, score := boardIn(w), w.Text("#score")
	w.Keys(kb.Tab, kb.Tab, kb.Tab)
	w.See("#review:focus", "Review")
	w.Keys(kb.Enter)
	w.See("#lesson", "Skill")
	if boardIn(w) != end || w.Text("#score") != score {
		t.Errorf("the review's moves lead to %v, and not to %v", boardIn(w), end)
	}
	w.Keys(kb.Home)
	w.See("#lesson", "Move 1:")
	w.See("#pointer", "")
	w.Keys(kb.ArrowRight)
	w.See("#lesson", "Move 2:")
	expectTilesAtRest(w)
	w.Keys(kb.Escape)
	if w.See("#card", "Game over"); boardIn(w) != end {
		t.Errorf("after the review the board is %v", boardIn(w))
	}
}

func (r rig) tryAMistakeAgain(t *testing.T) {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "solo", "3")
	w := v.swipe(ann)
	for { // the tiles are random, and now and then a game has no mistake
		finishIn(w, byKey)
		w.Await(`$(":focus")?.id === "card"`)
		w.Click("#review", "")
		w.See("#lesson", "Skill")
		if browsertest.Eval[bool](w, `$("#dots i") !== null`) {
			break
		}
		w.Keys(kb.Escape)
		w.Click("#again", "")
		expectMoves(w, 0)
	}
	w.Click("#dots i", "")
	w.See("#lesson", "better was")
	best := browsertest.Eval[string](w, `$("#pointer").dataset.direction`)
	w.Click("#try", "Try again")
	w.See("#lesson", "Find a better move")
	w.Await(`$("#pointer").dataset.direction === ""`)
	w.Click("#arrows [value="+best+"]", "")
	w.See("#lesson", "is the best move")
	w.Click("#try", "Review")
	w.See("#lesson", "Skill")
}

// beforeLoad runs a script before the page's own.
func beforeLoad(source string) browsertest.Step {
	return chromedp.Func(func(ctx context.Context, _ *chromedp.Target) error {
		_, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
		return err
	})
}

// playInPhoneClient has no frame: the client injects its side of the bridge. Android and iOS answer through different objects.
func (r rig) playInPhoneClient(t *testing.T) {
	v := r.newStage(t, 0).telegram(int64(ann.ID), false)
	v.command(ann, "play", "")
	inject := beforeLoad(`window.heard = []; window.TelegramWebviewProxy = { postEvent: (name, data) => heard.push(name + data) };`)
	w := awaitBoard(r.browser.Open(t, v.launch(ann), browsertest.Phone(), inject))
	moveIn(w, bySwipe)
	w.Await(`heard.includes('web_app_setup_swipe_behavior{"allow_vertical_swipe":false}') && heard.some((h) => h.includes("haptic"))`)
	w.Await(`{
		Telegram.WebView.receiveEvent("theme_changed", { theme_params: { bg_color: "#17212b" } });
		TelegramGameProxy.receiveEvent("safe_area_changed", { top: 40, bottom: 30 });
		Telegram.WebView.receiveEvent("content_safe_area_changed", { top: 46 });
		const inside = (e) => e.getBoundingClientRect().top >= 86 && e.getBoundingClientRect().bottom <= innerHeight - 30;
		return $("html").dataset.theme === "dark" && $$("#game header, #arrows").every(inside);
	}`)
}

// openFromAFile cannot look into the frame, but the page authenticates only once it has been welcomed.
func (r rig) openFromAFile(t *testing.T) {
	v := r.newStage(t, 0).discord()
	host, err := filepath.Abs("pagetest/hosts/index.html")
	must(t, err)
	query := url.Values{"platform": {"discord"}, "code": {v.api.Authorize(discordUser(ann))}, "src": {v.url + "/?" + v.launch(ann).Encode()}}
	dataOf(r.browser.Open(t, "file://"+host+"?"+query.Encode(), browsertest.Phone()), "AUTHENTICATE", "access_token")
}

func (r rig) openWithoutProof(t *testing.T) {
	v := r.newStage(t, 0).telegram(telegramGroup, true)
	old := telegramtest.LaunchData(telegramUser(ann), "", time.Now().Add(-25*time.Hour))
	for _, launch := range []string{"", "#player=1&chat=group", telegramFragment(old)} {
		w := r.browser.Open(t, v.url+"/"+launch, browsertest.Phone())
		w.See("#door", "could not tell who you are")
		w.Await(`$$("[role=gridcell]").length === 0`)
	}
}
