package bot

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coaching"
	"chat2048/bot/internal/words"
	"chat2048/engine/solver"
	"chat2048/render"
)

// reviewedPlayers is how many of a shared game's players have their own skill listed.
const reviewedPlayers = 10

// A lesson is a report on a story, on its way to becoming a message.
type lesson struct {
	story
	report solver.Report
	voice  words.Voice
}

func (l lesson) plain() chat.View { return l.view(l.playerLines(), l.voice.Say("review.scales")) }

// illustrated has less room, as its text is a caption. What does not fit is left out: first the
// note on the scales, and then the players who moved least.
func (l lesson) illustrated(r *render.Renderer, theme render.Theme) chat.View {
	chart, drawn := l.voice.Say("review.chart"), []render.Mistake{}
	for _, m := range l.report.Mistakes {
		drawn = append(drawn, render.Mistake{Move: m.Move, Board: m.Board, Played: m.Played, Better: m.Better})
	}
	if len(drawn) > 0 {
		chart += " " + l.voice.Say("review.boards")
	}
	players := l.playerLines()
	view := l.view(players, l.voice.Say("review.scales")+" "+chart)
	for n := len(players); n >= 0 && utf8.RuneCountInString(view.Text) > longestCaption; n-- {
		view = l.view(players[:n], chart)
	}
	view.File = &chat.File{Kind: chat.Picture, Name: "review.png", Description: chart, Data: r.Review(theme, l.report.Strength, drawn)}
	return view
}

func (l lesson) view(players []string, legend string) chat.View {
	v, r := l.voice, l.report
	paragraphs := []string{strings.TrimSpace(coaching.Ratings(v, r.Skill, r.Luck) + "\n" + coaching.Ending(v, r))}
	if len(players) > 0 {
		paragraphs = append(paragraphs, strings.Join(players, "\n"))
	}
	for _, m := range r.Mistakes {
		paragraphs = append(paragraphs, coaching.Mistake(v, r, m))
	}
	if len(r.Mistakes) == 0 {
		paragraphs = append(paragraphs, v.Say("review.flawless"))
	}
	return chat.View{Title: v.Say("review.title", words.Number("Count", len(l.moves))), Text: strings.Join(append(paragraphs, legend), "\n\n")}
}

// playerLines gives the skill of those who moved most in a shared game.
func (l lesson) playerLines() (lines []string) {
	moves := make([]int, len(l.names))
	var movers []int
	for _, m := range l.moves {
		if moves[m.Mover]++; moves[m.Mover] == 1 {
			movers = append(movers, m.Mover)
		}
	}
	if len(l.names) < 2 {
		return nil
	}
	slices.SortStableFunc(movers, func(a, b int) int { return cmp.Compare(moves[b], moves[a]) })
	for _, mover := range movers[:min(len(movers), reviewedPlayers)] {
		skill := l.report.SkillOf(func(turn int) bool { return l.moves[turn].Mover == mover })
		lines = append(lines, l.voice.Say("review.player",
			words.Text("Name", l.names[mover]), words.Number("Skill", skill), words.Number("Count", moves[mover])))
	}
	return lines
}
