package discordtest

import (
	"net/http"
	"slices"

	"github.com/bwmarrin/discordgo"
)

// Tap clicks an emoji under a message, which adds the user's reaction or removes it.
func (s *Server) Tap(who User, message, emoji string) {
	defer s.lock()()
	m := s.find(message)
	s.react(who, m, emoji, !slices.Contains(m.Reactions, Reaction{who.ID, emoji}))
}

func (s *Server) changeReaction(r *http.Request, _ []byte) (int, any) {
	m, who := s.find(r.PathValue("message")), User{ID: r.PathValue("user")}
	if m == nil || m.Ephemeral {
		return refusal(http.StatusNotFound, 10008)
	}
	c := s.channels[m.Channel]
	switch adding := r.Method == http.MethodPut; {
	case c.Visiting:
		s.t.Errorf("%s in a channel that the bot is only visiting", r.Pattern)
		return refusal(http.StatusForbidden, 50001)
	case who.ID == "@me" && adding && c.Server != "" && c.Permissions&discordgo.PermissionAddReactions == 0:
		return refusal(http.StatusForbidden, 50013)
	case who.ID == "@me":
		s.react(User{ID: BotID, Bot: true}, m, r.PathValue("emoji"), adding)
	case c.Server == "":
		return refusal(http.StatusForbidden, 50003)
	case c.Permissions&discordgo.PermissionManageMessages == 0:
		return refusal(http.StatusForbidden, 50013)
	default:
		s.react(who, m, r.PathValue("emoji"), false)
	}
	return http.StatusNoContent, nil
}

func (s *Server) react(who User, m *Message, emoji string, add bool) {
	reaction := Reaction{who.ID, emoji}
	if slices.Contains(m.Reactions, reaction) == add {
		return
	}
	c := s.channels[m.Channel]
	name, event := "MESSAGE_REACTION_REMOVE", object{"user_id": who.ID, "channel_id": c.ID, "message_id": m.ID, "emoji": object{"id": nil, "name": emoji}}
	if c.Server != "" {
		event["guild_id"] = c.Server
	}
	m.Reactions = slices.DeleteFunc(slices.Clone(m.Reactions), func(r Reaction) bool { return r == reaction })
	if add {
		m.Reactions = append(m.Reactions, reaction)
		name, event["message_author_id"] = "MESSAGE_REACTION_ADD", m.Author
		if c.Server != "" {
			event["member"] = who.member()
		}
	}
	s.dispatch(c.Server, name, event)
}
