package typed_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"chat2048/bot/internal/typed"
	"chat2048/engine"
)

func TestEverySpellingOfMoves(t *testing.T) {
	want := []engine.Direction{engine.Left, engine.Down, engine.Right, engine.Up}
	for _, text := range []string{"ldru", "L D R U", "left, down,RIGHT up", "⬅️⬇️➡️⬆️", "← ↓ → ↑", " ld\u00a0right，u\n"} {
		if got, bad := typed.Moves(text); !slices.Equal(got, want) || bad != "" {
			t.Errorf("%q: got %v, bad %q", text, got, bad)
		}
	}
}

func TestOneBadWordRefusesAllMoves(t *testing.T) {
	if moves, bad := typed.Moves("left ldxu up"); moves != nil || bad != "ldxu" {
		t.Errorf("got %v, bad %q", moves, bad)
	}
}

func TestSize(t *testing.T) {
	for word, want := range map[string]int{"3": 3, "6": 6, "5X5": 5, "4×4": 4, "2": 0, "7": 0, "99": 0, "4x5": 0, "x": 0, "": 0} {
		if got, ok := typed.Size(word); ok != (want > 0) || ok && got != want {
			t.Errorf("%q: got %d, %v", word, got, ok)
		}
	}
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{" A\nB\x00\u202e ": "A B", "<b>*x*": "<b>*x*", "Александрина": "Алексан…"} {
		if got := typed.Plain(text, 8); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzMoves(f *testing.F) {
	f.Add("ldru left,⬆️")
	f.Add("\xff<b>")
	f.Fuzz(func(t *testing.T, text string) {
		moves, bad := typed.Moves(text)
		var names []string
		for _, d := range moves {
			names = append(names, d.String())
		}
		if again, _ := typed.Moves(strings.Join(names, " ")); !slices.Equal(again, moves) || bad != "" && moves != nil || !strings.Contains(text, bad) {
			t.Errorf("%q gave %v, bad %q", text, moves, bad)
		}
		if quoted := typed.Plain(text, 24); !utf8.ValidString(quoted) || utf8.RuneCountInString(quoted) > 24 || strings.ContainsAny(quoted, "\n\x00") {
			t.Errorf("%q is quoted as %q", text, quoted)
		}
	})
}
