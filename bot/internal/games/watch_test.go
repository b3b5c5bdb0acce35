package games

import (
	"errors"
	"slices"
	"testing"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

func TestEachKindIsPlayedToItsEndAndWatched(t *testing.T) {
	inWorld(t, func(w *world) {
		watch := func(id store.GameID, play func()) *store.Game {
			w.Helper()
			var seen []ledger.ChangeKind
			var last ledger.Change
			stop := w.Watch(id, func(c ledger.Change) { seen, last = append(seen, c.Kind), c })
			defer stop()
			play()
			g := w.game(id)
			equal(w, "seen to move", slices.Contains(seen, ledger.GameMoved), true)
			equal(w, "the last version seen", last.Version, g.Post.Version)
			equal(w, "the last position seen", last.Committed.Game(id).Position, g.Position)
			return g
		}
		finish := func(p person, id store.GameID) *store.Game { return watch(id, func() { w.finish(p, id) }) }

		solo := finish(ann, w.solo(ann, 3))

		w.setUp(mod, voting)
		id := w.together(ann, 3)
		voted := watch(id, func() {
			for !w.game(id).IsOver() {
				w.voteAlike(id, ann, bob)
			}
		})
		equal(w, "the chat's best", w.group(club).Tally.Records[0].Score, voted.Position.Score)

		daily := finish(ann, w.daily(ann))
		equal(w, "the standings", w.table(club, standingsOf(ranking.PeriodDay)), scores{ann.id: daily.Position.Score})

		duel, hers, his := w.duel(ann, bob, 0)
		finish(ann, hers)
		w.expectJobs(ledger.PostDuelResult)
		finish(bob, his)
		w.expectJobs(ledger.PostDuelResult, ledger.Job{Match: duel, Place: ann.place()})

		equal(w, "the leaderboard", w.top(club, 3), scores{ann.id: solo.Position.Score})
		equal(w, "her games", w.player(ann).Tally.Games, 4)
	})
}

func TestAWatcherHearsOnlyOfCommitsToItsGameUntilItStops(t *testing.T) {
	inWorld(t, func(w *world) {
		id, heard := w.solo(ann, 4), 0
		stop := w.Watch(id, func(ledger.Change) { heard++ })
		undone := errors.New("undone")
		equal(w, "error", w.Update(w.Context(), func(tx *ledger.Tx) {
			push(id, 0)(tx, ann.actor(tx))
			tx.Check(undone)
		}), undone)
		w.move(bob, w.solo(bob, 4), 1)
		w.move(ann, id, 3)
		stop()
		w.move(ann, id, 1)
		equal(w, "changes heard of", heard, 1)
	})
}
