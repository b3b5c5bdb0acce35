package telegram

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf16"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

// Telegram gives these user ids as the sender when the real sender is hidden, so many people share each of them.
const (
	anonymousAdmin = 1087968824
	channelPoster  = 136817688
	serviceAccount = 777000
)

// errNotForUs marks a well-formed update that the bot has no use for.
var errNotForUs = errors.New("not meant for the bot")

// events translates any update but an inline query. It leaves ID and Responder to the caller.
// Only a service message about several new members gives more than one event.
func (u *update) events(me *identity, commands []chat.Command) ([]chat.Event, error) {
	e, err := chat.Event{}, errors.New("it is of no known kind")
	switch {
	case u.Press != nil:
		e, err = u.Press.event()
	case u.Message != nil && u.Message.Chat.ID != 0 && (u.Message.Left != nil || len(u.Message.Entered) > 0):
		return u.Message.memberEvents(me.ID), nil
	case u.Message != nil:
		e, err = u.Message.event(me.Username, commands)
	case u.Member != nil:
		e, err = memberChangeEvent(u.Member)
	}
	if err != nil {
		return nil, err
	}
	return []chat.Event{e}, nil
}

// memberEvents translates a service message about who has entered or left a group. Other bots are left out.
func (m *message) memberEvents(botID int64) (events []chat.Event) {
	in := chat.Chat{ID: decimal(m.Chat.ID)}
	for _, u := range m.Entered {
		if u.ID == botID && m.Chat.Type == "supergroup" {
			events = append(events, chat.Event{Kind: chat.Joined, Chat: in})
		} else if u.ID != 0 && !u.IsBot {
			events = append(events, chat.Event{Kind: chat.Entered, Chat: in, User: newUser(&u)})
		}
	}
	if u := m.Left; u != nil && u.ID != 0 && !u.IsBot {
		events = append(events, chat.Event{Kind: chat.Left, Chat: in, User: newUser(u)})
	}
	return events
}

func (q *callbackQuery) event() (chat.Event, error) {
	e := chat.Event{Kind: chat.Pressed, User: newUser(&q.From), Data: q.Data}
	switch {
	case q.ID == "" || q.From.ID == 0:
		return e, errors.New("the press has no id or no sender")
	case q.InlineMessageID != "":
		e.Chat, e.Message = chat.Chat{ID: q.InlineMessageID, Embedded: true}, chat.MessageID(q.InlineMessageID)
	case q.Message.ID != 0 && q.Message.Chat.ID != 0:
		e.Chat, e.Message = q.Message.chat(), chat.MessageID(decimal(q.Message.ID))
		e.Rights, e.Absent = rights(e.Chat, e.User), q.Message.lacks(q.Data)
	default:
		return e, errors.New("the press is on no message")
	}
	return e, nil
}

func (m *message) event(username string, commands []chat.Command) (chat.Event, error) {
	switch {
	case m.Chat.ID == 0:
		return chat.Event{}, errors.New("the message is in no chat")
	case m.MigrateTo != 0:
		return moved(m.Chat.ID, m.MigrateTo), nil
	case m.MigrateFrom != 0:
		return moved(m.MigrateFrom, m.Chat.ID), nil
	}

	e := chat.Event{Kind: chat.Typed, Chat: m.chat(), Source: chat.MessageID(decimal(m.ID))}
	name, bot, args := splitCommand(m.Text)
	switch isCommand := name != "" && m.mayBeCommand(); {
	case !m.isTyped(), bot != "" && !strings.EqualFold(bot, username), !isCommand && !e.Chat.Private:
		return chat.Event{}, errNotForUs
	case isCommand:
		e.Command, e.Args, e.Target = strings.ToLower(name), args, m.repliedTo()
		if rest, mentioned := m.withoutMention(); mentioned != nil && !takesNoUser(commands, e.Command) {
			_, _, e.Args = splitCommand(rest)
			e.Target = mentioned
		}
	default:
		e.Args = strings.TrimSpace(m.Text)
	}
	sender := m.sender()
	if sender == nil {
		return chat.Event{}, errors.New("the command has no sender")
	}
	e.User, e.Addressed = *sender, e.Chat.Private || bot != ""
	e.Rights = rights(e.Chat, e.User)
	if m.SenderChat.ID == m.Chat.ID {
		e.Rights = chat.RightsModerator // an anonymous admin
	}
	return e, nil
}

