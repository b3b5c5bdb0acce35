package render

import "chat2048/render/internal/chart"

// Stats returns a PNG of two charts. The upper has a bar for each recent score,
// oldest first, with a star on the best. The lower has a bar for each top tile:
// topTiles[tile] is the number of games that ended with it.
func (r *Renderer) Stats(t Theme, recentScores []int64, topTiles []int) []byte {
	return encodePNG(chart.Stats(r.set(t).Theme, recentScores, topTiles))
}

// A Mistake is a move that a review found costly. Its Move counts from 1, and its Board is the position before it.
type Mistake = chart.Mistake

// Review returns a PNG that charts a game's strength, given from 0 to 1 for each
// move and, if the curve is to end as the game did, for the last board. The first three
// mistakes are marked on the chart and drawn below it in the order of play, each with
// its number, the better move, and the played one struck out.
func (r *Renderer) Review(t Theme, strength []float64, mistakes []Mistake) []byte {
	return encodePNG(chart.Review(r.set(t).Theme, strength, mistakes[:min(len(mistakes), chart.MaxMistakes)]))
}
