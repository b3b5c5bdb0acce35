package words_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"chat2048/bot/internal/words"
)

func TestLanguagesListsEveryFile(t *testing.T) {
	files, err := os.ReadDir("catalog")
	if err != nil {
		t.Fatal(err)
	}
	var tags []string
	for _, f := range files {
		if tag, ok := strings.CutSuffix(f.Name(), ".yaml"); ok {
			_, tag, _ = strings.Cut(tag, ".")
			tags = append(tags, tag)
		}
	}
	slices.Sort(tags)
	if diff := cmp.Diff(slices.Compact(tags), slices.Sorted(slices.Values(words.Languages()))); diff != "" {
		t.Errorf("languages (-files +listed):\n%s", diff)
	}
}

func TestCatalogsHaveTheEnglishKeys(t *testing.T) {
	english := readCatalog(t, "en")
	inEachLanguage(t, func(t *testing.T, _ string, entries map[string]entry) {
		if diff := cmp.Diff(sortedKeys(english), sortedKeys(entries)); diff != "" {
			t.Errorf("keys (-missing +extra):\n%s", diff)
		}
	})
}

func TestCatalogsHaveTheirPluralForms(t *testing.T) {
	english := readCatalog(t, "en")
	inEachLanguage(t, func(t *testing.T, language string, entries map[string]entry) {
		for key, e := range entries {
			want := []string{plain}
			if strings.Contains(english[key].general(), "{{.Count}}") {
				want = sortedKeys(pluralForms(t, language))
			}
			if got := sortedKeys(e); !slices.Equal(got, want) {
				t.Errorf("%s has the forms %v, want %v", key, got, want)
			}
		}
	})
}

func TestCatalogsKeepWhatIsNotTranslated(t *testing.T) {
	english := readCatalog(t, "en")
	kept := map[string]string{
		"blanks":   `\{\{.*?\}\}`,
		"commands": `\{\{\.Slash\}\}[a-z]*`,
	}
	inEachLanguage(t, func(t *testing.T, _ string, entries map[string]entry) {
		for key, e := range entries {
			for what, pattern := range kept {
				want := matches(pattern, english[key].general())
				for form, template := range e {
					if got := matches(pattern, template); !slices.Equal(got, want) {
						t.Errorf("%s (%s) has the %s %v, want %v", key, form, what, got, want)
					}
				}
			}
		}
	})
}

// Discord's menus offer the English words, so a sentence that teaches what to type must keep those.
func TestCatalogsKeepTheWordsThatPlayersType(t *testing.T) {
	typed := map[string]string{
		"command.move":    "ldru",
		"option.rules":    "classic capped",
		"option.moves":    "ldru left down right up",
		"help.examples":   "play solo new capped",
		"play.bad_option": "classic capped",
		"move.none":       "ldru",
		"move.bad":        "l r u d left right up down",
		"top.bad_option":  "chat server global day week all",
	}
	inEachLanguage(t, func(t *testing.T, _ string, entries map[string]entry) {
		for key, list := range typed {
			found := matches(`\pL+`, entries[key].general())
			for word := range strings.FieldsSeq(list) {
				if !slices.Contains(found, word) {
					t.Errorf("%s lacks the word %q", key, word)
				}
			}
		}
	})
}

// Whoever has picked a language that they cannot read must be able to find their own again.
func TestLanguagesAreNamedInThemselves(t *testing.T) {
	english := readCatalog(t, "en")
	inEachLanguage(t, func(t *testing.T, _ string, entries map[string]entry) {
		for _, tag := range words.Languages() {
			key := "choice." + tag
			if got, want := entries[key].general(), english[key].general(); got == "" || got != want {
				t.Errorf("%s = %q, and in English %q", key, got, want)
			}
		}
	})
}

func TestEverySentenceRendersInTheRightForm(t *testing.T) {
	catalog := load(t)
	inEachLanguage(t, func(t *testing.T, language string, entries map[string]entry) {
		voice, counts := catalog.Voice(slash, language), pluralForms(t, language)
		check := func(key, template string, count ...words.Arg) {
			t.Helper()
			args := count
			for _, name := range blanksOf(template) {
				args = append(args, words.Text(name, "<"+name+">"))
			}
			want := fill(template, func(name string) string { return "<" + name + ">" })
			if got := voice.Say(key, args...); got != want || strings.TrimSpace(got) == "" {
				t.Errorf("%s = %q, want %q, and not blank", key, got, want)
			}
		}
		for key, e := range entries {
			if !e.isPlural() {
				check(key, e[plain])
				continue
			}
			for form, template := range e {
				for _, n := range counts[form] {
					check(key, strings.ReplaceAll(template, "{{.Count}}", voice.Figure(int64(n))), words.Number("Count", n))
				}
			}
		}
	})
}

// The most characters that each place for a sentence holds.
const (
	// labelLimit is well under what the platforms allow, so that a button fits a phone.
	labelLimit   = 30
	menuLimit    = 100
	toastLimit   = 200
	messageLimit = 1000
)

// limitOf takes a sentence for a possible toast unless it is known to be only part of a message.
func limitOf(key string) int {
	group, _, _ := strings.Cut(key, ".")
	switch {
	case slices.Contains([]string{"help.rules", "help.examples", "privacy.kept", "duel.challenge"}, key):
		return messageLimit
	case key == "command.unknown", key == "command.no_options", key == "button.unknown", strings.HasSuffix(key, "_about"):
		return toastLimit
	case group == "command", group == "option":
		return menuLimit
	case slices.Contains([]string{"button", "choice", "setting", "scope", "period"}, group),
		key == "settings.me", key == "settings.server", key == "settings.chat", strings.HasSuffix(key, "_yes"):
		return labelLimit
	}
	return toastLimit
}

func TestSentencesFitWhereTheyAreShown(t *testing.T) {
	// No name, quoted word, permission or number that fills a toast's blank is longer.
	longest := func(string) string { return strings.Repeat("x", 32) }
	inEachLanguage(t, func(t *testing.T, _ string, entries map[string]entry) {
		for key, e := range entries {
			for form, template := range e {
				// UTF-16 units are the stricter way to count, as an emoji takes two.
				if length := len(utf16.Encode([]rune(fill(template, longest)))); length > limitOf(key) {
					t.Errorf("%s (%s) can be %d characters long, and the limit is %d", key, form, length, limitOf(key))
				}
			}
		}
	})
}
