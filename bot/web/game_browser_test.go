//go:build browser

package web

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"chat2048/bot"
	"chat2048/bot/internal/games/ledger"
	"chat2048/engine"
	"chat2048/internal/browsertest"
	"chat2048/store"
)

// These tests play on the page with the real bot and a real store.

// A program is the bot with its page, which can be stopped and started again on the same store and port.
type program struct {
	t       *testing.T
	path    string
	address net.Addr
	stop    func()
	bot     *bot.Bot
	store   *store.Store

	// The tiles and the time of day are the same at every run. The clock ticks, for rounds of voting to end.
	sources *ledger.Sources
	began   time.Time
	skipped atomic.Int64 // a time.Duration
}

func (p *program) now() time.Time {
	noon := time.Date(2025, time.March, 14, 12, 0, 0, 0, time.UTC)
	return noon.Add(time.Since(p.began) + time.Duration(p.skipped.Load()))
}

func (p *program) skip(d time.Duration) { p.skipped.Add(int64(d)) }

func realPage(t *testing.T) (*chromium, *program) {
	p := &program{t: t, path: filepath.Join(t.TempDir(), "store.db"), address: &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}}
	p.sources, p.began = ledger.Seeded(1), time.Now()
	p.sources.Clock = p.now
	p.start()
	return startChromium(t, p.address), p
}

func (p *program) start() {
	l := listen(p.t, p.address.String())
	p.address = l.Addr()
	s, err := store.Open(p.t.Context(), store.Options{Path: p.path})
	must(p.t, err)
	b, err := bot.New(bot.Options{Store: s, Style: "auto", Sources: p.sources})
	must(p.t, err)
	page, err := New(Options{Listener: l, App: http.NotFoundHandler()}) // for the Swipe button
	must(p.t, err)
	b.Add(page)
	p.bot, p.store = b, s
	p.stop = background(p.t, func(ctx context.Context) error { return errors.Join(b.Run(ctx), s.Close()) })
}

// restart stops the program and starts it again, and waits until each window has lost its old messages.
func (p *program) restart(windows ...*window) {
	p.stop()
	for _, w := range windows {
		w.See("#offline", "")
		eval[bool](w, `Boolean(window.oldMessage = $(".message"))`)
	}
	p.start()
	for _, w := range windows {
		w.Await(`$("#offline").hidden && !oldMessage.isConnected && $(".message") !== null`)
	}
}

// A position is what the active board says, to a screen reader too.
type position struct {
	board engine.Board
	score string
	moves int
}

var (
	cellPattern   = regexp.MustCompile(`\d+|empty`)
	statusPattern = regexp.MustCompile(`Score ([\d,]+) · Moves (\d+)`)
)

func (w *window) position() position {
	w.T.Helper()
	w.See(activeBoard, "")
	shown := eval[[]string](w, `[$(".active .figure img").alt, $(".active .text").innerText]`)
	_, cells, _ := strings.Cut(shown[0], ":")
	var values []int64
	for _, cell := range cellPattern.FindAllString(cells, -1) {
		value, _ := strconv.ParseInt(cell, 10, 64) // "empty" is 0
		values = append(values, value)
	}
	board, err := engine.BoardOf(values...)
	must(w.T, err)
	status := statusPattern.FindStringSubmatch(shown[1])
	if status == nil {
		w.T.Fatalf("no status line in %q", shown[1])
	}
	moves, err := strconv.Atoi(status[2])
	must(w.T, err)
	return position{board: board, score: status[1], moves: moves}
}

// open returns the moves that are not blocked. They are in another order at each move, which ends a game soon.
func (p position) open() (moves []engine.Direction) {
	for i := range 4 {
		if d := engine.Direction((p.moves + i) % 4); p.board.Slide(d, engine.Classic).Moved {
			moves = append(moves, d)
		}
	}
	return moves
}

func (w *window) pressKey(d engine.Direction) {
	w.Keys([...]string{engine.Left: kb.ArrowLeft, engine.Right: kb.ArrowRight, engine.Up: kb.ArrowUp, engine.Down: kb.ArrowDown}[d])
}

