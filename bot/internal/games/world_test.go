package games

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/engine"
	"chat2048/store"
)

// A person is someone in a place. The chat is stored when they first act there.
type person struct {
	id     store.PlayerID
	chat   store.Chat
	topic  string
	rights Rights
}

var (
	club    = store.Chat{ID: "test:club", Address: "club"}
	pub     = store.Chat{ID: "test:pub", Address: "pub"}
	lobby   = store.Chat{ID: "test:lobby", Address: "lobby", Server: "guild"}
	arcade  = store.Chat{ID: "test:arcade", Address: "arcade", Server: "guild"}
	faraway = store.Chat{ID: "test:faraway", Address: "faraway", Server: "other"}

	ann, bob, cat = named("ann"), named("bob"), named("cat")
	mod           = person{id: "test:mod", chat: club, rights: RightsModerator}
)

func named(name string) person { return person{id: store.PlayerID("test:" + name), chat: club} }

func (p person) name() string { return strings.TrimPrefix(string(p.id), "test:") }

func (p person) in(c store.Chat) person {
	p.chat = c
	return p
}

func (p person) inTopic(topic string) person {
	p.topic = topic
	return p
}

// inPrivate gives the chat its player's id, as Telegram does.
func (p person) inPrivate() person {
	return p.in(store.Chat{ID: store.ChatID(p.id), Address: p.name(), Private: true, With: p.id})
}

func (p person) place() store.Place { return store.Place{Chat: p.chat.ID, Topic: p.topic} }

func (p person) actor(tx *Tx) Actor {
	if tx.Chat(p.chat.ID) == nil {
		tx.SaveChat(&p.chat)
	}
	a := Actor{Player: tx.Player(p.id), Chat: tx.Chat(p.chat.ID), Topic: p.topic, Rights: p.rights}
	tx.Meet(a, p.name(), "")
	return a
}

// A world is a service on a store of its own, with seeded tiles.
type world struct {
	testing.TB
	*Service
	where   store.Options
	sources *Sources
	zone    *time.Location
	// skew is how wrong the clock is.
	skew    time.Duration
	commits atomic.Int64

	mu      sync.Mutex
	changes []Change
}

const year = 365 * dayLength

// inWorld plays a scenario on a fake clock, from noon UTC on a Monday.
func inWorld(t *testing.T, scenario func(w *world)) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(time.Until(time.Date(2030, time.January, 7, 12, 0, 0, 0, time.UTC)))
		scenario(newWorld(t, inFile(t)))
	})
}

func inFile(t testing.TB) store.Options {
	return store.Options{Path: filepath.Join(t.TempDir(), "games.db")}
}

// newWorld checks the store when the test ends.
func newWorld(t testing.TB, where store.Options) *world {
	w := &world{TB: t, where: where, sources: Seeded(1)}
	w.where.OnCommit = func(time.Duration, int) { w.commits.Add(1) }
	w.sources.Clock = func() time.Time { return time.Now().Add(w.skew) }
	w.restart()
	t.Cleanup(func() {
		report, err := w.store.Check(context.Background())
		equal(w, "damage", report.Damaged, nil)
		w.must(cmp.Or(err, w.store.Close()))
	})
	return w
}

func (w *world) restart() {
	if w.Service != nil {
		w.must(w.store.Close())
	}
	s, err := store.Open(w.Context(), w.where)
	w.must(err)
	w.Service = New(Options{Store: s, Sources: w.sources})
	w.Consume(func(c Change) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.changes = append(w.changes, c)
	})
	w.must(w.KeepTimeIn(w.Context(), w.zone))
}

// pass lets time go by, with the timers run every few hours and at the end.
func (w *world) pass(d time.Duration) {
	const step = 3 * time.Hour
	for ; d > 0; d -= step {
		time.Sleep(min(d, step))
		w.must(w.RunTimers(w.Context()))
	}
	w.must(w.Sweep(w.Context()))
}

// stayDown stops the program for a while.
func (w *world) stayDown(d time.Duration) {
	time.Sleep(d)
	w.restart()
}

func (w *world) must(err error) {
	if w.Helper(); err != nil {
		w.Fatal(err)
	}
}

