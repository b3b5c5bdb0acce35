package render

import (
	"fmt"
	"strings"

	"chat2048/render/internal/canvas"
	"chat2048/render/internal/chart"
)

// Labels are a chart's title and the names of its axes, in the reader's language.
type Labels = chart.Labels

// CanDraw reports whether a label would be drawn whole. The fonts have the Latin and Russian
// alphabets, and only those Chinese characters that the bot's labels use.
func CanDraw(label string) bool {
	return !strings.ContainsFunc(label, func(c rune) bool { return !canvas.CanDraw(c) })
}

// Stats returns a PNG with a bar for each of the last 20 scores on one size of board,
// oldest first, and a star on the best. The size is drawn before the title.
func (r *Renderer) Stats(t Theme, size int, scores []int64, l Labels) []byte {
	l.Title = fmt.Sprintf("%d×%d · %s", size, size, l.Title)
	return encodePNG(chart.Stats(r.set(t).Theme, scores, l))
}

// A Mistake is a move that a review found costly. Its Move counts from 1, and its Board is the position before it.
type Mistake = chart.Mistake

// Review returns a PNG that charts a game's strength, given from 0 to 1 for each
// move and, if the curve is to end as the game did, for the last board. The first three
// mistakes are marked on the chart and drawn after it in the order of play, each with
// its number, the better move, and the played one struck out.
func (r *Renderer) Review(t Theme, strength []float64, mistakes []Mistake, l Labels) []byte {
	return encodePNG(chart.Review(r.set(t).Theme, strength, mistakes[:min(len(mistakes), chart.MaxMistakes)], l))
}
