package web

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/conversation"
)

func TestConversation(t *testing.T) {
	conversation.Run(t, func(t *testing.T) conversation.Driver { return &driver{t: t, toasts: map[player][]string{}} })
}

// A driver has a tab open for each player in each of their chats.
type driver struct {
	t        *testing.T
	listener *pipeListener
	tabs     map[player]map[conversation.Room]*client // nil until the running adapter is first used
	toasts   map[player][]string
}

func playerOf(id int) player { return player(strconv.Itoa(id)) }

func (d *driver) Name(id int) string { return playerOf(id).Name() }

func (d *driver) Platform() chat.Platform {
	d.listener, d.tabs = newPipeListener(), nil
	a, err := New(Options{Listener: d.listener})
	must(d.t, err)
	// The scenarios ask for each board themselves, so the tabs are told that one is on its way.
	for _, r := range a.rooms {
		for _, p := range players() {
			r.openings[p] = awaitingBoard
		}
	}
	return a
}

func (d *driver) tab(who conversation.Person, in conversation.Room) *client {
	if d.tabs == nil {
		d.tabs = map[player]map[conversation.Room]*client{}
		for _, p := range players() {
			d.tabs[p] = map[conversation.Room]*client{
				conversation.Group:   d.listener.open(d.t, fmt.Sprintf("player=%s&chat=group", p)),
				conversation.Private: d.listener.open(d.t, fmt.Sprintf("player=%s&chat=private", p)),
			}
		}
	}
	return d.tabs[playerOf(who.ID)][in]
}

func (d *driver) Type(who conversation.Person, in conversation.Room, c conversation.Command) {
	line := commandPrefix + c.Name
	for _, o := range c.Options {
		line += " " + o.Value
	}
	if c.Target != nil {
		line += " " + playerOf(c.Target.ID).mention()
	}
	d.tab(who, in).send(input{Typed: line})
}

func (d *driver) Press(who conversation.Person, m conversation.Message, b conversation.Button) {
	d.tab(who, m.Room).send(input{Message: chat.MessageID(m.ID), Data: b.Data})
}

func (d *driver) Messages(who conversation.Person, in conversation.Room) (messages []conversation.Message) {
	for _, m := range d.tab(who, in).shown() {
		if m.From != "" {
			continue
		}
		seen := conversation.Message{ID: string(m.ID), Room: in, Text: strings.Join([]string{m.Title, m.Grid, m.Text}, "\n")}
		if m.File != nil {
			seen.File = m.File.Data
		}
		for _, b := range slices.Concat(m.Buttons...) {
			seen.Buttons = append(seen.Buttons, conversation.Button{Label: b.Emoji + " " + b.Label, Data: b.Data, URL: b.URL})
		}
		messages = append(messages, seen)
	}
	return messages
}

func (d *driver) Toasts(who conversation.Person) []string {
	p := playerOf(who.ID)
	d.toasts[p] = slices.Concat(d.toasts[p], d.tab(who, conversation.Group).takeNotices(), d.tab(who, conversation.Private).takeNotices())
	return d.toasts[p]
}
