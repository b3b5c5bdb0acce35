package bot_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/store"
)

// crowd returns people other than Ann, Bo and Cy.
func crowd(n int) (all []conversation.Person) {
	for i := range n {
		all = append(all, conversation.Person{ID: 100 + i, Name: fmt.Sprint("P", i)})
	}
	return all
}

func (w world) allType(people []conversation.Person, in conversation.Room, command string) {
	for _, who := range people {
		w.platform.Type(who, in, conversation.Command{Name: command})
	}
}

// resign has Bo give up a duel against Ann, and does not wait for what follows.
func (w world) resign(meanwhile func()) {
	w.StartDuel()
	w.Pass(time.Minute)
	b := w.OpenDuel(w.Bo)
	w.Press(w.Bo, b.Message, "Resign")
	w.Pass(time.Minute)
	meanwhile()
	w.Tap(w.Bo, b.Room, "Yes")
}

func (w world) countInGroup(text string) int { return strings.Count(w.Sees(w.Cy, group).Text, text) }

func TestABoardInPlayGoesBeforeNewOnes(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		shared := w.open(w.Ann, group, "play")
		w.allType(crowd(15), group, "solo")
		w.Pass(time.Second)
		w.Push(w.Ann, shared)
		w.Pass(w.platform.Nature.GroupPace.Every)
		w.expectMoves(w.Ann, shared, 1)

		for range 100 { // the new ones are not starved by it either
			w.Push(w.Ann, w.Again(w.Ann, shared))
			w.Pass(2 * time.Second)
		}
		if n := w.countInGroup("'s game"); n != 15 {
			t.Errorf("%d of 15 solo boards were posted", n)
		}
	}, paced)
}

func TestLikeAnswersShareAMessageAndAResultGoesFirst(t *testing.T) {
	for command, answer := range map[string]string{"daily": "Nobody here has finished", "help": "How to play", "dance": "no command"} {
		onPlatform(t, chattest.New(false), func(w world) {
			var before int
			w.resign(func() {
				before = len(w.platform.Writes())
				w.allType(crowd(60), group, command)
			})
			w.Pass(w.platform.Nature.GroupPace.Every)
			w.Sees(w.Cy, group).Says("Ann wins!")
			w.Pass(time.Minute)
			var sent int
			for _, write := range w.platform.Writes()[before:] {
				if write.Kind == "send" && strings.Contains(write.View.Title+write.View.Text, answer) {
					sent++
				}
			}
			if sent == 0 || sent > 1+w.platform.Nature.GroupPace.Burst {
				t.Errorf("60 times /%s got %d messages", command, sent)
			}
		}, paced)
	}
}

// A lockedLog is a log that can be read while the bot writes it.
type lockedLog struct {
	sync.Mutex
	text bytes.Buffer
}

func (l *lockedLog) Write(p []byte) (int, error) {
	l.Lock()
	defer l.Unlock()
	return l.text.Write(p)
}

func TestAnAnswerThatIsDroppedIsLogged(t *testing.T) {
	var log lockedLog
	onPlatform(t, chattest.New(false), func(w world) {
		for i, who := range crowd(60) {
			w.platform.Type(who, group, conversation.Command{Name: fmt.Sprint("dance", i)})
		}
		w.Pass(10 * time.Minute)
		w.Stop()
		if posted, dropped := w.countInGroup("no command"), strings.Count(log.text.String(), "dropped a message"); dropped == 0 || posted+dropped != 60 {
			t.Errorf("of 60 answers, %d were posted and %d logged as dropped", posted, dropped)
		}
	}, paced, func(o *bot.Options) { o.Log = slog.New(slog.NewTextHandler(&log, nil)) })
}

func TestWhatIsOwedIsPostedOnceAfterAStop(t *testing.T) {
	for posted, owe := range map[string]func(world, func()){
		"Ann wins!": world.resign,
		"Ann scored": func(w world, outage func()) {
			b := w.Finish(w.Ann, w.OpenDaily(w.Ann))
			outage()
			w.Press(w.Ann, b.Message, "Share")
		},
		"standings are final": func(w world, outage func()) {
			w.SetChat("Daily summary", "On")
			w.Finish(w.Ann, w.OpenDaily(w.Ann))
			w.platform.Delete(w.Find(w.Cy, "🥇", group).ID) // the card, which would say so too
			outage()
			w.CrossMidnight()
			w.Pass(10 * time.Minute)
		},
	} {
		t.Run(posted, func(t *testing.T) {
			onBoth(t, func(w world) {
				owe(w, func() {
					w.platform.Before = func(_ context.Context, write chattest.Write) error {
						if write.Interaction || write.Place.Chat != chattest.GroupID {
							return nil
						}
						return errors.New("502")
					}
				})
				w.Stop()
				w.Sees(w.Cy, group).Omits(posted)
				w.platform.Before = nil
				w.Start()
				w.Restart()
				w.Pass(time.Minute)
				keys := map[string]bool{}
				for _, write := range w.platform.Writes() {
					if write.Kind == "send" && write.Place.Chat == chattest.GroupID && strings.Contains(write.View.Title+write.View.Text, posted) {
						keys[write.View.Key] = true
					}
				}
				if n := w.countInGroup(posted); n != 1 || len(keys) != 1 {
					w.T.Errorf("it was posted %d times, and tried under %d keys", n, len(keys))
				}
			})
		})
	}
}

