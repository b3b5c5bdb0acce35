package bot_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"chat2048/bot"
	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/engine"
)

// arrow returns a press of the nth of the four arrows in a circle, which is rarely blocked.
func (w world) arrow(who conversation.Person, m conversation.Message, n int) chat.Event {
	b, _ := m.Button(conversation.Arrow(circle(n)))
	e := w.platform.Event(chat.Pressed, who, m.Room)
	e.Message, e.Data = chat.MessageID(m.ID), b.Data
	return e
}

func circle(n int) engine.Direction {
	return []engine.Direction{engine.Left, engine.Down, engine.Right, engine.Up}[n%4]
}

// failNext makes the next write through the chat fail.
func (w world) failNext(err error) {
	var done atomic.Bool
	w.platform.Before = func(context.Context, chattest.Write) error {
		if done.Swap(true) {
			return nil
		}
		return err
	}
}

func TestABurstCostsFewEditsAndGetsToasts(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		b := w.open(w.Ann, group, "play", ":6")
		for n := range 40 {
			w.platform.Submit(w.arrow(w.Ann, b.Message, n))
			w.Pass(100 * time.Millisecond)
		}
		w.Pass(10 * time.Second)
		w.expectMoves(w.Ann, b, w.stored(b.Message).Position.Moves)
		if writes, toasts := w.platform.Writes(), w.platform.Toasts(w.Ann); len(writes) > 6 || len(toasts) < 30 || !strings.Contains(toasts[0], "Score") {
			t.Errorf("%d writes, and the toasts %q", len(writes), toasts)
		}
	}, paced)
}

func TestAFloodOfCommandsDoesNotStarveTheBoards(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		ann, bo := w.open(w.Ann, group, "solo"), w.open(w.Bo, group, "solo")
		for n := range 300 { // each has an answer of its own
			w.platform.Type(w.Cy, group, conversation.Command{Name: "help" + strconv.Itoa(n)})
		}
		w.Pass(time.Second)
		w.Push(w.Ann, ann)
		w.Push(w.Bo, bo)
		w.Pass(3 * w.platform.Nature.GroupPace.Every)
		w.expectMoves(w.Ann, ann, 1)
		w.expectMoves(w.Bo, bo, 1)

		w.Pass(10 * time.Minute)
		writes := w.platform.Writes()
		for i := range len(writes) - 20 {
			if writes[i+20].At.Sub(writes[i].At) < time.Minute {
				t.Fatal("more than 20 writes in a minute")
			}
		}
	}, paced)
}

func TestOnePlayersFloodIsCutOff(t *testing.T) {
	onBoth(t, func(w world) {
		flooded, other := w.open(w.Ann, private, "play", ":6"), w.open(w.Bo, private, "play")
		w.During(w.Ann, func() {
			for n := range 300 {
				w.platform.Submit(w.arrow(w.Ann, flooded.Message, n))
			}
		}).Says("too fast")
		w.Play(w.Bo, other, 1)
		if moves := w.stored(flooded.Message).Position.Moves; moves < 90 || moves > 100 {
			w.T.Errorf("%d moves of the flood were made", moves)
		}
	}, paced)
}

func TestRetryAfterIsObeyedWithoutPacing(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		b := w.open(w.Ann, group, "play")
		w.failNext(&chat.FloodError{RetryAfter: 30 * time.Second})
		w.Push(w.Ann, b)
		refused := len(w.platform.Writes())
		w.Type(w.Ann, group, "help")
		if w.Pass(29 * time.Second); len(w.platform.Writes()) != refused {
			t.Fatal("the chat was written to during the pause")
		}
		w.During(w.Ann, func() { w.Pass(time.Second) }).Says("Moves 1", "How to play")
	})
}

func TestABoardThatIsGoneIsPostedAgain(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.open(w.Ann, group, "play")
		w.platform.Delete(b.ID)
		w.Push(w.Ann, b).Says("Moves 1")
		w.Play(w.Ann, w.Board(w.Ann, "", group), 1)
	})
}

