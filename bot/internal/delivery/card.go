package delivery

import (
	"cmp"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// A CardFinder looks a card up, and returns it with a function that saves it. The card is nil if it is gone.
type CardFinder func(*ledger.Tx) (card *store.Card, save func())

// Card returns the announcement that edits a card's message, or posts a new message if the card asks
// for that. It returns nil if there is nothing to write.
func Card(tx *ledger.Tx, job ledger.Job, find CardFinder, compose func(in *store.Chat) (chat.View, words.Voice)) *Announcement {
	stored, _ := find(tx)
	card := *cmp.Or(stored, &store.Card{})
	place := cmp.Or(card.RepostIn, card.Place)
	in := tx.Chat(place.Chat)
	if in == nil || card.Message == "" && card.RepostIn.Chat == "" {
		return nil
	}
	a := &Announcement{To: To(in, place.Topic)}
	a.View, a.Voice = compose(in)
	if card.RepostIn.Chat == "" {
		a.Replaces = chat.MessageID(card.Message)
	} else if old := tx.Chat(card.Place.Chat); old != nil {
		a.retires, a.retiresIn = chat.MessageID(card.Message), To(old, card.Place.Topic)
	}
	a.written = func(tx *ledger.Tx, message chat.MessageID) { CardWritten(tx, job, find, card, message) }
	return a
}

// CardWritten updates a card after a write. drawn is the state of the card that was written, and message
// is empty if the write failed for good. The job is queued again if the card needs another write.
func CardWritten(tx *ledger.Tx, job ledger.Job, find CardFinder, drawn store.Card, message chat.MessageID) {
	card, save := find(tx)
	if card == nil {
		return
	}
	again := card.Version > drawn.Version
	switch {
	case drawn.RepostIn.Chat != "":
		if card.RepostIn == drawn.RepostIn { // if not, a repost in another place was requested meanwhile
			card.RepostIn = store.Place{}
		}
		if message != "" {
			card.Place, card.Message, card.Posted = drawn.RepostIn, string(message), tx.Now
		}
	case message != "":
	case drawn.NewsVersion > drawn.Shown: // the message was deleted, and the news is worth a new message
		card.RepostIn, again = cmp.Or(card.RepostIn, card.Place), true
	default:
		card.Message = ""
	}
	card.Shown = max(card.Shown, drawn.Version)
	save()
	if again {
		tx.Enqueue(job)
	}
}
