package commands

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func playTogether(t *turn) delivery.Answer { return resume(t, store.ChatGame) }

func playSolo(t *turn) delivery.Answer { return resume(t, store.SoloGame) }

// resume brings back the game in progress, or starts one.
func resume(t *turn, kind store.Kind) delivery.Answer {
	choose, refusal := readChoice(t)
	if refusal != nil {
		return refusal
	}
	g, wanted := play.Resume(t.Tx, t.actor, kind, choose)
	board := delivery.Board{Game: g, Repost: true}
	if wanted != play.VariantOf(g) {
		board.Preface = t.tell("play.in_progress", words.Text("Options", wanted.String()))
	}
	return board
}

// showFocus posts the player's current game again, in a chat that has lost its messages.
func showFocus(t *turn) delivery.Answer {
	g, r := play.Focused(t.Tx, t.actor)
	if r != nil || g.Place != t.actor.Place() {
		return nil
	}
	return delivery.Board{Game: g, Repost: true}
}

func typeNew(t *turn) delivery.Answer {
	g, r := play.Focused(t.Tx, t.actor)
	switch {
	case r != nil:
		return playTogether(t)
	case g.Closed && g.Terms().Seated: // it was replaced in another chat
		return resume(t, g.Kind)
	}
	return startOver(t, g, play.Consent{})
}

func startOver(t *turn, old *store.Game, c play.Consent) delivery.Answer {
	choose, refusal := readChoice(t)
	if refusal != nil {
		return refusal
	}
	v := choose(play.VariantOf(old))
	g, r := play.StartOver(t.Tx, t.actor, old, v, c)
	if r != nil {
		return askOrRefuse(t, r, old, c, button.Data{Action: button.NewYes, Arg: v.String()})
	}
	board := delivery.Board{Game: g, Repost: true}
	if c.Given {
		board.Preface = t.conclude("new.done")
	}
	return board
}

func makeOwn(t *turn, g *store.Game, c play.Consent) delivery.Answer {
	if r := play.MakeOwn(t.Tx, t.actor, g, c); r != nil {
		return askOrRefuse(t, r, g, c, button.Data{Action: button.MakeOwnYes})
	}
	return done(g, c, t.Say("own.done"))
}

func undo(t *turn, g *store.Game, c play.Consent) delivery.Answer {
	wasAssisted := g.Assisted
	r := play.Undo(t.Tx, t.actor, g, c)
	switch text := t.Say("undo.done", views.Score(g)); {
	case r.Is(refuse.ConfirmUndo) && t.In.Embedded:
		return askInToast(t, g)
	case r != nil:
		return askOrRefuse(t, r, g, c, button.Data{Action: button.UndoYes})
	case !wasAssisted && !c.Given:
		return delivery.Board{Game: g, Preface: delivery.Notice(markNotice(t, g, wasAssisted, c) + text)}
	default:
		return done(g, c, text)
	}
}

// more shows or hides the rest of a board's buttons: on the board, unless others play it too.
func more(t *turn, d button.Data) delivery.Answer {
	return onGame(func(t *turn, g *store.Game) delivery.Answer {
		switch {
		case !g.Terms().Communal || t.In.Private:
			return delivery.Board{Game: g, Expand: new(d.Number > 0)}
		case t.canReplyPrivately():
			return reply(views.More(t.Speaker, g), t.slot("more"))
		}
		return reply(views.More(t.everyone(), g), delivery.MenuSlot)
	})(t, d)
}

func share(t *turn, g *store.Game) delivery.Answer {
	switch place, r := play.Share(t.Tx, t.actor, g, t.memberCheck()); {
	case r != nil:
		return t.refuse(r)
	case place != t.actor.Place():
		return t.tell("share.in_group")
	}
	return nil
}
