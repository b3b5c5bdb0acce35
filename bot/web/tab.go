package web

import (
	"cmp"
	"strings"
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

// A tab is one open page, in which one player looks at one chat. It turns what they do into events.
type tab struct {
	core     chat.Core
	commands []chat.Command
	backlog  *backlog
	ids      *idSource
	catalog  *catalog
	room     *room
	player   player
	chat     chat.Chat
	// locale is the browser's language. remembered is the player's language as the browser saved it on its last visit.
	locale, remembered string
	notices            chan string
	// launches asks the tab to open the swipe app.
	launches chan struct{}
}

// language returns the language in which the bot speaks to the player, or "" if that is not known.
func (t *tab) language() string {
	if spoken, ok := t.room.languages.Load(t.player); ok {
		return spoken.(string)
	}
	return t.remembered
}

func (t *tab) words() *words { return t.catalog.pick(cmp.Or(t.language(), t.locale)) }

// An input is what the page sends: either a line from the command box, or a press.
type input struct {
	Typed   string         `json:"typed,omitempty"`
	Message chat.MessageID `json:"message,omitempty"`
	Data    string         `json:"data,omitempty"`
}

func (t *tab) receive(in input) {
	switch {
	case in.Typed != "":
		t.typed(strings.TrimSpace(in.Typed))
	case in.Message == "" || len(in.Message) > maxPressField || len(in.Data) > maxPressField:
		t.notify(t.words().Unreadable)
	case in.Data == welcomeData:
		t.submit(playCommand(), t.interaction())
	default:
		t.submit(chat.Event{Kind: chat.Pressed, Message: in.Message, Data: in.Data}, t.interaction())
	}
}

func (t *tab) typed(line string) {
	if utf8.RuneCountInString(line) > maxTyped {
		t.notify(t.words().TooLong)
		return
	}
	e, ok := parseLine(line, t.commands, t.chat.Private)
	switch {
	case !ok:
		t.notify(t.words().NoSuchPlayer)
	case e.Command == "" && e.Args == "":
		t.notify(t.words().NoCommand)
	default:
		t.room.post(message{ID: chat.MessageID(t.ids.next()), From: t.player, content: content{Text: line}})
		t.submit(e, t.interaction())
	}
}

// submit adds the player and the chat to an event, and gives it to the core. The result is used only
// for the backlog: the page never delivers an event again, and the core tells the player of a failure.
func (t *tab) submit(e chat.Event, answer chat.Interaction) {
	e.ID = t.ids.next()
	e.Chat = t.chat
	e.User = t.player.user()
	e.User.Locale = t.locale
	e.Rights = t.player.rightsIn(t.chat)
	e.Responder = answer
	t.backlog.add(t.core.Submit(e))
}

// notify shows a toast in this tab alone.
func (t *tab) notify(notice string) {
	select {
	case t.notices <- notice:
	default: // The tab is closed, or so far behind that the notice would make no sense.
	}
}