// expectMove waits for the board that follows a move: the slide, and one new tile.
func (w *window) expectMove(from position, d engine.Direction) position {
	w.T.Helper()
	w.Await(`$(".active")?.innerText.match(/Moves (\d+)/)?.[1] === %s`, strconv.Itoa(from.moves+1))
	to, slid, added := w.position(), from.board.Slide(d, engine.Classic).After, 0
	for cell := range slid.Cells() {
		if slid.At(cell) == 0 && to.board.At(cell) != 0 {
			slid = slid.With(cell, to.board.At(cell))
			added++
		}
	}
	if added != 1 || slid != to.board {
		w.T.Fatalf("%v led from %v to %v", d, from.board, to.board)
	}
	return to
}

// play makes up to limit moves with the arrow keys.
func (w *window) play(limit int) position {
	w.T.Helper()
	p := w.position()
	for ; limit > 0 && len(p.open()) > 0; limit-- {
		w.pressKey(p.open()[0])
		p = w.expectMove(p, p.open()[0])
	}
	return p
}

func (w *window) finish() position {
	w.T.Helper()
	p := w.play(999)
	w.See(activeBoard, "Game over")
	return p
}

// choose presses buttons of the newest message, one after another.
func (w *window) choose(labels ...string) {
	w.T.Helper()
	for _, label := range labels {
		w.Click(newest+" .button", label)
	}
}

// seePicture waits for the newest message to show a picture with some text.
func (w *window) seePicture(text string) {
	w.T.Helper()
	w.See(newest, text)
	w.Await(`$(%s)?.naturalWidth > 0`, newest+" .figure img")
}

func TestBrowserWholeGameByKeyboardAcrossARestart(t *testing.T) {
	c, program := realPage(t)
	w := c.open("", browsertest.Desktop())
	before := w.play(20)

	program.stop()
	w.See("#offline", "")
	w.pressKey(before.open()[0]) // A move made blind is not kept.
	eval[bool](w, `Boolean(window.oldBoard = $(".active"))`)
	program.start()
	w.Await(`$("#offline").hidden && $(".active") !== null && $(".active") !== oldBoard`)
	if after := w.position(); after != before {
		t.Fatalf("the game was %+v, and came back as %+v", before, after)
	}
	equal(t, "messages", eval[int](w, `$$(".message").length`), 1)

	end := w.finish()
	w.command("/stats")
	w.See(newest, "best score "+end.score)
	w.TabTo(".button", "New game")
	w.Keys(kb.Enter)
	w.See(activeBoard, "Score 0 · Moves 0")
	w.play(1)
}

func TestBrowserARestartBringsBackEachPlayersGame(t *testing.T) {
	c, program := realPage(t)
	one, two, three := c.open("player=1&chat=group"), c.open("player=2&chat=group", browsertest.Phone()), c.open("player=3&chat=group")
	three.choose("Play together")
	three.See(activeBoard, "Everyone here")
	one.command("/daily")
	one.See(activeBoard, "Daily puzzle")
	two.command("/solo 3")
	two.See(activeBoard, "Player 2's game")
	daily, finished, shared := one.play(3), two.finish(), three.play(2)

	program.restart(one, two, three)
	one.See(activeBoard+".private", "Daily puzzle")
	two.See(".board.mine", "Game over")
	two.See(".board.mine", "Score "+finished.score)
	three.See(activeBoard+".mine", "Moves 2")
	if one.position() != daily || three.position() != shared {
		t.Error("a game came back changed")
	}
	equal(t, "the solo game and the chat's", eval[int](two, `$$(".message").length`), 2)
	one.play(1)
}

func TestBrowserADeletedPlayerIsNotStoredAgainUntilTheyPlay(t *testing.T) {
	c, program := realPage(t)
	w := c.open("", browsertest.Phone())
	w.play(2)
	other := c.open("player=2&chat=group")
	other.command("/play")
	other.play(1)
	inGroup := c.open("player=1&chat=group")
	const id = "web:1"
	must(t, program.bot.Forget(t.Context(), id))

	program.restart(w, inGroup)
	inGroup.See(activeBoard, "Moves 1")
	w.See(newest+" .button", "Play")
	w.Do(chromedp.Reload())
	w.Await(`document.activeElement.matches(".button")`)
	if err := program.store.Export(t.Context(), io.Discard, id); !errors.Is(err, store.ErrNoPlayer) {
		t.Errorf("exporting the deleted player: %v", err)
	}
	w.Keys(kb.Enter)
	w.See(activeBoard, "Score 0 · Moves 0")
	equal(t, "messages", eval[int](w, `$$(".message").length`), 1)
}

