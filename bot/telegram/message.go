package telegram

import (
	"cmp"
	"encoding/json"
	"net/url"
	"regexp"
	"strings"
	"unicode/utf16"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/plaintext"
)

// Telegram's limits, in UTF-16 code units of the text that a player sees.
const (
	maxText    = 4096
	maxCaption = 1024
	maxToast   = 200
)

// maxMention limits the length of the name in a mention.
const maxMention = 64

// blank is a Braille cell without dots, used as an empty label. Telegram refuses a button whose label is only spaces.
const blank = "\u2800"

// formatHTML returns a view's text, or its file's caption.
func formatHTML(v chat.View) string {
	room := maxText
	if v.File != nil {
		room, v.Grid = maxCaption, ""
	}
	var name string
	if v.Mention != nil {
		var units int
		name, units = cut(chat.PlayerTextStart+cmp.Or(v.Mention.Name, v.Mention.Username, "…")+chat.PlayerTextEnd, maxMention)
		room -= units * strings.Count(v.Text, chat.MentionMark)
	}
	var html strings.Builder
	html.Grow(len(v.Title) + len(v.Grid) + len(v.Text) + 32)
	for _, part := range [...]struct{ open, text, close string }{
		{"<b>", v.Title, "</b>"},
		{"<pre>", strings.TrimRight(v.Grid, "\n"), "</pre>"},
		{"", v.Text, ""},
	} {
		text, units := cut(part.text, room)
		if text == "" {
			continue
		}
		if html.Len() > 0 {
			html.WriteByte('\n')
		}
		for v.Mention != nil && part.open == "" {
			before, after, found := plaintext.CutMention(text)
			if !found {
				break
			}
			writeInert(&html, "", before, "")
			// The name needs no more than escaping: Telegram detects no commands or links inside a link.
			html.WriteString(`<a href="tg://user?id=` + url.QueryEscape(string(v.Mention.ID)) + `">`)
			html.WriteString(escaper.Replace(name))
			html.WriteString("</a>")
			text = after
		}
		writeInert(&html, part.open, text, part.close)
		room -= units + 1
	}
	return html.String()
}

var (
	// escaper does what the library's EscapeText does, without building a replacer for each call.
	escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	// linkable matches text that Telegram turns into a mention or a link by itself, in any parse mode.
	linkable = regexp.MustCompile(`@\w+|\w+://\S+|[\pL\d-]+(\.[\pL\d-]+)*\.\pL{2,}\S*`)
	// tappable matches anything that might be a command, a mention, a hashtag, a cashtag, an address or a phone number.
	tappable = regexp.MustCompile(`[/@#$]\S|\S[.:。．｡]\S|\d[\d ()-]{5,}\d`)
)

// writeInert writes text between the tags open and end. It formats as code whatever Telegram would make
// tappable, so that a player's name cannot make the bot ping anyone, advertise a link or offer a command.
func writeInert(html *strings.Builder, open, text, end string) {
	write := func(open, text, end string) {
		if text != "" {
			html.WriteString(open)
			html.WriteString(escaper.Replace(text))
			html.WriteString(end)
		}
	}
	written := 0
	asCode := func(from, to int) {
		write(open, text[written:from], end)
		write("<code>", text[from:to], "</code>")
		written = to
	}
	at := 0
	for span, byPlayer := range plaintext.Spans(text) {
		switch {
		case open == "<pre>":
		case byPlayer && tappable.MatchString(span):
			asCode(at, at+len(span))
		case strings.ContainsAny(span, "@.:"):
			for _, match := range linkable.FindAllStringIndex(span, -1) {
				asCode(at+match[0], at+match[1])
			}
		}
		at += len(span)
	}
	write(open, text[written:], end)
}

// cut shortens text to limit UTF-16 code units, with an ellipsis. It returns valid UTF-8, and its length in those units.
func cut(text string, limit int) (string, int) {
	if limit <= 0 {
		return "", 0
	}
	kept, ending := plaintext.Cut(strings.ToValidUTF8(text, "\uFFFD"), limit, utf16.RuneLen)
	if ending != "" {
		return kept + ending, limit
	}
	units := 0
	for _, r := range kept {
		units += utf16.RuneLen(r)
	}
	return kept, units
}

// Trap: the library's button has no style and cannot open a Mini App, so its keyboard type is not used.
type (
	keyboard struct {
		Rows [][]button `json:"inline_keyboard"`
	}
	button struct {
		Text  string `json:"text"`
		Data  string `json:"callback_data,omitempty"`
		URL   string `json:"url,omitempty"`
		Style string `json:"style,omitempty"`
		App   struct {
			URL string `json:"url"`
		} `json:"web_app,omitzero"`
	}
)

// newKeyboard returns nil if there are no buttons.
func newKeyboard(rows [][]chat.Button) *keyboard {
	k := keyboard{Rows: make([][]button, 0, len(rows))}
	for _, row := range rows {
		if len(row) == 0 {
			continue
		}
		buttons := make([]button, len(row))
		for i, b := range row {
			buttons[i] = newButton(b)
		}
		k.Rows = append(k.Rows, buttons)
	}
	if len(k.Rows) == 0 {
		return nil
	}
	return &k
}

func newButton(b chat.Button) button {
	out := button{Text: cmp.Or(strings.TrimSpace(b.Emoji+" "+b.Label), blank), URL: b.URL, Style: b.Style.Name()}
	if b.OpensApp {
		out.App.URL, out.URL = b.URL, ""
	} else if b.URL == "" {
		out.Data = cmp.Or(b.Data, "-") // Telegram demands an action even of a filler button.
	}
	return out
}

// addKeyboard adds the view's buttons, if it has any. An edit without a keyboard removes the old one.
func addKeyboard(params tgbotapi.Params, v chat.View) {
	if k := newKeyboard(v.Buttons); k != nil {
		params["reply_markup"] = toJSON(k)
	}
}

func addText(params tgbotapi.Params, v chat.View) {
	params["text"] = formatHTML(v)
	params["parse_mode"] = tgbotapi.ModeHTML
	params["link_preview_options"] = `{"is_disabled":true}` // A player's name may look like a web address.
}

// toJSON ignores the error, because it is only given structs that always marshal.
func toJSON(v any) string {
	data, _ := json.Marshal(v)
	return string(data)
}
