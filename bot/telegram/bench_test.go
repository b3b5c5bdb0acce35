package telegram_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"chat2048/bot/internal/chat"
	"chat2048/bot/telegram"
	"chat2048/internal/telegramtest"
)

// A cannedAPI gives one reply to every call, so that a benchmark measures the adapter alone.
type cannedAPI string

func (reply cannedAPI) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	_, err := io.Copy(io.Discard, r.Body)
	return &http.Response{StatusCode: http.StatusOK, ContentLength: int64(len(reply)), Body: io.NopCloser(strings.NewReader(string(reply)))}, err
}

func BenchmarkEdit(b *testing.B) {
	a, err := telegram.New(telegram.Options{Token: telegramtest.Token, APIURL: "http://127.0.0.1:1"})
	if err != nil {
		b.Fatal(err)
	}
	a.ConnectTo(cannedAPI(`{"ok":true,"result":` + object(fromAnn, inPrivate, `"text":"`+strings.Repeat("2048 ", 150)+`"`) + `}`))
	arrow := chat.Button{Emoji: "⬅️", Data: "1:m:0123456789:l"}
	buttons := [][]chat.Button{{arrow, arrow, arrow}, {arrow, arrow, arrow}}
	for name, view := range map[string]chat.View{
		"text":    {Grid: strings.Repeat("   2    .   16  128\n", 4), Text: "Score 1,234 · Moves 56", Buttons: buttons},
		"picture": {File: &chat.File{Name: "board.png", Data: make([]byte, 10_000)}, Text: "Score 1,234 · Moves 56", Buttons: buttons},
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := a.Edit(b.Context(), chat.Place{Chat: "11"}, "5", view); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
