package telegramtest

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf16"
)

// A Message is one of the bot's messages, as a player sees it.
type Message struct {
	Place
	ID int64
	// InlineID is set, in place of ID and Place, for a message that was posted by inline mode.
	InlineID string
	// Text is the text or the caption, without its markup.
	Text string
	// Media is "photo", "animation", "document" or empty.
	Media   string
	File    File
	Buttons [][]Button
	// ReplyTo is the message that it answers, if any.
	ReplyTo int64
	Silent  bool
}

// A Button is on a message's inline keyboard.
type Button struct {
	Text   string               `json:"text"`
	Data   string               `json:"callback_data"`
	URL    string               `json:"url"`
	Style  string               `json:"style"`
	WebApp struct{ URL string } `json:"web_app"`
}

// Messages returns the bot's messages in a chat, oldest first. Chat 0 has the inline messages.
func (s *Server) Messages(chat int64) (all []Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, m := range s.messages {
		if m.Chat == chat {
			all = append(all, *m)
		}
	}
	return all
}

// Delete removes a message, as a moderator might.
func (s *Server) Delete(m Message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.messages = slices.DeleteFunc(s.messages, m.is)
}

func (m Message) is(other *Message) bool {
	return m.Chat == other.Chat && m.ID == other.ID && m.InlineID == other.InlineID
}

func (s *Server) checkChat(id int64) *Refusal {
	to, ok := s.migrations[id]
	if !ok {
		return nil
	}
	refusal := badRequest("group chat was upgraded to a supergroup chat")
	refusal.Parameters.MigrateToChatID = to
	return refusal
}

func (s *Server) send(call Call) (any, *Refusal) {
	m, refusal := s.address(call)
	if refusal != nil {
		return nil, refusal
	}
	text := call.Params["text"]
	if call.Method != "sendMessage" {
		m.Media = strings.ToLower(strings.TrimPrefix(call.Method, "send"))
		m.File, text = call.Files[m.Media], call.Params["caption"]
	}
	if err := errors.Join(m.setText(text, call.Params["parse_mode"]), m.setKeyboard(call.Params["reply_markup"])); err != nil {
		return nil, badRequest(err.Error())
	}
	s.nextID++
	m.ID = s.nextID
	s.messages = append(s.messages, &m)
	sent := incoming(m.ID, botUser(), m.Place, m.Text)
	sent.ThreadID = cmp.Or(sent.ThreadID, m.ReplyTo)
	return sent, nil
}

func (s *Server) remove(call Call) *Refusal {
	target := Message{Place: Place{Chat: call.number("chat_id")}, ID: call.number("message_id")}
	if !slices.ContainsFunc(s.messages, target.is) {
		return badRequest("message to delete not found")
	}
	s.messages = slices.DeleteFunc(s.messages, target.is)
	return nil
}

func (s *Server) edit(call Call) (any, *Refusal) {
	target := Message{Place: Place{Chat: call.number("chat_id")}, ID: call.number("message_id"), InlineID: call.Params["inline_message_id"]}
	if refusal := s.checkChat(target.Chat); refusal != nil {
		return nil, refusal
	}
	i := slices.IndexFunc(s.messages, target.is)
	if i < 0 {
		return nil, badRequest("message to edit not found")
	}
	m := *s.messages[i]
	if err := m.apply(call); err != nil {
		return nil, badRequest(err.Error())
	}
	if reflect.DeepEqual(m, *s.messages[i]) {
		return nil, badRequest("message is not modified: specified new message content and reply markup are exactly the same")
	}
	s.messages[i] = &m
	if m.InlineID != "" {
		return true, nil
	}
	return incoming(m.ID, botUser(), m.Place, m.Text), nil
}

func (m *Message) apply(edit Call) error {
	if err := m.setKeyboard(edit.Params["reply_markup"]); err != nil {
		return err
	}
	switch edit.Method {
	case "editMessageText":
		if m.Media != "" {
			return errors.New("there is no text in the message to edit")
		}
		return m.setText(edit.Params["text"], edit.Params["parse_mode"])
	case "editMessageMedia":
		var media struct {
			Type, Media, Caption string
			ParseMode            string `json:"parse_mode"`
		}
		if json.Unmarshal([]byte(edit.Params["media"]), &media) != nil || m.InlineID != "" {
			return errors.New("invalid message content specified")
		}
		m.Media, m.File = media.Type, edit.Files[strings.TrimPrefix(media.Media, "attach://")]
		return m.setText(media.Caption, media.ParseMode)
	}
	return nil
}

func (s *Server) answerInline(call Call) *Refusal {
	var results []struct {
		Title   string
		Content struct {
			Text      string `json:"message_text"`
			ParseMode string `json:"parse_mode"`
		} `json:"input_message_content"`
		Keyboard json.RawMessage `json:"reply_markup"`
	}
	if json.Unmarshal([]byte(call.Params["results"]), &results) != nil || len(results) == 0 || results[0].Title == "" {
		return badRequest("can't parse inline query results")
	}
	first := results[0]
	var offer Message
	if err := errors.Join(offer.setText(first.Content.Text, first.Content.ParseMode), offer.setKeyboard(string(first.Keyboard))); err != nil {
		return badRequest(err.Error())
	}
	s.offers[call.Params["inline_query_id"]] = offer
	return nil
}

func (m *Message) setText(html, mode string) error {
	text, err := visibleText(html)
	if err != nil || mode != "HTML" {
		return errors.New("can't parse entities")
	}
	m.Text = text
	switch {
	case m.Media != "" && len(m.File.Data) == 0:
		return errors.New("there is no " + m.Media + " in the request")
	case m.Media != "" && length(m.Text) > 1024:
		return errors.New("message caption is too long")
	case m.Media == "" && strings.TrimSpace(m.Text) == "":
		return errors.New("message text is empty")
	case length(m.Text) > 4096:
		return errors.New("message is too long")
	}
	return nil
}

// visibleText returns the text without its markup. It is stricter than Telegram: it accepts only well-formed tags that the bot uses.
func visibleText(html string) (string, error) {
	var text strings.Builder
	for tokens := xml.NewDecoder(strings.NewReader(html)); ; {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			return text.String(), nil
		} else if err != nil {
			return "", err
		}
		if start, ok := token.(xml.StartElement); ok && !slices.Contains([]string{"a", "b", "code", "pre"}, start.Name.Local) {
			return "", errors.New("unsupported tag")
		} else if data, ok := token.(xml.CharData); ok {
			text.Write(data)
		}
	}
}

func (m *Message) setKeyboard(markup string) error {
	var keyboard struct {
		Rows [][]Button `json:"inline_keyboard"`
	}
	if json.Unmarshal([]byte(cmp.Or(markup, `{"inline_keyboard":[]}`)), &keyboard) != nil || keyboard.Rows == nil {
		return errors.New("can't parse reply keyboard markup")
	}
	m.Buttons = append([][]Button(nil), keyboard.Rows...)
	for _, b := range slices.Concat(m.Buttons...) {
		if b.WebApp.URL != "" && (m.Chat <= 0 || b.URL != "") {
			return errors.New("BUTTON_TYPE_INVALID")
		}
		if strings.TrimSpace(b.Text) == "" || (b.Data == "") == (b.URL+b.WebApp.URL == "") || len(b.Data) > 64 {
			return errors.New("BUTTON_DATA_INVALID")
		}
	}
	return nil
}

// length counts as Telegram does, in UTF-16 code units.
func length(text string) int { return len(utf16.Encode([]rune(text))) }
