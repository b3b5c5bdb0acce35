package bot_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

// post returns a person's message as the bot wrote it.
func (w world) post(who conversation.Person, m conversation.Message) chattest.Posted {
	w.T.Helper()
	all := slices.Concat(w.platform.Posts(w.platform.Group.ID), w.platform.Posts(chattest.ChatID(who, private)))
	return all[slices.IndexFunc(all, func(p chattest.Posted) bool { return string(p.ID) == m.ID })]
}

func TestAStrayTapDoesNoHarm(t *testing.T) {
	for kind, open := range map[string]func(world) conversation.Board{
		"chat's": func(w world) conversation.Board { return w.open(w.Bo, group, "play", ":3") },
		"solo":   func(w world) conversation.Board { return w.open(w.Bo, private, "solo", ":3") },
		"daily":  func(w world) conversation.Board { return w.OpenDaily(w.Bo) },
		"duel":   func(w world) conversation.Board { w.StartDuel(); return w.OpenDuel(w.Bo) },
	} {
		t.Run(kind, func(t *testing.T) {
			onBoth(t, func(w world) {
				b := w.Play(w.Bo, open(w), 1)
				inPlay := w.post(w.Bo, b.Message).Buttons
				if up := inPlay[0]; !up[0].Filler || up[1].Emoji != "⬆️" || !up[2].Filler {
					w.T.Errorf("the first row is %v", up)
				}
				b = w.Finish(w.Bo, b)
				atEnd := w.post(w.Bo, b.Message).Buttons
				if len(atEnd) != len(inPlay) || slices.ContainsFunc(slices.Concat(atEnd[:2]...), func(b chat.Button) bool { return !b.Filler }) {
					w.T.Errorf("the buttons went from\n%v\nto\n%v", inPlay, atEnd)
				}
				if heard := w.Press(w.Bo, b.Message, "🏁").Text; heard != "" {
					w.T.Errorf("a tap on the pad brought %q", heard)
				}
			})
		})
	}
}

// The data is written out, as it stands on messages that the first release sent.
func TestTheButtonsOfTheFirstReleaseStillWork(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, private, "play", ":3"), 2)
		game := strconv.FormatUint(uint64(w.gameID(b.Message)), 36)
		press := func(data string) conversation.Heard {
			on := w.Find(w.Ann, "", private)
			on.Buttons = []conversation.Button{{Data: data}}
			return w.Press(w.Ann, on, "")
		}
		press("1:undo:" + game).Says("Moves 1")
		press("1:hint:" + game).Says("Best move")
		press("1:replay:" + game).Says("Replay: 1 move")
		press("1:menu").Says("Your settings")
		press("1:top::global week 5::AbCdEfGh").Says("Everyone · This week · 5×5")
		press("1:stand").Says("Daily puzzle 2000-01-01")
		press("1:daily").Says("One attempt")
		press("1:new:" + game).Says("Moves 0")
	})
}