func TestDeletingOnesDataWaitsForNoStudy(t *testing.T) {
	onBoth(t, func(w world) {
		w.Play(w.Ann, w.open(w.Ann, private, "play"), 3)
		defer bot.OccupyStudies(w.Bot)()
		w.Type(w.Ann, private, "privacy")
		w.Tap(w.Ann, private, "Delete my data")
		w.Tap(w.Ann, private, "Yes").Says("has been deleted")
		if err := w.Options.Store.Export(w.T.Context(), io.Discard, "stage:1"); !errors.Is(err, store.ErrNoPlayer) {
			w.T.Errorf("something is left: %v", err)
		}
	})
}

func TestUnplayedBoardsDoNotPileUp(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		for range 80 {
			w.platform.Type(w.Ann, group, conversation.Command{Name: "new"})
			w.Pass(100 * time.Millisecond)
		}
		w.Pass(time.Minute)
		report, err := w.Options.Store.Check(t.Context())
		if posts := w.platform.Posts(chattest.GroupID); err != nil || report.Games != 1 || len(posts) != 1 {
			t.Fatalf("%d games and %d messages are left (%v)", report.Games, len(posts), err)
		}
		w.Play(w.Ann, w.Board(w.Ann, "", group), 1)
	}, paced)
}

func TestAHangingPlatformHoldsFewGoroutines(t *testing.T) {
	const players = 1500
	synctest.Test(t, func(t *testing.T) {
		p := chattest.New(true)
		w := world{conversation.New(t, p), p}
		people, boards := crowd(players), map[int]conversation.Message{}
		w.allType(people, private, "play")
		w.Pass(time.Second)
		for _, who := range people {
			boards[who.ID] = p.Messages(who, private)[0]
		}
		var hanging atomic.Bool
		p.Before = func(ctx context.Context, _ chattest.Write) error {
			if hanging.Load() {
				<-ctx.Done()
			}
			return ctx.Err()
		}
		idle := runtime.NumGoroutine()
		hanging.Store(true)
		for n := range 3 {
			for _, who := range people {
				p.Submit(w.arrow(who, boards[who.ID], n))
			}
			if w.Pass(20 * time.Second); runtime.NumGoroutine()-idle > players/2 {
				t.Fatalf("%d goroutines wait", runtime.NumGoroutine()-idle)
			}
		}
		hanging.Store(false)
		w.Pass(time.Minute)
		for _, who := range people[:100] {
			w.expectMoves(who, conversation.Board{Message: boards[who.ID]}, w.stored(boards[who.ID]).Position.Moves)
		}
	})
}

func TestTheWelcomeComesBeforeTheFirstBoard(t *testing.T) {
	platform := chattest.New(false)
	platform.Before = func(_ context.Context, w chattest.Write) error {
		if strings.Contains(w.View.Text, "Welcome") {
			time.Sleep(5 * time.Second) // on the test's own clock
		}
		return nil
	}
	onPlatform(t, platform, func(w world) {
		w.allType([]conversation.Person{w.Ann}, private, "start")
		w.Pass(time.Minute)
		if posts := platform.Posts(chattest.ChatID(w.Ann, private)); len(posts) != 2 || !strings.Contains(posts[0].Text, "Welcome") {
			t.Fatalf("want the welcome and then the board, got %v", posts)
		}
	})
}

func TestAGamesReplayReplacesItsLastOne(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.Push(w.Ann, w.open(w.Ann, group, "play"))
		for _, who := range []conversation.Person{w.Ann, w.Bo} {
			w.Type(who, group, "replay")
			w.Pass(time.Minute)
		}
		if n := w.countInGroup("Replay:"); n != 1 {
			t.Fatalf("%d replays are in the chat, want 1", n)
		}
	})
}