// memberChangeEvent translates a change of the bot's own status in a chat.
//
// When a group becomes a supergroup, Telegram reports the bot as newly added to that supergroup, before or
// after it reports the migration. So in a supergroup, only the service message of a real addition gives [chat.Joined].
func memberChangeEvent(c *tgbotapi.ChatMemberUpdated) (chat.Event, error) {
	in := chat.Chat{ID: decimal(c.Chat.ID), Private: c.Chat.IsPrivate()}
	mayPost := c.NewChatMember.Status != "restricted" || c.NewChatMember.CanSendMessages
	switch {
	case c.Chat.ID == 0:
		return chat.Event{}, errors.New("the change of membership is in no chat")
	case isOutside(c.NewChatMember):
		return chat.Event{Kind: chat.Removed, Chat: in}, nil
	case isOutside(c.OldChatMember) && c.Chat.IsGroup() && mayPost:
		return chat.Event{Kind: chat.Joined, Chat: in}, nil
	}
	return chat.Event{}, errNotForUs
}

func moved(from, to int64) chat.Event {
	return chat.Event{Kind: chat.Moved, Chat: chat.Chat{ID: decimal(to)}, MovedFrom: decimal(from)}
}

func rights(in chat.Chat, u chat.User) chat.Rights {
	switch {
	case u.Anonymous:
		return chat.RightsNone
	case in.Private:
		return chat.RightsModerator
	}
	return chat.RightsUnknown
}

func userID(id int64) chat.UserID { return chat.UserID(decimal(id)) }

func newUser(u *tgbotapi.User) chat.User {
	anonymous := u.ID == anonymousAdmin || u.ID == channelPoster || u.ID == serviceAccount
	return chat.User{
		ID:        userID(u.ID),
		Name:      cmp.Or(strings.TrimSpace(u.FirstName+" "+u.LastName), u.UserName),
		Username:  u.UserName,
		Locale:    u.LanguageCode,
		Bot:       u.IsBot && !anonymous, // Telegram marks the shared ids as bots, but a person is behind them.
		Anonymous: anonymous,
	}
}

// sender returns the message's author, or nil if it names none.
func (m *message) sender() *chat.User {
	if m.SenderChat.ID != 0 {
		return &chat.User{ID: userID(m.SenderChat.ID), Locale: m.From.LanguageCode, Anonymous: true}
	}
	if m.From.ID == 0 {
		return nil
	}
	return new(newUser(&m.From))
}

// repliedTo returns the author of the message that this one answers, if any.
func (m *message) repliedTo() *chat.User {
	// In a topic, a message that answers nothing comes as a reply to the topic's root,
	// and a comment comes as a reply to the channel's post.
	if m.ReplyTo == nil || m.ReplyTo.AutomaticForward || m.ReplyTo.TopicCreated != nil || m.InTopic && m.ReplyTo.ID == m.ThreadID {
		return nil
	}
	return m.ReplyTo.sender()
}

// isTyped reports whether the message is text that its sender wrote.
func (m *message) isTyped() bool {
	return m.ForwardOrigin == nil && !m.AutomaticForward && m.ViaBot == nil && strings.TrimSpace(m.Text) != ""
}

// mayBeCommand reports false for a command that is formatted as code, and so only quoted.
func (m *message) mayBeCommand() bool {
	return len(m.Entities) == 0 || slices.ContainsFunc(m.Entities, func(e tgbotapi.MessageEntity) bool {
		return e.IsCommand() && e.Offset == 0
	})
}

// takesNoUser reports whether name is a known command that cannot name a user. A mention then stays
// in the command's arguments, and the core refuses it.
func takesNoUser(commands []chat.Command, name string) bool {
	return slices.ContainsFunc(commands, func(c chat.Command) bool { return c.Name == name && !c.TakesUser() })
}

// withoutMention finds the first mention that carries a user's id. It returns the text without that mention, and the user.
func (m *message) withoutMention() (string, *chat.User) {
	for _, e := range m.Entities {
		if e.Type != "text_mention" || e.User == nil || e.User.ID == 0 {
			continue
		}
		units := utf16.Encode([]rune(m.Text))
		if e.Offset > 0 && e.Length > 0 && e.Length <= len(units)-e.Offset {
			return string(utf16.Decode(slices.Replace(units, e.Offset, e.Offset+e.Length, ' '))), new(newUser(e.User))
		}
	}
	return m.Text, nil
}

// splitCommand takes "/name@bot args" apart. The name is empty if the text is no command.
//
// Trap: the library's Command obeys commands for other bots, and panics on an
// overlong entity, and its CommandArguments can split a character.
func splitCommand(text string) (name, bot, args string) {
	rest, ok := strings.CutPrefix(text, "/")
	if !ok {
		return "", "", ""
	}
	name, rest = leadingWord(rest)
	if after, ok := strings.CutPrefix(rest, "@"); ok {
		bot, rest = leadingWord(after)
	}
	if strings.HasPrefix(rest, "/") {
		return "", "", "" // a path
	}
	return name, bot, strings.TrimSpace(rest)
}

func leadingWord(text string) (word, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool {
		return r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
	})
	return text[:len(text)-len(rest)], rest
}