func TestAPictureIsReadOut(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.arrange(w.open(w.Ann, private, "play", ":3"), 2, 0, 0, 0, 1024, 0, 0, 0, 4)
		w.setOwn(w.Ann, "Style", "Picture")
		got := w.post(w.Ann, w.Find(w.Ann, "Moves 0", private)).File.Description
		if want := "2048 board, row by row: 2, empty, empty; empty, 1024, empty; empty, empty, 4"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

// pressEverything presses each kind of button that is on show, and then those that this brings up, and returns their actions.
func (w world) pressEverything(who conversation.Person) map[button.Action]bool {
	actions, pressed := map[button.Action]bool{}, map[string]bool{}
	for i := 0; i < len(w.platform.Writes()); i++ {
		write := w.platform.Writes()[i]
		for _, b := range slices.Concat(write.View.Buttons...) {
			if b.URL != "" {
				continue
			}
			d, err := button.Parse(b.Data)
			w.Must(err)
			actions[d.Action] = true
			// Some would end the tour early, change its language, or only repeat a table.
			key := string(d.Action) + d.Arg
			if d.Action == button.More {
				key += fmt.Sprint(d.ID, d.Number)
			}
			if pressed[key] || d.Action == button.ForgetYes || strings.Contains(d.Arg, ".language.") || d.Action == button.Top && !strings.Contains(d.Arg, "daily") {
				continue
			}
			pressed[key] = true
			m := conversation.Message{ID: string(write.Message), Buttons: []conversation.Button{{Data: b.Data}}}
			if m.ID == "" {
				m.ID = w.Find(who, "", group).ID
			}
			w.Press(who, m, "")
		}
	}
	return actions
}

func expectToFitAPhone(t *testing.T, v chat.View) {
	t.Helper()
	if len(v.Buttons) > 5 || slices.ContainsFunc(v.Buttons, func(row []chat.Button) bool { return len(row) == 0 || len(row) > 3 }) {
		t.Errorf("bad rows: %v", v.Buttons)
	}
	if length := utf8.RuneCountInString(v.Title + v.Text); v.File != nil && length >= 1000 {
		t.Errorf("a caption of %d characters: %s", length, v.Text)
	}
	if strings.Contains(v.Text, "🥇") && !v.Private && len(slices.Concat(v.Buttons...)) > 9 {
		t.Errorf("a table has more than nine buttons: %v", v.Buttons)
	}
	seen := map[string]bool{}
	for _, b := range slices.Concat(v.Buttons...) {
		if len(b.Data) > button.MaxLength || seen[b.Data+b.URL] || utf8.RuneCountInString(b.Label) > 30 {
			t.Errorf("too long, or there twice: %+v in %v", b, v.Buttons)
		}
		seen[b.Data+b.URL] = true
	}
}

func TestEveryViewFitsAPhoneInEveryLanguage(t *testing.T) {
	tour := func(t *testing.T, s *chattest.Platform, locale string) {
		t.Parallel()
		onPlatform(t, s, func(w world) {
			w.tourIn(locale)
			actions := w.pressEverything(w.Ann)
			if s.Interactive && (!actions[button.Unrank] || !actions[button.Rerank] || !actions[button.MakeOwn] || !actions[button.Remind]) {
				t.Error("a button that is behind More or Moderate did not come up")
			}
			for _, write := range s.Writes() {
				expectToFitAPhone(t, write.View)
			}
			for _, want := range []button.Action{
				button.Play, button.Solo, button.Commands, button.More, button.Share, button.History,
				button.Accept, button.Entries, button.EntryReplay, button.Set,
			} {
				if !actions[want] {
					t.Errorf("no %q button came up", want)
				}
			}
		})
	}
	for _, locale := range []string{"en", "es", "pt-BR", "ru", "zh"} {
		server := chattest.New(true)
		server.Nature.Controls, server.Group.Server = chat.Both, "north"
		t.Run(locale, func(t *testing.T) { tour(t, server, locale) })
	}
	t.Run("with links", func(t *testing.T) { tour(t, chattest.New(false), "en") })
}

// tourIn gives Ann a past and a full leaderboard, and has her use every command in a language.
func (w world) tourIn(locale string) {
	for id := range 11 {
		w.endWith(conversation.Person{ID: 10 + id, Name: strings.Repeat("Long name ", 4)}, 32)
	}
	for range 4 {
		w.endWith(w.Ann, 64)
	}
	w.Finish(w.Ann, w.OpenDaily(w.Ann))
	w.Play(w.Ann, w.open(w.Ann, group, "play"), 1)

	w.speaking(locale)
	w.Type(w.Ann, group, "top", ":3")
	w.Type(w.Ann, private, "daily")
	w.Type(w.Ann, private, "history")
	w.TypeAt(w.Bo, group, "duel", w.Ann)
	for _, c := range slices.Backward(w.platform.Core().Commands()) {
		w.Type(w.Ann, group, c.Name)
	}
}
