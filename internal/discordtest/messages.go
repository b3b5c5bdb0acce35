package discordtest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/bwmarrin/discordgo"
)

// Usual is the set of permissions that the invite link asks for.
const Usual = 274878024768

// A Channel is a server's channel or thread. If Server is empty, it is a direct message.
type Channel struct {
	ID, Server string
	Thread     bool
	// Type, if set, is that of a channel which is no text channel, public thread or direct message.
	Type discordgo.ChannelType
	// Visiting says that the bot is not a member, and is used here through a user's install.
	Visiting bool
	// Permissions are the bot's.
	Permissions int64
	Locale      string
}

// A Message is a message posted by the bot or by a user.
type Message struct {
	ID, Channel, Author string
	Content             string
	// Embed is the description of its embed.
	Embed     string
	Rows      [][]Button
	Files     []File
	Ephemeral bool
	Silent    bool
	// Pings lists the users whom it may notify.
	Pings []string
	// Asker is the user whose interaction the message answers. Only they see it if it is ephemeral.
	Asker string
	// Loading marks the placeholder of a deferred answer.
	Loading   bool
	Reactions []Reaction

	nonce string
}

// A Button is a component of a message.
type Button struct {
	Type     int                      `json:"type"`
	Style    int                      `json:"style"`
	Label    string                   `json:"label,omitempty"`
	Emoji    discordgo.ComponentEmoji `json:"emoji,omitzero"`
	CustomID string                   `json:"custom_id,omitempty"`
	URL      string                   `json:"url,omitempty"`
	Disabled bool                     `json:"disabled,omitempty"`
}

// A File is an attachment.
type File struct {
	Name, ContentType, Description string
	Data                           []byte
}

// A Reaction is one user's emoji on a message.
type Reaction struct{ User, Emoji string }

type row struct {
	Type    int      `json:"type"`
	Buttons []Button `json:"components"`
}

// A draft is the payload of a post or an edit. A field that it leaves out keeps its old value.
type draft struct {
	Content     *string
	Embeds      *[]struct{ Description string }
	Components  *[]row
	Attachments *[]struct{ ID, Filename, Description string }
	Mentions    struct {
		Parse *[]string
		Users []string
	} `json:"allowed_mentions"`
	Flags   discordgo.MessageFlags
	Nonce   string
	Enforce bool `json:"enforce_nonce"`

	uploads []File
}

// Put makes a channel known, or changes it.
func (s *Server) Put(c Channel) {
	defer s.lock()()
	s.channels[c.ID] = c
}

// Say posts a user's message.
func (s *Server) Say(who User, in Channel, text string) Message {
	defer s.lock()()
	s.channels[in.ID] = in
	m := &Message{ID: s.newID(), Channel: in.ID, Author: who.ID, Content: text}
	s.messages = append(s.messages, m)
	return *m
}

// Messages returns a channel's messages, oldest first. For "" it returns those of all channels.
func (s *Server) Messages(channel string) (found []Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.messages {
		if m.Channel == channel || channel == "" {
			found = append(found, *m)
		}
	}
	return found
}

// Message returns the message with this id, or the zero Message.
func (s *Server) Message(id string) Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	if m := s.find(id); m != nil {
		return *m
	}
	return Message{}
}

// Delete removes a message, as a moderator would.
func (s *Server) Delete(id string) {
	defer s.lock()()
	s.remove(id)
}

func (s *Server) remove(id string) {
	s.messages = slices.DeleteFunc(s.messages, func(m *Message) bool { return m.ID == id })
}

func (s *Server) find(id string) *Message {
	for _, m := range slices.Backward(s.messages) {
		if m.ID == id {
			return m
		}
	}
	return nil
}

// read decodes a JSON or multipart request.
func (s *Server) read(r *http.Request, body []byte, payload any) (uploads []File) {
	if _, params, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); params["boundary"] != "" {
		parts := multipart.NewReader(bytes.NewReader(body), params["boundary"])
		for part, err := parts.NextPart(); err == nil; part, err = parts.NextPart() {
			data, _ := io.ReadAll(part)
			if part.FormName() == "payload_json" {
				body = data
			} else if part.FormName() == fmt.Sprintf("files[%d]", len(uploads)) {
				uploads = append(uploads, File{Name: part.FileName(), ContentType: part.Header.Get("Content-Type"), Data: data})
			}
		}
	}
	if len(body) > 0 {
		if err := json.Unmarshal(body, payload); err != nil {
			s.t.Errorf("%s: %v", r.Pattern, err)
		}
	}
	return uploads
}

func (s *Server) throughChannel(r *http.Request, body []byte) (int, any) {
	c, known := s.channels[r.PathValue("channel")]
	switch m := s.find(r.PathValue("message")); {
	case !known:
		return refusal(http.StatusNotFound, 10003)
	case c.Visiting:
		s.t.Errorf("%s in a channel that the bot is only visiting", r.Pattern)
		return refusal(http.StatusForbidden, 50001)
	case m != nil && m.Ephemeral:
		s.t.Errorf("%s for an ephemeral message", r.Pattern)
		return refusal(http.StatusNotFound, 10008)
	}
	return s.act(r, body, c, r.PathValue("message"))
}

