package games

import (
	"testing"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

// ended plays a 6×6 solo game up to a tile, and ends it.
func (w *world) ended(p person, tile int64) store.GameID {
	id := w.solo(p, 6)
	w.reach(p, id, tile)
	w.startOver(p, id)
	return id
}

func (w *world) movesBehind(e ranking.Entry) int {
	return read(w, func(tx *ledger.Tx) int {
		_, moves, _ := ranking.GameBehind(tx, e)
		return moves
	})
}

func TestARunningGameIsRankedAtEachNewTopTileFrom256(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.solo(ann, 6)
		w.reach(ann, id, 128)
		equal(w, "at 128", w.top(club, 6), scores{})
		for _, tile := range []int64{256, 512} {
			w.reach(ann, id, tile)
			reached := w.score(id)
			w.move(ann, id, 20)
			equal(w, "the table", w.top(club, 6), scores{ann.id: reached})
		}
	})
}

func TestAGameKeepsWhatItHadEarnedWhenItIsSharedOrAssisted(t *testing.T) {
	inWorld(t, func(w *world) {
		shared, assisted := w.together(ann, 6), w.solo(bob, 6)
		w.move(ann, shared, 20)
		w.move(bob, assisted, 30)
		earned := scores{ann.id: w.score(shared), bob.id: w.score(assisted)}
		w.move(cat, shared, 1)
		w.does(bob, on(assisted, play.Hint, sure))
		for id, p := range map[store.GameID]person{shared: ann, assisted: bob} {
			w.reach(p, id, 256)
			w.startOver(p, id)
		}
		equal(w, "the table", w.top(club, 6), earned)

		equal(w, "moves in the replay of her entry", w.movesBehind(w.entries(club, ranking.DefaultTable(&club, 6))[1]), 20)
	})
}

func TestAnEntrysReplayHasAllItsMoves(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.finish(ann, w.solo(ann, 3))
		entry := w.entries(club, ranking.DefaultTable(&club, 3))[0]
		released := entry
		released.Game, released.Moves = 0, 0
		equal(w, "moves behind an entry of format 1", w.movesBehind(released), entry.Moves)
		w.does(ann, on(id, play.Undo, sure))
		equal(w, "moves after an undo", w.movesBehind(entry), entry.Moves)
	})
}

func TestAGameLastPlayedDaysAgoDoesNotEnterTodaysTable(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.solo(ann, 4)
		w.move(ann, id, 20)
		w.stayDown(3 * dayLength)
		w.startOver(ann, id)
		equal(w, "today", w.table(club, ranking.Table{Scope: ranking.ScopeChat, Period: ranking.PeriodDay, Size: 4}), scores{})
		equal(w, "this week", w.table(club, ranking.Table{Scope: ranking.ScopeChat, Period: ranking.PeriodWeek, Size: 4}), scores{ann.id: w.score(id)})
	})
}

func TestAFirst2048IsAnnouncedOnceAndWinsCountBySize(t *testing.T) {
	inWorld(t, func(w *world) {
		home := mod.inTopic("home")
		w.setHome(home, true)
		w.finish(ann, w.solo(ann, 3))
		first := w.ended(ann, 2048)
		w.ended(ann, 2048)
		w.expectJobs(ledger.PostFirstWin, ledger.Job{Game: first, Player: ann.id, Place: home.place()})
		records := w.player(ann).Tally.Records
		equal(w, "wins on 3×3 and on 6×6", []int64{records[0].Wins, records[1].Wins}, []int64{0, 2})
	})
}

func TestAGroupsRecordIsAnnouncedOnceWhenAnotherHasTried(t *testing.T) {
	inWorld(t, func(w *world) {
		w.ended(ann, 32)
		w.ended(ann, 128)
		w.ended(bob, 64)
		equal(w, "records so far", w.started(ledger.PostRecord), nil)
		id := w.ended(bob, 512)
		equal(w, "records", w.started(ledger.PostRecord), []ledger.Job{{Kind: ledger.PostRecord, Game: id, Player: bob.id, Place: bob.place()}})
	})
}

func TestAGameKnowsWhetherItIsAPersonalBest(t *testing.T) {
	inWorld(t, func(w *world) {
		best, worse := w.ended(ann, 128), w.ended(ann, 32)
		for id, want := range map[store.GameID]bool{best: true, worse: false} {
			w.update(func(tx *ledger.Tx) {
				score, own := ranking.BestFor(tx, tx.Game(id))
				equal(w, "the best", score, tx.Game(best).Position.Score)
				equal(w, "it is this game's", own, want)
			})
		}
	})
}

func TestHistoryListsPlayedGamesLatestFirst(t *testing.T) {
	inWorld(t, func(w *world) {
		var played []*store.Game
		for range 4 {
			played = append(played, w.game(w.ended(ann, 8)))
			w.pass(time.Second)
			w.startOver(ann, w.solo(ann, 6))
			w.pass(time.Second)
		}
		page := read(w, func(tx *ledger.Tx) []*store.Game { return ranking.LatestGames(tx, ann.id, 1, 2) })
		equal(w, "the second and third", page, []*store.Game{played[2], played[1]})
	})
}