func equal[T any](w *world, what string, got, want T) {
	if w.Helper(); !reflect.DeepEqual(got, want) {
		w.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func read[T any](w *world, get func(*Tx) T) (got T) {
	w.Helper()
	w.must(w.View(w.Context(), func(tx *Tx) { got = get(tx) }))
	return got
}

func (w *world) update(work func(*Tx)) {
	w.Helper()
	w.must(w.Update(w.Context(), work))
}

func (w *world) as(p person, act func(*Tx, Actor)) {
	w.Helper()
	w.update(func(tx *Tx) { act(tx, p.actor(tx)) })
}

// An action is something that may be refused.
type action func(*Tx, Actor) *Refusal

func (w *world) does(p person, act action) {
	w.Helper()
	var r *Refusal
	if w.as(p, func(tx *Tx, a Actor) { r = act(tx, a) }); r != nil {
		w.Fatalf("%s was refused: %+v", p.id, *r)
	}
}

// refuses also checks that the refusal leaves nothing changed, in the store or in the transaction's games.
func (w *world) refuses(p person, act action, why Reason) {
	w.Helper()
	w.as(p, func(*Tx, Actor) {}) // it stores the chat
	var r *Refusal
	var held *Records
	commits := w.commits.Load()
	w.as(p, func(tx *Tx, a Actor) { r, held = act(tx, a), tx.held })
	if !r.Is(why) {
		w.Fatalf("%s: the refusal is %+v, want reason %d", p.id, r, why)
	}
	equal(w, "commits for a refusal", w.commits.Load()-commits, 0)
	for id, g := range held.games.records {
		equal(w, "a game after a refusal", g, w.game(id))
	}
}

// on makes an action of a method such as [Tx.Undo].
func on(id store.GameID, act func(*Tx, Actor, *store.Game, bool) *Refusal, sure bool) action {
	return func(tx *Tx, a Actor) *Refusal { return act(tx, a, tx.Game(id), sure) }
}

const sure, unsure = true, false

func second[T any](_ T, r *Refusal) *Refusal { return r }

// ways lists the directions that change a board, starting from another at each move.
func ways(g *store.Game) (open []engine.Direction) {
	for i := range int(engine.Directions) {
		if d := engine.Direction((g.Position.Moves + i) % 4); g.Position.Board.Slide(d, g.Rules).Moved {
			open = append(open, d)
		}
	}
	return open
}

// push moves a game, or votes, in the nth of its ways.
func push(id store.GameID, nth int) action {
	return func(tx *Tx, a Actor) *Refusal { return second(tx.Move(a, tx.Game(id), ways(tx.Game(id))[nth])) }
}

func runOf(id store.GameID, moves ...engine.Direction) action {
	return func(tx *Tx, a Actor) *Refusal { return second(tx.Run(a, tx.Game(id), moves)) }
}

func (w *world) playUntil(p person, id store.GameID, done func(*store.Game) bool) {
	w.Helper()
	w.does(p, func(tx *Tx, a Actor) (r *Refusal) {
		for g := tx.Game(id); r == nil && !done(g); {
			if r = refuseIf(IsOver(g), GameOver); r == nil {
				r = push(id, 0)(tx, a)
			}
		}
		return r
	})
}

func (w *world) move(p person, id store.GameID, moves int) {
	w.Helper()
	moves += w.game(id).Position.Moves
	w.playUntil(p, id, func(g *store.Game) bool { return g.Position.Moves == moves })
}

func (w *world) reach(p person, id store.GameID, tile int64) {
	w.Helper()
	w.playUntil(p, id, func(g *store.Game) bool { return g.Position.Board.Top().Value() >= tile })
}

func (w *world) finish(p person, id store.GameID) store.GameID {
	w.Helper()
	w.playUntil(p, id, IsOver)
	return id
}

// opens returns the game that an action leads to.
func (w *world) opens(p person, open func(*Tx, Actor) (*store.Game, *Refusal)) store.GameID {
	w.Helper()
	var g *store.Game
	w.does(p, func(tx *Tx, a Actor) (r *Refusal) {
		g, r = open(tx, a)
		return r
	})
	return g.ID
}

func (w *world) resume(p person, kind store.Kind, size int) store.GameID {
	w.Helper()
	return w.opens(p, func(tx *Tx, a Actor) (*store.Game, *Refusal) {
		g, _ := tx.Resume(a, kind, func(Variant) Variant { return Variant{Size: size} })
		return g, nil
	})
}

func (w *world) together(p person, size int) store.GameID { return w.resume(p, store.ChatGame, size) }

func (w *world) solo(p person, size int) store.GameID { return w.resume(p, store.SoloGame, size) }

func (w *world) startOver(p person, id store.GameID) store.GameID {
	w.Helper()
	return w.opens(p, func(tx *Tx, a Actor) (*store.Game, *Refusal) {
		return tx.StartOver(a, tx.Game(id), VariantOf(tx.Game(id)), sure)
	})
}

func (w *world) daily(p person) store.GameID {
	w.Helper()
	return w.opens(p, func(tx *Tx, a Actor) (*store.Game, *Refusal) {
		tx.Enrol(a)
		return tx.Daily(a)
	})
}

func (w *world) finishDaily(p person) store.GameID { return w.finish(p, w.daily(p)) }

// setUp changes the record of a person's group.
func (w *world) setUp(p person, change func(*store.Chat)) {
	w.as(p, func(tx *Tx, a Actor) {
		change(tx.Group(a.Chat))
		tx.SaveChat(tx.Group(a.Chat))
	})
}

func voting(c *store.Chat) { c.Mode, c.Assistance = store.Voting, true }

func (w *world) game(id store.GameID) *store.Game {
	return read(w, func(tx *Tx) *store.Game { return tx.Game(id) })
}

func (w *world) score(id store.GameID) int64 { return w.game(id).Position.Score }

func (w *world) player(p person) *store.Player {
	return read(w, func(tx *Tx) *store.Player { return tx.Player(p.id) })
}

func (w *world) group(c store.Chat) *store.Chat {
	return read(w, func(tx *Tx) *store.Chat { return tx.Group(tx.Chat(c.ID)) })
}

func (w *world) today() store.Day { return read(w, (*Tx).Today) }

func (w *world) streak(p person) int { return StreakOn(w.player(p).Daily.Streak, w.today()) }

func (w *world) entries(c store.Chat, tb Table) []Entry {
	return read(w, func(tx *Tx) []Entry { return tx.Entries(&c, tx.Leaderboard(tb, &c), 0, DeepestRank) })
}

type scores map[store.PlayerID]int64

func (w *world) table(c store.Chat, tb Table) scores {
	all := scores{}
	for _, e := range w.entries(c, tb) {
		all[e.Player] = e.Score
	}
	return all
}

func (w *world) top(c store.Chat, size int) scores { return w.table(c, HomeTable(&c, size)) }

func standingsOf(period string) Table { return Table{Scope: ScopeChat, Period: period, Daily: true} }

// told returns the changes of a kind that the consumer has had since it was last asked.
func (w *world) told(kind ChangeKind) (found []Change) {
	w.mu.Lock()
	defer w.mu.Unlock()
	var rest []Change
	for _, c := range w.changes {
		if c.Kind == kind {
			found = append(found, c)
		} else {
			rest = append(rest, c)
		}
	}
	w.changes = rest
	return found
}

// settle returns what is owed of a kind, and settles it.
func (w *world) settle(kind ChangeKind) (owed []Change) {
	w.update(func(tx *Tx) {
		timers, err := tx.db.Timers(store.OwedTimer, "", math.MaxInt32)
		tx.Fail(err)
		owed = nil
		for _, t := range timers {
			if c := changeOf(t); c.Kind == kind {
				owed = append(owed, c)
				tx.Settle(c)
			}
		}
	})
	return owed
}

func (w *world) expectOwed(kind ChangeKind, want ...Change) {
	w.Helper()
	for i := range want {
		want[i].Kind = kind
	}
	equal(w, "owed", w.settle(kind), want)
}

// everything returns the export of the whole store.
func (w *world) everything() string {
	var out strings.Builder
	w.must(w.store.Export(w.Context(), &out, ""))
	return out.String()
}
