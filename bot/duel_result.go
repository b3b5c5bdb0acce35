package bot

import (
	"cmp"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// finishSide notes that a duel's game is over, and ends the duel if the other is too.
func (t *turn) finishSide(g *store.Game) {
	d := t.duel(g.Duel)
	if d == nil || d.State != store.DuelPlaying {
		return
	}
	own, other := sides(d, g.Owner)
	if own.Done, own.Score = true, g.Position.Score; other.Done {
		t.endDuel(d)
	} else {
		t.saveDuel(d)
	}
}

func (t *turn) pressResign(g *store.Game) {
	if t.isOpen(g) {
		t.askAbout(g, "resign.ask", button.ResignYes, "")
	}
}

func (t *turn) confirmResign(g *store.Game, _ string) {
	if d := t.duel(g.Duel); d == nil || d.State != store.DuelPlaying {
		t.conclude("question.lapsed")
	} else {
		t.conclude("resign.done")
		t.resign(d, t.player.ID)
	}
}

// resign gives up a duel, or drops a challenge that is still open.
func (t *turn) resign(d *store.Duel, id store.PlayerID) {
	own, _ := sides(d, id)
	own.Resigned = true
	t.expireDuel(d)
}

// expireDuel ends a duel as it stands.
func (t *turn) expireDuel(d *store.Duel) {
	switch {
	case d == nil:
	case d.State == store.DuelOffered:
		d.State = store.DuelDropped
		t.saveDuel(d)
	case d.State == store.DuelPlaying:
		t.endDuel(d)
	}
}

// lead is above zero if the first side has won, below zero if the second has, and zero for a draw.
func lead(a, b *store.Side) int {
	switch {
	case a.Resigned:
		return -1
	case b.Resigned:
		return 1
	}
	return cmp.Compare(a.Score, b.Score)
}

func (t *turn) endDuel(d *store.Duel) {
	both := []*store.Side{&d.Challenger, &d.Opponent}
	for _, side := range both {
		if g := t.game(side.Game); g != nil {
			side.Score = g.Position.Score
			t.playerOf(side.Player).Tally.Moves += int64(g.Position.Moves)
			t.shut(g)
		}
	}
	for i, side := range both {
		p := t.playerOf(side.Player)
		switch ahead := lead(side, both[1-i]); {
		case ahead > 0:
			p.Duels.Won++
		case ahead < 0:
			p.Duels.Lost++
		default:
			p.Duels.Drawn++
		}
		t.savePlayer(p)
	}
	d.State = store.DuelFinished
	t.saveDuel(d)
	t.announce(d.Place, func(v words.Voice, _ *site) chat.View {
		return chat.View{
			Title:   t.duelTitle(v, d),
			Text:    strings.Join(t.duelResult(v, d), "\n"),
			Buttons: [][]chat.Button{{{Emoji: "⚔️", Label: v.Say("button.rematch"), Data: duelData(button.Rematch, d), Style: chat.Primary}}},
		}
	})
}

func (l *ledger) duelTitle(v words.Voice, d *store.Duel) string {
	return v.Say("duel.title", words.Text("Name", nameIn(v, l.knownPlayer(d.Challenger.Player))), words.Text("Other", nameIn(v, l.knownPlayer(d.Opponent.Player))))
}

func (l *ledger) duelResult(v words.Voice, d *store.Duel) []string {
	winner, loser := &d.Challenger, &d.Opponent
	if lead(winner, loser) < 0 {
		winner, loser = loser, winner
	}
	name := func(s *store.Side) words.Arg { return words.Text("Name", nameIn(v, l.knownPlayer(s.Player))) }
	lines := []string{v.Say("duel.winner", name(winner))}
	if lead(winner, loser) == 0 {
		lines[0] = v.Say("duel.draw")
	}
	for _, s := range []*store.Side{winner, loser} {
		key := "duel.score"
		if s.Resigned {
			key = "duel.score_resigned"
		} else if !s.Done {
			key = "duel.score_unfinished"
		}
		lines = append(lines, v.Say(key, name(s), words.Number("Score", s.Score)))
	}
	return lines
}

// duelLines says nothing of the other player's game until the duel is over.
func (sc *scene) duelLines() []string {
	switch d := sc.duel(sc.game.Duel); {
	case d == nil:
		return nil
	case d.State == store.DuelFinished:
		return sc.duelResult(sc.voice, d)
	case sc.ended:
		return []string{sc.say("duel.waiting")}
	}
	return nil
}

func (sc *scene) duelButtons() [][]chat.Button {
	switch {
	case sc.game.Closed:
		return [][]chat.Button{sc.studyRow()}
	case sc.ended:
		return nil
	}
	return append(sc.arrows(filler("left"), filler("right")), []chat.Button{sc.button("🏳️", "button.resign", button.Resign)})
}
