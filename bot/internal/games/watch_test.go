package games

import (
	"errors"
	"slices"
	"testing"

	"chat2048/store"
)

func TestEachKindIsPlayedToItsEndAndWatched(t *testing.T) {
	inWorld(t, func(w *world) {
		watch := func(id store.GameID, play func()) *store.Game {
			w.Helper()
			var seen []ChangeKind
			var last Change
			stop := w.Watch(id, func(c Change) { seen, last = append(seen, c.Kind), c })
			defer stop()
			play()
			g := w.game(id)
			equal(w, "seen to move, and last to end", slices.Contains(seen, GameMoved) && last.Kind == GameEnded, true)
			equal(w, "the last version seen", last.Version, g.Post.Version)
			equal(w, "the last position seen", last.Committed.Game(id).Position, g.Position)
			return g
		}
		finish := func(p person, id store.GameID) *store.Game { return watch(id, func() { w.finish(p, id) }) }

		solo := finish(ann, w.solo(ann, 3))

		w.setUp(mod, voting)
		id := w.together(ann, 3)
		voted := watch(id, func() {
			for !IsOver(w.game(id)) {
				w.voteAlike(id, ann, bob)
			}
		})
		equal(w, "the chat's best", w.group(club).Tally.Records[0].Score, voted.Position.Score)

		daily := finish(ann, w.daily(ann))
		equal(w, "the standings", w.table(club, standingsOf(PeriodDay)), scores{ann.id: daily.Position.Score})

		duel, hers, his := w.duel(ann, bob, 0)
		finish(ann, hers)
		w.expectOwed(DuelEnded)
		finish(bob, his)
		w.expectOwed(DuelEnded, Change{Duel: duel, Place: ann.place()})

		equal(w, "the leaderboard", w.top(club, 3), scores{ann.id: solo.Position.Score})
		equal(w, "her games", w.player(ann).Tally.Games, 4)
	})
}

func TestAWatcherHearsOnlyOfCommitsToItsGameUntilItStops(t *testing.T) {
	inWorld(t, func(w *world) {
		id, heard := w.solo(ann, 4), 0
		stop := w.Watch(id, func(Change) { heard++ })
		undone := errors.New("undone")
		equal(w, "error", w.Update(w.Context(), func(tx *Tx) {
			push(id, 0)(tx, ann.actor(tx))
			tx.Fail(undone)
		}), undone)
		w.move(bob, w.solo(bob, 4), 1)
		w.move(ann, id, 3)
		stop()
		w.move(ann, id, 1)
		equal(w, "changes heard of", heard, 1)
	})
}
