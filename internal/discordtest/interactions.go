package discordtest

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"time"
)

// A User is a member of every server, unless [Server.SetMember] says otherwise.
type User struct {
	ID, Name, Nick, Locale string
	Permissions            int64
	Bot                    bool
}

func (u User) wire() object {
	return object{"id": u.ID, "username": "user" + u.ID, "global_name": u.Name, "bot": u.Bot}
}

func (u User) member() object {
	return object{"user": u.wire(), "nick": u.Nick, "permissions": strconv.FormatInt(u.Permissions, 10)}
}

// SetMember puts a user into a server, or takes them out of it. Like Discord, it sends the bot no event.
func (s *Server) SetMember(server string, who User, isMember bool) {
	defer s.lock()()
	s.outsiders[[2]string{server, who.ID}] = !isMember
}

func (s *Server) describeMember(r *http.Request, _ []byte) (int, any) {
	if s.outsiders[[2]string{r.PathValue("server"), r.PathValue("user")}] {
		return refusal(http.StatusNotFound, 10007)
	}
	return http.StatusOK, User{ID: r.PathValue("user")}.member()
}

// An Option is a command's argument: a string, an int or a [User].
type Option struct {
	Name  string
	Value any
}

// An Interaction is a command or a press that has been delivered.
type Interaction struct {
	// Body is the event in JSON.
	Body []byte
	// Status is the endpoint's answer, if there is an endpoint.
	Status int

	server    *Server
	user      User
	channel   Channel
	pressed   string
	began     time.Time
	answer    int
	original  string
	messages  []string
	followUps int
}

// Answer returns the type of the first answer, or 0 if there is none yet.
func (in *Interaction) Answer() int {
	in.server.mu.Lock()
	defer in.server.mu.Unlock()
	return in.answer
}

// Messages returns the messages that the interaction posted, and that have not been deleted.
func (in *Interaction) Messages() (posted []Message) {
	in.server.mu.Lock()
	defer in.server.mu.Unlock()
	for _, id := range in.messages {
		if m := in.server.find(id); m != nil {
			posted = append(posted, *m)
		}
	}
	return posted
}

// Command runs /2048 name.
func (s *Server) Command(who User, in Channel, name string, options ...Option) *Interaction {
	given, users, members := []object{}, object{}, object{}
	for _, o := range options {
		option := object{"name": o.Name, "type": 3, "value": o.Value}
		switch value := o.Value.(type) {
		case int:
			option["type"] = 4
		case User:
			option["type"], option["value"] = 6, value.ID
			users[value.ID], members[value.ID] = value.wire(), object{"nick": value.Nick}
		}
		given = append(given, option)
	}
	s.Put(in)
	return s.Interact(who, in.ID, "", object{"type": 2, "data": object{
		"name": "2048", "options": []object{{"name": name, "type": 1, "options": given}}, "resolved": object{"users": users, "members": members},
	}})
}

// Press clicks a button, which need not be on the message.
func (s *Server) Press(who User, m Message, customID string) *Interaction {
	return s.Interact(who, m.Channel, m.ID, object{"type": 3, "message": m.wire(), "data": object{"custom_id": customID, "component_type": 2}})
}

// Interact delivers an interaction, with the given fields in place of the usual ones.
func (s *Server) Interact(who User, channel, pressed string, fields map[string]any) *Interaction {
	unlock := s.lock()
	id := s.newID()
	in := &Interaction{server: s, user: who, channel: s.channels[channel], pressed: pressed, began: time.Now()}
	s.interactions[InteractionSecret+id] = in
	event := in.wire(id)
	maps.Copy(event, fields)
	in.Body, _ = json.Marshal(event)
	unlock()
	in.Status = s.Deliver(in)
	return in
}

func (in *Interaction) wire(id string) object {
	c := in.channel
	event := object{
		"id": id, "token": InteractionSecret + id, "application_id": AppID, "channel_id": c.ID,
		"locale": cmp.Or(in.user.Locale, "en-US"), "app_permissions": strconv.FormatInt(c.Permissions, 10),
		"authorizing_integration_owners": object{"0": cmp.Or(c.Server, "0")},
	}
	kind := 1
	if c.Server == "" {
		event["user"], event["context"] = in.user.wire(), 1
	} else {
		event["member"], event["context"] = in.user.member(), 0
		kind, event["guild_id"], event["guild_locale"] = 0, c.Server, cmp.Or(c.Locale, "en-US")
	}
	if c.Thread {
		kind = 11
	}
	if c.Visiting {
		event["authorizing_integration_owners"] = object{"1": in.user.ID}
		if c.Server == "" {
			event["context"] = 2
		}
	}
	event["channel"] = object{"id": c.ID, "type": cmp.Or(int(c.Type), kind)}
	return event
}

