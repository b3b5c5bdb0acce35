package telegram_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"

	"chat2048/bot/internal/chat"
	"chat2048/internal/telegramtest"
)

var (
	picture = &chat.File{Kind: chat.Picture, Name: "board.png", Data: []byte("\x89PNG\r\n--")}
	arrows  = [][]chat.Button{{{Emoji: "⬅️", Data: "l"}}}
)

// only returns the group's one message.
func (f *fixture) only() telegramtest.Message {
	f.Helper()
	all := f.api.Messages(group.Chat)
	if len(all) != 1 {
		f.Fatalf("the group has %d messages", len(all))
	}
	return all[0]
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func TestViewBecomesHTMLAndAKeyboard(t *testing.T) {
	scenario(t, func(f *fixture) {
		_, err := f.adapter("").Send(f.Context(), chat.Place{Chat: "-500", Topic: "77"}, chat.View{
			Title: "<i>&amp; \xff", Grid: "2 .\n. 4\n", Text: "Score 0\n**a > b**",
			Buttons: [][]chat.Button{
				{{Filler: true, Data: "f"}, {Emoji: "⬆️", Data: "u", Style: chat.Primary}, {Filler: true}},
				{},
				{{Emoji: "🗑", Label: "<Yes>", Data: "y", Style: chat.Danger}, {Label: "Open", URL: "https://t.me/x", Style: chat.Success}},
			},
		})
		f.must(err)
		html := f.api.Calls("sendMessage")[0].Params["text"]
		if want := "<b>&lt;i&gt;&amp;amp; \uFFFD</b>\n<pre>2 .\n. 4</pre>\nScore 0\n**a &gt; b**"; html != want {
			f.Errorf("sent %q, want %q", html, want)
		}
		want := [][]telegramtest.Button{
			{{Text: "\u2800", Data: "f"}, {Text: "⬆️", Data: "u", Style: "primary"}, {Text: "\u2800", Data: "-"}},
			{{Text: "🗑 <Yes>", Data: "y", Style: "danger"}, {Text: "Open", URL: "https://t.me/x", Style: "success"}},
		}
		if diff := cmp.Diff(want, f.only().Buttons); diff != "" || f.only().Topic != 77 {
			f.Errorf("topic %d, buttons (-want +got)\n%s", f.only().Topic, diff)
		}
	})
}

func TestLongTextIsCutBeforeItIsEscaped(t *testing.T) {
	for limit, file := range map[int]*chat.File{4096: nil, 1024: picture} {
		for _, unit := range []string{"&", "🎲", "a🎲"} {
			scenario(t, func(f *fixture) {
				_, err := f.adapter("").Send(f.Context(), chat.Place{Chat: "-500"}, chat.View{Title: "2048", Text: strings.Repeat(unit, 5000), File: file})
				f.must(err)
				text := f.only().Text
				if n := len(utf16.Encode([]rune(text))); n < limit-1 || !strings.HasSuffix(text, "…") {
					f.Errorf("%q was cut to %d units for a limit of %d", unit, n, limit)
				}
			})
		}
	}
}

func TestFilesAreSentAndEditedAsTheirKind(t *testing.T) {
	for media, file := range map[string]*chat.File{
		"photo":     picture,
		"animation": {Kind: chat.Animation, Name: "move.gif", Data: []byte("GIF89a")},
		"document":  {Kind: chat.Document, Name: "data.json", Data: []byte("{}")},
	} {
		scenario(t, func(f *fixture) {
			a, in := f.adapter(""), chat.Place{Chat: "-500", Topic: "77"}
			check := func(text string) {
				m := f.only()
				if m.Media != media || m.File.Name != file.Name || string(m.File.Data) != string(file.Data) || m.Text != text || len(m.Buttons) != 1 {
					f.Errorf("want a %s with %q, got %+v", media, text, m)
				}
			}
			id, err := a.Send(f.Context(), in, chat.View{Text: "<1>", File: file, Buttons: arrows})
			f.must(err)
			check("<1>")
			f.must(a.Edit(f.Context(), in, id, chat.View{Text: "<2>", File: file, Buttons: arrows}))
			check("<2>")
		})
	}
}

func TestLifeOfABoard(t *testing.T) {
	scenario(t, func(f *fixture) {
		a, in, view := f.adapter(""), chat.Place{Chat: "-500"}, chat.View{Text: "one", Buttons: arrows}
		id, err := a.Send(f.Context(), in, view)
		f.must(err)
		f.must(a.Edit(f.Context(), in, id, view))
		f.must(a.Edit(f.Context(), in, id, chat.View{Text: "two", File: picture, Buttons: arrows}))
		if err := a.Edit(f.Context(), in, id, view); !errors.Is(err, chat.ErrGone) {
			f.Errorf("turning a picture into text: %v", err)
		}
		for range 2 {
			f.api.Fail("deleteMessage", refuse(400, "Bad Request: message can't be deleted for everyone"))
			f.must(a.Retire(f.Context(), in, id))
		}
		if m := f.only(); m.Text != "two" || len(m.Buttons) != 0 {
			f.Errorf("the retired board is %+v", m)
		}
		f.must(a.Retire(f.Context(), in, id))
		if left := f.api.Messages(group.Chat); len(left) != 0 {
			f.Errorf("a board that could be deleted is still there: %+v", left)
		}
		if err := a.Retire(f.Context(), in, id); !errors.Is(err, chat.ErrGone) {
			f.Errorf("retiring a deleted message: %v", err)
		}
	})
}

func TestNamesNeitherPingNorLink(t *testing.T) {
	scenario(t, func(f *fixture) {
		_, err := f.adapter("").Send(f.Context(), chat.Place{Chat: "-500"}, chat.View{Title: "@ann's game", Text: "1. t.me/spam<b> — 2.048. See /help."})
		f.must(err)
		html := f.api.Calls("sendMessage")[0].Params["text"]
		if want := "<code>@ann</code><b>'s game</b>\n1. <code>t.me/spam&lt;b&gt;</code> — 2.048. See /help."; html != want {
			f.Errorf("sent %q, want %q", html, want)
		}
	})
}

func TestNothingThatAPlayerWroteCanBeTapped(t *testing.T) {
	const start, end = chat.PlayerTextStart, chat.PlayerTextEnd
	for name, inert := range map[string]bool{
		"/new": true, "a /new b": true, "#win": true, "#победа": true, "$TON": true, "@ann": true, "t.me/x": true, "пример.рф": true,
		"10.0.0.1": true, "tg:resolve": true, "+1 555 123-4567": true, "דנה": false, "J. Li": false, "O'Hara 🎲": false,
	} {
		for _, file := range []*chat.File{nil, picture} {
			scenario(t, func(f *fixture) {
				isolated := start + name + end
				_, err := f.adapter("").Send(f.Context(), chat.Place{Chat: "-500"}, chat.View{Title: isolated, Text: isolated + " won. See /help", File: file})
				f.must(err)
				sent := slices.Concat(f.api.Calls("sendMessage"), f.api.Calls("sendPhoto"))[0].Params
				want := "<b>" + isolated + "</b>\n" + isolated + " won. See /help"
				if code := "<code>" + name + "</code>"; inert {
					want = "<b>" + start + "</b>" + code + "<b>" + end + "</b>\n" + start + code + end + " won. See /help"
				}
				if html := sent["text"] + sent["caption"]; html != want {
					f.Errorf("sent %q, want %q", html, want)
				}
			})
		}
	}
}

func TestCutLeavesAPlayersTextClosedAndInert(t *testing.T) {
	scenario(t, func(f *fixture) {
		text := chat.PlayerTextStart + strings.Repeat("/new ", 300) + chat.PlayerTextEnd
		_, err := f.adapter("").Send(f.Context(), chat.Place{Chat: "-500"}, chat.View{Text: text, File: picture})
		f.must(err)
		if html := f.api.Calls("sendPhoto")[0].Params["caption"]; !strings.HasSuffix(html, "…</code>"+chat.PlayerTextEnd) {
			f.Errorf("sent %q", html)
		}
	})
}

func TestMessageIsASilentReplyUnlessItNotifies(t *testing.T) {
	scenario(t, func(f *fixture) {
		forged := chat.PlayerTextStart + chat.MentionMark + chat.PlayerTextEnd
		for _, v := range []chat.View{
			{Text: "quiet", ReplyTo: "5"},
			{Text: forged + " challenges " + chat.MentionMark + "!", Mention: &chat.User{ID: "12", Name: "<Bo>"}, Notify: true},
		} {
			_, err := f.adapter("").Send(f.Context(), chat.Place{Chat: "-500", Topic: "77"}, v)
			f.must(err)
		}
		if sent := f.api.Messages(group.Chat); !sent[0].Silent || sent[0].ReplyTo != 5 || sent[0].Topic != 77 || sent[1].Silent || sent[1].ReplyTo != 0 {
			f.Errorf("sent %+v", sent)
		}
		want := forged + ` challenges <a href="tg://user?id=12">` + chat.PlayerTextStart + "&lt;Bo&gt;" + chat.PlayerTextEnd + "</a>!"
		if html := f.api.Calls("sendMessage")[1].Params["text"]; html != want {
			f.Errorf("sent %q, want %q", html, want)
		}
	})
}
