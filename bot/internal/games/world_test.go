package games

import (
	"cmp"
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

// A person is someone in a place. The chat is stored when they first act there.
type person struct {
	id     store.PlayerID
	chat   store.Chat
	topic  string
	rights ledger.Rights
}

var (
	club    = store.Chat{ID: "test:club", Address: "club"}
	pub     = store.Chat{ID: "test:pub", Address: "pub"}
	lobby   = store.Chat{ID: "test:lobby", Address: "lobby", Server: "guild"}
	arcade  = store.Chat{ID: "test:arcade", Address: "arcade", Server: "guild"}
	faraway = store.Chat{ID: "test:faraway", Address: "faraway", Server: "other"}

	ann, bob, cat = named("ann"), named("bob"), named("cat")
	mod           = person{id: "test:mod", chat: club, rights: ledger.RightsModerator}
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

func (p person) actor(tx *ledger.Tx) ledger.Actor {
	if tx.Chat(p.chat.ID) == nil {
		tx.SaveChat(&p.chat)
	}
	a := ledger.Actor{Player: tx.Player(p.id), Chat: tx.Chat(p.chat.ID), Topic: p.topic, Rights: p.rights}
	groups.UpdateProfile(tx, a, p.name(), "")
	return a
}

// A world is a service on a store of its own, with seeded tiles.
type world struct {
	testing.TB
	*Service
	where   store.Options
	sources *ledger.Sources
	zone    *time.Location
	// skew is how wrong the clock is.
	skew    time.Duration
	commits atomic.Int64
	// opened lists the games that the scenario has opened.
	opened []store.GameID

	mu      sync.Mutex
	changes []ledger.Change
	jobs    []ledger.Job
}

const (
	dayLength = 24 * time.Hour
	year      = 365 * dayLength

	// The limits that the rules promise.
	shortestDay    = 12 * time.Hour
	freshCard      = time.Minute
	timerSpread    = 10 * time.Minute
	clockProbation = time.Minute
	duelLife       = dayLength
	offerLife      = dayLength
	abandonedGame  = dayLength
	checkedPlaces  = 10
	recentRounds   = 3
	maxRegulars    = 64
)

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
	w := &world{TB: t, where: where, sources: ledger.Seeded(1)}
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
	w.Service = New(s, delivery.Boards{}, nil, w.sources)
	w.Consume(func(c ledger.Change) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.changes = append(w.changes, c)
	}, func(j ledger.Job) {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.jobs = append(w.jobs, j)
	})
	w.must(w.SetTimeZone(w.Context(), w.zone))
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
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func equal[T any](w *world, what string, got, want T) {
	w.Helper()
	if !reflect.DeepEqual(got, want) {
		w.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func read[T any](w *world, get func(*ledger.Tx) T) (got T) {
	w.Helper()
	w.must(w.View(w.Context(), func(tx *ledger.Tx) { got = get(tx) }))
	return got
}

func (w *world) update(work func(*ledger.Tx)) {
	w.Helper()
	w.must(w.Update(w.Context(), work))
}

func (w *world) as(p person, act func(*ledger.Tx, ledger.Actor)) {
	w.Helper()
	w.update(func(tx *ledger.Tx) { act(tx, p.actor(tx)) })
}

// An action is something that may be refused.
type action func(*ledger.Tx, ledger.Actor) *refuse.Refusal

func (w *world) does(p person, act action) {
	w.Helper()
	var r *refuse.Refusal
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) { r = act(tx, a) })
	if r != nil {
		w.Fatalf("%s was refused: %+v", p.id, *r)
	}
}

// refuses also checks that the refusal leaves nothing changed, in the store or in the transaction's games.
func (w *world) refuses(p person, act action, why refuse.Reason) {
	w.Helper()
	w.as(p, func(*ledger.Tx, ledger.Actor) {}) // it stores the chat
	var r *refuse.Refusal
	var cached *ledger.Records
	var ids []store.GameID
	commits := w.commits.Load()
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) {
		r = act(tx, a)
		ids, _ = tx.DB.GamesOf(p.id)
		tx.OnCommit(func(r *ledger.Records) { cached = r })
	})
	if !r.Is(why) && (why != anyQuestion || r == nil || !r.Question) {
		w.Fatalf("%s: the refusal is %+v, want the reason %s", p.id, r, why)
	}
	equal(w, "commits for a refusal", w.commits.Load()-commits, 0)
	for _, id := range append(ids, w.opened...) {
		if g := cached.Game(id); g != nil {
			equal(w, "a game after a refusal", g, w.game(id))
		}
	}
}

// on makes an action of a rule such as [play.Undo].
func on(id store.GameID, act func(*ledger.Tx, ledger.Actor, *store.Game, play.Consent) *refuse.Refusal, sure bool) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		return act(tx, a, tx.Game(id), consent(tx.Game(id), sure))
	}
}

func consent(g *store.Game, sure bool) play.Consent {
	return play.Consent{Given: sure, Revision: g.Revision}
}

const anyQuestion refuse.Reason = ""

const sure, unsure = true, false

func second[T any](_ T, r *refuse.Refusal) *refuse.Refusal { return r }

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
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		return second(play.Move(tx, a, tx.Game(id), ways(tx.Game(id))[nth]))
	}
}

func runOf(id store.GameID, moves ...engine.Direction) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		return second(play.Run(tx, a, tx.Game(id), moves))
	}
}

