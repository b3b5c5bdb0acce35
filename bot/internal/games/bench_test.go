package games

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"testing"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

// greedily makes the move that scores most, which keeps a 6×6 game going.
func greedily(id store.GameID) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		g := tx.Game(id)
		points := func(d engine.Direction) int64 { return g.Position.Board.Slide(d, g.Rules).Points }
		best := slices.MaxFunc(slices.Sorted(slices.Values(ways(g))), func(a, b engine.Direction) int { return cmp.Compare(points(a), points(b)) })
		return second(play.Move(tx, a, g, best))
	}
}

// crowdMoves makes a game as long for few players as for many.
const crowdMoves = 3000

// crowdedGame returns a 6×6 game in the club that so many have moved in, and who they are.
func crowdedGame(w *world, players int) (store.GameID, []person) {
	id, crowd := w.together(ann, 6), make([]person, players)
	for i := range crowd {
		crowd[i] = named(strconv.Itoa(i))
	}
	w.update(func(tx *ledger.Tx) {
		for i := range crowdMoves {
			greedily(id)(tx, crowd[i%players].actor(tx))
		}
	})
	w.Consume(func(ledger.Change) {}, func(ledger.Job) {})
	return id, crowd
}

func eachCrowd(b *testing.B, bench func(*testing.B, *world, store.GameID, []person)) {
	for _, players := range []int{2, 3000} {
		b.Run(fmt.Sprint(players, " players"), func(b *testing.B) {
			w := newWorld(b, inFile(b))
			id, crowd := crowdedGame(w, players)
			b.ReportAllocs()
			bench(b, w, id, crowd)
		})
	}
}

// BenchmarkMove commits each move to a file, with the players taking turns.
func BenchmarkMove(b *testing.B) {
	eachCrowd(b, func(b *testing.B, w *world, id store.GameID, crowd []person) {
		for i := 0; b.Loop(); i++ {
			if i%crowdMoves == crowdMoves-1 { // or the game would end
				b.StopTimer()
				w.startOver(ann, id)
				id, _ = crowdedGame(w, len(crowd))
				b.StartTimer()
			}
			w.does(crowd[i%len(crowd)], greedily(id))
		}
	})
}

// BenchmarkVote commits each vote to a file, in a round in which all have voted and now change their minds.
func BenchmarkVote(b *testing.B) {
	eachCrowd(b, func(b *testing.B, w *world, id store.GameID, crowd []person) {
		w.setUp(mod, voting)
		w.crowdVotes(id, len(crowd))
		for i := 0; b.Loop(); i++ {
			w.does(crowd[i%len(crowd)], push(id, 1-i/len(crowd)%2))
		}
	})
}
