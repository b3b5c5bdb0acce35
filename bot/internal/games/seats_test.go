package games

import (
	"testing"

	"chat2048/store"
)

func newGame(id store.GameID, sure bool) action {
	return func(tx *Tx, a Actor) *Refusal { return second(tx.StartOver(a, tx.Game(id), defaultVariant(), sure)) }
}

func (w *world) gamesOf(p person) []store.GameID {
	return read(w, func(tx *Tx) []store.GameID { return tx.gamesOf(p.id) })
}

// show does what delivering a board does.
func (w *world) show(p person, id store.GameID, message string) {
	w.as(p, func(tx *Tx, a Actor) {
		g := tx.Game(id)
		g.Post.Message, g.Post.Address = message, a.Chat.Address
		tx.Bring(g, a.Chat, a.Topic)
	})
}

func (w *world) carryOn(p person, id store.GameID) {
	w.does(p.inPrivate(), func(tx *Tx, a Actor) *Refusal { return second(tx.CarryOn(a, id)) })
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
		w.refuses(bob, newGame(id, sure), MayNotEnd)
		w.refuses(mod, newGame(id, unsure), Unconfirmed)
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
		id, stranger := w.together(ann, 4), person{id: bob.id, chat: club, rights: RightsUnknown}
		id = w.startOver(stranger, id)
		w.move(ann, id, 1)
		stranger.id = cat.id
		err := w.Update(w.Context(), func(tx *Tx) { newGame(id, sure)(tx, stranger.actor(tx)) })
		equal(w, "error", err, ErrRightsUnknown)
	})
}

func TestTheGameInHandIsTheLastOneOpenedOrMovedInAPlace(t *testing.T) {
	inWorld(t, func(w *world) {
		shared, own := w.together(bob, 4), w.solo(ann, 4)
		equal(w, "after opening", w.opens(ann, (*Tx).InHand), own)
		equal(w, "a newcomer's", w.opens(cat, (*Tx).InHand), shared)
		w.move(ann, shared, 1)
		equal(w, "after moving", w.opens(ann, (*Tx).InHand), shared)
		next := w.startOver(bob, shared)
		equal(w, "after it is replaced", w.opens(ann, (*Tx).InHand), next)
		w.refuses(ann.inTopic("other"), func(tx *Tx, a Actor) *Refusal { return second(tx.InHand(a)) }, NoGame)
	})
}

func TestAGroupsGameCanBeMadeOwnWhileOnePersonAloneHasMoved(t *testing.T) {
	inWorld(t, func(w *world) {
		id, old := w.together(bob, 4), w.solo(ann, 4)
		w.show(ann, id, "board")
		w.move(ann, old, 10)
		w.move(ann, id, 3)
		w.refuses(bob, on(id, (*Tx).MakeOwn, sure), NotAlone)
		w.refuses(ann, on(id, (*Tx).MakeOwn, unsure), Unconfirmed)
		w.does(ann, on(id, (*Tx).MakeOwn, sure))

		equal(w, "her solo game", w.solo(ann, 4), id)
		equal(w, "her old one is closed", w.game(old).Closed, true)
		equal(w, "the address of its board", w.game(id).Post.Address, club.Address)
		w.refuses(bob, push(id, 0), NotYours)

		next := w.together(bob, 4)
		w.move(bob, next, 1)
		w.move(cat, next, 1)
		w.refuses(bob, on(next, (*Tx).MakeOwn, sure), NotAlone)
	})
}

func TestAGameThatIsCarriedOnStillCountsForItsGroup(t *testing.T) {
	inWorld(t, func(w *world) {
		atHome, id := w.solo(ann.inPrivate(), 4), w.solo(ann, 3)
		w.refuses(bob.inPrivate(), func(tx *Tx, a Actor) *Refusal { return second(tx.CarryOn(a, id)) }, NotYours)
		w.carryOn(ann, id)
		w.finish(ann.inPrivate(), id)
		equal(w, "the group's table", w.top(club, 3), scores{ann.id: w.score(id)})
		equal(w, "she is named there", w.entries(club, HomeTable(&club, 3))[0].Named, true)
		equal(w, "her private solo game", w.solo(ann.inPrivate(), 4), atHome)
	})
}

func TestAGameThatIsCarriedOnIsFollowedThroughNewOnes(t *testing.T) {
	inWorld(t, func(w *world) {
		id := w.solo(ann, 4)
		w.carryOn(ann, id)
		for range 3 {
			next := w.startOver(ann.inPrivate(), id)
			following := func(tx *Tx, a Actor) (*store.Game, *Refusal) { return tx.Following(a, store.SoloGame, id) }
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
		equal(w, "in hand where it was carried", w.opens(ann.inPrivate(), (*Tx).InHand), atHome)
	})
}
