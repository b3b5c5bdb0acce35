package games

import (
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

func (w *world) askForCard(p person) (comesHere bool) {
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) { comesHere = contest.AskForCard(tx, a) })
	return comesHere
}

func (w *world) card(c store.Chat) store.Card { return *w.group(c).Card(w.today()) }

// drawCard takes up the one card that is owed. Calling written ends that as delivery would, with no message for a failure.
func (w *world) drawCard() (drawn store.Card, written func(message string)) {
	w.Helper()
	owed := w.complete(ledger.UpdateCard)
	if len(owed) != 1 {
		w.Fatalf("the cards owed are %+v, want one", owed)
	}
	c := owed[0]
	drawn = *w.group(store.Chat{ID: c.Place.Chat}).Card(c.Day)
	find := func(tx *ledger.Tx) (*store.Card, func()) {
		group := tx.Chat(c.Place.Chat)
		return group.Card(c.Day), func() { tx.SaveChat(group) }
	}
	return drawn, func(message string) {
		w.update(func(tx *ledger.Tx) {
			tx.Complete(c)
			delivery.CardWritten(tx, c, find, drawn, chat.MessageID(message))
		})
	}
}

// writeCard expects the card to be posted in a place, or edited if that is the zero one.
func (w *world) writeCard(posted store.Place, message string) {
	w.Helper()
	drawn, written := w.drawCard()
	equal(w, "where the card is posted", drawn.RepostIn, posted)
	written(message)
}

var edited store.Place

func (w *world) setHome(p person, here bool) {
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) { contest.SetHome(tx, a, here) })
}

func (w *world) wantSummary(p person) {
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) { contest.SetSummary(tx, a, tx.Group(a.Chat), true) })
}

func TestAGroupHasOneCardADayWhichFillsUpAndIsBroughtDown(t *testing.T) {
	inWorld(t, func(w *world) {
		w.askForCard(ann)
		w.writeCard(ann.place(), "first")
		w.askForCard(bob)
		w.expectJobs(ledger.UpdateCard) // it is still at the bottom
		w.finishDaily(ann)
		w.writeCard(edited, "first")
		w.daily(ann)
		w.expectJobs(ledger.UpdateCard) // that is no news

		w.pass(freshCard)
		w.askForCard(bob)
		equal(w, "the message that it replaces", w.card(club).Message, "first")
		w.writeCard(bob.place(), "second")

		w.pass(dayLength)
		w.complete(ledger.UpdateCard)
		w.finishDaily(cat)
		equal(w, "the message that tomorrow's replaces", w.card(club).Message, "")
		w.writeCard(cat.place(), "third")
	})
}

func TestACardFollowsTheTimeLeftUntilItsDayIsOver(t *testing.T) {
	inWorld(t, func(w *world) {
		w.askForCard(ann)
		w.writeCard(ann.place(), "card")
		w.pass(15 * time.Minute)
		for range 12 {
			w.pass(time.Hour)
			w.writeCard(edited, "card")
		}
		w.pass(3 * time.Hour)
		w.expectJobs(ledger.UpdateCard)
	})
}

func TestADeletedCardComesBackOnlyWithNews(t *testing.T) {
	inWorld(t, func(w *world) {
		w.askForCard(ann)
		w.writeCard(ann.place(), "first")
		w.finishDaily(ann)
		w.writeCard(edited, "")
		w.writeCard(ann.place(), "second")

		w.pass(time.Hour + timerSpread)
		w.writeCard(edited, "")
		w.pass(2 * time.Hour)
		w.expectJobs(ledger.UpdateCard)
		w.finishDaily(bob)
		w.writeCard(bob.place(), "third")
	})
}

func TestWhatHappensWhileACardIsWrittenIsNotLost(t *testing.T) {
	inWorld(t, func(w *world) {
		w.askForCard(ann.in(lobby))
		_, written := w.drawCard()
		w.askForCard(bob.in(arcade))
		written("first")
		w.writeCard(bob.in(arcade).place(), "second")

		w.finishDaily(ann.in(lobby))
		_, written = w.drawCard()
		w.must(w.Forget(w.Context(), ann.id))
		written("second")
		w.writeCard(edited, "second")
	})
}

func TestACardGoesHomeAndNeverWhereTheBotCannotPost(t *testing.T) {
	inWorld(t, func(w *world) {
		closed := store.Chat{ID: "test:closed", Server: lobby.Server, Visiting: true}
		w.askForCard(ann.in(lobby))
		w.writeCard(ann.in(lobby).place(), "first")
		equal(w, "it comes where the bot cannot post", w.askForCard(ann.in(closed)), false)
		w.setHome(mod.in(arcade), true)
		w.writeCard(mod.in(arcade).place(), "second")
		equal(w, "it leaves home", w.askForCard(ann.in(lobby)), false)
		w.expectJobs(ledger.UpdateCard)

		w.as(mod.in(arcade), func(tx *ledger.Tx, a ledger.Actor) {
			a.Chat.Visiting = true
			tx.SaveChat(a.Chat)
		})
		equal(w, "it leaves a home where the bot can no longer post", w.askForCard(ann.in(lobby)), true)
	})
}

func TestASummaryComesOnceAfterADayOnWhichSomeoneFinished(t *testing.T) {
	inWorld(t, func(w *world) {
		asker, day := mod.inTopic("news"), w.today()
		w.wantSummary(asker)
		w.finishDaily(ann)
		w.pass(13 * time.Hour)
		w.expectJobs(ledger.PostSummary, ledger.Job{Day: day, Place: asker.place()})
		w.started(ledger.PostSummary)
		w.pass(dayLength)
		equal(w, "summaries of an empty day", w.started(ledger.PostSummary), nil)

		w.setHome(mod.inTopic("home"), true)
		w.finishDaily(ann)
		w.pass(dayLength)
		w.expectJobs(ledger.PostSummary, ledger.Job{Day: day + 2, Place: mod.inTopic("home").place()})
	})
}

func TestAServersSummaryGoesHomeOrElseAfterItsCard(t *testing.T) {
	inWorld(t, func(w *world) {
		day, player := w.today(), ann.in(arcade)
		w.wantSummary(mod.in(lobby))
		w.finishDaily(player)
		w.pass(dayLength)
		w.expectJobs(ledger.PostSummary, ledger.Job{Day: day, Place: mod.in(lobby).place()})

		w.setHome(mod.in(lobby), false)
		w.complete(ledger.UpdateCard)
		w.finishDaily(player)
		w.writeCard(player.place(), "card")
		w.pass(dayLength)
		w.expectJobs(ledger.PostSummary, ledger.Job{Day: day + 1, Place: player.place()})

		w.finishDaily(player) // the card is never posted
		w.pass(dayLength)
		w.expectJobs(ledger.PostSummary)
	})
}
