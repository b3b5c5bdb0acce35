package contest

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// A group has one card a day: a message with the puzzle's standings, which is edited as results come in.

const (
	// cardFreshFor is how long after posting a card is assumed to be still at the bottom of its chat.
	cardFreshFor = time.Minute
	// timerSpread is the jitter of the timers for summaries, cards and reminders. They must not all fire
	// at once, since Telegram allows a broadcast only about 30 messages a second.
	timerSpread = 10 * time.Minute
)

// AskForCard has today's card posted at the bottom of the actor's place. It returns false, and posts
// nothing, if the group has its home elsewhere or the bot cannot post in that place.
func AskForCard(tx *ledger.Tx, a ledger.Actor) bool {
	card, here := openCard(tx, a.Chat, a.Place()), a.Place()
	if card == nil || groups.HomeOr(tx, a.Chat, here) != here || !a.Chat.CanPost() {
		return false
	}
	if card.Place != here || tx.Now.Sub(card.Posted).Abs() >= cardFreshFor {
		card.RepostIn = here
		updateCard(tx, tx.Group(a.Chat), card)
	}
	return true
}

// openCard returns today's card in a chat's group. If the card has no message, it is queued to be
// posted at the group's home, or else in the fallback place. It returns nil where the bot cannot post.
func openCard(tx *ledger.Tx, c *store.Chat, fallback store.Place) *store.Card {
	group, today, place := tx.Group(c), tx.Today(), groups.HomeOr(tx, c, fallback)
	card := group.Card(today)
	if card != nil && (card.Message != "" || card.RepostIn.Chat != "") {
		return card
	}
	if in := cmp.Or(tx.Chat(place.Chat), c); !in.IsGroup() || !in.CanPost() {
		return nil
	}
	if card == nil {
		card = &group.Cards[today%2]
		*card = store.Card{Day: today}
		scheduleCard(tx, group, today)
	}
	card.RepostIn = place
	updateCard(tx, group, card)
	return card
}

// updateCard saves a card that has changed, and queues the job that writes it.
func updateCard(tx *ledger.Tx, group *store.Chat, card *store.Card) {
	card.Version++
	tx.SaveChat(group)
	tx.Enqueue(ledger.Job{Kind: ledger.UpdateCard, Day: card.Day, Place: store.Place{Chat: group.ID}})
}

// refreshCard has a day's card edited, if it has a message.
func refreshCard(tx *ledger.Tx, group *store.Chat, day store.Day) {
	if card := group.Card(day); card != nil && card.Message != "" {
		updateCard(tx, group, card)
	}
}

// RefreshCardsOf refreshes a day's cards that may name a player. A card whose day is over is
// final, and is refreshed only to take out the name of a player whose data is deleted.
func RefreshCardsOf(tx *ledger.Tx, player store.PlayerID, day store.Day) {
	for _, c := range groupsOf(tx, tx.Player(player)) {
		refreshCard(tx, tx.Group(c), day)
	}
}

func cardTimerSubject(group *store.Chat, day store.Day) string { return fmt.Sprint(day, " ", group.ID) }

// scheduleCard sets a timer for the next change in the hours left, which the card shows. The last
// timer fires after the day ends.
func scheduleCard(tx *ledger.Tx, group *store.Chat, day store.Day) {
	if left := tx.EndOf(day).Sub(tx.Now); left > 0 {
		tx.SetTimer(store.Timer{
			Kind: store.CardTimer, Subject: cardTimerSubject(group, day), Place: store.Place{Chat: group.ID},
			Due: tx.Now.Add((left-1)%time.Hour + 1 + rand.N(timerSpread)),
		})
	}
}

// CardTimer is the rule of [store.CardTimer].
func CardTimer() ledger.TimerRule {
	return ledger.TimerRule{Latest: ledger.Within(time.Hour + timerSpread), Fire: func(tx *ledger.Tx, t store.Timer) {
		group := cmp.Or(tx.Chat(t.Place.Chat), &store.Chat{})
		for _, card := range group.Cards {
			if card.Day <= tx.Today() && t.Subject == cardTimerSubject(group, card.Day) {
				refreshCard(tx, group, card.Day)
				scheduleCard(tx, group, card.Day)
			}
		}
	}}
}

// SetHome makes the actor's place the home for their group's card and announcements, or clears the home if here is false.
func SetHome(tx *ledger.Tx, a ledger.Actor, here bool) {
	group := tx.Group(a.Chat)
	group.Home = store.Place{}
	if here {
		group.Home = a.Place()
	}
	tx.SaveChat(group)
	if card := group.Card(tx.Today()); here && card != nil && card.Message != "" && card.Place != a.Place() {
		card.RepostIn = a.Place()
		updateCard(tx, group, card)
	}
}
