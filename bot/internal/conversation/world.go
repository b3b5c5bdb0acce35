package conversation

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// catalog is parsed once for all tests, since parsing takes longer than most tests do.
var catalog = sync.OnceValues(words.Load)

// quickSolver skips the slow search that would rate each finished daily puzzle. A test about the coach sets
// Options.Solver to nil.
type quickSolver struct{ *solver.Solver }

func (quickSolver) Study(_ context.Context, _ engine.Rules, turns []solver.Turn, _ engine.Board) (solver.Report, error) {
	return solver.Report{Skill: 50, Luck: 50, Verdicts: make([]solver.Verdict, len(turns)), Strength: make([]float64, len(turns)+1)}, nil
}

func (s quickSolver) Play(ctx context.Context, g engine.Game, _ solver.Player) (engine.Game, []engine.Direction, error) {
	return s.Solver.Play(ctx, g, solver.Player{Strategy: solver.Corner})
}

// A World is a running bot with a store and three players. It must be made inside a synctest bubble.
type World struct {
	T           *testing.T
	Ann, Bo, Cy Person
	// Options apply at the next start. By default boards are text, so that tests can read them, and tiles are seeded.
	Options bot.Options
	Bot     *bot.Bot

	driver Driver
	where  store.Options
	stop   func()
}

// New starts a bot, after applying the changes to its options.
func New(t *testing.T, d Driver, change ...func(*bot.Options)) *World {
	t.Helper()
	parsed, err := catalog()
	if err != nil {
		t.Fatal(err)
	}
	w := &World{
		T: t, driver: d, Options: bot.Options{Style: "text", BackupDays: 7, Sources: ledger.Seeded(1), Words: parsed, Solver: quickSolver{solver.New()}},
		Ann: Person{1, "Ann", true}, Bo: Person{2, "Bo", false}, Cy: Person{3, "Cy", false},
	}
	if keeper, ok := d.(Keeper); ok {
		w.where = keeper.Store()
	} else {
		w.where.Path = filepath.Join(t.TempDir(), "games.db")
	}
	if namer, ok := d.(Namer); ok {
		w.Ann.Name, w.Bo.Name, w.Cy.Name = namer.Name(1), namer.Name(2), namer.Name(3)
	}
	for _, c := range change {
		c(&w.Options)
	}
	w.Start()
	t.Cleanup(w.Stop)
	return w
}

// Start opens the store, runs a bot on it, and gives the bot time to connect.
func (w *World) Start() {
	w.T.Helper()
	ctx, cancel := context.WithCancel(context.Background())
	s, err := store.Open(ctx, w.where)
	w.Must(err)
	w.Options.Store = s
	w.Bot, err = bot.New(w.Options)
	w.Must(err)
	w.Bot.Add(w.driver.Platform())
	ended := make(chan error)
	go func() { ended <- w.Bot.Run(ctx) }()
	w.stop = func() {
		cancel()
		w.Must(<-ended)
		w.Must(s.Close())
	}
	w.Pass(6 * time.Second)
}

// Stop ends the bot, if it is running.
func (w *World) Stop() {
	if stop := w.stop; stop != nil {
		w.stop = nil
		stop()
	}
}

// Restart stops the bot and starts another on the same store.
func (w *World) Restart() {
	w.Stop()
	w.Start()
}

// Skip moves the clock forward by a long time. The bot is stopped for all but the last minute, which makes the test faster.
func (w *World) Skip(d time.Duration) {
	w.Stop()
	w.Pass(d - time.Minute)
	w.Start()
	w.Pass(time.Minute)
}

// CrossMidnight moves the clock to just after the next midnight UTC.
func (w *World) CrossMidnight() {
	w.Skip(time.Until(time.Now().Truncate(24 * time.Hour).Add(24 * time.Hour)))
}

// Pass moves the fake clock forward, and waits until the bot is idle.
func (w *World) Pass(d time.Duration) {
	<-time.After(d)
	synctest.Wait()
}

// Must ends the test if there is an error.
func (w *World) Must(err error) {
	w.T.Helper()
	if err != nil {
		w.T.Fatal(err)
	}
}

// Heard is the text that appeared or changed for a person after an action: toasts and messages.
type Heard struct {
	t    *testing.T
	Text string
}

// Says checks that each part was heard.
func (h Heard) Says(parts ...string) Heard {
	h.t.Helper()
	for _, part := range parts {
		if !strings.Contains(h.Text, part) {
			h.t.Fatalf("want %q in:\n%s", part, h.Text)
		}
	}
	return h
}

