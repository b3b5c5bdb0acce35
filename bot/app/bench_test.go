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
	"sync/atomic"
	"testing"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	"github.com/gorilla/websocket"

	"chat2048/bot/app"
	"chat2048/internal/telegramtest"
)

const (
	pace = time.Second / 6
	// The players come during the ramp. What is measured after it is long enough for every chat's board to be redrawn in mid-play.
	ramp, measured = 10 * time.Second, 35 * time.Second
)

// BenchmarkSockets has players swipe on games of their own, against the real program with its store on disk
// and its chats' pictures following. Each circles at their pace whether or not answers come. On 5×5 that lasts
// for minutes, as a person's game does. On 4×4 a game ends, is ranked and is replaced after some 20 seconds.
// Run it with -benchtime 1x. The memory and CPU are the program's alone, from its start to its end.
func BenchmarkSockets(b *testing.B) {
	path := buildProgram(b)
	for _, load := range []struct{ players, size int }{{500, 5}, {1000, 5}, {500, 4}} {
		b.Run(fmt.Sprintf("%d_on_%dx%[2]d", load.players, load.size), func(b *testing.B) {
			p := newProgram(b, path)
			p.set("APP_URL", "http://"+p.address, "GAME_STYLE", "auto",
				"TELEGRAM_TOKEN", telegramtest.Token, "TELEGRAM_API_URL", telegramtest.NewServer().Listen(b))
			p.start()
			var waits []time.Duration
			var swipes int
			for b.Loop() {
				waits, swipes = swipeTogether(b, p.address, load.players, load.size)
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
			b.ReportMetric(used.Seconds()*1e6/float64(swipes), "cpu-µs/swipe")
			b.ReportMetric(used.Seconds()/(measured+ramp/2).Seconds(), "cores")
		})
	}
}

// swipeTogether returns how long each measured input waited for its answer, and how many inputs there were in all.
func swipeTogether(b *testing.B, address string, players, size int) ([]time.Duration, int) {
	conns := make([]*websocket.Conn, players)
	for i := range conns {
		conns[i] = dial(b, websocket.DefaultDialer, "ws://"+address+"/socket")
		proof := telegramtest.LaunchData(tgbotapi.User{ID: int64(1000 + i), FirstName: "Player"}, "", time.Now())
		must(b, conns[i].WriteJSON(app.Hello{Platform: "telegram", Proof: proof}))
	}
	waits, start := make([][]time.Duration, players), time.Now().Add(2*time.Second)
	var playing sync.WaitGroup
	var swipes atomic.Int64
	for i, conn := range conns {
		playing.Go(func() {
			late := ramp * time.Duration(i) / time.Duration(players)
			unmeasured := int((ramp - late) / pace)
			all := swipeAtPace(b, conn, size, start.Add(late), unmeasured+int(measured/pace))
			swipes.Add(int64(len(all)))
			waits[i] = all[min(unmeasured, len(all)):]
		})
	}
	playing.Wait()
	return slices.Concat(waits...), int(swipes.Load())
}

// swipeAtPace counts each wait from when the input was due. It decodes no more than it must, as it shares the cores with the program.
func swipeAtPace(b *testing.B, conn *websocket.Conn, size int, start time.Time, count int) (waits []time.Duration) {
	due := func(n int) time.Time { return start.Add(pace * time.Duration(n)) }
	var mu sync.Mutex
	var game string
	var over bool
	go func() {
		for n := range count {
			time.Sleep(time.Until(due(n)))
			mu.Lock()
			input := app.NewInput(uint64(n+1), app.Action{Do: circling(n), Game: game})
			if over || n == 0 {
				input.Do, input.Size, over = "new", size, false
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