func (w *world) playUntil(p person, id store.GameID, done func(*store.Game) bool) {
	w.Helper()
	w.does(p, func(tx *ledger.Tx, a ledger.Actor) (r *refuse.Refusal) {
		for g := tx.Game(id); r == nil && !done(g); {
			r = refuse.GameOver.If(g.IsOver())
			if r == nil {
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
	w.playUntil(p, id, (*store.Game).IsOver)
	return id
}

// opens returns the game that an action leads to.
func (w *world) opens(p person, open func(*ledger.Tx, ledger.Actor) (*store.Game, *refuse.Refusal)) store.GameID {
	w.Helper()
	var g *store.Game
	w.does(p, func(tx *ledger.Tx, a ledger.Actor) (r *refuse.Refusal) {
		g, r = open(tx, a)
		return r
	})
	w.opened = append(w.opened, g.ID)
	return g.ID
}

func (w *world) resume(p person, kind store.Kind, size int) store.GameID {
	w.Helper()
	return w.opens(p, func(tx *ledger.Tx, a ledger.Actor) (*store.Game, *refuse.Refusal) {
		g, _ := play.Resume(tx, a, kind, func(play.Variant) play.Variant { return play.Variant{Size: size} })
		return g, nil
	})
}

func (w *world) together(p person, size int) store.GameID { return w.resume(p, store.ChatGame, size) }

func (w *world) solo(p person, size int) store.GameID { return w.resume(p, store.SoloGame, size) }

func (w *world) startOver(p person, id store.GameID) store.GameID {
	w.Helper()
	return w.opens(p, func(tx *ledger.Tx, a ledger.Actor) (*store.Game, *refuse.Refusal) {
		return play.StartOver(tx, a, tx.Game(id), play.VariantOf(tx.Game(id)), play.Consent{Given: true})
	})
}

func (w *world) daily(p person) store.GameID {
	w.Helper()
	return w.opens(p, func(tx *ledger.Tx, a ledger.Actor) (*store.Game, *refuse.Refusal) {
		contest.JoinStandings(tx, a)
		return contest.Daily(tx, a)
	})
}

func (w *world) finishDaily(p person) store.GameID { return w.finish(p, w.daily(p)) }

// setUp changes the record of a person's group.
func (w *world) setUp(p person, change func(*store.Chat)) {
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) {
		change(tx.Group(a.Chat))
		tx.SaveChat(tx.Group(a.Chat))
	})
}

func voting(c *store.Chat) { c.Mode, c.Assistance = store.Voting, true }

func (w *world) game(id store.GameID) *store.Game {
	return read(w, func(tx *ledger.Tx) *store.Game { return tx.Game(id) })
}

func (w *world) score(id store.GameID) int64 { return w.game(id).Position.Score }

func (w *world) player(p person) *store.Player {
	return read(w, func(tx *ledger.Tx) *store.Player { return tx.Player(p.id) })
}

func (w *world) group(c store.Chat) *store.Chat {
	return read(w, func(tx *ledger.Tx) *store.Chat { return tx.Group(tx.Chat(c.ID)) })
}

func (w *world) today() store.Day { return read(w, (*ledger.Tx).Today) }

func (w *world) streak(p person) int { return ranking.StreakOn(w.player(p).Daily.Streak, w.today()) }

func (w *world) entries(c store.Chat, tb ranking.Table) []ranking.Entry {
	return read(w, func(tx *ledger.Tx) []ranking.Entry {
		return ranking.Entries(tx, &c, tb.On(tx.Today(), &c), 0, ranking.DeepestRank)
	})
}

type scores map[store.PlayerID]int64

func (w *world) table(c store.Chat, tb ranking.Table) scores {
	all := scores{}
	for _, e := range w.entries(c, tb) {
		all[e.Player] = e.Score
	}
	return all
}

func (w *world) top(c store.Chat, size int) scores { return w.table(c, ranking.DefaultTable(&c, size)) }

func standingsOf(period string) ranking.Table {
	return ranking.Table{Scope: ranking.ScopeChat, Period: period, Daily: true}
}

// told returns the changes of a kind that the consumer has had since it was last asked.
func (w *world) told(kind ledger.ChangeKind) []ledger.Change {
	return take(w, &w.changes, func(c ledger.Change) bool { return c.Kind == kind })
}

// started is told for jobs.
func (w *world) started(kind ledger.JobKind) []ledger.Job {
	return take(w, &w.jobs, func(j ledger.Job) bool { return j.Kind == kind })
}

func take[T any](w *world, from *[]T, wanted func(T) bool) (found []T) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, item := range *from {
		if wanted(item) {
			found = append(found, item)
		}
	}
	*from = slices.DeleteFunc(*from, wanted)
	return found
}

// complete returns the pending jobs of a kind, and completes them.
func (w *world) complete(kind ledger.JobKind) (jobs []ledger.Job) {
	w.update(func(tx *ledger.Tx) {
		jobs = nil
		for _, j := range tx.PendingJobs() {
			if j.Kind == kind {
				jobs = append(jobs, j)
				tx.Complete(j)
			}
		}
	})
	return jobs
}

func (w *world) expectJobs(kind ledger.JobKind, want ...ledger.Job) {
	w.Helper()
	for i := range want {
		want[i].Kind = kind
	}
	equal(w, "jobs", w.complete(kind), want)
}

// everything returns the export of the whole store.
func (w *world) everything() string {
	var out strings.Builder
	w.must(w.store.Export(w.Context(), &out, ""))
	return out.String()
}
