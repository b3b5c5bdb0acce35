//go:build postgres

package bot_test

import (
	"context"
	"math/rand/v2"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/internal/pgtest"
)

// A peer is one process's link to a platform that it shares with another.
type peer struct {
	onPostgreSQL
	core atomic.Pointer[chat.Core]
}

func (p *peer) Platform() chat.Platform { return p }

func (p *peer) Run(ctx context.Context, core chat.Core) error {
	p.core.Store(&core)
	<-ctx.Done()
	return nil
}

// A balancer hands events to two peers in turn.
type balancer struct {
	chat.Core
	peers [2]*peer
	turn  int
}

func (b *balancer) Submit(e chat.Event) <-chan error {
	b.turn++
	return (*b.peers[b.turn%2].core.Load()).Submit(e)
}

// A pair is two bots on one database and one platform.
type pair struct {
	world
	other  *conversation.World
	proxy  *pgtest.Proxy
	random *rand.Rand
}

func onTwoBots(t *testing.T, scenario func(pair)) {
	server := pgtest.Start(t)
	forBoth(t, func(t *testing.T, interactive bool) {
		proxy := pgtest.StartProxy(t, server.URL(t))
		synctest.Test(t, func(t *testing.T) {
			platform := chattest.New(interactive)
			shared := onPostgreSQL{platform, proxy.URL}
			b := &balancer{peers: [2]*peer{{onPostgreSQL: shared}, {onPostgreSQL: shared}}}
			go func() { _ = platform.Run(t.Context(), b) }()
			scenario(pair{world{conversation.New(t, b.peers[0]), platform}, conversation.New(t, b.peers[1]), proxy, rand.New(rand.NewPCG(1, 2))})
		})
	})
}

// slowAndForward delays each write, and checks that no board goes backwards as they land.
func slowAndForward(t *testing.T) func(context.Context, chattest.Write) error {
	var mu sync.Mutex
	furthest := map[chat.MessageID]int{}
	return func(ctx context.Context, w chattest.Write) error {
		shown, isBoard := conversation.ReadBoard(chattest.Posted{View: w.View}.Seen())
		if strings.Contains(w.View.Title+w.View.Text, "wins!") && !isBoard {
			return backoff.Sleep(ctx, 12*time.Second) // long enough for both bots to find it still owed
		}
		err := backoff.Sleep(ctx, time.Duration(shown.Moves*37%90)*time.Millisecond)
		mu.Lock()
		defer mu.Unlock()
		if err == nil && isBoard && w.Kind == "edit" {
			if shown.Moves < furthest[w.Message] {
				t.Errorf("message %s: move %d after %d", w.Message, shown.Moves, furthest[w.Message])
			}
			furthest[w.Message] = shown.Moves
		}
		return err
	}
}

// deliver gives each event to both bots at once, and again until both have confirmed it.
func (p pair) deliver(events []chat.Event, meanwhile func()) {
	var answers []<-chan error
	for _, e := range events {
		answers = append(answers, p.platform.Submit(e), p.platform.Submit(e))
	}
	meanwhile()
	for i, answer := range answers {
		for tries := 0; <-answer != nil; tries++ {
			if answer = p.platform.Submit(events[i/2]); tries == 10 {
				p.T.Fatalf("event %s is never saved", events[i/2].ID)
			}
		}
	}
}

// mishap returns what goes wrong during a step.
func (p pair) mishap(step int) func() {
	switch step % 12 {
	case 3:
		p.proxy.LoseCommit(pgtest.Loss{})
	case 5:
		return p.other.Restart
	case 7:
		p.proxy.LoseCommit(pgtest.Loss{Request: true})
	case 9:
		return func() {
			p.proxy.Cut()
			p.Pass(time.Second)
			p.proxy.Mend()
		}
	}
	return func() {}
}

// press has all of each table's players press one arrow, so that their order does not matter.
// Their presses make as many moves, or one if the first table votes on them.
func (p pair) press(tables []*table, step int, voting bool) {
	var events []chat.Event
	for i, tb := range tables {
		n := p.random.IntN(4)
		for j, who := range tb.players {
			if events = append(events, p.arrow(who, tb.board, n)); j == 0 || i > 0 || !voting {
				tb.accepted = append(tb.accepted, circle(n))
			}
		}
	}
	p.deliver(events, p.mishap(step))
	p.Pass(time.Duration(p.random.IntN(120)) * time.Millisecond)
}

func (p pair) expectSettled(tables []*table) {
	p.T.Helper()
	p.Pass(30 * time.Second)
	for _, tb := range tables {
		want, shown := p.replayed(tb.board, tb.accepted...), p.Again(tb.players[0], conversation.Board{Message: tb.board})
		if got := p.stored(tb.board).Position; got != want || want.Moves == 0 {
			p.T.Fatalf("after %d presses the game is at %+v, not %+v", len(tb.accepted), got, want)
		}
		if shown.Tiles != want.Board || shown.Moves != want.Moves {
			p.T.Fatalf("a game at move %d is shown as:\n%s", want.Moves, shown.Text)
		}
	}
}

func TestTwoBotsShareTheirGames(t *testing.T) {
	onTwoBots(t, func(p pair) {
		everyone := []conversation.Person{p.Ann, p.Bo, p.Cy}
		tables := []*table{{board: p.open(p.Ann, group, "play", ":6").Message, players: everyone}}
		for _, who := range everyone {
			tables = append(tables, &table{board: p.open(who, private, "play", ":6").Message, players: []conversation.Person{who, who}})
		}
		p.platform.Before = slowAndForward(p.T)
		for step := range 24 {
			p.press(tables, step, false)
		}
		p.expectSettled(tables)

		p.SetChat("Mode", "Vot")
		for step := range 12 {
			p.press(tables, step, true)
			for p.stored(tables[0].board).Round.Ends != (time.Time{}) { // the first round takes its full time
				p.Pass(time.Second)
			}
		}
		p.expectSettled(tables)

		p.resign(func() {})
		p.Pass(time.Minute)
		if n := p.countInGroup("Ann wins!"); n != 1 {
			p.T.Errorf("the duel's result was posted %d times", n)
		}
	})
}

func TestAResultIsPostedOnceThoughTheDatabaseGoesDownMeanwhile(t *testing.T) {
	throughProxy(t, func(w world, proxy *pgtest.Proxy) {
		cut := sync.OnceFunc(proxy.Cut)
		w.resign(func() {
			w.platform.Before = func(_ context.Context, write chattest.Write) error {
				if write.Kind == "send" && !write.Interaction && strings.Contains(write.View.Title+write.View.Text, "Ann wins!") {
					cut()
				}
				return nil
			}
		})
		w.Pass(20 * time.Second)
		if _, ready := w.Bot.Ready(w.T.Context()); ready {
			w.T.Fatal("the database was never cut off")
		}
		proxy.Mend()
		w.Pass(time.Minute)
		if n := w.countInGroup("Ann wins!"); n != 1 {
			w.T.Errorf("the duel's result was posted %d times", n)
		}
	})
}
