//go:build linux

package app_test

import (
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	"github.com/gorilla/websocket"

	"chat2048/bot/app"
	"chat2048/bot/internal/games/contest"
	"chat2048/engine"
	"chat2048/internal/telegramtest"
)

const onlookers = 100

// BenchmarkRace has a full race swipe at random while onlookers watch, against the real program with its store on disk.
// Run it with -benchtime 1x. What the pages receive is decoded afterwards, as they share the cores with the program.
func BenchmarkRace(b *testing.B) {
	p, api := newProgram(b, buildProgram(b)), telegramtest.NewServer()
	api.EnableMainApp()
	p.set("APP_URL", "http://"+p.address, "GAME_STYLE", "auto", "TELEGRAM_TOKEN", telegramtest.Token, "TELEGRAM_API_URL", api.Listen(b))
	p.start()
	pages := gatherForRace(b, p.address, api)
	for b.Loop() {
		var racing sync.WaitGroup
		for i, page := range pages {
			page.start = time.Now().Add(pace * time.Duration(i%contest.MostRacers) / contest.MostRacers)
			racing.Go(page.record)
			if page.race.Joined {
				racing.Go(func() { page.swipe(rand.New(rand.NewPCG(1, uint64(i)))) })
			}
		}
		racing.Wait()
	}
	p.kill()

	var answers, delays []time.Duration
	var mostBytes int
	moves := map[int][]madeMove{}
	for side, page := range pages[:contest.MostRacers] {
		var waits []time.Duration
		waits, moves[side] = page.ownMoves()
		answers = append(answers, waits...)
	}
	for _, page := range pages {
		delays, mostBytes = append(delays, page.rivalDelays(moves)...), max(mostBytes, page.busiestSecond())
	}
	slices.Sort(answers)
	slices.Sort(delays)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(answers[len(answers)/2].Seconds()*1000, "own-median-ms")
	b.ReportMetric(answers[len(answers)*99/100].Seconds()*1000, "own-p99-ms")
	b.ReportMetric(delays[len(delays)/2].Seconds()*1000, "rival-median-ms")
	b.ReportMetric(delays[len(delays)*99/100].Seconds()*1000, "rival-p99-ms")
	b.ReportMetric(float64(mostBytes)/1000, "most-kB/s")
	b.ReportMetric((p.process.ProcessState.UserTime()+p.process.ProcessState.SystemTime()).Seconds()/measured.Seconds(), "cores")
}

// A racePage is a client that keeps all that it receives from its start on.
type racePage struct {
	*client
	start    time.Time
	arrivals []arrival
}

type arrival struct {
	at   time.Time
	data []byte
}

// A madeMove is one that changed its racer's board.
type madeMove struct {
	due   time.Time
	board engine.Board
}

// gatherForRace returns once the first round has begun. The racers come first, in the order of their sides.
func gatherForRace(b *testing.B, address string, api *telegramtest.Server) (pages []*racePage) {
	group, link := telegramtest.Place{Chat: -500}, ""
	api.Say(tgbotapi.User{ID: 1000, FirstName: "Host"}, group, "/play")
	eventually(b, "a board's link to the app", func() bool {
		for _, m := range api.Messages(group.Chat) {
			for _, button := range slices.Concat(m.Buttons...) {
				if to, err := url.Parse(button.URL); err == nil && strings.HasPrefix(button.Text, "Swipe") {
					link = to.Query().Get("startapp")
				}
			}
		}
		return link != ""
	})
	for i := range contest.MostRacers + onlookers {
		proof := telegramtest.LaunchData(tgbotapi.User{ID: int64(1000 + i), FirstName: "Александра Константинова"}, link, time.Now())
		c := connect(b, dial(b, websocket.DefaultDialer, "ws://"+address+"/socket"), app.Hello{Platform: "telegram", Proof: proof})
		if c.visit("Race"); i > 0 && i < contest.MostRacers {
			c.pressInRace("Join")
		}
		pages = append(pages, &racePage{client: c})
	}
	pages[0].pressInRace("Start")
	for _, page := range pages {
		page.awaitPhase(contest.InRound)
	}
	return pages
}

func (p *racePage) due(n int) time.Time { return p.start.Add(pace * time.Duration(n)) }

func (p *racePage) swipe(dice *rand.Rand) {
	for n := range int(measured / pace) {
		time.Sleep(time.Until(p.due(n)))
		move := engine.Direction(dice.IntN(int(engine.Directions)))
		_ = p.conn.WriteJSON(app.NewInput(uint64(n+1), app.Action{Do: move.String(), Game: p.state.Game})) // ownMoves misses its answer
	}
}

func (p *racePage) record() {
	for end := time.After(measured + 3*time.Second); ; {
		select {
		case data, open := <-p.inbox:
			if !open {
				return
			}
			p.arrivals = append(p.arrivals, arrival{time.Now(), data})
		case <-end:
			return
		}
	}
}

func (p *racePage) each(see func(time.Time, app.Message)) {
	for _, a := range p.arrivals {
		var m app.Message
		must(p.t, json.Unmarshal(a.data, &m))
		see(a.at, m)
	}
}

// ownMoves counts each wait from when the input was due.
func (p *racePage) ownMoves() (waits []time.Duration, moves []madeMove) {
	board := p.state.Board
	p.each(func(at time.Time, m app.Message) {
		if m.State == nil {
			return
		}
		if m.State.Board != board {
			board = m.State.Board
			moves = append(moves, madeMove{p.due(len(waits)), board})
		}
		for len(waits) < int(m.State.Done) {
			waits = append(waits, at.Sub(p.due(len(waits))))
		}
	})
	if len(waits) != int(measured/pace) {
		p.t.Fatalf("only %d swipes were answered", len(waits))
	}
	return waits, moves
}

// rivalDelays returns, for each move of a rival who was on the page, the time from when it was due until the page had it or a later one.
func (p *racePage) rivalDelays(moves map[int][]madeMove) (delays []time.Duration) {
	shown := map[int]int{} // the index of each rival's newest move
	p.each(func(at time.Time, m app.Message) {
		if m.Race == nil {
			return
		}
		before := shown
		shown = map[int]int{}
		for _, r := range m.Race.Racers {
			for i, move := range moves[r.Side] {
				if !r.You && move.board == r.Board && move.due.Before(at) {
					shown[r.Side] = i
				}
			}
			last, wasShown := before[r.Side]
			for i := last + 1; wasShown && i <= shown[r.Side]; i++ {
				delays = append(delays, at.Sub(moves[r.Side][i].due))
			}
		}
	})
	return delays
}

// busiestSecond returns the most bytes that came in any one.
func (p *racePage) busiestSecond() (most int) {
	first, sum := 0, 0
	for _, a := range p.arrivals {
		for sum += len(a.data); a.at.Sub(p.arrivals[first].at) >= time.Second; first++ {
			sum -= len(p.arrivals[first].data)
		}
		most = max(most, sum)
	}
	return most
}
