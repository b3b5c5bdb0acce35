//go:build unix

package store

import (
	"context"
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"chat2048/store/internal/backend"
)

const activePlayers = 500

// A presser makes the calls that the bot makes for a press.
type presser struct {
	s      *Store
	events atomic.Int64
}

// seat gives player i a private chat, and in it the game i+1 after some moves.
func (p *presser) seat(tx *Tx, i, moves int) {
	id := playerNumber(i)
	g := play(tx, newGame(GameID(i+1), ChatGame, id, ChatID(id)), moves)
	g.Post = Post{Message: "12345", Version: 1}
	must(tx.PutGame(g), tx.PutPlayer(&Player{ID: id, Name: "Player", Locale: "en"}),
		tx.PutChat(&Chat{ID: g.Place.Chat, Private: true, With: id}), tx.PutSeat(&Seat{Place: g.Place, Player: id, Game: g.ID}))
}

func (p *presser) seatAll(t testing.TB, players int) *presser {
	update(t, p.s, func(tx *Tx) {
		for i := range players {
			p.seat(tx, i, 10)
		}
	})
	return p
}

// move commits a press of player i, with an event id that was never used.
func (p *presser) move(ctx context.Context, i int) error {
	_, err := p.moved(ctx, i)
	return err
}

func (p *presser) moved(ctx context.Context, i int) (g *Game, err error) {
	id, event := playerNumber(i), fmt.Sprint("telegram:500000001:", 4_000_000_000_000_000_000+p.events.Add(1))
	err = p.s.Update(ctx, func(tx *Tx) error {
		tx.Expect(Reads{
			Games: []GameID{GameID(i + 1)}, Players: []PlayerID{id}, Chats: []ChatID{ChatID(id)},
			Seats: []Seat{{Place: Place{Chat: ChatID(id)}, Player: id}}, Remembered: []string{event},
		})
		if got(tx.Remembered(event)) {
			return errRefused
		}
		chat, player := got(tx.Chat(ChatID(id))), got(tx.Player(id))
		g = got(tx.Game(GameID(i + 1)))
		got(tx.Seat(Place{Chat: chat.ID}, id))
		if g.At(g.Position).Over() {
			g.Position.Board = newGame(g.ID, g.Kind, id, chat.ID).Position.Board
		}
		play(tx, g, 1)
		g.Touched = time.Now()
		g.Post.Version++
		player.Tally.Moves++
		return firstError(
			func() error { return tx.PutGame(g) },
			func() error { return tx.PutPlayer(player) },
			func() error { return tx.Remember(event, g.Touched.Add(time.Hour)) },
			func() error { return tx.Tell("games", fmt.Sprint(g.ID)) },
		)
	})
	return g, err
}

// press is a move, and what its redraw asks of the store.
func (p *presser) press(ctx context.Context, i int) error {
	g, err := p.moved(ctx, i)
	if err != nil {
		return err
	}
	unlock, held, _, err := p.s.LockBoard(ctx, g.ID, g.Post)
	if !held {
		return err
	}
	defer unlock()
	p.s.ReserveAll(ctx, Pace{Name: string(g.Place.Chat), Every: time.Microsecond, Burst: 1}, Pace{Name: "all", Every: time.Microsecond, Burst: 1000})
	return nil
}

func BenchmarkPressAtMove(b *testing.B) {
	for _, moves := range []int{10, 100_000} {
		b.Run(fmt.Sprint(moves), func(b *testing.B) {
			p := &presser{s: open(b, newFile(b))}
			var start *Game
			update(b, p.s, func(tx *Tx) {
				p.seat(tx, 0, 0)
				start = got(tx.Game(1))
				// Careless play does not last so long, so the board is cleared now and then.
				for cleared := start.Position.Board; start.Position.Moves < moves; play(tx, start, 10) {
					if start.Position.Board.Top().Value() >= 256 {
						start.Position.Board = cleared
					}
				}
			})
			defer reportCPU(b)()
			for i := 0; b.Loop(); i++ {
				if i%segmentMoves == 0 { // The game stays near the move under test.
					update(b, p.s, func(tx *Tx) { must(tx.PutGame(start)) })
				}
				ok(b, p.press(b.Context(), 0))
			}
		})
	}
}

// fill loads n rows in the order of their keys.
func fill(b *testing.B, s *Store, t *backend.Table, n int, row func(i int) (key, any)) {
	const batch = 10_000
	for first := 0; first < n; first += batch {
		rows := make([]backend.Row, min(batch, n-first))
		for i := range rows {
			rows[i].Key, rows[i].Record = row(first + i)
		}
		ok(b, s.db.Load(b.Context(), t, rows))
	}
}

