package views

import (
	"testing"

	"chat2048/store"
)

// hasTerms is false for what is no kind of game.
func hasTerms(kind store.Kind) bool {
	defer func() { _ = recover() }()
	return kind.Terms() != store.Terms{}
}

func TestEveryKindHasAView(t *testing.T) {
	for kind := store.ChatGame; hasTerms(kind); kind++ {
		if v := viewOf(kind); v.name == "" || v.title == nil || v.lines == nil || v.buttons == nil {
			t.Errorf("kind %d has no whole view", kind)
		}
	}
}
