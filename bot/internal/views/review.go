package views

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
)

// reviewedPlayers is how many of a shared game's players have their own skill listed.
const reviewedPlayers = 10

// A Review is the coach's report on a game, with what is needed to show it outside a transaction.
type Review struct {
	coach.Recording
	coach.Review
	// Names has a name for each of the game's credits.
	Names []string
	Voice words.Voice
	// Preface is text that comes first.
	Preface string
}

// Plain shows the review as text alone.
func (r Review) Plain() chat.View { return r.view(r.playerLines()) }

// Illustrated shows the review with a picture. Its text is then a caption, which has less room.
// The players who moved least are left out until it fits.
func (r Review) Illustrated(renderer *render.Renderer, theme render.Theme) chat.View {
	var drawn []render.Mistake
	for _, m := range r.Mistakes {
		drawn = append(drawn, render.Mistake{Move: m.Move, Board: m.Board, Played: m.Played, Better: m.Better})
	}
	players := r.playerLines()
	view := r.view(players)
	for n := len(players) - 1; n >= 0 && utf8.RuneCountInString(view.Text) > longestCaption; n-- {
		view = r.view(players[:n])
	}
	picture := renderer.Review(theme, r.Strength, drawn, strengthLabels(r.Voice))
	view.File = &chat.File{Kind: chat.Picture, Name: "review.png", Description: r.Voice.Say("review.chart"), Data: picture}
	return view
}

func (r Review) view(players []string) chat.View {
	v := r.Voice
	view := chat.View{Title: v.Say("review.title", words.Number("Count", len(r.Moves)))}
	paragraphs := []string{r.Preface + lines(coach.Heading(v, r.Recording), coach.Summary(v, r.Report)), lines(players...)}
	for _, m := range r.Mistakes {
		paragraphs = append(paragraphs, coach.Mistake(v, r.Report, m))
	}
	if len(r.Mistakes) == 0 {
		paragraphs = append(paragraphs, v.Say("review.flawless"))
	} else {
		view.Buttons = rows([]chat.Button{{Emoji: "🎯", Label: v.Say("retry.start"), Data: retryOf(r.Recording, r.Mistakes).data(button.Retry).String()}})
	}
	paragraphs = append(paragraphs, coach.Habit(v, r.Reviewed))
	view.Text = strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n")
	return view
}

// playerLines give the skill of those who moved most in a shared game.
func (r Review) playerLines() (text []string) {
	if len(r.Names) < 2 {
		return nil
	}
	moves := make([]int, len(r.Names))
	var movers []int
	for _, m := range r.Moves {
		if moves[m.Mover] == 0 {
			movers = append(movers, m.Mover)
		}
		moves[m.Mover]++
	}
	slices.SortStableFunc(movers, func(a, b int) int { return cmp.Compare(moves[b], moves[a]) })
	for _, mover := range movers[:min(len(movers), reviewedPlayers)] {
		skill := r.SkillOf(func(turn int) bool { return r.Moves[turn].Mover == mover })
		text = append(text, r.Voice.Say("review.player", words.Text("Name", r.Names[mover]), words.Number("Skill", skill), words.Number("Count", moves[mover])))
	}
	return text
}

// Replay draws a recording as an animation. It takes a while, and reads nothing from the speaker's transaction.
func Replay(ctx context.Context, s Speaker, theme render.Theme, r coach.Recording) (chat.View, error) {
	directions := make([]engine.Direction, len(r.Moves))
	for i, m := range r.Moves {
		directions[i] = m.Direction
	}
	end, err := r.Opening.Replay(directions)
	if err != nil {
		return chat.View{}, err
	}
	gif, err := s.Renderer.Replay(ctx, theme, r.Opening, directions)
	caption := s.Say("replay.caption", words.Number("Count", len(r.Moves)), words.Number("Points", end.Score))
	return chat.View{Text: caption, File: &chat.File{Kind: chat.Animation, Name: "replay.gif", Data: gif, Description: caption}}, err
}
