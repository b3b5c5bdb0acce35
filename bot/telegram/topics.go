package telegram

import (
	"context"
	"strings"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

// A [chat.Place]'s topic is a forum topic's id in decimal, or one of these prefixes and an id. Topics are stored, so these must not change.
const (
	// commentsOn is followed by the id of a channel's post, as it was forwarded to the discussion group.
	commentsOn = "post:"
	// directWith is followed by the id of one conversation among a channel's direct messages.
	directWith = "direct:"
)

const (
	discussionCacheTime = 10 * time.Minute
	discussionTimeout   = 3 * time.Second
)

// chat returns the chat and the topic that a message is in.
func (m *message) chat() chat.Chat {
	c := chat.Chat{ID: decimal(m.Chat.ID), Private: m.Chat.Type == "private"}
	switch {
	case m.Direct.ID != 0:
		c.Topic = directWith + decimal(m.Direct.ID)
	case m.InTopic && m.ThreadID > 1: // A plain reply has a thread id too, and the General topic's is 1. Posting to either fails.
		c.Topic = decimal(m.ThreadID)
	case m.ReplyTo != nil && m.ReplyTo.AutomaticForward:
		c.Topic = commentsOn + decimal(m.ReplyTo.ID)
	}
	return c
}

// possibleComments returns the topic that a reply to a reply would have if its group were a channel's discussion group.
// Such a message does not say whether its thread began with a channel's post. For any other message, the result is "".
func (m *message) possibleComments() string {
	inPlainThread := m.ThreadID != 0 && !m.InTopic && m.Direct.ID == 0
	if inPlainThread && m.ReplyTo != nil && m.ReplyTo.ID != m.ThreadID && !m.ReplyTo.AutomaticForward {
		return commentsOn + decimal(m.ThreadID)
	}
	return ""
}

// isDiscussion reports whether a group holds a channel's comments.
func (a *Adapter) isDiscussion(ctx context.Context, group string) (bool, error) {
	return a.discussions.get(group, func() (bool, error) {
		ctx, cancel := context.WithTimeout(ctx, discussionTimeout)
		defer cancel()
		var found tgbotapi.Chat
		err := a.client.call(ctx, "getChat", tgbotapi.Params{"chat_id": group}, &found)
		return found.LinkedChatID != 0, err
	})
}

// A thread is a chain of replies. root is the message that began it.
type thread struct {
	chat string
	root int64
}

// addPlace adds the parameters that send a message to a topic, and as a reply if replyTo is not empty.
//
// Trap: the library's configs know no topics.
func addPlace(params tgbotapi.Params, topic string, replyTo chat.MessageID) {
	if post, ok := strings.CutPrefix(topic, commentsOn); ok {
		// A message appears among a post's comments only if it is a reply. It must reply to the post itself:
		// a comment may be deleted, and a press on the message finds its topic from what the message replies to.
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