func TestBrowserKeepsTheChosenLanguageOverARestart(t *testing.T) {
	c, program := realPage(t)
	w := c.open("player=2&chat=group", browsertest.Desktop())
	w.command("/settings")
	w.choose("Language", "Español")
	w.See("#seats", "Privado")
	program.restart(w)
	w.Do(chromedp.Reload())
	w.See("#seats", "Privado")
}

func TestBrowserThreeNewPlayersMeetTheBotOnPhones(t *testing.T) {
	c, program := realPage(t)
	one, two := c.open("player=1&chat=group", browsertest.Phone()), c.open("player=2&chat=group", browsertest.Phone())
	one.See(newest, "Hello")
	equal(t, "messages", eval[int](two, `$$(".message").length`), 1)

	two.choose("My own game")
	two.See(activeBoard, "Player 2's game")
	equal(t, "rows of buttons", eval[int](two, `$$(".active .buttons > div").length`), 3)
	equal(t, "the whole board is in view", eval[bool](two, inView, activeBoard), true)

	one.command("/daily")
	one.See(".message", "Nobody here has finished it yet")
	one.See(activeBoard+".private", "Daily puzzle")
	equal(t, "the puzzle is in view, wherever the card landed", eval[bool](one, inView, activeBoard), true)
	end := one.finish()
	one.See(activeBoard, "Score "+end.score)
	two.See(".message", "Player 1 — "+end.score)

	program.restart(one, two)
	three := c.open("player=3&chat=group", browsertest.Phone())
	three.command("/top daily")
	three.See(newest, "Player 1 — "+end.score)
	equal(t, "a second hello", strings.Contains(three.Text("#log"), "Hello"), false)
}

func TestBrowserStatsOfANamedPlayer(t *testing.T) {
	c, _ := realPage(t)
	w := c.open("player=2&chat=group", browsertest.Phone())
	w.command("/stats @player3")
	w.See("#toast", "Player 3 does not play here")
	other := c.open("player=3&chat=group")
	other.Click(".button", "Play together")
	other.play(1)
	w.command("/stats @player3")
	w.See(newest+".bot", "📊 Player 3")
}

func TestBrowserMidnightBringsAnotherDailyPuzzle(t *testing.T) {
	c, program := realPage(t)
	w := c.open("", browsertest.Phone())
	w.command("/daily")
	w.See(activeBoard, "Daily puzzle")
	yesterday := w.Text(activeBoard + " .title")
	w.finish()

	program.skip(12 * time.Hour)
	w.command("/daily")
	w.See(activeBoard, "Score 0 · Moves 0")
	if today := w.Text(activeBoard + " .title"); today == yesterday {
		t.Errorf("both puzzles are called %q", today)
	}
}

func TestBrowserSwipesPlayTheAnimatedStyle(t *testing.T) {
	c, _ := realPage(t)
	w := c.open("", browsertest.Phone())
	w.command("/settings")
	w.choose("Style", "Animated")
	w.See(newest, "Style: Animated")

	// The policy keeps a script from reading a picture back, so note each one's type as it is made.
	eval[bool](w, `{
		const create = URL.createObjectURL;
		window.types = {};
		URL.createObjectURL = (blob) => { const url = create(blob); types[url] = blob.type; return url; };
		return true;
	}`)
	p := w.position()
	for range 8 {
		d := p.open()[0]
		w.Swipe(activeBoard+" .figure", [...]browsertest.Point{engine.Left: {X: -80}, engine.Right: {X: 80}, engine.Up: {Y: -80}, engine.Down: {Y: 80}}[d])
		p = w.expectMove(p, d)
		w.Await(`$$(".active .figure img").map((img) => img.naturalWidth > 0 && types[img.src]).join() === "image/gif"`)
	}
}