// Deliver sends an interaction to the bot, even if it was sent before. It returns the endpoint's status, or 0 over the gateway.
func (s *Server) Deliver(in *Interaction) (status int) {
	s.mu.Lock()
	if s.settings.Endpoint == nil {
		defer s.mu.Unlock()
		s.dispatch(in.channel.Server, "INTERACTION_CREATE", json.RawMessage(in.Body))
		return 0
	}
	s.mu.Unlock()
	return s.Post(s.Signed(in.Body, time.Now())).Status
}

// A Response is an answer from the bot's interactions endpoint.
type Response struct {
	Status            int
	ContentType, Body string
}

// Post sends a request to the bot's interactions endpoint, through the server's own listener.
func (s *Server) Post(r *http.Request) Response {
	transport := &http.Transport{DialContext: s.Dial}
	defer transport.CloseIdleConnections()
	response, err := transport.RoundTrip(r)
	if err != nil {
		s.t.Errorf("the endpoint did not answer: %v", err)
		return Response{}
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return Response{response.StatusCode, response.Header.Get("Content-Type"), string(body)}
}

func (s *Server) serveEndpoint(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	endpoint := s.settings.Endpoint
	s.mu.Unlock()
	// An in-memory connection has no buffer, so the client would block on any part of the body that the endpoint left unread.
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	endpoint.ServeHTTP(w, r)
}

// Signed returns a request to the interactions endpoint, as Discord would make it at the given time.
func (s *Server) Signed(body []byte, at time.Time) *http.Request {
	timestamp := strconv.FormatInt(at.Unix(), 10)
	r, _ := http.NewRequestWithContext(s.t.Context(), http.MethodPost, s.URL+"/discord", io.NopCloser(bytes.NewReader(body)))
	r.Header.Set("X-Signature-Timestamp", timestamp)
	r.Header.Set("X-Signature-Ed25519", hex.EncodeToString(ed25519.Sign(s.key, append([]byte(timestamp), body...))))
	return r
}

func (s *Server) callback(r *http.Request, body []byte) (int, any) {
	var response struct {
		Type int
		Data draft
	}
	response.Data.uploads = s.read(r, body, &response)
	in := s.interactions[r.PathValue("token")]
	switch {
	case in != nil && in.answer != 0:
		return refusal(http.StatusBadRequest, 40060)
	case in == nil || time.Since(in.began) > 3*time.Second:
		return refusal(http.StatusNotFound, 10062)
	}

	status, message := http.StatusOK, any(nil)
	switch pressed := s.find(in.pressed); {
	case response.Type == 4:
		status, message = s.create(in.channel, response.Data)
	case response.Type == 5:
		m := &Message{ID: s.newID(), Channel: in.channel.ID, Author: BotID, Loading: true}
		s.messages, message = append(s.messages, m), m.wire()
	case response.Type == 12 && !s.settings.Activities:
		return refusal(http.StatusBadRequest, 50234)
	case response.Type == 12:
	case in.pressed == "" || response.Type != 6 && response.Type != 7:
		s.t.Errorf("an answer of type %d does not fit the interaction", response.Type)
		return refusal(http.StatusBadRequest, 50035)
	case response.Type == 7 && pressed == nil:
		return refusal(http.StatusNotFound, 10008)
	case response.Type == 7:
		status, message = s.edit(pressed, response.Data)
	}
	if status != http.StatusOK {
		return status, message
	}
	in.answer, in.original = response.Type, in.pressed
	if response.Type <= 5 {
		in.original = in.posted(message)
	}
	if r.URL.Query().Get("with_response") != "true" {
		return http.StatusNoContent, nil
	}
	return http.StatusOK, object{"resource": object{"type": response.Type, "message": message}}
}

func (in *Interaction) posted(message any) string {
	id := message.(object)["id"].(string)
	in.messages = append(in.messages, id)
	in.server.find(id).Asker = in.user.ID
	return id
}

func (s *Server) throughToken(r *http.Request, body []byte) (int, any) {
	in, id := s.interactions[r.PathValue("token")], r.PathValue("message")
	switch {
	case in == nil || in.answer == 0:
		return refusal(http.StatusNotFound, 10015)
	case time.Since(in.began) > 15*time.Minute:
		return refusal(http.StatusUnauthorized, 50027)
	case id == "@original":
		return s.act(r, body, in.channel, in.original)
	case slices.Contains(in.messages, id):
		return s.act(r, body, in.channel, id)
	case id != "":
		return refusal(http.StatusNotFound, 10008)
	case in.channel.Visiting && in.followUps == 5:
		return refusal(http.StatusBadRequest, 40094)
	}
	if m := s.find(in.original); m != nil && m.Loading {
		s.t.Error("a follow-up would take the place of a public placeholder")
	}
	status, message := s.act(r, body, in.channel, "")
	if status == http.StatusOK {
		in.followUps++
		in.posted(message)
	}
	return status, message
}