func TestABoardThatIsBehindIsRedrawnAtStartUp(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		b := w.open(w.Ann, group, "play")
		w.platform.Before = func(context.Context, chattest.Write) error { return errors.New("502") }
		w.Push(w.Ann, b)
		w.Pass(5 * time.Minute)
		if n := len(w.platform.Writes()); n < 10 || n > 30 {
			t.Errorf("%d attempts in five minutes", n)
		}
		w.Stop()
		w.platform.Before = nil
		w.Start()
		w.expectMoves(w.Ann, b, 1)

		writes := len(w.platform.Writes())
		if w.Restart(); len(w.platform.Writes()) != writes {
			t.Error("a board that was up to date was redrawn")
		}
	})
}

func TestAChatThatRefusesIsLeftAloneUntilItIsUsed(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.SetChat("Mode", "Voting")
		b := w.open(w.Ann, group, "play")
		w.failNext(chat.ErrRefused)
		w.Push(w.Ann, b)
		writes := len(w.platform.Writes())
		w.Pass(time.Minute)
		if w.Restart(); len(w.platform.Writes()) != writes {
			t.Errorf("it was written to: %+v", w.platform.Writes()[writes:])
		}
		w.Type(w.Ann, group, "play").Says("Moves 1")
	})
}

func TestARefusedPictureFallsBackAndIsNamed(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.platform.Before = func(_ context.Context, write chattest.Write) error {
			if write.View.File != nil {
				return &chat.NoPicturesError{Permission: "Send Photos"}
			}
			return nil
		}
		w.During(w.Ann, func() {
			w.Type(w.Ann, group, "play")
			w.Pass(time.Second)
		}).Says("Moves 0", "Send Photos")
	}, func(o *bot.Options) { o.Style = "picture" })
}

func TestAChatThatMovesKeepsItsGames(t *testing.T) {
	for _, learnt := range []string{"from an event", "from an error"} {
		onPlatform(t, chattest.New(false), func(w world) {
			b := w.Play(w.Bo, w.Play(w.Ann, w.open(w.Ann, group, "play"), 2), 1)
			if learnt == "from an error" {
				w.failNext(&chat.MovedError{To: "super"})
				w.Push(w.Bo, b)
			}
			w.platform.Adjust = func(e *chat.Event) { e.Chat.ID = "super" }
			for range 2 {
				moved := w.platform.Event(chat.Moved, conversation.Person{}, group)
				moved.MovedFrom = chattest.GroupID
				w.Pass(time.Second)
				w.Must(<-w.platform.Submit(moved))
			}
			w.Type(w.Bo, group, "stats")
			posts := w.platform.Posts("super")
			if shown, _ := conversation.ReadBoard(posts[0].Seen()); len(posts) != 2 || shown.Moves < 3 || !strings.Contains(posts[1].Text, "Together") {
				t.Errorf("%s: the new chat holds %+v", learnt, posts)
			}
		})
	}
}

func TestALookupOfRightsHoldsUpNobodyElse(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.Play(w.Bo, w.open(w.Bo, group, "play"), 1)
		own := w.open(w.Cy, group, "solo")
		w.platform.Before = func(ctx context.Context, write chattest.Write) error {
			if write.Kind == "lookup" {
				return backoff.Sleep(ctx, 2*time.Second)
			}
			return nil
		}
		w.Type(w.Ann, group, "new", ":6")
		w.Type(w.Ann, group, "move", ":ldru")
		w.Play(w.Cy, own, 2)
		w.Pass(2 * time.Second)
		if b := w.Board(w.Ann, "", group); b.Tiles.Size() != 6 || b.Moves == 0 {
			t.Errorf("Ann's two commands lost their order:\n%s", b.Text)
		}
	})
}

func TestAPanicCostsOneEvent(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		b := w.open(w.Ann, group, "play", ":6")
		broken := w.platform.Event(chat.Reacted, w.Ann, group)
		broken.Message, broken.Direction = chat.MessageID(b.ID), 99
		var results []<-chan error
		for _, e := range []chat.Event{w.arrow(w.Ann, b.Message, 0), w.arrow(w.Ann, b.Message, 1), broken, w.arrow(w.Ann, b.Message, 2)} {
			results = append(results, w.platform.Submit(e))
		}
		for _, result := range results {
			w.Must(<-result)
		}
		if w.Pass(time.Second); w.stored(b.Message).Position != w.replayed(b.Message, circle(0), circle(1), circle(2)) {
			t.Error("the presses around the panic were not all made")
		}
	})
}

