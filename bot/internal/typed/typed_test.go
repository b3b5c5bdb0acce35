package typed_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"chat2048/bot/internal/typed"
	"chat2048/engine"
)

func vocabulary() typed.Vocabulary {
	v := typed.Vocabulary{}
	for meaning, words := range map[string]string{"left": "влево 左", "down": "вниз 下", "right": "右", "up": "上", typed.Filler: "size moves 向"} {
		v.Add(meaning, words)
	}
	return v
}

func TestOnlyPlainWordsGoWithoutAnIsolate(t *testing.T) {
	for text, want := range map[string]bool{"Ann 2": false, "Аня": false, "小明": false, "דנה": true, "/new": true, "discord.gg/abc": true, "@bo": true} {
		if got := typed.Isolate(text); (got != text) != want || strings.Trim(got, "\u2068\u2069") != text {
			t.Errorf("%q: got %+q", text, got)
		}
	}
}

func TestEverySpellingOfMoves(t *testing.T) {
	want := []engine.Direction{engine.Left, engine.Down, engine.Right, engine.Up}
	for _, text := range []string{"ldru", "L D R U", "left, down,RIGHT up", "⬅️⬇️➡️⬆️", "← ↓ → ↑", " ld\u00a0right，u\n",
		"ｌｄｒｕ", "Влево ВНИЗ r u", "左下右上", "向左，向下 右 上", "moves:ldru"} {
		if got, bad := vocabulary().Moves(text); !slices.Equal(got, want) || bad != "" {
			t.Errorf("%q: got %v, bad %q", text, got, bad)
		}
	}
}

func TestOneBadWordRefusesAllMoves(t *testing.T) {
	if moves, bad := vocabulary().Moves("left ldxu up"); moves != nil || bad != "x" {
		t.Errorf("got %v, bad %q", moves, bad)
	}
}

func TestSize(t *testing.T) {
	for word, want := range map[string]int{"3": 3, "6": 6, "5X5": 5, "4×4": 4, "2": 0, "7": 0, "99": 0, "4x5": 0, "x": 0, "size": 0,
		"５": 5, "4х4": 4, "４ｘ４": 4, "4 x 4": 4, "size:5": 5, "Size = 5": 5, "5️⃣": 5, "\u200e5.": 5,
	} {
		read := vocabulary().Words(word)
		if got, ok := typed.Size(read[0].Meaning); len(read) != 1 || ok != (want > 0) || ok && got != want {
			t.Errorf("%q: got %d, %v from %v", word, got, ok, read)
		}
	}
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{" A\nB\x00\u202e ": "A B", "<b>*x*": "<b>*x*", "Александрина": "Алексан…",
		"\u3164": "", "\u200b \u2800\ufe0f": "", "\u2069A\ufffc": "A", "🙂": "🙂"} {
		if got := typed.Plain(text, 8); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func FuzzMoves(f *testing.F) {
	f.Add("ldru left,⬆️")
	f.Add("\xff<b>")
	f.Fuzz(func(t *testing.T, text string) {
		moves, bad := vocabulary().Moves(text)
		var names []string
		for _, d := range moves {
			names = append(names, d.String())
		}
		if again, _ := vocabulary().Moves(strings.Join(names, " ")); !slices.Equal(again, moves) || bad != "" && moves != nil {
			t.Errorf("%q gave %v, bad %q", text, moves, bad)
		}
		if quoted := typed.Plain(text, 24); !utf8.ValidString(quoted) || utf8.RuneCountInString(quoted) > 24 || strings.ContainsAny(quoted, "\n\x00") {
			t.Errorf("%q is quoted as %q", text, quoted)
		}
	})
}
