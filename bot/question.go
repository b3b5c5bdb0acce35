package bot

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// askerMark stands for a player in a button that obeys only them.
func (p *platform) askerMark(id store.PlayerID) string { return p.games.ShortMAC("asker", string(id)) }

// own makes a button obey this turn's player alone.
func (t *turn) own(d button.Data) string {
	d.Asker = t.platform.askerMark(t.actor.Player.ID)
	return d.String()
}

// forAsker makes a button obey only the player who asked for it. An anonymous admin
// presses under their own name, so what they asked for obeys any moderator.
func forAsker(handle buttonHandler) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		if d.Asker == t.platform.askerMark(t.actor.Player.ID) || d.Asker == t.platform.askerMark("") && t.tx.IsModerator(t.actor) {
			return handle(t, d)
		}
		return t.tell("question.not_yours")
	}
}

// question asks the player to confirm something. The key of the button's label is the question's with "_yes".
func (t *turn) question(key string, yes button.Data, args ...words.Arg) chat.View {
	style := chat.Danger
	if yes.Action == button.HintYes || yes.Action == button.UndoYes || yes.Action == button.ReviewYes {
		style = chat.Primary // nothing is lost
	}
	return chat.View{Private: true, Text: t.say(key, args...), Buttons: [][]chat.Button{{
		{Label: t.say(key + "_yes"), Data: t.own(yes), Style: style},
		{Label: t.say("button.no"), Data: t.own(button.Data{Action: button.Dismiss})},
	}}}
}

// askOrRefuse answers an action on a game that was not taken: with the question, if it only needs confirming.
func (t *turn) askOrRefuse(r *games.Refusal, g *store.Game, key string, yes button.Action, arg string) delivery.Answer {
	if !r.Is(games.Unconfirmed) {
		return t.refuse(r)
	}
	data := button.Data{Action: yes, ID: uint64(g.ID), Number: g.Revision, Arg: arg}
	return delivery.Reply{View: t.question(key, data, words.Number("Score", g.Position.Score)), Slot: t.slot("question")}
}

// slot names the player's one message of a kind in this place, which the next replaces.
func (t *turn) slot(kind string) string { return kind + " " + string(t.actor.Player.ID) }

// commonSlot is slot for a message that is the same for everyone, of which a chat needs only one if all see it.
func (t *turn) commonSlot(kind string) string {
	if t.canReplyPrivately() {
		return t.slot(kind)
	}
	return kind
}

// conclude is the answer that says what came of a question.
func (t *turn) conclude(key string, args ...words.Arg) delivery.Answer {
	return delivery.Conclusion(t.say(key, args...))
}

// A confirmation does what a question about a game asked, with the argument that its "Yes" carries.
type confirmation func(t *turn, g *store.Game, arg string) delivery.Answer

// confirmed makes the "Yes" of a question about a position, which lapses once the game has moved on.
func confirmed(act confirmation) buttonHandler {
	return yesButton(act, func(g *store.Game, d button.Data) bool { return g.Revision == d.Number })
}

// confirmedEnd makes the "Yes" of a question about ending a game, which holds whatever is played meanwhile.
func confirmedEnd(act confirmation) buttonHandler {
	return yesButton(act, func(*store.Game, button.Data) bool { return true })
}

func yesButton(act confirmation, holds func(*store.Game, button.Data) bool) buttonHandler {
	return forAsker(func(t *turn, d button.Data) delivery.Answer {
		return onGame(func(t *turn, g *store.Game) delivery.Answer {
			if g.Closed || !holds(g, d) {
				return t.conclude("question.lapsed")
			}
			return act(t, g, d.Arg)
		})(t, d)
	})
}

func (t *turn) dismiss(button.Data) delivery.Answer { return t.conclude("question.dismissed") }
