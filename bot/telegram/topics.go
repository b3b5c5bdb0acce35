package telegram

import (
	"context"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

// A [chat.Place]'s topic is a forum topic's id in decimal, or one of these and an id. Topics are stored.
const (
	// commentsOn is followed by the id of a channel's post, as it was forwarded to the discussion group.
	commentsOn = "post:"
	// directWith is followed by the id of one conversation among a channel's direct messages.
	directWith = "direct:"
)

const (
	discussionsLast   = 10 * time.Minute
	discussionTimeout = 3 * time.Second
)

func (l location) chat() chat.Chat {
	c := chat.Chat{ID: decimal(l.Chat.ID), Private: l.Chat.Type == "private"}
	switch {
	case l.Direct.ID != 0:
		c.Topic = directWith + decimal(l.Direct.ID)
	case l.InTopic && l.ThreadID > 1: // A plain reply has a thread id too, and the General topic's is 1. Posting to either fails.
		c.Topic = decimal(l.ThreadID)
	}
	return c
}

// inThread reports whether a message is among replies that no topic holds.
func (l location) inThread() bool { return l.ThreadID != 0 && !l.InTopic && l.Direct.ID == 0 }

func (m *message) chat() chat.Chat {
	c := m.location.chat()
	if c.Topic == "" && m.ReplyTo != nil && m.ReplyTo.AutomaticForward {
		c.Topic = commentsOn + decimal(m.ReplyTo.ID)
	}
	return c
}

func (m *pressedMessage) chat() chat.Chat {
	c := m.location.chat()
	if c.Topic == "" && m.ReplyTo.AutomaticForward {
		c.Topic = commentsOn + decimal(m.ReplyTo.ID)
	}
	return c
}

// possibleComments returns the topic that a reply to a reply has in a channel's discussion group.
// Such a message does not say what its thread began with. For any other it returns "".
func (m *message) possibleComments() string {
	if m.inThread() && m.ReplyTo != nil && m.ReplyTo.ID != m.ThreadID && !m.ReplyTo.AutomaticForward {
		return commentsOn + decimal(m.ThreadID)
	}
	return ""
}

// isDiscussion reports whether a group holds a channel's comments.
func (a *Adapter) isDiscussion(ctx context.Context, group int64) (bool, error) {
	return a.discussions.get(group, func() (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, discussionTimeout)
		defer cancel()
		found, err := ask(ctx, a.client, func(api *tgbotapi.BotAPI) (tgbotapi.Chat, error) {
			return api.GetChat(tgbotapi.ChatInfoConfig{ChatConfig: tgbotapi.ChatConfig{ChatID: group}})
		})
		return found.LinkedChatID != 0, err
	})
}

// A thread is the replies that go back to one message.
type thread struct {
	chat string
	root int64
}

// addPlace has a message sent to a topic, and as a reply if replyTo is not empty.
//
// Trap: the library's configs know no topics.
func addPlace(params tgbotapi.Params, topic string, replyTo chat.MessageID) {
	if post, ok := strings.CutPrefix(topic, commentsOn); ok {
		// Only a reply puts a message among the comments, and only a reply to the post itself
		// stays there whatever has been deleted, and tells a press where it is.
		replyTo = chat.MessageID(post)
	} else if conversation, ok := strings.CutPrefix(topic, directWith); ok {
		params["direct_messages_topic_id"] = conversation
	} else {
		params.AddNonEmpty("message_thread_id", topic)
	}
	if replyTo != "" {
		params["reply_parameters"] = `{"message_id":` + string(replyTo) + `,"allow_sending_without_reply":true}`
	}
}
