package main

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/engine"
	"chat2048/internal/telegramtest"
)

// A messenger is Telegram, on loopback, as its users see it.
type messenger struct {
	*telegramtest.Server
	t   *testing.T
	url string
}

func newMessenger(t *testing.T) messenger {
	server := telegramtest.NewServer()
	return messenger{server, t, server.Listen(t)}
}

func user(id int64) tgbotapi.User {
	return tgbotapi.User{ID: id, FirstName: fmt.Sprint("Player ", id)}
}

// awaitMessage returns the newest message of a chat that is wanted, once there is one.
func (tg messenger) awaitMessage(chat int64, what string, wanted func(telegramtest.Message) bool) (found telegramtest.Message) {
	tg.t.Helper()
	if !tg.Await(patience, func() bool {
		for _, found = range slices.Backward(tg.Messages(chat)) {
			if wanted(found) {
				return true
			}
		}
		return false
	}) {
		var shown strings.Builder
		for _, m := range tg.Messages(chat) {
			fmt.Fprintf(&shown, "\n\n%s\n%v", m.Text, m.Buttons)
		}
		tg.t.Fatalf("chat %d never showed %s, but:%s", chat, what, &shown)
	}
	return found
}

// ask types a command, and returns the new message that has the given words in it.
// A player's private chat has their id.
func (tg messenger) ask(player, chat int64, command, words string, changes ...func(*telegramtest.Incoming)) telegramtest.Message {
	tg.t.Helper()
	var newest int64
	for _, m := range tg.Messages(chat) {
		newest = m.ID
	}
	tg.Say(user(player), telegramtest.Place{Chat: chat}, command, changes...)
	return tg.awaitMessage(chat, fmt.Sprintf("%q in answer to %s", words, command), func(m telegramtest.Message) bool {
		return m.ID > newest && strings.Contains(m.Text, words)
	})
}

// open starts a game in a player's private chat.
func (tg messenger) open(player int64) telegramtest.Message {
	tg.t.Helper()
	return tg.ask(player, player, "/play", "Moves 0")
}

// awaitBoard waits for a board with this many moves in a player's private chat.
func (tg messenger) awaitBoard(player int64, moves int) telegramtest.Message {
	tg.t.Helper()
	return tg.awaitMessage(player, fmt.Sprint("Moves ", moves), func(m telegramtest.Message) bool { return figure(m.Text, "Moves") == moves })
}

// press presses the button whose label has the given words in it, on a message as it was seen.
func (tg messenger) press(player int64, on telegramtest.Message, label string) (id string) {
	tg.t.Helper()
	for _, b := range slices.Concat(on.Buttons...) {
		if strings.Contains(b.Text, label) {
			return tg.Press(user(player), on, b.Data)
		}
	}
	tg.t.Fatalf("%q has no button %q among %v", on.Text, label, on.Buttons)
	return ""
}

// latest returns a message as it is now.
func (tg messenger) latest(m telegramtest.Message) telegramtest.Message {
	tg.t.Helper()
	return tg.awaitMessage(m.Chat, m.Text, func(now telegramtest.Message) bool { return now.ID == m.ID })
}

// move makes one move, with the buttons that a board had when it was seen, and returns the board as redrawn.
func (tg messenger) move(player int64, board telegramtest.Message) telegramtest.Message {
	tg.t.Helper()
	before := tg.latest(board).Text
	tg.press(player, board, arrow(tg.openWay(before)))
	return tg.awaitMoves(board, figure(before, "Moves")+1)
}

func (tg messenger) awaitMoves(board telegramtest.Message, moves int) telegramtest.Message {
	tg.t.Helper()
	return tg.awaitMessage(board.Chat, fmt.Sprint("Moves ", moves), func(m telegramtest.Message) bool {
		return m.ID == board.ID && figure(m.Text, "Moves") == moves
	})
}

// makeMove makes one move in a player's private chat. After a kill, it may show on a board that was posted again.
func (tg messenger) makeMove(player int64) {
	tg.t.Helper()
	board := tg.awaitMessage(player, "a board", func(m telegramtest.Message) bool { return figure(m.Text, "Moves") >= 0 })
	tg.press(player, board, arrow(tg.openWay(board.Text)))
	tg.awaitBoard(player, figure(board.Text, "Moves")+1)
}

// openWay finds a move that changes a board in the text style, so that no test depends on the tiles dealt.
func (tg messenger) openWay(text string) engine.Direction {
	tg.t.Helper()
	var values []int64
	for _, row := range regexp.MustCompile(`(?m)^[ .\d]+$`).FindAllString(text, -1) {
		for cell := range strings.FieldsSeq(row) {
			value, _ := strconv.ParseInt(cell, 10, 64) // a dot is 0
			values = append(values, value)
		}
	}
	board, err := engine.BoardOf(values...)
	if err != nil {
		tg.t.Fatalf("%v:\n%s", err, text)
	}
	for _, d := range []engine.Direction{engine.Left, engine.Up, engine.Right, engine.Down} {
		if board.Slide(d, engine.Classic).Moved {
			return d
		}
	}
	tg.t.Fatalf("nothing can move:\n%s", text)
	return 0
}

func arrow(d engine.Direction) string {
	return map[engine.Direction]string{engine.Left: "⬅", engine.Up: "⬆", engine.Down: "⬇", engine.Right: "➡"}[d]
}

// figure reads the number after a word, as in "Score 1,234", and returns -1 if there is none.
func figure(text, word string) int {
	match := regexp.MustCompile(word + ` (\d[\d,]*)`).FindStringSubmatch(text)
	if match == nil {
		return -1
	}
	n, _ := strconv.Atoi(strings.ReplaceAll(match[1], ",", "")) // it is all digits
	return n
}

// typed returns the update that a command in a private chat makes, for a test to post to a webhook.
func (tg messenger) typed(player int64, command string) telegramtest.Update {
	tg.Say(user(player), telegramtest.Place{Chat: player}, command)
	pending := tg.Pending()
	return pending[len(pending)-1]
}

// post delivers an update to a webhook server, once the webhook is registered, and returns the status.
func (tg messenger) post(server string, u telegramtest.Update) int {
	tg.Await(patience, func() bool { return tg.Webhook().Secret != "" })
	header := http.Header{"X-Telegram-Bot-Api-Secret-Token": {tg.Webhook().Secret}}
	status, _ := request(tg.t.Context(), http.MethodPost, server+"/telegram", string(u.JSON), header)
	return status
}
