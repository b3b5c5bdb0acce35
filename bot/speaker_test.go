package bot

import (
	"strings"
	"testing"

	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// termsOf returns nil for what is no kind of game.
func termsOf(kind store.Kind) *games.Terms {
	defer func() { _ = recover() }()
	return new(games.TermsOf(kind))
}

func TestEveryReasonHasASentenceAndEveryKindAFace(t *testing.T) {
	catalog, err := words.Load()
	if err != nil {
		t.Fatal(err)
	}
	lacks := func(key string) bool {
		said := catalog.Voice("/", "en").Say(key, words.Number("Count", 2), words.Text("Name", "Ann"))
		return key == "" || strings.Contains(said, key) || strings.Contains(said, "<no value>")
	}
	for reason := games.Unconfirmed; reason < games.Reasons; reason++ {
		if key := refusalKey(reason); lacks(key) {
			t.Errorf("reason %d has no sentence under %q", reason, key)
		}
	}
	for kind := store.ChatGame; termsOf(kind) != nil; kind++ {
		if f := faceOf(kind); lacks(f.name) || f.title == nil || f.lines == nil || f.buttons == nil {
			t.Errorf("kind %d has no whole face", kind)
		}
	}
}