func TestBrowserDailyPuzzle(t *testing.T) {
	c, _ := realPage(t)
	one, two := c.open("player=1&chat=group", browsertest.Desktop()), c.open("player=2&chat=group", browsertest.Phone())

	one.command("/daily")
	one.See(activeBoard+".private", "Daily puzzle")
	start := one.position()
	end := one.finish()
	one.See(activeBoard, "Streak 1")
	one.Click(".button", "Share")
	two.See(newest, "Player 1 scored "+end.score)
	equal(t, "boards that the other player sees", eval[int](two, `$$(".board").length`), 0)

	two.command("/daily")
	two.See(activeBoard+".private", "Daily puzzle")
	if two.position() != start || two.finish() != end {
		t.Error("the same moves made a different game for the second player")
	}
	two.Click(activeBoard+" .button", "More")
	two.Click(".button", "Standings")
	two.See(newest, "Player 1 — "+end.score)
	two.See(newest, "Player 2 — "+end.score)
}

func TestBrowserDuel(t *testing.T) {
	c, _ := realPage(t)
	one, two := c.open("player=1&chat=group", browsertest.Desktop()), c.open("player=2&chat=group", browsertest.Phone())

	one.command("/duel @player2")
	two.Click(".mentioned .button", "Accept")
	one.See(".mentioned", "has accepted")
	one.choose("Open my board")
	for _, w := range []*window{one, two} {
		w.See(activeBoard+".private", "Player 1 vs Player 2")
	}
	if one.position() != two.position() {
		t.Error("the players were dealt different boards")
	}
	end := one.finish()
	one.See(activeBoard, "when the other player has finished")
	two.finish()
	for _, w := range []*window{one, two} {
		w.See(newest, "It is a draw.")
		w.See(newest, "Player 1: "+end.score+"\nPlayer 2: "+end.score)
	}
	two.choose("Rematch")
	one.See(newest, "Player 2 challenges Player 1")
}

func TestBrowserVotedGame(t *testing.T) {
	c, _ := realPage(t)
	one, two, three := c.open("player=1&chat=group"), c.open("player=2&chat=group"), c.open("player=3&chat=group")

	three.choose("Play together")
	three.See(activeBoard, "Everyone here")
	two.command("/settings")
	two.choose("This chat's settings")
	two.See("#toast", "Only a moderator")
	one.command("/settings")
	one.choose("This chat's settings", "Mode", "Voting")
	three.See(activeBoard, "Voting")

	p := one.position()
	outvoted, winner := p.open()[0], p.open()[1]
	one.pressKey(outvoted)
	two.pressKey(winner)
	three.pressKey(winner)
	for _, w := range []*window{one, two, three} {
		w.expectMove(p, winner)
	}
}

func TestBrowserLeaderboards(t *testing.T) {
	c, _ := realPage(t)
	one, two := c.open("player=1&chat=group", browsertest.Desktop()), c.open("player=2&chat=group", browsertest.Phone())
	var rows []string
	for i, w := range []*window{one, two} {
		name := fmt.Sprint("Player ", i+1)
		w.command("/solo 3")
		w.See(activeBoard, name+"'s game")
		rows = append(rows, name+" — "+w.finish().score)
	}

	two.command("/top 3")
	for _, row := range rows {
		two.See(newest, row)
	}
	two.choose("Today")
	two.See(newest+" .title", "Today")
	two.See(newest, rows[1])

	three := c.open("player=3&chat=private", browsertest.Phone())
	three.command("/top global 3")
	three.See(newest, strings.Replace(rows[0], "Player 1", "A player", 1)) // Its name is not public.
}

func TestBrowserHintReviewAndReplay(t *testing.T) {
	c, _ := realPage(t)
	w := c.open("", browsertest.Phone())
	w.command("/new 3")
	w.Await(`$(".active .figure img").alt.split(";").length === 3`)
	w.play(10)

	w.choose("More")
	w.See(activeBoard, "Hint")
	equal(t, "the board is in view with all its buttons", eval[bool](w, inView, activeBoard), true)
	w.choose("Hint", "Yes")
	w.See("main", "Best move")
	w.See(activeBoard, "assisted")

	end := w.finish()
	w.Click(activeBoard+" .button", "More")
	w.Click(activeBoard+" .button", "Review")
	w.Await(`$(%s)?.naturalWidth > 0`, newest+":not(.board) .figure img")
	w.command("/replay")
	w.seePicture("for a score of " + end.score)
}
