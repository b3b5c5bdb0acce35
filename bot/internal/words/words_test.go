package words_test

import (
	"strings"
	"testing"

	"chat2048/bot/internal/words"
)

func TestVoiceMatchesLocales(t *testing.T) {
	catalog := load(t)
	for _, test := range []struct {
		tags []string
		want string
	}{
		{[]string{"en-GB"}, "en"},
		{[]string{"es"}, "es"},
		{[]string{"es-419"}, "es"},
		{[]string{"es-ES"}, "es"},
		{[]string{"pt-BR"}, "pt-BR"},
		{[]string{"pt-br"}, "pt-BR"},
		{[]string{"pt"}, "pt-BR"},
		{[]string{"RU"}, "ru"},
		{[]string{"zh-CN"}, "zh"},
		{[]string{"zh-TW"}, "zh"},
		{[]string{"zh-hans"}, "zh"},
		{nil, "en"},
		{[]string{""}, "en"},
		{[]string{"de"}, "en"},
		{[]string{"est"}, "en"},
		{[]string{"-not a tag-"}, "en"},
		{[]string{"ru", "es"}, "ru"},
		{[]string{"en-US", "es"}, "en"},
		{[]string{"", "de", "es"}, "es"},
	} {
		const key = "help.title"
		got, want := catalog.Voice("/", test.tags...).Say(key), readCatalog(t, test.want)[key].general()
		if got != want {
			t.Errorf("the voice for %q says %q, want %q", test.tags, got, want)
		}
	}
}

func TestNumbersAreInTheLanguagesFormat(t *testing.T) {
	catalog := load(t)
	for _, test := range []struct {
		language string
		number   int64
		want     string
	}{
		{"en", 0, "0"},
		{"en", 999, "999"},
		{"en", 1_234_567, "1,234,567"},
		{"en", 1 << 40, "1,099,511,627,776"},
		{"es", 1_234_567, "1.234.567"},
		{"pt-BR", 1_234_567, "1.234.567"},
		{"ru", 1_234_567, "1\u00a0234\u00a0567"},
		{"zh", 1_234_567, "1,234,567"},
		// The sentences of a language without a catalog are English, and so are their numbers.
		{"de", 1_234_567, "1,234,567"},
	} {
		voice := catalog.Voice("/", test.language)
		if got := voice.Figure(test.number); got != test.want {
			t.Errorf("%s: Figure(%d) = %q, want %q", test.language, test.number, got, test.want)
		}
		if got := voice.Say("coach.score", words.Number("Score", test.number)); !strings.Contains(got, " "+test.want) {
			t.Errorf("%s: a score of %d is %q, want %q in it", test.language, test.number, got, test.want)
		}
	}
}

func TestOnlyCountPicksThePluralForm(t *testing.T) {
	catalog := load(t)
	for _, test := range []struct {
		language      string
		count, points int
		want          string
	}{
		{"en", 1, 4, "Ana: 1 move, +4"},
		{"en", 21, 1, "Ana: 21 moves, +1"},
		{"es", 1, 4, "Ana: 1 movimiento, +4"},
		{"es", 2, 1, "Ana: 2 movimientos, +1"},
		{"es", 2_000_000, 1, "Ana: 2.000.000 de movimientos, +1"},
		{"pt-BR", 1, 4, "Ana: 1 jogada, +4"},
		{"pt-BR", 2, 1, "Ana: 2 jogadas, +1"},
		{"pt-BR", 2_000_000, 1, "Ana: 2.000.000 de jogadas, +1"},
		{"ru", 21, 4, "Ana: 21 ход, +4"},
		{"ru", 22, 1, "Ana: 22 хода, +1"},
		{"ru", 11, 1, "Ana: 11 ходов, +1"},
		{"zh", 1, 4, "Ana：1 步，+4"},
	} {
		got := catalog.Voice("/", test.language).Say("board.credit",
			words.Text("Name", "Ana"), words.Number("Count", test.count), words.Number("Points", test.points))
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.language, got, test.want)
		}
	}
}

func TestEachVoiceKeepsItsCommandPrefix(t *testing.T) {
	catalog := load(t)
	voices := map[string]words.Voice{"/": catalog.Voice("/"), "/2048 ": catalog.Voice("/2048 ")}
	for prefix, voice := range voices {
		got := voice.Say("help.command", words.Text("Name", "play"), words.Text("Description", "Play"))
		if want := prefix + "play — Play"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTextStaysAsItIs(t *testing.T) {
	const name = `{{.Slash}} <b>&"%d 1234`
	if got, want := load(t).Voice("/").Say("stats.title", words.Text("Name", name)), "📊 "+name; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestUnknownKeyShowsItself(t *testing.T) {
	catalog := load(t)
	for _, language := range words.Languages() {
		if got, want := catalog.Voice("/", language).Say("no.such_key"), "‹no.such_key›"; got != want {
			t.Errorf("%s: got %q, want %q", language, got, want)
		}
	}
}
