package bot

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (t *turn) playTogether() delivery.Answer { return t.resume(store.ChatGame) }

func (t *turn) playSolo() delivery.Answer { return t.resume(store.SoloGame) }

// resume brings back the game in progress, or starts one.
func (t *turn) resume(kind store.Kind) delivery.Answer {
	choose, bad := t.readChoice(t.event.Args)
	if bad != "" {
		return t.tell("play.bad_option", quoted(bad))
	}
	g, wanted := t.tx.Resume(t.actor, kind, choose)
	board := delivery.Board{Game: g, Anew: true}
	if wanted != games.VariantOf(g) {
		board.After = t.tell("play.in_progress", words.Text("Options", wanted.String()))
	}
	return board
}

// comeBack shows the game in hand again, in a chat that has lost its messages.
func (t *turn) comeBack() delivery.Answer {
	g, r := t.tx.InHand(t.actor)
	if r != nil || g.Place != t.actor.Place() {
		return nil
	}
	return delivery.Board{Game: g, Anew: true}
}

func (t *turn) typeNew() delivery.Answer {
	g, r := t.tx.InHand(t.actor)
	switch {
	case r != nil:
		return t.playTogether()
	case g.Closed && games.TermsOf(g.Kind).Assistable: // its successor is elsewhere
		return t.resume(g.Kind)
	}
	return t.startOver(g, t.event.Args, false, nil)
}

func (t *turn) pressNew(g *store.Game) delivery.Answer {
	return t.startOver(g, "", false, nil)
}

func (t *turn) confirmNew(g *store.Game, options string) delivery.Answer {
	return t.startOver(g, options, true, t.conclude("new.done"))
}

func (t *turn) startOver(old *store.Game, options string, sure bool, first delivery.Answer) delivery.Answer {
	choose, bad := t.readChoice(options)
	if bad != "" {
		return t.tell("play.bad_option", quoted(bad))
	}
	v := choose(games.VariantOf(old))
	g, r := t.tx.StartOver(t.actor, old, v, sure)
	if r != nil {
		return t.askOrRefuse(r, old, "new.ask", button.NewYes, v.String())
	}
	return delivery.Board{Game: g, Anew: true, After: first}
}

func (t *turn) pressMakeOwn(g *store.Game) delivery.Answer {
	if r := t.tx.MakeOwn(t.actor, g, false); r != nil {
		return t.askOrRefuse(r, g, "own.ask", button.MakeOwnYes, "")
	}
	return delivery.Board{Game: g, InterimNotice: t.say("own.done")}
}

func (t *turn) confirmMakeOwn(g *store.Game, _ string) delivery.Answer {
	if r := t.tx.MakeOwn(t.actor, g, true); r != nil {
		return delivery.Conclusion(t.refusal(r))
	}
	return t.conclude("own.done")
}
