package bot

import (
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (t *turn) pressResign(g *store.Game) delivery.Answer {
	return t.askOrRefuse(t.tx.Resign(t.actor, g, false), g, "resign.ask", button.ResignYes, "")
}

func (t *turn) confirmResign(g *store.Game, _ string) delivery.Answer {
	if t.tx.Resign(t.actor, g, true) != nil {
		return t.conclude("question.lapsed")
	}
	return t.conclude("resign.done")
}

func (a *announcement) duelOutcome() *delivery.Announcement {
	d := a.tx.Duel(a.change.Duel)
	if d == nil {
		return nil
	}
	lines, first, second := a.duelResult(d), d.Challenger.Player, d.Opponent.Player
	if pair := a.tx.HeadToHead(first, second, d.ID); pair != (store.DuelTally{}) {
		lines = append(lines, "", a.say("duel.record", words.Text("Name", a.name(first)), words.Text("Other", a.name(second)),
			words.Number("Won", pair.Won), words.Number("Lost", pair.Lost), words.Number("Drawn", pair.Drawn)))
	}
	return a.post(chat.View{
		Title:   a.duelTitle(d),
		Text:    strings.Join(lines, "\n"),
		Buttons: [][]chat.Button{{{Emoji: "⚔️", Label: a.say("button.rematch"), Data: duelData(button.Rematch, d).String(), Style: chat.Primary}}},
	})
}

func (s speaker) duelTitle(d *store.Duel) string {
	return s.say("duel.title", words.Text("Name", s.name(d.Challenger.Player)), words.Text("Other", s.name(d.Opponent.Player)))
}

func (s speaker) duelResult(d *store.Duel) []string {
	winner, loser, draw := games.Outcome(d)
	lines := []string{s.say("duel.winner", words.Text("Name", s.name(winner.Player)))}
	if draw {
		lines[0] = s.say("duel.draw")
	}
	for _, side := range []store.Side{winner, loser} {
		key := "duel.score"
		if side.Resigned {
			key = "duel.score_resigned"
		} else if !side.Done {
			key = "duel.score_unfinished"
		}
		lines = append(lines, s.say(key, words.Text("Name", s.name(side.Player)), words.Number("Score", side.Score)))
	}
	return lines
}

func (v *boardView) duelGameTitle() string {
	if d := v.tx.Duel(v.game.Duel); d != nil {
		return v.duelTitle(d)
	}
	return ""
}

// duelLines says nothing of the other player's game until the duel is over.
func (v *boardView) duelLines() []string {
	switch d := v.tx.Duel(v.game.Duel); {
	case d == nil:
		return nil
	case d.State == store.DuelFinished:
		return v.duelResult(d)
	case v.ended:
		return []string{v.say("duel.waiting")}
	}
	return nil
}

func (v *boardView) duelButtons() [][]chat.Button {
	switch {
	case v.game.Closed:
		return [][]chat.Button{v.studyRow()}
	case v.ended:
		return [][]chat.Button{{filler("below", "⏳")}}
	}
	return [][]chat.Button{append(v.swipeButton(), v.button("🏳️", "button.resign", button.Resign))}
}
