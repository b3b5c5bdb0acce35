package render

import (
	"time"

	"chat2048/engine"
	"chat2048/render/internal/art"
	"chat2048/render/internal/flipbook"
	"chat2048/render/internal/sprite"
)

const (
	// posterTime is the least that browsers will show a frame for.
	posterTime = 2 * flipbook.Tick
	// frameTime is how long each frame of a motion lasts.
	frameTime = 3 * flipbook.Tick
	// readyTime lets the eye find the tiles before they move.
	readyTime = 150 * time.Millisecond
	// resultTime is long because some clients loop every GIF.
	resultTime = 10 * time.Second

	maxAnimationBytes = 100_000
	slideFrames       = 5
	landingFrames     = 2
	// motionTime is how long the tiles take to slide and land.
	motionTime = (slideFrames + 2*landingFrames) * frameTime
)

// Animation returns a GIF of a move, of at most 100 KB: the tiles slide, those
// that merge swell, and the new one grows. The first and the last frame are both
// the picture that [Renderer.Move] gives, since a client may show only one.
func (r *Renderer) Animation(t Theme, s engine.Step) []byte {
	// A crowded board on which everything moves gets fewer frames.
	for slides := slideFrames; ; slides = max(slides-2, 0) {
		if gif := r.animate(t, s, slides); len(gif) <= maxAnimationBytes || slides == 0 {
			return gif
		}
	}
}

func (r *Renderer) animate(t Theme, s engine.Step, slides int) []byte {
	f := r.startFilm(t, false)
	defer r.books.Put(f.Book)

	f.still(art.After(s), posterTime)
	f.still(art.Position{Board: s.Before}, readyTime)
	f.motion(s, slides)
	f.still(art.After(s), resultTime)
	return f.Finish()
}

// A film is a GIF of a board, being written.
type film struct {
	*flipbook.Book
	set *sprite.Set
	// progress is how much of the bar below the board is filled, from 0 to 1.
	progress float64
}

// startFilm borrows a book, which the caller puts back.
func (r *Renderer) startFilm(t Theme, loop bool) film {
	f := film{Book: r.books.Get().(*flipbook.Book), set: r.set(t)}
	f.Start(f.set.Palette.Colors, loop)
	return f
}

func (f film) still(p art.Position, d time.Duration) {
	f.set.Still(f.Frame, p)
	f.show(d)
}

// motion adds what comes between the boards before and after a move: some frames of sliding, then the landing.
func (f film) motion(s engine.Step, slides int) {
	for i := range slides {
		t := float64(i+1) / float64(slides+1)
		f.set.Sliding(f.Frame, s, t*t*(3-2*t)) // eases in and out
		f.show(frameTime * slideFrames / time.Duration(slides))
	}
	for _, zoom := range [landingFrames]struct{ merged, spawned float64 }{{1.15, 0.35}, {1.08, 0.65}} {
		f.set.Landing(f.Frame, s, zoom.merged, zoom.spawned)
		f.show(2 * frameTime)
	}
}

func (f film) show(d time.Duration) {
	f.set.Progress(f.Frame, f.progress)
	f.Show(d)
}
