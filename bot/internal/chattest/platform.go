// Package chattest is a chat platform in memory, for testing the bot without an adapter.
package chattest

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/conversation"
)

// A Platform is a fake chat service. It implements [chat.Platform] for the bot, and [conversation.Driver]
// for the test. Set its exported fields before the bot starts, or while the bot is idle.
type Platform struct {
	// Nature is what Traits returns.
	Nature chat.Traits
	// Interactive makes the platform behave like Discord: each command and press has an interaction.
	// Otherwise it is like Telegram: presses get toasts, rights are looked up, and private boards open through a link.
	Interactive bool
	// Group is the chat that [conversation.Group] stands for.
	Group chat.Chat
	// Before, if set, is called before each write and each lookup. It may delay the call, or fail it.
	Before func(context.Context, Write) error
	// Adjust, if set, may change each event before it is submitted.
	Adjust func(*chat.Event)

	mu       sync.Mutex
	core     chat.Core
	lastID   int
	messages []*Posted
	toasts   map[chat.UserID][]string
	writes   []Write
	answers  []*responder

	memberships   map[chat.UserID]chat.Membership
	membershipErr error
}

// A Write is one call from the bot.
type Write struct {
	// Kind is send, edit, retire, lookup (of a moderator) or membership.
	Kind    string
	Place   chat.Place
	Message chat.MessageID
	View    chat.View
	// Interaction is true if the call was made through an interaction.
	Interaction bool
	At          time.Time
}

// Posted is a message that the bot has posted.
type Posted struct {
	chat.View
	ID    chat.MessageID
	Place chat.Place
	// Only is the one user who sees a private message.
	Only chat.UserID
}

// New returns a platform with a pace like Telegram's.
func New(interactive bool) *Platform {
	return &Platform{Interactive: interactive, Group: chat.Chat{ID: GroupID}, toasts: map[chat.UserID][]string{}, memberships: map[chat.UserID]chat.Membership{}, Nature: chat.Traits{
		Name: "stage", CommandPrefix: "/", PicturesStay: !interactive,
		PrivatePace: chat.Pace{Every: time.Second, Burst: 4}, GroupPace: chat.Pace{Every: 4 * time.Second, Burst: 4},
	}}
}

func (s *Platform) Platform() chat.Platform { return s }

func (s *Platform) Traits() chat.Traits { return s.Nature }

func (s *Platform) Connections() []chat.Connection {
	return []chat.Connection{{Name: "memory", Up: s.Core() != nil}}
}

func (s *Platform) Run(ctx context.Context, core chat.Core) error {
	s.locked(func() { s.core = core })
	<-ctx.Done()
	s.locked(func() { s.core = nil })
	return nil
}

// Core returns the bot that is running, or nil.
func (s *Platform) Core() (core chat.Core) {
	s.locked(func() { core = s.core })
	return core
}

func (s *Platform) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

func (s *Platform) nextID() string {
	s.lastID++
	return strconv.Itoa(s.lastID)
}

func (s *Platform) write(ctx context.Context, w Write, only chat.UserID) (chat.MessageID, error) {
	w.At = time.Now()
	s.locked(func() { s.writes = append(s.writes, w) })
	if s.Before != nil {
		if err := s.Before(ctx, w); err != nil {
			return "", err
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	i := slices.IndexFunc(s.messages, func(m *Posted) bool { return m.ID == w.Message && m.Place.Chat == w.Place.Chat })
	switch {
	case w.Kind == "lookup", w.Kind == "membership":
	case w.Kind == "send":
		w.Message = chat.MessageID(s.nextID())
		s.messages = append(s.messages, &Posted{View: w.View, ID: w.Message, Place: w.Place, Only: only})
	case i < 0 || s.messages[i].Only != "" && !w.Interaction:
		return "", chat.ErrGone
	case w.Kind == "retire":
		s.messages = slices.Delete(s.messages, i, i+1)
	case s.Nature.PicturesStay && s.messages[i].File != nil && w.View.File == nil:
		return "", errors.Join(chat.ErrRejected, errors.New("a picture cannot become text"))
	default:
		s.messages[i].View = w.View
	}
	return w.Message, nil
}

func (s *Platform) Send(ctx context.Context, to chat.Place, v chat.View) (chat.MessageID, error) {
	return s.write(ctx, Write{Kind: "send", Place: to, View: v}, "")
}

func (s *Platform) Edit(ctx context.Context, in chat.Place, m chat.MessageID, v chat.View) error {
	_, err := s.write(ctx, Write{Kind: "edit", Place: in, Message: m, View: v}, "")
	return err
}

func (s *Platform) Retire(ctx context.Context, in chat.Place, m chat.MessageID) error {
	_, err := s.write(ctx, Write{Kind: "retire", Place: in, Message: m}, "")
	return err
}

// IsModerator reports true only for the user with the id 1.
func (s *Platform) IsModerator(ctx context.Context, in chat.Place, user chat.UserID) (bool, error) {
	_, err := s.write(ctx, Write{Kind: "lookup", Place: in}, "")
	return user == "1", err
}

func (s *Platform) OpenPrivate(_ context.Context, user chat.UserID) (string, error) {
	return privatePrefix + string(user), nil
}

const linkPrefix = "start:"

// PrivateLink returns a link that [Platform.Press] follows. An interactive platform has no such links.
func (s *Platform) PrivateLink(payload string) string {
	if s.Interactive {
		return ""
	}
	return linkPrefix + payload
}

// Writes returns every call that the bot has made.
func (s *Platform) Writes() (all []Write) {
	s.locked(func() { all = slices.Clone(s.writes) })
	return all
}

// Posts returns every message in a chat.
func (s *Platform) Posts(chatID string) (all []Posted) {
	s.locked(func() {
		for _, m := range s.messages {
			if m.Place.Chat == chatID {
				all = append(all, *m)
			}
		}
	})
	return all
}

// Place adds a message that the bot did not send, as when a user posts a board from [chat.Core.Offer].
func (s *Platform) Place(m Posted) { s.locked(func() { s.messages = append(s.messages, &m) }) }

// Delete removes a message, as a moderator would.
func (s *Platform) Delete(id string) {
	s.locked(func() { s.messages = slices.DeleteFunc(s.messages, func(m *Posted) bool { return string(m.ID) == id }) })
}

// Seen returns the message as a person sees it.
func (m Posted) Seen() conversation.Message {
	seen := conversation.Message{ID: string(m.ID), Text: strings.Join([]string{m.Title, m.Grid, m.Text}, "\n")}
	if m.Mention != nil {
		seen.Text = strings.Replace(seen.Text, chat.MentionMark, m.Mention.Name, 1)
	}
	if strings.HasPrefix(m.Place.Chat, privatePrefix) {
		seen.Room = conversation.Private
	}
	if m.File != nil {
		seen.File = m.File.Data
	}
	for _, b := range slices.Concat(m.Buttons...) {
		seen.Buttons = append(seen.Buttons, conversation.Button{Label: b.Emoji + b.Label, Data: b.Data, URL: b.URL})
	}
	return seen
}
