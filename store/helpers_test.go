package store

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"go.uber.org/goleak"

	"chat2048/engine"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var (
	noon       = time.Date(2030, 5, 17, 12, 0, 0, 0, time.UTC)
	errRefused = errors.New("refused")
)

const (
	ann   PlayerID = "telegram:101"
	bob   PlayerID = "telegram:202"
	group ChatID   = "telegram:-900"
)

func playerNumber(i int) PlayerID { return PlayerID(fmt.Sprint("telegram:", 100_000_000+i)) }

func newFile(t testing.TB) Options { return Options{Path: filepath.Join(t.TempDir(), "games.db")} }

func open(t testing.TB, o Options) *Store {
	t.Helper()
	s, err := Open(t.Context(), o)
	ok(t, err)
	t.Cleanup(func() { ok(t, s.Close()) })
	return s
}

func ok(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// must panics on an error. That ends a transaction as returning the error would, so it may run again.
func must(errs ...error) {
	if err := errors.Join(errs...); err != nil {
		panic(err)
	}
}

// got returns a call's value, and panics on its error.
func got[T any](value T, err error) T {
	must(err)
	return value
}

func equal[T any](t testing.TB, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateComparable(engine.Board{})); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func failsWith(t testing.TB, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got the error %v, want %v", err, want)
	}
}

func failsSaying(t testing.TB, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want one that says %q", err, want)
	}
}

func update(t testing.TB, s *Store, fn func(*Tx)) {
	t.Helper()
	ok(t, s.Update(t.Context(), func(tx *Tx) error { fn(tx); return nil }))
}

func view(t testing.TB, s *Store, fn func(*Tx)) {
	t.Helper()
	ok(t, s.View(t.Context(), func(tx *Tx) error { fn(tx); return nil }))
}

func export(t testing.TB, s *Store, only PlayerID) string {
	t.Helper()
	var out strings.Builder
	ok(t, s.Export(t.Context(), &out, only))
	return out.String()
}

func sound(t testing.TB, s *Store) {
	t.Helper()
	equal(t, "damage", got(s.Check(t.Context())).Damaged, nil)
}

// wholeGame reads a game with all of its credits and votes in its record, as format 1 kept it.
func wholeGame(tx *Tx, id GameID) *Game {
	g := got(tx.Game(id))
	must(tx.inlineCrowd(g))
	return g
}

// newGame deals a game on the largest board, which careless play takes very long to fill.
func newGame(id GameID, kind Kind, owner PlayerID, chat ChatID) *Game {
	dealt := got(engine.New(engine.MaxSize, engine.Classic, engine.Seed{byte(id), 0xAB, 0xCD, 0xEF}))
	start := PositionOf(dealt)
	return &Game{
		ID: id, Kind: kind, Owner: owner, Place: Place{Chat: chat}, Seed: dealt.Seed,
		Position: start, Recent: Segment{Start: start}, Credits: []Credit{{Player: owner}}, Started: noon,
	}
}

// play makes n moves, taking the directions and the credited players in turn.
func play(tx *Tx, g *Game, n int) *Game {
	for range n {
		moved := false
		for d := range engine.Directions {
			m := Move{Direction: (d + engine.Direction(g.Position.Moves%4)) % engine.Directions, Mover: g.Position.Moves % g.Players()}
			var err error
			_, moved, err = tx.Play(g, m)
			if got(moved, err) {
				break
			}
		}
		if !moved {
			panic("the game is over")
		}
	}
	return g
}

// populate gives a store some of everything.
func populate(t testing.TB, s *Store) {
	t.Helper()
	update(t, s, func(tx *Tx) {
		shared := newGame(1, ChatGame, ann, group)
		shared.Credits = append(shared.Credits, Credit{Player: bob})
		shared.Round.Votes = []Vote{{Player: ann, Direction: engine.Up}, {Player: bob}}
		must(tx.PutGame(play(tx, shared, 70)), tx.PutChat(&Chat{ID: group}), tx.PutSeat(&Seat{Place: shared.Place, Game: 1}))
		for i, p := range []PlayerID{ann, bob} {
			id, private := GameID(10*(i+1)), Place{Chat: ChatID(p)}
			must(
				tx.PutPlayer(&Player{ID: p, Name: []string{"Ann", "Bob"}[i]}),
				tx.PutChat(&Chat{ID: private.Chat, Private: true, With: p}),
				tx.PutGame(play(tx, newGame(id, ChatGame, p, private.Chat), 130)),
				tx.PutGame(play(tx, newGame(id+1, SoloGame, p, group), 70)),
				tx.PutGame(play(tx, newGame(id+2, DuelGame, p, group), 3)),
				tx.PutSeat(&Seat{Place: private, Game: id}),
				tx.PutSeat(&Seat{Place: shared.Place, Player: p, Game: id + 1}),
				tx.PutMember(&Member{Chat: group, Player: p, Moves: 35}),
				tx.PutRank(Rank{Leaderboard: "all", Player: p, Score: int64(id), At: noon}),
				tx.PutRank(Rank{Leaderboard: "chat " + string(private.Chat), Player: p, Score: 8, At: noon, Expires: noon.Add(time.Hour)}),
				tx.SetTimer(Timer{Kind: SummaryTimer, Subject: string(private.Chat), Due: noon, Place: private}),
			)
		}
		must(tx.Remember("event", noon), tx.PutMatch(&Match{
			ID: 7, Place: shared.Place, State: MatchPlaying,
			Sides: []Side{{Player: ann, Game: 12}, {Player: bob, Game: 22, Done: true, Score: 31337}},
		}))
	})
}
