package app_test

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/app"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/bot/internal/games"
	"chat2048/store"
)

// A launcher is a platform like Discord: Swipe is a press, which gets a sign-in link, and a proof opens an Activity.
type launcher struct {
	*chattest.Platform
	chat.AppHost
}

func (launcher) AppURL() string { return "https://play.example/2048/" }

func (launcher) AppSetup(context.Context) chat.AppSetup { return chat.AppSetup{StaysOpen: true} }

func newLauncherWorld(t *testing.T, where store.Options) *world {
	h := host{chattest.New(true)}
	return newWorldOn(t, where, h, launcher{h.Platform, h})
}

func withLauncher(t *testing.T, test func(*world)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		w := newLauncherWorld(t, store.Options{Path: filepath.Join(t.TempDir(), "games.db")})
		synctest.Wait()
		test(w)
	})
}

// pressSwipe returns the secret of the sign-in link that answers it.
func (w *world) pressSwipe(who person, board conversation.Message) (secret string) {
	w.Helper()
	before := len(w.host.Messages(who, board.Room))
	w.host.Press(who, board, w.button(board, "Swipe"))
	eventually(w, "the link", func() bool { return len(w.host.Messages(who, board.Room)) > before })
	secret, ok := strings.CutPrefix(w.button(w.host.Messages(who, board.Room)[before], "Open in browser").URL, "https://play.example/2048/#signin=")
	if !ok {
		w.Fatalf("the link is %q", secret)
	}
	return secret
}

func (w *world) expectUsed(hello app.Hello) {
	w.Helper()
	w.expectFarewell(w.connect(hello), "For a new one, press the Swipe button")
}

func TestALinkSignsItsPlayerInOnce(t *testing.T) {
	withLauncher(t, func(w *world) {
		board := w.say(ann, group, "solo")
		secret, later, bos := w.pressSwipe(ann, board), w.pressSwipe(ann, board), w.pressSwipe(bo, board)
		if seen := w.host.Messages(cy, group); len(seen) != 1 {
			w.Errorf("others see %+v", seen)
		}
		w.stop()
		w.start()

		w.connect(app.Hello{Secret: secret, Holder: "a"}).conn.Close() // as if its welcome had been lost
		c := w.connect(app.Hello{Secret: secret, Holder: "a"})
		c.move()
		w.expect(c.state.Title, "Ann's game")
		w.expect(w.connect(app.Hello{Secret: bos}).state.Title, "Bo's game")
		for _, hello := range []app.Hello{
			{Secret: secret, Holder: "b"}, {Secret: secret}, {Secret: bos}, {Secret: later[:len(later)-1]}, {Secret: "\x00"}, {Secret: strings.Repeat("a", 7000)},
		} {
			w.expectUsed(hello)
		}
		if again := w.connect(app.Hello{Secret: later}); again.state.Moves != 1 {
			w.Errorf("her second link leads to %+v", again.state)
		}

		w.stop()
		stored, err := os.ReadFile(w.where.Path)
		must(w, err)
		if _, random, _ := strings.Cut(secret, "."); strings.Contains(string(stored)+w.log.text.String(), random) {
			w.Error("the store or the log holds the secret")
		}
	})
}

func TestALinkEndsAfterTenMinutesAndItsSignInLasts(t *testing.T) {
	withLauncher(t, func(w *world) {
		board := w.say(ann, group, "play")
		first, second := w.pressSwipe(bo, board), w.pressSwipe(bo, board)
		w.say(ann, group, "new 5")
		pass(games.LaunchLife - time.Minute)
		c := w.connect(app.Hello{Secret: first, Holder: "a"})
		if c.state.Board.Size() != 5 {
			w.Errorf("the link to a replaced game leads to %+v", c.state)
		}
		w.pressSwipe(bo, w.say(bo, group, "solo"))
		pass(time.Minute)
		w.expectUsed(app.Hello{Secret: first, Holder: "a"})
		w.expectUsed(app.Hello{Secret: second})
		w.connect(app.Hello{Ticket: c.ticket, Reloaded: true}).move()
	})
}

func TestDeletionEndsAPlayersLinks(t *testing.T) {
	withLauncher(t, func(w *world) {
		board := w.say(ann, group, "play")
		secret := w.pressSwipe(bo, board)
		must(w, w.games.Forget(w.Context(), "stage:2"))
		next := w.pressSwipe(bo, board)
		w.expectUsed(app.Hello{Secret: secret})
		w.connect(app.Hello{Secret: next}).move()
	})
}

// follow waits for the news of a launch, and asks for its game.
func (c *client) follow() {
	c.t.Helper()
	c.until(func(m app.Message) bool { return m.Launched })
	c.show(app.Screen{Name: "launch"})
}

func TestSwipeSwitchesAnOpenActivityAndNoBrowser(t *testing.T) {
	withLauncher(t, func(w *world) {
		solo, shared := w.say(ann, private, "solo"), w.say(ann, group, "play 3")
		tab := w.connect(app.Hello{Secret: w.pressSwipe(ann, solo)})
		activity := w.connect(helloOf(ann, ""))
		expectNoLaunch := func(c *client) {
			w.Helper()
			for pass(time.Second); len(c.inbox) > 0; {
				if c.next().Launched {
					w.Error("the page is told to switch")
				}
			}
		}
		w.pressSwipe(bo, shared)
		expectNoLaunch(activity)

		w.pressSwipe(ann, shared)
		if activity.follow(); activity.move().State.Board.Size() != 3 {
			w.Errorf("the Activity has %+v", activity.state)
		}
		w.expect(strings.Join(labelsIn(activity.visit()), " "), "The group's game")
		expectNoLaunch(tab)
		activity = w.connect(app.Hello{Ticket: activity.ticket, Reloaded: true})
		expectNoLaunch(activity)

		activity.conn.Close()
		w.pressSwipe(ann, solo)
		activity = w.connect(app.Hello{Ticket: activity.ticket})
		if activity.follow(); activity.state.Game != tab.state.Game {
			w.Errorf("after a press while it had no socket, the Activity has %+v", activity.state)
		}
	})
}
