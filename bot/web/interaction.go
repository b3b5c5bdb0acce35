package web

import (
	"context"
	"time"

	"chat2048/bot/internal/chat"
)

// interactionLife is the lifetime that an interaction reports. Nothing expires on the page, so
// this only tells the bot when it may forget the interaction.
const interactionLife = time.Hour

// An interaction answers one event from one tab. Its messages go to the chat, and its notices only to that tab.
type interaction struct {
	tab     *tab
	expires time.Time
}

var (
	_ chat.Interaction = interaction{}
	_ chat.Remover     = interaction{}
)

func (t *tab) interaction() interaction {
	return interaction{tab: t, expires: time.Now().Add(interactionLife)}
}

func (i interaction) Expires() time.Time { return i.expires }

func (i interaction) Acknowledge(_ context.Context, notice string) error {
	if notice != "" {
		i.tab.notify(notice)
	}
	return nil
}

func (i interaction) Send(_ context.Context, v chat.View) (chat.MessageID, error) {
	m := i.message(v)
	i.tab.room.post(m)
	return m.ID, nil
}

func (i interaction) message(v chat.View) message {
	return message{
		ID:      chat.MessageID(i.tab.ids.next()),
		Answers: i.tab.player,
		Private: v.Private && !i.tab.chat.Private,
		content: contentOf(v),
	}
}

func (i interaction) Edit(_ context.Context, id chat.MessageID, v chat.View) error {
	return i.tab.room.replace(id, contentOf(v))
}

func (i interaction) Remove(_ context.Context, id chat.MessageID) error { return i.tab.room.remove(id) }
