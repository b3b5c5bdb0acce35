package bot

import (
	"context"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/typed"
	"chat2048/engine"
	"chat2048/store"
)

// An offered board is not stored, since most offers are never placed. Its buttons carry an id,
// from which its seed is derived, and the game is stored at the first press.

// offerLife bounds how long an offer's tiles stay on offer, so that nobody can learn them and play them again.
const offerLife = 24 * time.Hour

// embeddedActions lists the buttons that an embedded board can have.
func embeddedActions() []button.Action {
	return []button.Action{button.Move, button.Deal, button.Filler, button.New, button.Undo}
}

func (b *Bot) offeredSeed(id store.GameID, owner store.PlayerID) engine.Seed {
	return b.derive("offer", subject(id), string(owner))
}

// Offer returns a solo board for the user to place in any chat.
func (s *site) Offer(from chat.User) (title string, v chat.View) {
	ctx, cancel := context.WithTimeout(context.Background(), time.Second)
	defer cancel()
	id := s.playerID(from)
	owner := &store.Player{ID: id}
	// Without the store the offer still stands, in the default look.
	_ = s.bot.view(ctx, func(l *ledger) { owner = l.playerOf(id) })
	owner.Name, owner.Locale = typed.Plain(from.Name, maxNameLength), from.Locale

	l := s.bot.ledger(nil) // a new board reads nothing but its owner
	l.players[id] = owner
	game := store.GameID(newID(l.now))
	g, _ := dealt(game, defaultVariant(), s.bot.offeredSeed(game, id)) // the default variant is valid
	g.Kind, g.Owner = store.SoloGame, id
	v = l.board(s, g, &store.Chat{Embedded: true}, 0).View
	v.Buttons = arrowKeys(button.Data{Action: button.Deal, ID: uint64(game), Asker: s.bot.askerMark(id)}, filler("left"), filler("right"))
	return s.playerVoice(owner).Say("offer.title"), v
}

// pressDeal handles an arrow on an offered board that has not been redrawn yet.
func (t *turn) pressDeal(d button.Data) {
	direction, ok := typed.Direction(d.Arg)
	if !ok || !t.here.Embedded {
		t.tell("button.unknown")
		return
	}
	if d.Asker != t.bot.askerMark(t.player.ID) {
		t.tell("offer.not_yours")
		return
	}
	seat, id := t.seatOf(store.SoloGame), store.GameID(d.ID)
	if seat.Game == 0 && t.game(id) == nil && t.takeOffer(id) {
		g := t.deal(store.SoloGame, defaultVariant(), t.bot.offeredSeed(id, t.player.ID))
		g.ID, seat.Game = id, id
		t.check(t.tx.PutSeat(seat))
		t.open(g)
	}
	switch g := t.game(id); {
	case g != nil && g.Place == t.place && t.mayPlay(g):
		t.pressArrow(g, direction)
	case t.game(seat.Game) == nil:
		// The offer is stale, or was placed twice. This message gets tiles of its own.
		t.startOver(store.SoloGame, defaultVariant())
	default:
		t.answerWith(t.game(seat.Game))
	}
}

// takeOffer reports whether an offer is fresh and has never been taken, even by a player who is forgotten since.
func (t *turn) takeOffer(id store.GameID) bool {
	made, key := time.UnixMilli(int64(id>>idNoise)), "offer:"+subject(id)
	taken, err := t.tx.Remembered(key)
	t.checkRead(err)
	// Another process's clock may be a little ahead.
	if age := t.now.Sub(made); taken || age < -time.Minute || age >= offerLife {
		return false
	}
	t.check(t.tx.Remember(key, made.Add(offerLife)))
	return true
}
