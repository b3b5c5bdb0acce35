package commands

import (
	"context"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/views"
	"chat2048/store"
)

// An embedded board is an inline message: a player posts it in a chat that the bot is not in.

// embeddedActions lists the buttons that an embedded board can have.
func embeddedActions() []button.Action {
	return []button.Action{button.Move, button.Deal, button.Filler, button.New, button.Undo}
}

// Offer implements [chat.Core].
func (h *Handler) Offer(from chat.User) (title string, v chat.View) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	p := h.platform
	owner := &store.Player{ID: p.PlayerID(from)}
	// If the store cannot be read, the board is offered all the same, without the player's preferences.
	_ = h.games.View(ctx, func(tx *ledger.Tx) { owner = tx.Player(owner.ID) })
	owner.Name, owner.Locale = typed.Plain(from.Name, views.MaxNameLength), from.Locale

	tx, a := h.games.Detached(owner), ledger.Actor{Player: owner, Chat: &store.Chat{Embedded: true}}
	g := play.Offer(tx, a, store.GameID(tx.NewID()))
	v = p.Board(tx, g, a.Chat, false).View
	v.Buttons = views.ArrowKeys(button.Data{Action: button.Deal, ID: uint64(g.ID), Asker: p.AskerMark(owner.ID)})
	return p.VoiceFor(v.Language).Say("offer.title"), v
}

// pressOffer handles an arrow on an offered board that has not been redrawn yet.
func pressOffer(t *turn, d button.Data) delivery.Answer {
	direction, ok := typed.Direction(d.Arg)
	switch {
	case !ok || !t.In.Embedded:
		return t.tell("button.unknown")
	case d.Asker != t.AskerMark(t.actor.Player.ID):
		return t.tell("offer.not_yours")
	}
	g, begun := play.TakeOffer(t.Tx, t.actor, store.GameID(d.ID))
	if g.ID != store.GameID(d.ID) { // the press was meant for other tiles
		return delivery.Board{Game: g, Repost: begun}
	}
	answer := move(t, g, direction)
	if board, ok := answer.(delivery.Board); ok {
		board.Repost = begun
		return board
	}
	return answer
}

// askInToast asks before an undo on an embedded board, where no message can be sent. A second press
// within a minute confirms the undo.
func askInToast(t *turn, g *store.Game) delivery.Answer {
	key, now := "undo:"+ledger.FormatID(g.ID), t.Tx.Now
	if since := now.Sub(time.UnixMilli(int64(t.Tx.Counter(key)))); since < time.Second || since > time.Minute {
		// A double tap does not confirm.
		t.Tx.SetCounter(key, uint64(now.UnixMilli()), now.Add(time.Minute))
		return t.tell("undo.again")
	}
	if r := play.Undo(t.Tx, t.actor, g, play.Consent{Given: true, Revision: g.Revision}); r != nil {
		return t.refuse(r)
	}
	return delivery.Board{Game: g}
}
