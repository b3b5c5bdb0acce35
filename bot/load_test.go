package bot_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"chat2048/bot"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/store"
)

// A hall is a platform that costs next to nothing, so that benchmarks measure the bot and its store.
// Each player has a private chat, and every write comes through an interaction.
type hall struct {
	*memory
	events atomic.Int64
}

// A visit is an interaction that reports what the bot did with it.
type visit chan chat.View

func (v visit) Acknowledge(context.Context, string) error { return v.show(chat.View{}) }
func (v visit) Expires() time.Time                        { return time.Now().Add(time.Hour) }

func (v visit) Send(_ context.Context, view chat.View) (chat.MessageID, error) {
	return "board", v.show(view)
}

func (v visit) Edit(_ context.Context, _ chat.MessageID, view chat.View) error { return v.show(view) }

func (v visit) show(view chat.View) error {
	select {
	case v <- view:
	default:
	}
	return nil
}

func openHall(b *testing.B, options store.Options, style string) (*hall, *bot.Bot) {
	b.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	s, err := store.Open(ctx, options)
	if err != nil {
		b.Fatal(err)
	}
	core, err := bot.New(bot.Options{Store: s, Style: style})
	if err != nil {
		b.Fatal(err)
	}
	h, ended := &hall{memory: chattest.New(true)}, make(chan error)
	core.Add(h)
	go func() { ended <- core.Run(ctx) }()
	b.Cleanup(func() {
		cancel()
		if err := errors.Join(<-ended, s.Close()); err != nil {
			b.Error(err)
		}
	})
	for h.Core() == nil {
		runtime.Gosched()
	}
	return h, core
}

// do submits a player's event and waits for its answer.
func (h *hall) do(b *testing.B, player int, e chat.Event) chat.View {
	v, id := make(visit, 1), strconv.Itoa(player)
	e.ID, e.Responder = fmt.Sprintf("%012d", h.events.Add(1)), v
	e.Chat, e.User = chat.Chat{ID: id, Private: true}, chat.User{ID: chat.UserID(id), Name: "Player " + id}
	if err := <-h.Core().Submit(e); err != nil {
		b.Error(err)
	}
	return <-v
}

// seat opens a game, and returns a function that presses its next arrow and starts another game when it is over.
func (h *hall) seat(b *testing.B, player int) (press func()) {
	var board conversation.Message
	play := func() {
		for board.Buttons = nil; board.Buttons == nil; { // a board that is busy answers with a notice
			board = chattest.Posted{View: h.do(b, player, chat.Event{Kind: chat.Typed, Command: "play"})}.Seen()
		}
	}
	play()
	n := 0
	return func() {
		n++
		arrow, _ := board.Button(conversation.Arrow(circle(n)))
		if shown := h.do(b, player, chat.Event{Kind: chat.Pressed, Message: "board", Data: arrow.Data}); strings.Contains(shown.Text, "Game over") {
			play()
		}
	}
}

// measure has the players press as fast as they are answered, b.N times in all.
func (h *hall) measure(b *testing.B, players int) {
	b.Helper()
	presses := make([]func(), players)
	for i := range presses {
		presses[i] = h.seat(b, i)
	}
	waits := make([]time.Duration, b.N)
	var next atomic.Int64
	var all sync.WaitGroup
	b.ResetTimer()
	for _, press := range presses {
		all.Go(func() {
			for i := int(next.Add(1)) - 1; i < b.N; i = int(next.Add(1)) - 1 {
				start := time.Now()
				press()
				waits[i] = time.Since(start)
			}
		})
	}
	all.Wait()
	b.StopTimer()
	slices.Sort(waits)
	b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "presses/s")
	b.ReportMetric(waits[b.N/2].Seconds()*1000, "p50-ms")
	b.ReportMetric(waits[b.N*99/100].Seconds()*1000, "p99-ms")
}

func inFile(b *testing.B) store.Options {
	return store.Options{Path: filepath.Join(b.TempDir(), "games.db")}
}

// BenchmarkLoad measures a press from its event to its answer: the commit, the board and its picture.
func BenchmarkLoad(b *testing.B) { load(b, inFile) }

func load(b *testing.B, fresh func(*testing.B) store.Options) {
	b.Helper()
	for _, run := range []struct {
		style   string
		players int
	}{{"text", 1}, {"text", 500}, {"picture", 500}, {"animated", 500}} {
		b.Run(fmt.Sprintf("%s/%d players", run.style, run.players), func(b *testing.B) {
			h, _ := openHall(b, fresh(b), run.style)
			h.measure(b, run.players)
		})
	}
}

// BenchmarkPressBesideSearches compares a lone player's presses on an idle bot with those
// on one whose pools are kept full of hints and reviews.
func BenchmarkPressBesideSearches(b *testing.B) {
	for _, pools := range []string{"idle", "full"} {
		b.Run(pools, func(b *testing.B) {
			h, core := openHall(b, inFile(b), "text")
			if pools == "full" {
				defer bot.FillPools(core)()
			}
			h.measure(b, 1)
		})
	}
}
