package delivery

import (
	"context"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// A match has one message in its chat at a time: the challenge, then the prompt to play, then the result.

// ReplacingMatchMessage has an announcement take the place of its match's message.
func ReplacingMatchMessage(a *Announcement, m *store.Match) {
	if !a.To.closed {
		a.retires, a.retiresIn = chat.MessageID(m.Message), a.To
	}
	a.written = func(tx *ledger.Tx, sent chat.MessageID) {
		if sent != "" {
			setMatchMessage(tx, tx.Match(m.ID), sent)
		}
	}
}

// ResignSlot names the slot of the question whether to resign a game.
func ResignSlot(id store.GameID) string { return "resign " + ledger.FormatID(id) }

// RemovingResignQuestions has a match's result remove the questions about resigning that were left unanswered.
// It skips a player who did resign, since the answer to their Yes is still to edit or remove that message.
func RemovingResignQuestions(tx *ledger.Tx, a *Announcement, m *store.Match) {
	for _, side := range m.Sides {
		g := tx.Game(side.Game)
		if g == nil || side.Resigned {
			continue
		}
		if in := tx.Chat(g.Place.Chat); in != nil {
			a.empties = append(a.empties, slot{To(in, g.Place.Topic).place, ResignSlot(g.ID)})
		}
	}
}

// recordMatchMessage stores a reply as a match's message, and removes the match's previous message.
func (ob *outbox) recordMatchMessage(ctx context.Context, id store.MatchID, to Destination, sent chat.MessageID) {
	var old chat.MessageID
	err := ob.Ledger.Update(ctx, func(tx *ledger.Tx) {
		old = sent // if the match has ended meanwhile, the reply is stale already
		if m := tx.Match(id); m != nil && m.IsLive() {
			old = chat.MessageID(m.Message)
			setMatchMessage(tx, m, sent)
		}
	})
	if err != nil {
		ob.Log.Warn("could not save which message shows a match", "error", err)
	} else if old != "" && !to.closed {
		ob.retire(to, old)
	}
}

func setMatchMessage(tx *ledger.Tx, m *store.Match, message chat.MessageID) {
	if m != nil {
		m.Message = string(message)
		tx.Check(tx.DB.PutMatch(m))
	}
}
