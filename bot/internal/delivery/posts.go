package delivery

import (
	"cmp"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// This file changes a game's [store.Post] inside the transaction that changes the game.

// Boards implements [ledger.Boards].
type Boards struct{}

// Outdate implements [ledger.Boards].
func (Boards) Outdate(g *store.Game, kind ledger.ChangeKind) {
	g.Post.Version++
	// A chat keeps a message's bottom in place, so taking a row away in mid-game would move the arrows under the thumb.
	g.Post.Expanded = g.Post.Expanded && (kind == ledger.GameChanged || kind == ledger.GameMoved && !g.IsOver())
	if kind == ledger.GameClosed && g.Post.Message == "" {
		g.Post.Shown++ // a board that was never posted is not posted just to say that its game is closed
	} else {
		g.Post.Stalled = false
	}
}

// Celebrate implements [ledger.Boards].
func (Boards) Celebrate(g *store.Game) { g.Post.WinVersion = g.Post.Version + 1 }

// HandOver implements [ledger.Boards]. The old board is removed when the next board is posted. It stays, and
// shows the end, if its game was played to the end, if others were playing it, or if the bot cannot reach it.
func (Boards) HandOver(old, next *store.Game, in *store.Chat) {
	switch {
	case in.Embedded: // the chat is that one message
		next.Post, old.Post = store.Post{Message: old.Post.Message, Address: old.Post.Address}, store.Post{}
	case old.Place.Chat != in.ID, old.ReplacedBy != 0:
	case old.Players() == 0, !old.IsOver() && !in.Visiting:
		if next.Post.Message == "" || next.Post.Address == old.Post.Address { // after "Make it mine", the next game has a board already
			next.Post.Retired, next.Post.Address = cmp.Or(old.Post.Message, old.Post.Retired, next.Post.Retired), old.Post.Address
		}
		old.Post = store.Post{Version: old.Post.Version, Shown: old.Post.Version}
	}
}

// Prepare decides, in the event's own transaction, which message is to show the board that answers it.
func (c *Courier) Prepare(tx *ledger.Tx, o *Origin, answer Answer) {
	b, ok := answer.(Board)
	here := tx.Chat(o.To.id)
	if !ok || here == nil {
		return
	}
	g := b.Game
	if b.Expand != nil && *b.Expand != g.Post.Expanded {
		g.Post.Expanded = *b.Expand
		tx.Touch(g)
	}
	switch {
	case b.Repost, needsInteraction(g, here) && o.kind == chat.Typed: // a command's interaction cannot reach the old message
		c.repost(tx, g, here, o)
	case needsInteraction(g, here) && o.kind == chat.Pressed && o.pressed != messageOf(g, here):
		// Only the pressed message can be edited, so it becomes the game's board.
		g.Post.Message, g.Post.Address = string(o.pressed), here.Address
		tx.Touch(g)
	}
}

// repost moves a game to the event's place, to be shown in a new message, and has its old message removed.
func (c *Courier) repost(tx *ledger.Tx, g *store.Game, here *store.Chat, o *Origin) {
	place := store.Place{Chat: here.ID, Topic: o.To.place.Topic}
	if g.Place != place || g.Post.Private {
		if from := tx.Chat(g.Place.Chat); from != nil && !needsInteraction(g, from) && messageOf(g, from) != "" {
			to, old := To(from, g.Place.Topic), messageOf(g, from)
			tx.OnCommit(func(*ledger.Records) { c.outbox.retire(to, old) })
		}
		g.Post.Retired = "" // the board's writer removes messages only in the board's own place
	} else if g.Post.Message != "" {
		g.Post.Retired = g.Post.Message
	}
	g.Place, g.Post.Message, g.Post.Picture, g.Post.Private, g.Post.Expanded = place, "", false, isEphemeral(g, here), false
	if here.Embedded {
		g.Post.Message, g.Post.Address = string(o.pressed), here.Address
	}
	tx.Touch(g)
}

// isEphemeral reports whether a game's board in a chat is a message that only its owner sees.
func isEphemeral(g *store.Game, here *store.Chat) bool { return g.Terms().Private && !here.Private }

// needsInteraction reports whether a board can be written only through an interaction.
func needsInteraction(g *store.Game, here *store.Chat) bool {
	return isEphemeral(g, here) || here.Visiting
}

// messageOf returns the message that shows a game. It returns "" if the chat has moved to a new id since it was sent.
func messageOf(g *store.Game, here *store.Chat) chat.MessageID {
	if g.Post.Address != here.Address {
		return ""
	}
	return chat.MessageID(g.Post.Message)
}

// Shows reports whether a message is a game's board, or the game's previous message that is about to
// be removed. In a game with no moves, that previous message is the board of the game before.
func Shows(m chat.MessageID, g *store.Game, here *store.Chat) bool {
	return m != "" && (m == messageOf(g, here) || string(m) == g.Post.Retired && g.Position.Moves > 0)
}

// HidesNewDeal reports whether a racer has been dealt a game that their board could not show, as on Discord
// after a restart. A press must then only redraw the board, since its move would be made blind.
func HidesNewDeal(g *store.Game) bool {
	return g.Terms().Timed && g.Post.Stalled && g.Position.Moves == 0
}
