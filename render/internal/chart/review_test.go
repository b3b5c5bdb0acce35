package chart

import (
	"slices"
	"testing"

	"chat2048/render/internal/canvas"
)

func TestALostGamesCurveEndsAtTheBottom(t *testing.T) {
	plot := canvas.Box{W: 600, H: 200}
	for _, moves := range []int{1, 119, 120, 5000} {
		points := newCurve(plot, append(slices.Repeat([]float64{0.9}, moves), 0)).points
		if end := points[len(points)-1]; end != (canvas.Point{X: plot.Right(), Y: plot.Bottom()}) {
			t.Errorf("after %d moves the curve ends at %v", moves, end)
		}
	}
}
