package commands

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// answeredKey returns the key that is remembered once the pressed message's question or challenge has been answered.
func answeredKey(t *turn) string {
	return "answered:" + t.Ledger.ShortMAC("answered", string(t.In.ID), string(t.event.Message))
}

func markAnswered(t *turn) { t.Tx.Remember(answeredKey(t), t.Tx.Now.Add(pressMemory)) }

// forAsker makes a button obey only the player who asked for it. An anonymous admin presses under
// their own name, so any moderator may press a button that an anonymous admin asked for.
func forAsker(handle buttonHandler) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		if d.Asker == t.AskerMark(t.actor.Player.ID) || d.Asker == t.AskerMark("") && t.Tx.IsModerator(t.actor) {
			return handle(t, d)
		}
		return t.tell("question.not_yours")
	}
}

// A consentHandler takes an action that may ask first. It is called once without consent, and again when the player says yes.
type consentHandler func(t *turn, g *store.Game, c play.Consent) delivery.Answer

// withoutConsent returns a handler that calls act with no consent.
func withoutConsent(act consentHandler) gameHandler {
	return func(t *turn, g *store.Game) delivery.Answer { return act(t, g, play.Consent{}) }
}

// onYes returns the handler of the "Yes" button of a consentHandler's question. The button's Arg
// becomes the event's Args.
func onYes(act consentHandler) buttonHandler {
	return forAsker(func(t *turn, d button.Data) delivery.Answer {
		t.event.Args = d.Arg
		return onGame(func(t *turn, g *store.Game) delivery.Answer {
			return act(t, g, play.Consent{Given: true, Revision: d.Number})
		})(t, d)
	})
}

// askOrRefuse answers an action on a game that was not taken. If the action only needs confirming, the
// answer is a question, and yes is the data of its Yes button.
func askOrRefuse(t *turn, r *refuse.Refusal, g *store.Game, c play.Consent, yes button.Data) delivery.Answer {
	switch {
	case c.Given:
		return delivery.Conclusion(t.Refusal(r))
	case !r.Question:
		return t.refuse(r)
	}
	yes.ID, yes.Number = uint64(g.ID), g.Revision
	question, label := t.Question(r, g)
	slot := t.slot("question")
	if r.Is(refuse.ConfirmResign) {
		slot = delivery.ResignSlot(g.ID) // the duel's result empties it
	}
	return reply(t.Confirmation(question, label, yes), slot)
}

// done answers an action that has changed a board: by concluding its question if it asked one, and else with the board.
func done(g *store.Game, c play.Consent, text string) delivery.Answer {
	if c.Given {
		return delivery.Conclusion(text)
	}
	return delivery.Board{Game: g, InterimNotice: text}
}

// markNotice returns the line that says that help has just marked a game as assisted without asking, or "" otherwise.
func markNotice(t *turn, g *store.Game, wasAssisted bool, c play.Consent) string {
	if wasAssisted || c.Given || !g.Assisted {
		return ""
	}
	return t.Say("assist.marked") + "\n"
}

// concludes returns the slot of the question that was just answered with yes, or "".
func concludes(t *turn, c play.Consent) string {
	if c.Given {
		return t.slot("question")
	}
	return ""
}

func dismiss(t *turn, _ button.Data) delivery.Answer { return t.conclude("question.dismissed") }
