package web

import (
	"strings"
	"time"
	"unicode/utf8"

	"chat2048/bot/internal/chat"
)

const (
	// maxTyped is the most characters that the command box takes.
	maxTyped = 500
	// maxPressField bounds a press's message id and its button data, in bytes.
	maxPressField = 64
	// maxNotices is how many notices may wait for a tab.
	maxNotices = 16
)

// A tab is one open page: a player, looking at one chat. It turns what they do into events.
type tab struct {
	core    chat.Core
	ids     *idSource
	room    *room
	player  player
	chat    chat.Chat
	locale  string
	words   *words
	notices chan string
}

// An input is what the page sends: either a line from the command box, or a press.
type input struct {
	Typed   string         `json:"typed,omitempty"`
	Message chat.MessageID `json:"message,omitempty"`
	Data    string         `json:"data,omitempty"`
}

// open asks for the chat's game, unless the player has a board before them already.
func (t *tab) open() {
	if t.room.claimOpening(t.player) {
		t.submit(chat.Event{Kind: chat.Typed, Command: "play", Addressed: true})
	}
}

func (t *tab) receive(in input) {
	switch {
	case in.Typed != "":
		t.typed(strings.TrimSpace(in.Typed))
	case in.Message == "" || len(in.Message) > maxPressField || len(in.Data) > maxPressField:
		t.notify(t.words.Unreadable)
	default:
		t.submit(chat.Event{Kind: chat.Pressed, Message: in.Message, Data: in.Data})
	}
}

func (t *tab) typed(line string) {
	if utf8.RuneCountInString(line) > maxTyped {
		t.notify(t.words.TooLong)
		return
	}
	e, ok := parseCommand(line)
	switch {
	case !ok:
		t.notify(t.words.NoSuchPlayer)
	case e.Command == "":
		t.notify(t.words.NoCommand)
	default:
		t.room.post(message{ID: t.ids.message(), From: t.player, content: content{Text: line}})
		t.submit(e)
	}
}

// submit fills in who and where, and passes the event on. Its outcome is of no use
// here: the page never delivers an event twice, and the core answers the player.
func (t *tab) submit(e chat.Event) {
	e.ID = t.ids.next()
	e.Chat = t.chat
	e.User = t.player.user()
	e.User.Locale = t.locale
	e.Rights = t.player.rightsIn(t.chat)
	e.Responder = interaction{tab: t, expires: time.Now().Add(interactionLife)}
	t.core.Submit(e)
}

// notify shows a toast in this tab alone.
func (t *tab) notify(notice string) {
	select {
	case t.notices <- notice:
	default: // The tab is closed, or so far behind that the notice would make no sense.
	}
}
