package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const telegramToken = "123456:" + hush

// fakeTelegram is as much of the Bot API as a game in text needs. Each player has a private chat, whose id is theirs.
type fakeTelegram struct {
	watched
	t   *testing.T
	url string

	webhookURL, secret string
	lastID             int
	waiting            []queuedUpdate
	boards             map[int]board // by player
	polls, mostPolls   int           // in flight
	refusing           bool
}

type queuedUpdate struct {
	id   int
	json string
}

// A board is the newest message with arrows in a chat.
type board struct {
	message int
	text    string
	arrows  map[string]string // button data by direction
}

func newFakeTelegram(t *testing.T) *fakeTelegram {
	f := &fakeTelegram{t: t, boards: map[int]board{}}
	server := httptest.NewServer(f)
	t.Cleanup(server.Close)
	f.url = server.URL
	return f
}

func (f *fakeTelegram) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	method, authorized := strings.CutPrefix(r.URL.Path, "/bot"+telegramToken+"/")
	var refusing bool
	f.change(func() { refusing = f.refusing })
	if refusing {
		http.Error(w, "Bad Gateway", http.StatusBadGateway)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	if !authorized {
		w.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(w, `{"ok":false,"error_code":401,"description":"Unauthorized"}`)
		return
	}
	result := "true"
	switch method {
	case "getMe":
		result = `{"id":123456,"is_bot":true,"first_name":"2048","username":"test2048_bot"}`
	case "setWebhook":
		address, secret := r.FormValue("url"), r.FormValue("secret_token")
		f.change(func() { f.webhookURL, f.secret = address, secret })
	case "getWebhookInfo":
		f.change(func() { result = fmt.Sprintf(`{"url":%q}`, f.webhookURL) })
	case "getUpdates":
		result = f.poll(r)
	case "sendMessage", "editMessageText":
		result = f.show(r)
	}
	fmt.Fprintf(w, `{"ok":true,"result":%s}`, result)
}

// number reads a parameter that is zero when absent.
func number(r *http.Request, name string) int {
	n, _ := strconv.Atoi(r.FormValue(name))
	return n
}

func (f *fakeTelegram) poll(r *http.Request) string {
	offset, long := number(r, "offset"), number(r, "timeout") > 0
	f.change(func() {
		f.polls++
		f.mostPolls = max(f.mostPolls, f.polls)
		f.waiting = slices.DeleteFunc(f.waiting, func(u queuedUpdate) bool { return u.id < offset })
	})
	defer f.change(func() { f.polls-- })
	var updates []string
	f.until(r.Context(), func() bool {
		for _, u := range f.waiting {
			updates = append(updates, u.json)
		}
		return len(updates) > 0 || !long || f.refusing
	})
	return "[" + strings.Join(updates, ",") + "]"
}

func (f *fakeTelegram) show(r *http.Request) string {
	player := number(r, "chat_id")
	shown := board{message: number(r, "message_id"), text: r.FormValue("text"), arrows: map[string]string{}}
	var markup struct {
		Rows [][]struct {
			Text string `json:"text"`
			Data string `json:"callback_data"`
		} `json:"inline_keyboard"`
	}
	_ = json.Unmarshal([]byte(r.FormValue("reply_markup")), &markup) // a message without buttons has none
	for _, button := range slices.Concat(markup.Rows...) {
		for arrow, direction := range map[string]string{"⬅": "left", "⬆": "up", "⬇": "down", "➡": "right"} {
			if strings.Contains(button.Text, arrow) {
				shown.arrows[direction] = button.Data
			}
		}
	}
	if shown.message == 0 {
		shown.message = f.newID()
	}
	if len(shown.arrows) > 0 {
		f.change(func() { f.boards[player] = shown })
	}
	return fmt.Sprintf(`{"message_id":%d,"date":1,"chat":{"id":%d,"type":"private"}}`, shown.message, player)
}

func (f *fakeTelegram) newID() (id int) {
	f.change(func() { f.lastID++; id = f.lastID })
	return id
}

func (f *fakeTelegram) typed(player int, text string) queuedUpdate {
	id := f.newID()
	command, _, _ := strings.Cut(text, " ")
	return queuedUpdate{id, fmt.Sprintf(`{"update_id":%[1]d,"message":{"message_id":%[1]d,"date":1,"text":%[3]q,
		"from":{"id":%[2]d,"first_name":"Player %[2]d"},"chat":{"id":%[2]d,"type":"private"},
		"entities":[{"type":"bot_command","offset":0,"length":%[4]d}]}}`, id, player, text, len(command))}
}

func (f *fakeTelegram) pressed(player int, on board, direction string) queuedUpdate {
	id := f.newID()
	return queuedUpdate{id, fmt.Sprintf(`{"update_id":%[1]d,"callback_query":{"id":"%[1]d","data":%[4]q,
		"from":{"id":%[2]d,"first_name":"Player %[2]d"},
		"message":{"message_id":%[3]d,"date":1,"chat":{"id":%[2]d,"type":"private"}}}}`, id, player, on.message, on.arrows[direction])}
}

// queue leaves an update for a poll.
func (f *fakeTelegram) queue(u queuedUpdate) { f.change(func() { f.waiting = append(f.waiting, u) }) }

// post delivers an update to a webhook server, once the webhook is registered, and returns the status.
func (f *fakeTelegram) post(server string, u queuedUpdate) int {
	header := http.Header{}
	f.until(f.t.Context(), func() bool {
		header.Set("X-Telegram-Bot-Api-Secret-Token", f.secret)
		return f.secret != ""
	})
	status, _ := request(f.t.Context(), http.MethodPost, server+"/telegram", u.json, header)
	return status
}

// awaitBoard waits until a player's board has a line with the given words in it.
func (f *fakeTelegram) awaitBoard(player int, words string) (b board) {
	f.t.Helper()
	if !f.until(f.t.Context(), func() bool { b = f.boards[player]; return says(b.text, words) }) {
		f.t.Fatalf("the board of player %d never said %q:\n%s", player, words, b.text)
	}
	return b
}

// says tells "Moves 1" from "Moves 12".
func says(text, words string) bool {
	_, rest, found := strings.Cut(text, words)
	return found && (rest == "" || rest[0] < '0' || rest[0] > '9')
}

// open starts a player's game by way of a poll.
func (f *fakeTelegram) open(player int) board {
	f.t.Helper()
	f.queue(f.typed(player, "/play"))
	return f.awaitBoard(player, "Moves 0")
}

// makeMove presses, by way of a poll, until the board has changed.
func (f *fakeTelegram) makeMove(player int) {
	f.t.Helper()
	before := f.awaitBoard(player, "Moves")
	for _, direction := range someMove {
		f.queue(f.pressed(player, before, direction))
	}
	if !f.until(f.t.Context(), func() bool { return f.boards[player].text != before.text && len(f.waiting) == 0 }) {
		f.t.Fatalf("player %d could not move", player)
	}
}

// someMove holds presses of which at least one changes a board that has an empty cell.
var someMove = []string{"left", "up", "right", "down"}
