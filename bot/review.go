package bot

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine/solver"
	"chat2048/render"
	"chat2048/store"
)

const (
	reviewedMistakes = 3
	reviewedPlayers  = 10
)

func (t *turn) askReview(g *store.Game) delivery.Answer { return t.review(g, false) }

func (t *turn) confirmReview(g *store.Game, _ string) delivery.Answer {
	answer := t.review(g, true)
	if job, ok := answer.(delivery.Job); ok {
		job.Concludes = true
		return job
	}
	return answer
}

func (t *turn) review(g *store.Game, sure bool) delivery.Answer {
	if elsewhere := t.divert(g, linkReview); elsewhere != nil {
		return elsewhere
	}
	if !t.platform.studies.Open(t.actor.Player.ID) { // before the game is marked for nothing
		return t.tell("job.busy")
	}
	if r := t.tx.Review(t.actor, g, sure); r != nil {
		return t.askOrRefuse(r, g, "study.ask", button.ReviewYes, "")
	}
	p, theme, v, withPicture := t.platform, t.look().theme, t.voice, t.actor.Chat.NoPictures == ""
	return t.study(g, func(ctx context.Context, s story) (chat.View, error) {
		turns := s.turns()
		verdicts, err := p.solver.Review(ctx, s.game.Rules, turns)
		if err != nil {
			return chat.View{}, err
		}
		mistakes := costliest(turns, verdicts)
		view := chat.View{Title: v.Say("review.title"), Text: strings.Join(append(s.accuracyLines(v, verdicts), mistakeLines(v, mistakes)...), "\n")}
		if withPicture {
			strength := make([]float64, len(verdicts))
			for i, verdict := range verdicts {
				strength[i] = verdict.Strength
			}
			view.File = &chat.File{Kind: chat.Picture, Name: "review.png", Description: v.Say("review.chart"), Data: p.renderer.Review(theme, strength, mistakes)}
		}
		return view, nil
	})
}

// turns returns the game as the solver may see it: boards and moves, and no seed.
func (s story) turns() []solver.Turn {
	turns, g := make([]solver.Turn, len(s.moves)), s.opening
	for i, m := range s.moves {
		turns[i] = solver.Turn{Board: g.Board, Played: m.Direction}
		g, _, _ = g.Play(m.Direction)
	}
	return turns
}

// accuracyLines gives the game's accuracy, and in a shared game that of those who moved most.
func (s story) accuracyLines(v words.Voice, verdicts []solver.Verdict) []string {
	type share struct {
		name  string
		moves int
		sum   float64
	}
	var whole share
	shares := make([]share, len(s.names))
	for i, verdict := range verdicts {
		mover := s.moves[i].Mover
		whole.moves, whole.sum = whole.moves+1, whole.sum+verdict.Accuracy
		shares[mover] = share{s.names[mover], shares[mover].moves + 1, shares[mover].sum + verdict.Accuracy}
	}
	line := func(key string, sh share) string {
		return v.Say(key, words.Text("Name", sh.name), words.Number("Count", sh.moves),
			words.Number("Percent", int(math.Round(sh.sum/float64(max(1, sh.moves))))))
	}
	lines := []string{line("review.accuracy", whole)}
	if games.IsShared(s.game) {
		slices.SortStableFunc(shares, func(a, b share) int { return cmp.Compare(b.moves, a.moves) })
		for _, sh := range shares[:min(len(shares), reviewedPlayers)] {
			if sh.moves > 0 {
				lines = append(lines, line("review.player", sh))
			}
		}
	}
	return lines
}

// costliest returns the moves that lost the most, in the order in which they were made.
func costliest(turns []solver.Turn, verdicts []solver.Verdict) []render.Mistake {
	var worst []int
	for i, verdict := range verdicts {
		if verdict.Loss > 0 && verdict.Best != turns[i].Played {
			worst = append(worst, i)
		}
	}
	slices.SortStableFunc(worst, func(a, b int) int { return cmp.Compare(verdicts[b].Loss, verdicts[a].Loss) })
	var mistakes []render.Mistake
	for _, i := range slices.Sorted(slices.Values(worst[:min(len(worst), reviewedMistakes)])) {
		mistakes = append(mistakes, render.Mistake{Move: i + 1, Board: turns[i].Board, Played: turns[i].Played, Better: verdicts[i].Best})
	}
	return mistakes
}

func mistakeLines(v words.Voice, mistakes []render.Mistake) []string {
	if len(mistakes) == 0 {
		return []string{v.Say("review.flawless")}
	}
	lines := []string{"", v.Say("review.costliest")}
	for _, m := range mistakes {
		lines = append(lines, v.Say("review.mistake", words.Number("Move", m.Move),
			words.Text("Played", chat.Arrow(m.Played)), words.Text("Better", chat.Arrow(m.Better))))
	}
	return lines
}
