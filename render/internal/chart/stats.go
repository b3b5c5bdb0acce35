package chart

import (
	"image"
	"image/color"
	"math"
	"slices"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/canvas"
)

const (
	maxScores = 20
	// The lower chart has room for this many tiles, and is filled out to the lesser number.
	minTiles, maxTiles = 6, 10
)

// Stats draws the last 20 scores above the number of games that ended with each top tile.
func Stats(th *art.Theme, scores []int64, topTiles []int) *image.RGBA {
	const panelHeight = 300
	s := newSheet(th, 2*panelHeight+3*margin)
	s.scores(s.panel(margin, panelHeight), scores[max(len(scores)-maxScores, 0):])
	s.topTiles(s.panel(2*margin+panelHeight, panelHeight), topTiles[:min(len(topTiles), int(engine.MaxTile)+1)])
	return s.Image
}

func (s sheet) scores(box canvas.Box, scores []int64) {
	const headroom, minSlots, maxSteps = 30, 8, 4
	box.Y, box.H = box.Y+headroom, box.H-headroom-4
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
		if i != slices.Index(scores, best) {
			s.bar(foot, slot*0.74, tall, s.Series)
			continue
		}
		top := s.bar(foot, slot*0.74, tall, s.Best)
		// The label has a band of its own, where no other bar can reach it.
		at := canvas.Point{X: top.X, Y: plot.Y - headroom + 4}
		label := number(best, 22)
		star := canvas.Star(5, 0.48).Place(canvas.Point{X: label.Bounds().X - 21, Y: 1}, 15)
		s.Fill(within(slices.Concat(star, label), at, plot), s.Best)
	}
}

func (s sheet) topTiles(box canvas.Box, games []int) {
	const headroom, gap = 32, 10
	tiles := tilesToShow(games)
	slot := box.W / float64(len(tiles))
	side := math.Round(min(slot-6, 84))
	baseline := box.Bottom() - side - gap
	most := 1
	for _, n := range games {
		most = max(most, n)
	}
	for i, t := range tiles {
		foot := canvas.Point{X: box.X + slot*(float64(i)+0.5), Y: baseline}
		s.DrawTile(s.Canvas, canvas.Box{X: math.Round(foot.X - side/2), Y: baseline + gap, W: side, H: side}, t, art.Regular)
		n, top, ink := 0, foot, s.Muted
		if int(t) < len(games) && games[t] > 0 {
			n, ink = games[t], s.Mark
			top = s.bar(foot, side, (baseline-box.Y-headroom)*float64(n)/float64(most), s.barColor(t))
		}
		label := number(int64(n), 22)
		s.Fill(label.Place(canvas.Point{X: top.X, Y: top.Y - 20}, min(1, side/label.Bounds().W)), ink)
	}
}

// barColor returns a tile's colour, or its ink if the colour would be lost on a panel.
func (s sheet) barColor(t engine.Tile) color.RGBA {
	const leastDifference = 120
	apart := func(a, b uint8) int { return int(max(a, b) - min(a, b)) }
	f := s.Face(t)
	if apart(f.Fill.R, s.Panel.R)+apart(f.Fill.G, s.Panel.G)+apart(f.Fill.B, s.Panel.B) < leastDifference {
		return f.Ink
	}
	return f.Fill
}

// tilesToShow returns, in order, a range of tiles that covers the games. Where
// that is too long, it drops the tiles that ended no game, and then the smallest.
func tilesToShow(games []int) []engine.Tile {
	var reached []engine.Tile
	for t, n := range games {
		if t > 0 && n > 0 {
			reached = append(reached, engine.Tile(t))
		}
	}
	low, high := engine.Goal, engine.Goal
	if len(reached) > 0 {
		low, high = reached[0], reached[len(reached)-1]
	}
	if high-low >= maxTiles {
		return reached[max(len(reached)-maxTiles, 0):]
	}
	// Spare room goes first to the tiles still to be won.
	high = max(high, min(low+minTiles-1, engine.Goal))
	low = min(low, high-minTiles+1)
	var tiles []engine.Tile
	for t := low; t <= high; t++ {
		tiles = append(tiles, t)
	}
	return tiles
}
