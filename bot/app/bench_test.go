//go:build linux

package app_test

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	"github.com/gorilla/websocket"

	"chat2048/bot/app"
	"chat2048/internal/telegramtest"
)

const (
	movesASecond = 6
	// benchSeconds is long enough for every chat's board to be redrawn in mid-play.
	benchSeconds = 35
)

// BenchmarkSockets has players swipe on games of their own, against the real program with its store
// on disk and its chats' boards following. Each keeps to their pace whether or not answers come, and
// starts a new game when one ends. Run it with -benchtime 1x. The memory and CPU are the program's alone.
func BenchmarkSockets(b *testing.B) {
	path := buildProgram(b)
	for _, players := range []int{500, 1000} {
		b.Run(strconv.Itoa(players), func(b *testing.B) {
			p := newProgram(b, path)
			p.set("APP_URL", "http://"+p.address, "GAME_STYLE", "auto",
				"TELEGRAM_TOKEN", telegramtest.Token, "TELEGRAM_API_URL", telegramtest.NewServer().Listen(b))
			p.start()
			var waits []time.Duration
			for b.Loop() {
				waits = swipeTogether(b, p.address, players)
			}
			status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.process.Process.Pid))
			must(b, err)
			peak, _ := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(status)[1]), 64)
			p.kill()
			used := p.process.ProcessState.UserTime() + p.process.ProcessState.SystemTime()

			slices.Sort(waits)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(waits[len(waits)*99/100].Seconds()*1000, "p99-ms")
			b.ReportMetric(peak*1024/1e6, "peak-MB")
			b.ReportMetric(float64(used.Microseconds())/float64(len(waits)), "CPU-µs/move")
		})
	}
}

// swipeTogether returns how long each input waited for its answer.
func swipeTogether(b *testing.B, address string, players int) []time.Duration {
	conns := make([]*websocket.Conn, players)
	for i := range conns {
		conns[i] = dial(b, websocket.DefaultDialer, "ws://"+address+"/socket")
		proof := telegramtest.LaunchData(tgbotapi.User{ID: int64(1000 + i), FirstName: "Player"}, "", time.Now())
		must(b, conns[i].WriteJSON(app.Hello{Platform: "telegram", Proof: proof}))
	}
	const pace = time.Second / movesASecond
	waits, start := make([][]time.Duration, players), time.Now().Add(2*time.Second)
	var playing sync.WaitGroup
	for i, conn := range conns {
		playing.Go(func() { waits[i] = swipeAtPace(b, conn, start.Add(pace*time.Duration(i)/time.Duration(players)), pace) })
	}
	playing.Wait()
	return slices.Concat(waits...)
}

// swipeAtPace counts each wait from when the input was due. It decodes no more than it must, as it shares the cores with the program.
func swipeAtPace(b *testing.B, conn *websocket.Conn, start time.Time, pace time.Duration) (waits []time.Duration) {
	const count = movesASecond * benchSeconds
	due := func(n int) time.Time { return start.Add(pace * time.Duration(n)) }
	var mu sync.Mutex
	var game string
	var over bool
	go func() {
		for n := range count {
			time.Sleep(time.Until(due(n)))
			mu.Lock()
			input := app.NewInput(uint64(n+1), app.Action{Do: circling(n), Game: game})
			if over {
				input.Do, over = "new", false
			}
			mu.Unlock()
			_ = conn.WriteJSON(input) // the reader reports a failure
		}
	}()
	var message bytes.Buffer
	for len(waits) < count {
		_, r, err := conn.NextReader()
		if message.Reset(); err == nil {
			_, err = message.ReadFrom(r)
		}
		if err != nil {
			b.Error(err)
			return waits
		}
		_, state, _ := bytes.Cut(message.Bytes(), []byte(`"state":{"done":`))
		number, rest, isState := bytes.Cut(state, []byte(`,"game":"`))
		if !isState {
			continue
		}
		for done, _ := strconv.Atoi(string(number)); len(waits) < done; {
			waits = append(waits, time.Since(due(len(waits))))
		}
		mu.Lock()
		game, over = string(rest[:bytes.IndexByte(rest, '"')]), bytes.Contains(rest, []byte(`"result":`))
		mu.Unlock()
	}
	return waits
}
