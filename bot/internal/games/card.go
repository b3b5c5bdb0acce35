package games

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"time"

	"chat2048/store"
)

// A group has one card a day, which shows how its puzzle is going. The record keeps today's and yesterday's.

const (
	// freshCard is how long a card counts as being at the bottom of its chat.
	freshCard = time.Minute
	// timerSpread is the time over which all groups' summaries, cards and reminders for one moment
	// are spread, since Telegram allows a broadcast only about 30 messages a second.
	timerSpread = 10 * time.Minute
)

// CardOf returns a group's card for a day, or nil.
func CardOf(group *store.Chat, day store.Day) *store.Card {
	if card := &group.Cards[day%2]; card.Day == day {
		return card
	}
	return nil
}

// AskForCard brings today's card to the bottom of the actor's place, and reports whether it
// will be there. It will not if the group has its home elsewhere, or the bot cannot post there.
func (tx *Tx) AskForCard(a Actor) bool {
	card, here := tx.openCard(a.Chat, a.Place()), a.Place()
	if card == nil || tx.homeOr(a.Chat, here) != here || !canPostIn(a.Chat) {
		return false
	}
	if card.Place != here || tx.Now.Sub(card.Posted).Abs() >= freshCard {
		card.Down = here
		tx.changeCard(tx.Group(a.Chat), card)
	}
	return true
}

// openCard returns today's card in a chat's group, and has it posted if it is not on show:
// at the group's home, or else in the given place. It returns nil where the bot cannot post.
func (tx *Tx) openCard(c *store.Chat, otherwise store.Place) *store.Card {
	group, today, place := tx.Group(c), tx.Today(), tx.homeOr(c, otherwise)
	card := CardOf(group, today)
	if card != nil && (card.Message != "" || card.Down.Chat != "") {
		return card
	}
	if in := cmp.Or(tx.Chat(place.Chat), c); !IsGroup(in) || !canPostIn(in) {
		return nil
	}
	if card == nil {
		card = &group.Cards[today%2]
		*card = store.Card{Day: today}
		tx.timeCard(group, today)
	}
	card.Down = place
	tx.changeCard(group, card)
	return card
}

func (tx *Tx) changeCard(group *store.Chat, card *store.Card) {
	card.Version++
	tx.SaveChat(group)
	tx.owe(Change{Kind: CardChanged, Day: card.Day, Place: store.Place{Chat: group.ID}})
}

// refreshCard has a card redrawn if it is on show. Unlike a change, that does not bring back one that was deleted.
func (tx *Tx) refreshCard(group *store.Chat, day store.Day) {
	if card := CardOf(group, day); card != nil && card.Message != "" {
		card.Shown++ // it is no further behind on news
		tx.changeCard(group, card)
	}
}

// refreshCardsOf refreshes the cards that may name a player.
func (tx *Tx) refreshCardsOf(player store.PlayerID) {
	for _, id := range tx.Player(player).Daily.Chats {
		if c := tx.Chat(id); c != nil {
			tx.refreshCard(tx.Group(c), tx.Today()-1)
			tx.refreshCard(tx.Group(c), tx.Today())
		}
	}
}

// timeCard has a card refreshed when the whole hours that are left of its day have changed, the last time after its end.
func (tx *Tx) timeCard(group *store.Chat, day store.Day) {
	if left := tx.EndOf(day).Sub(tx.Now); left > 0 {
		tx.check(tx.db.SetTimer(store.Timer{
			Kind: store.CardTimer, Subject: fmt.Sprint(day, " ", group.ID), Place: store.Place{Chat: group.ID},
			Due: tx.Now.Add((left-1)%time.Hour + 1 + rand.N(timerSpread)),
		}))
	}
}

func (tx *Tx) tickCard(t store.Timer) {
	var day store.Day
	_, _ = fmt.Sscan(t.Subject, &day) // zero has no card
	if group := tx.Chat(t.Place.Chat); group != nil && day <= tx.Today() && CardOf(group, day) != nil {
		tx.refreshCard(group, day)
		tx.timeCard(group, day)
	}
}

// CardWritten notes that a card was written as it was in drawn: to a new message at its Down, or else
// to its old one. The message is empty if that failed for good. It has the card written again if need be.
func (tx *Tx) CardWritten(c Change, drawn store.Card, message string) {
	group := tx.Chat(c.Place.Chat)
	if group == nil || CardOf(group, c.Day) == nil {
		return
	}
	card := CardOf(group, c.Day)
	switch {
	case drawn.Down.Chat != "":
		if card.Down == drawn.Down { // or it has been asked for elsewhere meanwhile
			card.Down = store.Place{}
		}
		if message != "" {
			card.Place, card.Message, card.Posted = drawn.Down, message, tx.Now
		}
	case message != "":
	case drawn.Version > drawn.Shown && c.Day == tx.Today(): // there is news, and nowhere to show it
		card.Down = cmp.Or(card.Down, card.Place)
		card.Version++
	default:
		card.Message = ""
	}
	card.Shown = max(card.Shown, drawn.Version)
	if tx.SaveChat(group); card.Version > drawn.Version {
		tx.owe(c)
	}
}

// SetHome has a group's card and announcements go to the actor's place, or to none in particular.
func (tx *Tx) SetHome(a Actor, here bool) {
	group := tx.Group(a.Chat)
	if group.Home = (store.Place{}); here {
		group.Home = a.Place()
	}
	tx.SaveChat(group)
	if card := CardOf(group, tx.Today()); here && card != nil && card.Message != "" && card.Place != a.Place() {
		card.Down = a.Place()
		tx.changeCard(group, card)
	}
}
