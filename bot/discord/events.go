package discord

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/discord/internal/gateway"
	"chat2048/bot/internal/chat"
)

// errMalformed replaces the JSON decoder's errors, which may quote the event and so a token.
var errMalformed = errors.New("the event is not the JSON that was expected")

// dispatch handles an event from the gateway.
func (a *Adapter) dispatch(core chat.Core, d gateway.Dispatch) {
	var err error
	switch d.Name {
	case gateway.InteractionCreate:
		if in, decoded := d.Interaction.(*incoming); !decoded {
			a.reject(core, decodePartly(d.Data), errMalformed)
		} else if _, err := a.submit(core, in); err != nil {
			a.reject(core, in, err)
		}
	case "MESSAGE_REACTION_ADD":
		err = a.reactions.receive(core, d, true)
	case "MESSAGE_REACTION_REMOVE":
		err = a.reactions.receive(core, d, false)
	case "READY":
		err = a.sessionStarted(d)
	case "GUILD_CREATE":
		err = a.serverCreated(core, d)
	case "GUILD_DELETE":
		err = a.serverDeleted(core, d)
	case "CHANNEL_DELETE", "THREAD_DELETE":
		err = a.channelDeleted(core, d)
	}
	if err != nil {
		a.log.Warn("dropped an event from Discord", "event", d.Name, "err", err)
	}
}

// submit passes an interaction to the core, and returns the result channel from [chat.Core.Submit]. It fails if the
// interaction is incomplete.
func (a *Adapter) submit(core chat.Core, in *incoming) (<-chan error, error) {
	e := chat.Event{
		ID: in.ID,
		Chat: chat.Chat{
			ID: in.channelID(), Server: in.GuildID, Locale: in.GuildLocale,
			Private: in.private(), Visiting: in.visiting(), Missing: in.missing(),
		},
		User:   cmp.Or(in.Member.User, in.User).named(in.Member.Nick),
		Rights: in.rights(),
	}
	e.User.Locale = in.Locale
	switch {
	case in.ID == "" || in.Token == "" || in.App == "" || e.Chat.ID == "" || e.User.ID == "":
		return nil, errors.New("the interaction lacks its id, token, application, channel or user")
	case in.Type == discordgo.InteractionMessageComponent && in.Message.ID != "":
		e.Kind, e.Message, e.Data = chat.Pressed, in.Message.ID, in.Data.CustomID
		e.Absent = in.Message.lacks(e.Data)
		a.reactions.noteOwnMessage(&in.Message)
	case in.Type == discordgo.InteractionApplicationCommand && in.Data.Name != "":
		in.Message = postedMessage{}
		readCommand(in, &e)
	default:
		return nil, fmt.Errorf("an interaction of type %d is neither a whole command nor a whole press", in.Type)
	}
	if in.GuildID != "" && !e.Chat.Visiting {
		a.reactions.noteChannel(e.Chat.ID, in.GuildID, in.Permissions)
	}
	e.Responder = a.newInteraction(in)
	return core.Submit(e), nil
}

func readCommand(in *incoming, e *chat.Event) {
	name, options := in.Data.Name, in.Data.Options
	if len(options) == 1 && options[0].Type == discordgo.ApplicationCommandOptionSubCommand {
		name, options = options[0].Name, options[0].Options
	}
	var args []string
	for _, o := range options {
		var value string
		if json.Unmarshal(o.Value, &value) != nil {
			value = string(o.Value) // a number
		}
		if o.Type == discordgo.ApplicationCommandOptionUser {
			if value != "" {
				e.Target = new(in.Data.Resolved.Users[value].named(in.Data.Resolved.Members[value].Nick))
				e.Target.ID = chat.UserID(value)
			}
		} else if value != "" {
			args = append(args, value)
		}
	}
	e.Kind, e.Addressed = chat.Typed, true
	e.Command, e.Args = strings.ToLower(name), strings.Join(args, " ")
}

// decodePartly returns those fields of a malformed interaction that can be decoded.
func decodePartly(data []byte) *incoming {
	var in incoming
	_ = json.Unmarshal(data, &in) // The decoder skips a field of the wrong type, and fills the others.
	return &in
}

// reject asks the core to tell the player that their interaction was unreadable. It reports false if there is no id or
// token to answer with.
func (a *Adapter) reject(core chat.Core, in *incoming, reason error) bool {
	answerable := in.ID != "" && in.Token != ""
	a.log.Warn("could not read an interaction from Discord", "err", reason, "answered", answerable)
	if answerable {
		i := a.newInteraction(&incoming{ID: in.ID, Token: in.Token})
		i.deferTimer.Stop()
		core.Submit(chat.Event{Kind: chat.Unreadable, ID: in.ID, Responder: i})
	}
	return answerable
}

// dispatchID makes an id for a gateway event that has none of its own.
func dispatchID(d gateway.Dispatch) string { return fmt.Sprintf("%s.%010d", d.Session, d.Sequence) }
