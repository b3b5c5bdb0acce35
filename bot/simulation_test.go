package bot_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/cryptotest"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/engine"
	"chat2048/store"
)

func (w world) stored(m conversation.Message) (g *store.Game) {
	w.T.Helper()
	w.Must(w.Options.Store.View(context.Background(), func(tx *store.Tx) (err error) {
		g, err = tx.Game(w.gameID(m))
		return err
	}))
	return g
}

// replayed returns where the engine gets with a game's seed and these presses.
func (w world) replayed(m conversation.Message, presses ...engine.Direction) store.Position {
	w.T.Helper()
	stored := w.stored(m)
	g, err := engine.New(stored.Position.Board.Size(), stored.Rules, stored.Seed)
	w.Must(err)
	for _, d := range presses {
		g, _, _ = g.Play(d)
	}
	return store.PositionOf(g)
}

// A table is one game of the simulation.
type table struct {
	board   conversation.Message
	players []conversation.Person
	// accepted holds the presses in the order in which they first reached the bot.
	accepted []engine.Direction
}

type delivery struct {
	event     chat.Event
	table     *table
	direction engine.Direction
	arrived   bool
}

// weather delays and fails writes, and checks that each board has one in flight and never goes backwards.
type weather struct {
	t *testing.T

	mu       sync.Mutex
	random   *rand.Rand
	calm     bool
	inFlight map[chat.MessageID]bool
	furthest map[chat.MessageID]int
}

func (we *weather) before(ctx context.Context, w chattest.Write) error {
	shown, _ := conversation.ReadBoard(chattest.Posted{View: w.View}.Seen())
	we.mu.Lock()
	if w.Kind == "edit" && (we.inFlight[w.Message] || shown.Moves < we.furthest[w.Message]) {
		we.t.Errorf("message %s: move %d after %d, or two edits at once", w.Message, shown.Moves, we.furthest[w.Message])
	}
	we.inFlight[w.Message], we.furthest[w.Message] = true, shown.Moves
	delay, fate := time.Duration(we.random.IntN(800))*time.Millisecond, we.random.IntN(20)
	if we.calm {
		fate = -1
	}
	we.mu.Unlock()

	err := backoff.Sleep(ctx, delay)
	we.mu.Lock()
	defer we.mu.Unlock()
	we.inFlight[w.Message] = false
	switch fate {
	case 0, 1, 2:
		return errors.New("connection reset")
	case 3:
		return &chat.FloodError{RetryAfter: 3 * time.Second}
	}
	return err
}

// TestSimulation has many players press while events come late and twice, edits fail
// and the bot is restarted. The seed fixes the tiles and what the players do.
func TestSimulation(t *testing.T) {
	for seed := range uint64(4) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			cryptotest.SetGlobalRandom(t, seed)
			onPlatform(t, chattest.New(seed%2 == 0), func(w world) { simulate(w, seed) }, paced)
		})
	}
}

func simulate(w world, seed uint64) {
	random := rand.New(rand.NewPCG(seed, 1))
	tables := seatPlayers(w)
	we := &weather{t: w.T, random: rand.New(rand.NewPCG(seed, 2)), inFlight: map[chat.MessageID]bool{}, furthest: map[chat.MessageID]int{}}
	w.platform.Before = we.before

	var onTheWay []*delivery
	deliver := func(i int) {
		d := onTheWay[i]
		if w.platform.Submit(d.event); !d.arrived {
			d.arrived, d.table.accepted = true, append(d.table.accepted, d.direction)
		}
		if random.IntN(5) > 0 { // or else it comes again
			onTheWay = append(onTheWay[:i], onTheWay[i+1:]...)
		}
	}
	for range 1200 {
		tb, n := tables[random.IntN(len(tables))], random.IntN(4)
		onTheWay = append(onTheWay, &delivery{event: w.arrow(tb.players[random.IntN(len(tb.players))], tb.board, n), table: tb, direction: circle(n)})
		for len(onTheWay) > random.IntN(8) {
			deliver(random.IntN(len(onTheWay)))
		}
		switch dice := random.IntN(300); {
		case dice == 0:
			w.Restart()
		case dice < 100:
			w.Pass(time.Duration(dice) * 3 * time.Millisecond)
		}
	}
	w.Restart()
	we.mu.Lock()
	we.calm = true
	we.mu.Unlock()
	w.Pass(2 * time.Minute)

	for _, tb := range tables {
		want := w.replayed(tb.board, tb.accepted...)
		shown := w.Again(tb.players[0], conversation.Board{Message: tb.board})
		if got := w.stored(tb.board).Position; got != want || want.Moves == 0 {
			w.T.Errorf("after %d presses the game is at %+v, not %+v", len(tb.accepted), got, want)
		}
		if shown.Tiles != want.Board || shown.Moves != want.Moves {
			w.T.Errorf("a game at move %d is shown as:\n%s", want.Moves, shown.Text)
		}
	}
}

// seatPlayers opens a game for the whole group, three solo boards there, and a game in each private chat.
func seatPlayers(w world) []*table {
	var everyone []conversation.Person
	for id := range 20 {
		everyone = append(everyone, conversation.Person{ID: id + 1, Name: fmt.Sprint("P", id)})
	}
	tables := []*table{{board: w.open(everyone[0], group, "play", ":6").Message, players: everyone}}
	for i, p := range everyone {
		tables = append(tables, &table{board: w.open(p, private, "play", fmt.Sprint(":", 3+i%4)).Message, players: everyone[i : i+1]})
		if i < 3 {
			tables = append(tables, &table{board: w.open(p, group, "solo").Message, players: everyone[i : i+1]})
		}
	}
	return tables
}
