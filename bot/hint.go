package bot

import (
	"context"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine/solver"
	"chat2048/store"
)

func (t *turn) mayHint(g *store.Game) bool {
	if !t.isCasual(g) || !t.isOpen(g) {
		return false
	}
	if isOver(g) {
		t.tell("game.over")
		return false
	}
	return t.mayAssist(g) && t.hasRoomIn(t.bot.hints)
}

func (t *turn) pressHint(g *store.Game) {
	if g.Assisted {
		t.hint(g)
	} else if t.mayHint(g) {
		t.askAbout(g, "hint.ask", button.HintYes, "")
	}
}

func (t *turn) confirmHint(g *store.Game, _ string) {
	if t.hint(g); t.job != nil {
		t.job.brief, t.job.replaces = false, t.pressed
	}
}

func (t *turn) hint(g *store.Game) {
	if !t.mayHint(g) {
		return
	}
	t.assist(g)
	coach, v, board, rules := t.bot.solver, t.voice, g.Position.Board, g.Rules
	t.job = &job{pool: t.bot.hints, player: t.player.ID, brief: true, private: true, work: func(ctx context.Context) (chat.View, error) {
		choices, err := coach.Rank(ctx, board, rules, solver.HintBudget)
		if err != nil {
			return chat.View{}, err
		}
		return chat.View{Text: hintText(v, choices)}, nil
	}}
}

// hintText names the best of the choices, of which there is at least one, and says how close the others are.
func hintText(v words.Voice, choices []solver.Choice) string {
	best := words.Text("Arrow", chat.Arrow(choices[0].Direction))
	if len(choices) == 1 {
		return v.Say("hint.only", best)
	}
	var others []string
	for _, c := range choices[1:] {
		others = append(others, chat.Arrow(c.Direction)+" "+v.Say("percent", words.Number("Percent", min(99, int(100*c.Closeness)))))
	}
	return v.Say("hint.best", best, words.Text("Others", strings.Join(others, " · ")))
}