func BenchmarkStoredGames(b *testing.B) {
	for _, stored := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(stored), func(b *testing.B) {
			o := newFile(b)
			p := &presser{s: open(b, o)}
			model := play(nil, newGame(1, ChatGame, ann, group), 30)
			fill(b, p.s, games.Table, stored, func(i int) (key, any) {
				g := *model
				g.ID, g.Owner = GameID(i+1), playerNumber(i)
				g.Place.Chat, g.Credits = ChatID(g.Owner), []Credit{{Player: g.Owner}}
				return idKey(g.ID), &g
			})
			fill(b, p.s, players.Table, stored, func(i int) (key, any) { return nameKey(playerNumber(i)), &Player{ID: playerNumber(i)} })
			stride := stored / activePlayers
			update(b, p.s, func(tx *Tx) {
				for i := range activePlayers {
					p.seat(tx, i*stride, 10)
				}
			})
			b.Run("press", func(b *testing.B) {
				done := reportCPU(b)
				for b.Loop() {
					ok(b, p.press(b.Context(), rand.IntN(activePlayers)*stride))
				}
				done()
				var memory runtime.MemStats
				runtime.GC()
				runtime.GC()
				runtime.ReadMemStats(&memory)
				b.ReportMetric(float64(memory.HeapAlloc)/1e6, "heap-MB")
			})
			ok(b, p.s.Close())
			b.Run("start-up", func(b *testing.B) {
				defer reportCPU(b)()
				for b.Loop() {
					s := got(Open(b.Context(), o))
					view(b, s, func(tx *Tx) { got(tx.GamesBehind(0, 100)) })
					ok(b, s.Close())
				}
			})
		})
	}
}

func BenchmarkLeaderboard(b *testing.B) { benchmarkLeaderboard(b, newFile) }

// benchmarkLeaderboard reads the first page, and the place of any one player.
func benchmarkLeaderboard(b *testing.B, fresh func(testing.TB) Options) {
	for _, n := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			s := open(b, fresh(b))
			fill(b, s, ranks.Table, n, func(i int) (key, any) {
				r := &Rank{Leaderboard: "all", Player: playerNumber(i), Score: int64(i / 10), At: noon.Add(time.Duration(i) * time.Second)}
				return key{string(r.Player), r.Leaderboard}, r
			})
			defer reportCPU(b)()
			for b.Loop() {
				view(b, s, func(tx *Tx) {
					_, place, err := tx.RankOf("all", playerNumber(rand.IntN(n)), 1000)
					ok(b, err)
					if place == 0 || len(got(tx.Ranks("all", 0, 10))) != 10 {
						b.Fatal("the leaderboard is incomplete")
					}
				})
			}
		})
	}
}

func BenchmarkPresses(b *testing.B) { benchmarkPresses(b, newFile) }

// benchmarkPresses has each player press as fast as they are answered.
func benchmarkPresses(b *testing.B, fresh func(testing.TB) Options) {
	for _, players := range []int{1, activePlayers} {
		b.Run(fmt.Sprint(players, "-players"), func(b *testing.B) {
			p := (&presser{s: open(b, fresh(b))}).seatAll(b, players)
			b.ResetTimer()
			defer reportCPU(b)()
			var started atomic.Int64
			var all sync.WaitGroup
			for i := range players {
				all.Go(func() {
					for started.Add(1) <= int64(b.N) {
						failsWith(b, p.press(b.Context(), i), nil)
					}
				})
			}
			all.Wait()
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "presses/s")
		})
	}
}

func BenchmarkPopularBoard(b *testing.B) { benchmarkPopularBoard(b, newFile) }

// benchmarkPopularBoard has a game's players take turns, each changing their vote and adding to their credit.
func benchmarkPopularBoard(b *testing.B, fresh func(testing.TB) Options) {
	for _, players := range []int{2, 3000} {
		b.Run(fmt.Sprint(players, "-players"), func(b *testing.B) {
			s := open(b, fresh(b))
			update(b, s, func(tx *Tx) { must(tx.PutGame(crowdedGame(1, players))) })
			defer reportCPU(b)()
			for i := 0; b.Loop(); i++ {
				p := playerNumber(i % players)
				update(b, s, func(tx *Tx) {
					tx.Expect(Reads{Games: []GameID{1}, Players: []PlayerID{p}, CreditsIn: 1, VotesIn: 1})
					g := got(tx.Game(1))
					got(tx.PutVote(g, Vote{Player: p, Direction: got(tx.Vote(g, p)).Direction ^ 1}))
					c, number, err := tx.Credit(g, p)
					c.Moves++
					must(err, tx.PutCredit(g, number, c), tx.PutGame(g))
				})
			}
		})
	}
}
