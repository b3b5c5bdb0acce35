package telegram_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"chat2048/bot/internal/chat"
	"chat2048/bot/telegram"
	"chat2048/internal/telegramtest"
)

// reaction says what the core would make of a write's error.
func reaction(err error) string {
	if err == nil {
		return "success"
	}
	for name, kind := range map[string]error{"gone": chat.ErrGone, "refused": chat.ErrRefused, "closed": chat.ErrClosed, "rejected": chat.ErrRejected} {
		if errors.Is(err, kind) {
			return name
		}
	}
	if e, ok := errors.AsType[*chat.FloodError](err); ok && !e.Overall {
		return fmt.Sprint("wait ", e.RetryAfter)
	}
	if e, ok := errors.AsType[*chat.NoPicturesError](err); ok {
		return "needs " + e.Permission
	}
	if e, ok := errors.AsType[*chat.MovedError](err); ok {
		return "moved to " + e.To
	}
	return "retry"
}

func TestEachErrorGetsItsReaction(t *testing.T) {
	each := func(code int, descriptions ...string) (all []http.Handler) {
		for _, d := range descriptions {
			all = append(all, refuse(code, http.StatusText(code)+": "+d))
		}
		return all
	}
	upgraded := refuse(400, "Bad Request: group chat was upgraded to a supergroup chat")
	upgraded.Parameters.MigrateToChatID = -1001234567890123

	for want, answers := range map[string][]http.Handler{
		"success": each(400, "message is not modified: specified new message content and reply markup are exactly the same"),
		"gone": each(400, "message to edit not found", "message can't be edited", "message media can't be edited",
			"invalid inline message identifier specified", "MESSAGE_ID_INVALID",
			"there is no text in the message to edit", "there is no caption in the message to edit"),
		"closed": each(400, "message thread not found", "message to be replied not found", "TOPIC_CLOSED"),
		"refused": append(each(400, "not enough rights to send text messages to the chat", "have no write access to the chat", "chat not found"),
			each(403, "bot was blocked by the user", "user is deactivated", "bot can't initiate conversation with a user", "the group chat was deleted",
				"bot was kicked from the supergroup chat", "bot is not a member of the channel chat")...),
		"rejected": append(each(400, "invalid message content specified", "can't parse entities: unsupported start tag", "message is too long",
			"message caption is too long", "message text is empty", "reply markup is too long", "BUTTON_DATA_INVALID", "MESSAGE_TOO_LONG"),
			refuse(404, "Not Found: method not found"), page(413, "text/html", "too large")),
		"retry": append(each(400, "canceled by new edit message request", "canceled by new editMessageMedia request",
			"wrong file identifier/HTTP URL specified", "wrong remote file identifier specified: wrong length"),
			refuse(500, "Internal Server Error: restart"), refuse(401, "Unauthorized"), badGateway, page(403, "text/html", "a proxy says no"),
			page(200, "text/html", "<html>a captive portal"), page(400, "application/json", `{"error":"foreign"}`), page(302, "text/html", "")),
		"needs Send Photos":          each(400, "not enough rights to send photos to the chat"),
		"needs Send Stickers & GIFs": each(400, "not enough rights to send animations to the chat"),
		"needs Send Files":           each(400, "not enough rights to send documents to the chat"),
		"moved to -1001234567890123": {upgraded},
		"wait 4m5s":                  {flood(245)},
		"wait 5s":                    {flood(0), page(429, "text/html", "slow down")},
	} {
		scenario(t, func(f *fixture) {
			a, in := f.adapter(""), chat.Place{Chat: "-500"}
			for _, answer := range answers {
				for method, view := range map[string]chat.View{"editMessageText": {Text: "x"}, "editMessageMedia": {File: picture}} {
					f.api.Fail(method, answer)
					if err := a.Edit(f.Context(), in, "5", view); reaction(err) != want {
						f.Errorf("%s answered by %+v: %s (%v), want %s", method, answer, reaction(err), err, want)
					}
				}
			}
		})
	}
}

func TestNoErrorHoldsTheToken(t *testing.T) {
	echo := func(r *http.Request) *telegramtest.Refusal { return refuse(400, "cannot POST "+r.URL.String()) }
	for name, handler := range map[string]http.HandlerFunc{
		"cut connection": func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) },
		"echoed URL":     func(w http.ResponseWriter, r *http.Request) { echo(r).ServeHTTP(w, r) },
		"redirect":       func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.URL.Path, http.StatusFound) },
		"not HTTP": func(w http.ResponseWriter, r *http.Request) {
			if conn, _, err := http.NewResponseController(w).Hijack(); err == nil {
				fmt.Fprintf(conn, "%s\r\n\r\n", r.URL)
				conn.Close()
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(handler)
			defer server.Close()
			a, err := telegram.New(telegram.Options{Token: telegramtest.Token, APIURL: server.URL})
			if err != nil {
				t.Fatal(err)
			}
			in := chat.Place{Chat: "-500"}
			_, _, checkErr := a.Check(t.Context())
			_, sendErr := a.Send(t.Context(), in, chat.View{File: picture})
			_, lookupErr := a.IsModerator(t.Context(), in, "11")
			for _, err := range []error{checkErr, sendErr, lookupErr, a.Retire(t.Context(), in, "5")} {
				if err == nil {
					t.Error("a call succeeded")
				}
				for ; err != nil; err = errors.Unwrap(err) {
					if strings.Contains(err.Error(), telegramtest.Secret) {
						t.Errorf("the token is in %q", err)
					}
				}
			}
		})
	}
}
