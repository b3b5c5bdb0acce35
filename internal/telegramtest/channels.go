package telegramtest

import (
	"encoding/json"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// channelID is the channel that discussion groups are linked to.
const channelID = -1009

// A chatKind says how a group is linked to a channel.
type chatKind uint8

const (
	discussionGroup chatKind = iota + 1
	directMessages
)

// notePlace learns what kind of chat a user writes in.
func (s *Server) notePlace(in Place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if in.Post != 0 {
		s.kinds[in.Chat], s.posts[in.Post] = discussionGroup, true
	} else if in.Direct != 0 {
		s.kinds[in.Chat] = directMessages
	}
}

func (s *Server) describeChat(id int64) tgbotapi.Chat {
	if s.kinds[id] == discussionGroup {
		return tgbotapi.Chat{ID: id, LinkedChatID: channelID}
	}
	return tgbotapi.Chat{ID: id}
}

// address returns an empty message with the place and the reply that a send call asks for.
func (s *Server) address(send Call) (Message, *Refusal) {
	m := Message{
		Place:  Place{Chat: send.number("chat_id"), Topic: send.number("message_thread_id"), Direct: send.number("direct_messages_topic_id")},
		Silent: send.Params["disable_notification"] == "true",
	}
	if (s.kinds[m.Chat] == directMessages) != (m.Direct != 0) {
		return m, badRequest("Channel direct messages topic must be specified")
	}
	if parameters, ok := send.Params["reply_parameters"]; ok {
		var replyTo struct {
			ID int64 `json:"message_id"`
		}
		if json.Unmarshal([]byte(parameters), &replyTo) != nil {
			return m, badRequest("can't parse reply parameters JSON object")
		}
		m.ReplyTo = replyTo.ID
		if s.posts[replyTo.ID] {
			m.Post = replyTo.ID
		}
	}
	return m, s.checkChat(m.Chat)
}