func TestAMoveThatCannotBeSavedIsNotConfirmed(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.open(w.Ann, private, "play")
		w.Must(w.Options.Store.Close())
		w.During(w.Ann, func() {
			if err := <-w.platform.Submit(w.arrow(w.Ann, b.Message, 0)); err == nil {
				w.T.Error("the press was confirmed")
			}
		}).Says("not saved").Omits("Moves 1")
		if report, ok := w.Bot.Ready(context.Background()); ok {
			w.T.Errorf("ready: %s", report)
		}
		w.Restart()
		w.Play(w.Ann, b, 1)
	})
}

func TestASlowJobSaysThatItIsWorking(t *testing.T) {
	onBoth(t, func(w world) {
		w.Play(w.Ann, w.open(w.Ann, private, "play"), 5)
		release := bot.OccupyStudies(w.Bot)
		w.Type(w.Ann, private, "review")
		w.During(w.Ann, func() { w.Pass(time.Second) }).Says("Working on it")
		w.Type(w.Ann, private, "replay").Says("busy")
		w.Type(w.Ann, private, "hint").Says("💡")
		w.During(w.Ann, release).Says("Review of", "Skill")
		w.Sees(w.Ann, private).Omits("Working on it")
	})
}

func TestMetricsCountWhatHappened(t *testing.T) {
	registry := prometheus.NewPedanticRegistry()
	onPlatform(t, chattest.New(false), func(w world) {
		b := w.open(w.Ann, group, "play")
		w.failNext(&chat.FloodError{RetryAfter: time.Second})
		press := w.arrow(w.Ann, b.Message, 0)
		w.Must(errors.Join(<-w.platform.Submit(press), <-w.platform.Submit(press), <-w.platform.Submit(w.arrow(w.Ann, b.Message, 2))))
		w.Pass(time.Minute)
		if held := bot.Held(w.Bot); held != 0 {
			t.Errorf("an idle game holds %d things", held)
		}
		page := httptest.NewRecorder()
		promhttp.HandlerFor(registry, promhttp.HandlerOpts{}).ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
		text := page.Body.String()
		for _, want := range []string{
			`events_total{kind="press",platform="stage",result="applied"} 2`, `events_total{kind="press",platform="stage",result="repeated"} 1`,
			`rate_limited_total{platform="stage"} 1`, `link_up{link="memory",platform="stage"} 1`, `queue_depth{queue="boards"} 0`,
			`redraw_seconds_count{platform="stage"} 2`,
		} {
			if !strings.Contains(text, "chat2048_"+want+"\n") {
				t.Errorf("want %s in:\n%s", want, text)
			}
		}
	}, func(o *bot.Options) { o.Metrics = registry })
}

func TestAFinishedBoardIsDrawnThoughANewGameHasBegun(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		b := w.open(w.Ann, group, "play", ":3")
		for n := 0; !w.stored(b.Message).Position.Board.Stuck(engine.Classic); n++ {
			w.Must(<-w.platform.Submit(w.arrow(w.Ann, b.Message, n)))
			w.Pass(50 * time.Millisecond)
		}
		w.Type(w.Bo, group, "play")
		w.Pass(time.Minute)
		w.Sees(w.Ann, group).Says("Game over", "Moves 0")
	}, paced)
}

func TestARepeatedSendKeepsItsKeyAndIsFollowedByAnEdit(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.failNext(context.DeadlineExceeded)
		w.Type(w.Ann, group, "play")
		w.Type(w.Ann, group, "move", ":ldru")
		w.Pass(time.Second)
		if all := w.platform.Writes(); len(all) != 3 || all[0].View.Key != all[1].View.Key || all[2].Kind != "edit" {
			t.Errorf("the writes were %+v", all)
		}
	})
}

func TestACommandPostsItsBoardWhereTheChatRefusesEdits(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.open(w.Ann, group, "play")
		w.Pass(time.Minute)
		w.platform.Before = func(_ context.Context, write chattest.Write) error {
			if write.Interaction {
				return nil
			}
			return chat.ErrRefused
		}
		w.Type(w.Ann, group, "move", ":ldru")
		if b := w.Board(w.Ann, "", group); b.Moves == 0 {
			t.Errorf("the board is behind:\n%s", b.Text)
		}
	})
}