func (s *Server) openDirect(r *http.Request, body []byte) (int, any) {
	var with struct {
		User string `json:"recipient_id"`
	}
	s.read(r, body, &with)
	c := Channel{ID: "direct" + with.User}
	s.channels[c.ID] = c
	return http.StatusOK, object{"id": c.ID, "type": 1}
}

// act posts, edits, deletes or reads a message, according to the request's method.
func (s *Server) act(r *http.Request, body []byte, c Channel, id string) (int, any) {
	var d draft
	d.uploads = s.read(r, body, &d)
	m := s.find(id)
	switch {
	case r.Method == http.MethodPost:
		return s.create(c, d)
	case m == nil:
		return refusal(http.StatusNotFound, 10008)
	case r.Method == http.MethodPatch:
		return s.edit(m, d)
	case r.Method == http.MethodDelete:
		s.remove(id)
		return http.StatusNoContent, nil
	default:
		return http.StatusOK, m.wire()
	}
}

func (s *Server) create(c Channel, d draft) (int, any) {
	if i := slices.IndexFunc(s.messages, func(m *Message) bool { return m.nonce == d.Nonce }); d.Enforce && i >= 0 {
		return http.StatusOK, s.messages[i].wire()
	}
	m := &Message{ID: s.newID(), Channel: c.ID, Author: BotID, Ephemeral: d.Flags&discordgo.MessageFlagsEphemeral != 0, nonce: d.Nonce}
	m.Silent, m.Pings = d.Flags&discordgo.MessageFlagsSuppressNotifications != 0, d.Mentions.Users
	status, answer := s.edit(m, d)
	if status == http.StatusOK {
		s.messages = append(s.messages, m)
	}
	return status, answer
}

func (s *Server) edit(m *Message, d draft) (int, any) {
	if c := s.channels[m.Channel]; len(d.uploads) > 0 && c.Server != "" && c.Permissions&discordgo.PermissionAttachFiles == 0 {
		return refusal(http.StatusForbidden, 50013)
	}
	next := d.applyTo(*m)
	if err := errors.Join(d.check(), next.check()); err != nil {
		s.t.Errorf("a bad message: %v", err)
		return refusal(http.StatusBadRequest, 50035)
	}
	*m = next
	return http.StatusOK, m.wire()
}

// applyTo returns the message with the draft's changes.
func (d draft) applyTo(m Message) Message {
	m.Loading = false
	if d.Content != nil {
		m.Content = *d.Content
	}
	if d.Embeds != nil {
		m.Embed = ""
		for _, e := range *d.Embeds {
			m.Embed += e.Description
		}
	}
	if d.Components != nil {
		m.Rows = nil
		for _, r := range *d.Components {
			m.Rows = append(m.Rows, r.Buttons)
		}
	}
	if d.Attachments == nil {
		m.Files = slices.Concat(m.Files, d.uploads)
		return m
	}
	m.Files = nil
	for _, a := range *d.Attachments {
		if n, err := strconv.Atoi(a.ID); err == nil && n < len(d.uploads) {
			file := d.uploads[n]
			file.Description = a.Description
			m.Files = append(m.Files, file)
		}
	}
	return m
}

func (d draft) check() error {
	if d.Mentions.Parse == nil || len(*d.Mentions.Parse) > 0 || len(d.Nonce) > 25 {
		return errors.New("it may ping, or its nonce is too long")
	}
	return nil
}

func (m *Message) check() error {
	long := func(text string, limit int) bool { return utf8.RuneCountInString(text) > limit }
	if m.Content+m.Embed == "" && len(m.Files)+len(m.Rows) == 0 || long(m.Content, 2000) || long(m.Embed, 4096) || len(m.Rows) > 5 {
		return errors.New("it is empty, or too large")
	}
	if slices.ContainsFunc(m.Files, func(f File) bool { return long(f.Description, 1024) }) {
		return errors.New("its alt text is too long")
	}
	seen := map[string]bool{}
	for _, b := range slices.Concat(m.Rows...) {
		id := b.CustomID + b.URL
		if id == "" || seen[id] || long(b.CustomID, 100) || long(b.Label, 80) || b.Label+b.Emoji.Name == "" || b.Style == 0 || (b.Style == 5) != (b.URL != "") {
			return fmt.Errorf("the button %+v is malformed, or is there twice", b)
		}
		seen[id] = true
	}
	return nil
}

func (m *Message) wire() object {
	rows := []row{}
	for _, buttons := range m.Rows {
		rows = append(rows, row{1, buttons})
	}
	var reactions []object
	for _, r := range m.Reactions {
		reactions = append(reactions, object{"count": 1, "me": r.User == BotID, "emoji": object{"id": nil, "name": r.Emoji}})
	}
	return object{
		"id": m.ID, "channel_id": m.Channel, "author": object{"id": m.Author}, "content": m.Content, "components": rows, "reactions": reactions,
	}
}
