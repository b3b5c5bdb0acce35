package games

import (
	"slices"
	"testing"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

func newGame(id store.GameID, sure bool) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		return second(play.StartOver(tx, a, tx.Game(id), play.Variant{Size: 4}, consent(tx.Game(id), sure)))
	}
}

func (w *world) gamesOf(p person) []store.GameID {
	return read(w, func(tx *ledger.Tx) []store.GameID { ids, _ := tx.DB.GamesOf(p.id); slices.Reverse(ids); return ids })
}

// show does what delivering a board does.
func (w *world) show(p person, id store.GameID, message string) {
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) {
		g := tx.Game(id)
		g.Post.Message, g.Post.Address = message, a.Chat.Address
		g.Place = a.Place()
		tx.SaveGame(g)
	})
}

func (w *world) carryOn(p person, id store.GameID) {
	w.does(p.inPrivate(), func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return second(play.GoPrivate(tx, a, id)) })
	w.show(p.inPrivate(), id, "private board")
}

func TestTwoHundredNewGamesLeaveNoneUnplayedBehind(t *testing.T) {
	inWorld(t, func(w *world) {
		played := w.together(ann, 4)
		w.move(ann, played, 1)
		id := played
		for range 200 {
			id = w.startOver(ann, id)
		}
		equal(w, "games kept", len(w.gamesOf(ann)), 2)
		equal(w, "games counted", w.player(ann).Tally.Games, 1)
		equal(w, "the chat's game", w.together(bob, 4), id)
	})
}

func TestWhoMayEndASharedGame(t *testing.T) {
	inWorld(t, func(w *world) {
		shared := func() store.GameID {
			id := w.together(ann, 4)
			w.move(bob, id, 5)
			w.move(cat, id, 5)
			return id
		}
		id := shared()
		w.refuses(bob, newGame(id, sure), refuse.MayNotEnd)
		w.refuses(mod, newGame(id, unsure), refuse.ConfirmNew)
		w.move(bob, id, 1) // a yes does not lapse with a move
		w.does(mod, newGame(id, sure))

		id = shared()
		w.pass(abandonedGame)
		w.does(ann, newGame(id, sure))
		w.does(ann, newGame(shared(), sure)) // she started it
	})
}

func TestUnknownRightsAreAskedForOnlyWhenTheyMatter(t *testing.T) {
	inWorld(t, func(w *world) {
		id, stranger := w.together(ann, 4), person{id: bob.id, chat: club, rights: ledger.RightsUnknown}
		id = w.startOver(stranger, id)
		w.move(ann, id, 1)
		stranger.id = cat.id
		err := w.Update(w.Context(), func(tx *ledger.Tx) { newGame(id, sure)(tx, stranger.actor(tx)) })
		equal(w, "error", err, ledger.ErrRightsUnknown)
	})
}

func TestTheGameInHandIsTheLastOneOpenedOrMovedInAPlace(t *testing.T) {
	inWorld(t, func(w *world) {
		shared, own := w.together(bob, 4), w.solo(ann, 4)
		equal(w, "after opening", w.opens(ann, play.Focused), own)
		equal(w, "a newcomer's", w.opens(cat, play.Focused), shared)
		w.move(ann, shared, 1)
		equal(w, "after moving", w.opens(ann, play.Focused), shared)
		next := w.startOver(bob, shared)
		equal(w, "after it is replaced", w.opens(ann, play.Focused), next)
		w.refuses(ann.inTopic("other"), func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return second(play.Focused(tx, a)) }, refuse.NoGame)
	})
}

func TestAGroupsGameCanBeMadeOwnWhileOnePersonAloneHasMoved(t *testing.T) {
	inWorld(t, func(w *world) {
		id, old := w.together(bob, 4), w.solo(ann, 4)
		w.show(ann, id, "board")
		w.move(ann, old, 10)
		w.move(ann, id, 3)
		w.refuses(bob, on(id, play.MakeOwn, sure), refuse.NotAlone)
		w.refuses(ann, on(id, play.MakeOwn, unsure), refuse.ConfirmMakeOwn)
		w.does(ann, on(id, play.MakeOwn, sure))

		equal(w, "her solo game", w.solo(ann, 4), id)
		equal(w, "her old one is closed", w.game(old).Closed, true)
		equal(w, "the address of its board", w.game(id).Post.Address, club.Address)
		w.refuses(bob, push(id, 0), refuse.NotYours)

		next := w.together(bob, 4)
		w.move(bob, next, 1)
		w.move(cat, next, 1)
		w.refuses(bob, on(next, play.MakeOwn, sure), refuse.NotAlone)
	})
}

func TestAGameThatIsCarriedOnStillCountsForItsGroup(t *testing.T) {
	inWorld(t, func(w *world) {
		atHome, id := w.solo(ann.inPrivate(), 4), w.solo(ann, 3)
		w.refuses(bob.inPrivate(), func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return second(play.GoPrivate(tx, a, id)) }, refuse.NotYours)
		w.carryOn(ann, id)
		w.finish(ann.inPrivate(), id)
		equal(w, "the group's table", w.top(club, 3), scores{ann.id: w.score(id)})
		equal(w, "she is named there", w.entries(club, ranking.DefaultTable(&club, 3))[0].Named, true)
		equal(w, "her private solo game", w.solo(ann.inPrivate(), 4), atHome)
	})
}

func TestAGameThatIsCarriedOnIsFollowedThroughNewOnes(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.solo(ann, 4)
		w.carryOn(ann, id)
		for range 3 {
			next := w.startOver(ann.inPrivate(), id)
			following := func(tx *ledger.Tx, a ledger.Actor) (*store.Game, *refuse.Refusal) {
				return play.Current(tx, a, store.SoloGame, id)
			}
			equal(w, "its successor", w.opens(ann.inPrivate(), following), next)
			id = next
		}
		equal(w, "her solo game in the group", w.solo(ann, 4), id)
		equal(w, "games kept", w.gamesOf(ann), []store.GameID{id})
	})
}

func TestANewBoardRetiresTheOldOneOrLeavesItToBeDrawnAsEnded(t *testing.T) {
	inWorld(t, func(w *world) {
		atHome, id := w.together(ann.inPrivate(), 4), w.solo(ann, 4)
		w.show(ann, id, "board")
		id = w.startOver(ann, id)
		equal(w, "retired in the same chat", w.game(id).Post.Retired, "board")

		w.move(ann, id, 1)
		w.carryOn(ann, id)
		w.startOver(ann, id)
		equal(w, "kept in another chat", w.game(id).Post.Message, "private board")
		equal(w, "in hand where it was carried", w.opens(ann.inPrivate(), play.Focused), atHome)
	})
}