// Once checks that a part was heard exactly once.
func (h Heard) Once(part string) Heard {
	h.t.Helper()
	if n := strings.Count(h.Text, part); n != 1 {
		h.t.Fatalf("want %q once, and not %d times, in:\n%s", part, n, h.Text)
	}
	return h
}

// Omits checks that no part was heard.
func (h Heard) Omits(parts ...string) Heard {
	h.t.Helper()
	for _, part := range parts {
		if strings.Contains(h.Text, part) {
			h.t.Fatalf("want no %q in:\n%s", part, h.Text)
		}
	}
	return h
}

// Reads returns a message's text, to be checked.
func (w *World) Reads(m Message) Heard { return Heard{w.T, m.Text} }

// During returns what a person hears while something happens.
func (w *World) During(who Person, act func()) Heard {
	w.T.Helper()
	seen := func() []Message { return slices.Concat(w.driver.Messages(who, Group), w.driver.Messages(who, Private)) }
	before, toasts := map[string]string{}, len(w.driver.Toasts(who))
	key := func(m Message) string { return fmt.Sprint(m.Room, "/", m.ID) }
	for _, m := range seen() {
		before[key(m)] = m.Text
	}
	act()
	w.Pass(200 * time.Millisecond)
	news := slices.Clone(w.driver.Toasts(who)[toasts:])
	for _, m := range seen() {
		if text, old := before[key(m)]; !old || text != m.Text {
			news = append(news, m.Text)
		}
	}
	return Heard{w.T, strings.Join(news, "\n")}.Omits("‹", "<no value>")
}

// Type sends a command. Each option is written as "name:value".
func (w *World) Type(who Person, in Room, name string, options ...string) Heard {
	w.T.Helper()
	c := Command{Name: name}
	for _, o := range options {
		name, value, _ := strings.Cut(o, ":")
		c.Options = append(c.Options, Option{name, value})
	}
	return w.During(who, func() { w.driver.Type(who, in, c) })
}

// TypeAt sends a command that names another person.
func (w *World) TypeAt(who Person, in Room, name string, target Person) Heard {
	w.T.Helper()
	return w.During(who, func() { w.driver.Type(who, in, Command{Name: name, Target: &target}) })
}

// Button returns the first button whose label contains the text.
func (m Message) Button(text string) (Button, bool) {
	i := slices.IndexFunc(m.Buttons, func(b Button) bool { return strings.Contains(b.Label, text) })
	if i < 0 {
		return Button{}, false
	}
	return m.Buttons[i], true
}

// Press taps the message's button whose label contains the text. If there is no such button, it presses More first.
func (w *World) Press(who Person, m Message, label string) Heard {
	w.T.Helper()
	b, ok := m.Button(label)
	if _, hasMore := m.Button("More"); !ok && hasMore {
		w.Press(who, m, "More")
		m = w.newest(who, label+" behind More", hasButton(label), m.Room)
		b, ok = m.Button(label)
	}
	if !ok {
		w.T.Fatalf("no %q among %v under:\n%s", label, m.Buttons, m.Text)
	}
	return w.During(who, func() { w.driver.Press(who, m, b) })
}

// Tap presses the newest button with this label that a person sees in a room.
func (w *World) Tap(who Person, in Room, label string) Heard {
	w.T.Helper()
	return w.Press(who, w.newest(who, "a button "+label, hasButton(label), in), label)
}

func hasButton(label string) func(Message) bool {
	return func(m Message) bool { _, ok := m.Button(label); return ok }
}

// Find returns the newest message that a person sees with this text. It searches the rooms in order.
func (w *World) Find(who Person, text string, in ...Room) Message {
	w.T.Helper()
	return w.newest(who, text, func(m Message) bool { return strings.Contains(m.Text, text) }, in...)
}

// Sees returns the text of all the messages that a person sees in a room.
func (w *World) Sees(who Person, in Room) Heard {
	var all []string
	for _, m := range w.driver.Messages(who, in) {
		all = append(all, m.Text)
	}
	return Heard{w.T, strings.Join(all, "\n---\n")}
}

func (w *World) newest(who Person, what string, match func(Message) bool, rooms ...Room) Message {
	w.T.Helper()
	for _, in := range rooms {
		for _, m := range slices.Backward(w.driver.Messages(who, in)) {
			if match(m) {
				return m
			}
		}
	}
	w.T.Fatalf("%s sees no %s in:\n%s", who.Name, what, w.Sees(who, rooms[0]).Text)
	return Message{}
}
