package bot

import (
	"context"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/store"
)

// embeddedActions lists the buttons that an embedded board can have.
func embeddedActions() []button.Action {
	return []button.Action{button.Move, button.Deal, button.Filler, button.New, button.Undo}
}

// Offer returns a solo board for the user to place in any chat.
func (p *platform) Offer(from chat.User) (title string, v chat.View) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	owner := &store.Player{ID: p.playerID(from)}
	// Without the store the offer still stands, in the default look.
	_ = p.games.View(ctx, func(tx *games.Tx) { owner = tx.Player(owner.ID) })
	owner.Name, owner.Locale = typed.Plain(from.Name, maxNameLength), from.Locale

	tx, g := p.games.Offer(owner)
	v = p.composeBoard(tx, g, &store.Chat{Embedded: true}, 0).View
	v.Buttons = arrowKeys(button.Data{Action: button.Deal, ID: uint64(g.ID), Asker: p.askerMark(owner.ID)})
	return p.voice(v.Language).Say("offer.title"), v
}

// pressDeal handles an arrow on an offered board that has not been redrawn yet.
func (t *turn) pressDeal(d button.Data) delivery.Answer {
	direction, ok := typed.Direction(d.Arg)
	switch {
	case !ok || !t.actor.Chat.Embedded:
		return t.tell("button.unknown")
	case d.Asker != t.platform.askerMark(t.actor.Player.ID):
		return t.tell("offer.not_yours")
	}
	g, begun := t.tx.TakeOffer(t.actor, store.GameID(d.ID))
	if g.ID != store.GameID(d.ID) { // the press was meant for other tiles
		return delivery.Board{Game: g, Anew: begun}
	}
	answer := t.move(g, direction)
	if board, ok := answer.(delivery.Board); ok {
		board.Anew = begun
		return board
	}
	return answer
}
