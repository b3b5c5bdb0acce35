package chattest

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/conversation"
)

// GroupID is the default id of the group that everyone is in.
const GroupID = "group"

const privatePrefix = "private"

// ChatID returns the id of a person's room.
func ChatID(who conversation.Person, in conversation.Room) string {
	if in == conversation.Private {
		return privatePrefix + strconv.Itoa(who.ID)
	}
	return GroupID
}

func (s *Platform) chatOf(who conversation.Person, in conversation.Room) chat.Chat {
	if in == conversation.Private {
		return chat.Chat{ID: ChatID(who, in), Private: true}
	}
	return s.Group
}

// User returns a person as the platform knows them.
func User(who conversation.Person) chat.User {
	return chat.User{ID: chat.UserID(strconv.Itoa(who.ID)), Name: who.Name, Username: strings.ToLower(who.Name) + "_tiles"}
}

// Event builds an event caused by a person. It does not submit it.
func (s *Platform) Event(kind chat.EventKind, who conversation.Person, in conversation.Room) chat.Event {
	e := chat.Event{Kind: kind, User: User(who), Addressed: true, Chat: s.chatOf(who, in)}
	s.locked(func() { e.ID = s.nextID() })
	switch {
	case !s.Interactive:
		e.Rights = chat.RightsUnknown
	case who.Moderator:
		e.Rights = chat.RightsModerator
	}
	return e
}

// Submit gives the event a responder if its kind has one, and submits it to the bot.
func (s *Platform) Submit(e chat.Event) <-chan error {
	if s.Adjust != nil {
		s.Adjust(&e)
	}
	r := &responder{on: s, event: e, sent: time.Now()}
	switch {
	case s.Interactive && (e.Kind == chat.Typed || e.Kind == chat.Pressed):
		e.Responder = interaction{r}
	case e.Kind == chat.Pressed:
		e.Responder = r
	}
	if e.Responder != nil {
		s.locked(func() { s.answers = append(s.answers, r) })
	}
	return s.Core().Submit(e)
}

func (s *Platform) Type(who conversation.Person, in conversation.Room, c conversation.Command) {
	e := s.Event(chat.Typed, who, in)
	e.Command = c.Name
	if !s.Interactive {
		e.Source = chat.MessageID(e.ID)
	}
	for _, o := range c.Options {
		e.Args += " " + o.Value
	}
	if c.Target != nil {
		e.Target = new(User(*c.Target))
	}
	s.Submit(e)
}

func (s *Platform) Press(who conversation.Person, m conversation.Message, b conversation.Button) {
	if payload, isLink := strings.CutPrefix(b.URL, linkPrefix); isLink {
		s.Type(who, conversation.Private, conversation.Command{Name: "start", Options: []conversation.Option{{Value: payload}}})
		return
	}
	e := s.Event(chat.Pressed, who, m.Room)
	e.Message, e.Data = chat.MessageID(m.ID), b.Data
	s.Submit(e)
}

func (s *Platform) Messages(who conversation.Person, in conversation.Room) (seen []conversation.Message) {
	for _, m := range s.Posts(s.chatOf(who, in).ID) {
		if m.Only == "" || m.Only == User(who).ID {
			seen = append(seen, m.Seen())
		}
	}
	return seen
}

func (s *Platform) Toasts(who conversation.Person) (all []string) {
	s.locked(func() { all = slices.Clone(s.toasts[User(who).ID]) })
	return all
}

// Unanswered returns the events that the bot did not answer within three seconds.
func (s *Platform) Unanswered() (events []chat.Event) {
	s.locked(func() {
		for _, r := range s.answers {
			if !r.inTime {
				events = append(events, r.event)
			}
		}
	})
	return events
}

type responder struct {
	on    *Platform
	event chat.Event
	sent  time.Time

	// The platform's lock guards these.
	answered, inTime bool
	// reach lists the messages that an interaction can edit, other than the pressed one.
	reach []chat.MessageID
	// lostPressed is true if the first answer was a new message. The pressed message cannot be edited after that.
	lostPressed bool
}

// answer records an answer to the event, and reports whether it is the first.
func (r *responder) answer(withMessage bool) (first bool) {
	r.on.mu.Lock()
	defer r.on.mu.Unlock()
	if r.answered {
		return false
	}
	r.answered, r.lostPressed = true, withMessage
	// A command counts as answered only if the answer is a message.
	r.inTime = time.Since(r.sent) <= 3*time.Second && (withMessage || r.event.Kind != chat.Typed)
	return true
}

func (r *responder) toast(notice string) {
	if notice != "" {
		r.on.locked(func() { r.on.toasts[r.event.User.ID] = append(r.on.toasts[r.event.User.ID], notice) })
	}
}

func (r *responder) Acknowledge(_ context.Context, notice string) error {
	if r.answer(false) {
		r.toast(notice)
	}
	return nil
}

type interaction struct{ *responder }

func (i interaction) Expires() time.Time { return i.sent.Add(15 * time.Minute) }

func (i interaction) place() chat.Place {
	return chat.Place{Chat: i.event.Chat.ID, Topic: i.event.Chat.Topic}
}

func (i interaction) Acknowledge(_ context.Context, notice string) error {
	i.answer(notice != "")
	i.toast(notice)
	return nil
}

func (i interaction) Send(ctx context.Context, v chat.View) (chat.MessageID, error) {
	var only chat.UserID
	if v.Private {
		only = i.event.User.ID
	}
	id, err := i.on.write(ctx, Write{Kind: "send", Place: i.place(), View: v, Interaction: true}, only)
	if err == nil {
		i.answer(true)
		i.on.locked(func() { i.reach = append(i.reach, id) })
	}
	return id, err
}

func (i interaction) Edit(ctx context.Context, m chat.MessageID, v chat.View) error {
	var reaches bool
	i.on.locked(func() { reaches = m == i.event.Message && !i.lostPressed || slices.Contains(i.reach, m) })
	if !reaches || time.Now().After(i.Expires()) {
		return chat.ErrExpired
	}
	_, err := i.on.write(ctx, Write{Kind: "edit", Place: i.place(), Message: m, View: v, Interaction: true}, "")
	if err == nil {
		i.answer(false)
	}
	return err
}

func (i interaction) Remove(ctx context.Context, m chat.MessageID) error {
	_, err := i.on.write(ctx, Write{Kind: "retire", Place: i.place(), Message: m, Interaction: true}, "")
	return err
}
