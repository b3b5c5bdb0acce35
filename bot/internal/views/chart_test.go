package views

import (
	"testing"

	"chat2048/bot/internal/words"
	"chat2048/render"
)

func TestTheFontsHaveEveryLabel(t *testing.T) {
	catalog, err := words.Load()
	if err != nil {
		t.Fatal(err)
	}
	for _, language := range words.Languages() {
		v := catalog.Voice("/", language)
		for _, l := range []render.Labels{scoreLabels(v), strengthLabels(v)} {
			if !render.CanDraw(l.Title + l.X + l.Y) {
				t.Errorf("%s: the fonts in render/internal/canvas lack a character of %+v", language, l)
			}
		}
	}
}
