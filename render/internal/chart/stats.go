package chart

import (
	"image"
	"slices"

	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
)

const maxScores = 20

// Stats draws a bar for each of the last 20 scores.
func Stats(th *art.Theme, scores []int64, l Labels) *image.RGBA {
	const height = 480
	s := newSheet(th, height)
	s.scores(s.panel(canvas.Box{W: width, H: height}.Inset(margin), l), scores[max(len(scores)-maxScores, 0):])
	return s.Image
}

func (s sheet) scores(box canvas.Box, scores []int64) {
	const headroom, minSlots, maxSteps = 12, 8, 4
	box.Y, box.H = box.Y+headroom, box.H-headroom
	if len(scores) == 0 {
		s.axis(box, 1000, 2)
		return
	}
	best := slices.Max(scores)
	step := roundStep(best, maxSteps)
	steps := max((best+step-1)/step, 1)
	plot := s.axis(box, step, int(steps))
	slot := plot.W / float64(max(len(scores), minSlots))
	for i, score := range scores {
		foot := canvas.Point{X: plot.X + slot*(float64(i)+0.5), Y: plot.Bottom()}
		tall := plot.H * float64(score) / float64(step*steps)
		if (i+1)%int(roundStep(int64(len(scores)), 10)) == 0 {
			s.tick(plot, foot.X, i+1)
		}
		if i != slices.Index(scores, best) {
			s.bar(foot, slot*0.74, tall, s.Series)
			continue
		}
		top := s.bar(foot, slot*0.74, tall, s.Best)
		// The label has a band of its own, where no other bar can reach it.
		at := canvas.Point{X: top.X, Y: plot.Y - headroom - 6}
		figure := number(best, 22)
		star := canvas.Star(5, 0.48).Place(canvas.Point{X: figure.Bounds().X - 21, Y: 1}, 15)
		s.Fill(within(slices.Concat(star, figure), at, plot), s.Best)
	}
}
