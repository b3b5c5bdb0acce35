package views

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// A Speaker puts what a transaction holds into one language, for one chat.
type Speaker struct {
	*Platform
	Tx    *ledger.Tx
	Voice words.Voice
	// In is the chat in which the words are read, and Reader the player whom they are for. Reader is a
	// blank record if the words are for everyone.
	In     *store.Chat
	Reader *store.Player
}

// Say returns the catalog's sentence for a key.
func (s Speaker) Say(key string, args ...words.Arg) string { return s.Voice.Say(key, args...) }

// User returns a player as their platform knows them, under the name that they have in this chat.
func (s Speaker) User(id store.PlayerID) chat.User {
	name := cmp.Or(typed.Plain(groups.NameOf(s.Tx, id, s.In), MaxNameLength), s.Say("player.unnamed"))
	return chat.User{ID: s.UserID(id), Name: name}
}

// NameOf returns a player's name, ready to go into a sentence. A player who is unknown or forgotten is "A player".
func (s Speaker) NameOf(id store.PlayerID) string { return typed.Isolate(s.User(id).Name) }

// Refusal says why an action was not taken.
func (s Speaker) Refusal(r *refuse.Refusal) string {
	return s.Say(string(r.Reason), words.Number("Count", r.Limit), s.name(r.Owner))
}

// Question returns the question of a refusal that asks to confirm an action on a game, and the label of its yes.
func (s Speaker) Question(r *refuse.Refusal, g *store.Game) (question, yes string) {
	return s.Say(string(r.Reason), Score(g)), s.Say(string(r.Reason) + "_yes")
}

// Confirmation is the message that asks the reader a question, with buttons for yes and no.
func (s Speaker) Confirmation(question, yesLabel string, yes button.Data) chat.View {
	style := chat.Danger
	if yes.Action == button.HintYes || yes.Action == button.UndoYes || yes.Action == button.ReviewYes {
		style = chat.Primary // nothing is lost
	}
	return chat.View{Private: true, Text: question, Buttons: [][]chat.Button{{
		{Label: yesLabel, Data: s.forReader(yes), Style: style},
		{Label: s.Say("button.no"), Data: s.forReader(button.Data{Action: button.Dismiss}), Cancels: true},
	}}}
}

// AskerMark returns a hash that stands for a player in a button that obeys only them.
func (p *Platform) AskerMark(id store.PlayerID) string { return p.Ledger.ShortMAC("asker", string(id)) }

// forReader encodes the data of a button that obeys the reader alone.
func (s Speaker) forReader(d button.Data) string {
	d.Asker = s.AskerMark(s.Reader.ID)
	return d.String()
}

// button returns a button whose label is the catalog's sentence for a key.
func (s Speaker) button(emoji, key string, d button.Data) chat.Button {
	return chat.Button{Emoji: emoji, Label: s.Say(key), Data: d.String()}
}

func styled(style chat.ButtonStyle, b chat.Button) chat.Button {
	b.Style = style
	return b
}

// rows drops the rows of buttons that are empty.
func rows(all ...[]chat.Button) [][]chat.Button {
	return slices.DeleteFunc(all, func(row []chat.Button) bool { return len(row) == 0 })
}

// inRows breaks buttons into rows that do not wrap on a phone.
func inRows(perRow int, buttons []chat.Button) [][]chat.Button {
	return slices.Collect(slices.Chunk(buttons, perRow))
}

// pageButtons lead to the pages before and after a page, if they exist.
func (s Speaker) pageButtons(page int, more bool, dataOf func(page int) string) (row []chat.Button) {
	if page > 0 {
		row = append(row, chat.Button{Label: s.Say("button.previous"), Data: dataOf(page - 1)})
	}
	if more {
		row = append(row, chat.Button{Label: s.Say("button.next"), Data: dataOf(page + 1)})
	}
	return row
}

// Each of these fills the blank of a sentence that it is named after.

func (s Speaker) name(id store.PlayerID) words.Arg  { return words.Text("Name", s.NameOf(id)) }
func (s Speaker) other(id store.PlayerID) words.Arg { return words.Text("Other", s.NameOf(id)) }
func (s Speaker) time(layout string) words.Arg {
	return words.Text("Time", s.Tx.Local(s.Tx.Now).Format(layout))
}
func date(d store.Day) words.Arg   { return words.Text("Date", d.Date().Format(time.DateOnly)) }
func size(n int) words.Arg         { return words.Text("Size", square(n)) }
func tile(t engine.Tile) words.Arg { return words.Text("Tile", strconv.FormatInt(t.Value(), 10)) }

// Score fills the blank Score with a game's score.
func Score(g *store.Game) words.Arg { return words.Number("Score", g.Position.Score) }

// Word fills the blank Word with something that a player typed.
func Word(word string) words.Arg { return words.Text("Word", typed.Isolate(typed.Plain(word, 24))) }

func square(size int) string { return fmt.Sprintf("%d×%d", size, size) }

// lines joins lines into a text.
func lines(all ...string) string { return strings.Join(all, "\n") }
