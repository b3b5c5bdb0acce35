// Package telegramtest is a stand-in for Telegram's Bot API, for tests.
//
// A [Server] is an http.Handler, for loopback, and an http.RoundTripper, for a
// testing/synctest bubble. It starts no goroutine.
package telegramtest

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
)

// The bot's identity.
const (
	Secret   = "AAE-not-a-real-secret_0123456789"
	Token    = "42:" + Secret
	Username = "FakeTilesBot"
	BotID    = 42
)

// A Server holds what Telegram would. Its methods are safe for concurrent use.
type Server struct {
	mu      sync.Mutex
	changed chan struct{} // closed and replaced whenever something happens
	calls   []Call
	faults  map[string][]http.Handler
	down    bool

	queue      []Update
	nextUpdate int64
	poll       int // counts the polls; a new poll ends the one that is waiting
	conflicts  int
	lastPoll   Call
	webhook    Webhook

	nextID     int64
	messages   []*Message
	toasts     map[string]*string // nil until the press is answered
	offers     map[string]Message
	menus      map[string][]tgbotapi.BotCommand
	admins     map[int64][]int64
	anonymous  map[int64][]int64
	kinds      map[int64]chatKind
	posts      map[int64]bool
	migrations map[int64]int64
	statuses   map[int64]tgbotapi.ChatMember
	mainApp    bool
}

// NewServer returns a Telegram on which nothing has happened.
func NewServer() *Server {
	return &Server{
		changed: make(chan struct{}), nextUpdate: 1000, nextID: 100,
		faults: map[string][]http.Handler{}, toasts: map[string]*string{}, offers: map[string]Message{},
		menus: map[string][]tgbotapi.BotCommand{}, admins: map[int64][]int64{}, migrations: map[int64]int64{},
		anonymous: map[int64][]int64{}, kinds: map[int64]chatKind{}, posts: map[int64]bool{}, statuses: map[int64]tgbotapi.ChatMember{},
	}
}

// Listen serves on a loopback port until the test ends, and returns the value for telegram.api_url.
func (s *Server) Listen(t testing.TB) (url string) {
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections() // Close would wait for a long poll.
		server.Close()
	})
	return server.URL
}

// SetDown starts or ends an outage. During one, every call gets a 502, and so does a poll that is waiting.
func (s *Server) SetDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
	s.announce()
}

// A Call is a request that the bot made.
type Call struct {
	Method string
	Params map[string]string
	Files  map[string]File
	At     time.Time
}

// A File is an upload.
type File struct {
	Name string
	Data []byte
}

func (c Call) number(name string) int64 {
	n, _ := strconv.ParseInt(c.Params[name], 10, 64)
	return n
}

// A Refusal is an error response of the Bot API. Its ServeHTTP writes that response.
type Refusal struct {
	Code        int                         `json:"error_code"`
	Description string                      `json:"description"`
	Parameters  tgbotapi.ResponseParameters `json:"parameters,omitzero"`
}

func (r *Refusal) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	reply(w, r.Code, struct {
		OK bool `json:"ok"`
		*Refusal
	}{false, r})
}

func badRequest(why string) *Refusal {
	return &Refusal{Code: http.StatusBadRequest, Description: "Bad Request: " + why}
}

func badGateway() *Refusal {
	return &Refusal{Code: http.StatusBadGateway, Description: "Bad Gateway"}
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the bot may have hung up
}

// Fail makes these handlers answer the next calls of a method, one call each.
func (s *Server) Fail(method string, with ...http.Handler) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.faults[method] = append(s.faults[method], with...)
}

// Calls returns the calls of a method so far, the failed ones too.
func (s *Server) Calls(method string) []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.calls), func(c Call) bool { return c.Method != method })
}

// Menu returns the commands that are registered for a language code.
func (s *Server) Menu(language string) []tgbotapi.BotCommand {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.menus[language]
}

// SetAdmins replaces a group's administrators.
func (s *Server) SetAdmins(chat int64, users ...int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.admins[chat] = users
}

// SetAnonymousAdmins sets the administrators of a group that getChatAdministrators leaves out.
func (s *Server) SetAnonymousAdmins(chat int64, users ...int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.anonymous[chat] = users
}

// Await waits until a condition is true, and reports false after the timeout. The condition may call the server's methods.
func (s *Server) Await(within time.Duration, condition func() bool) bool {
	timeout := time.After(within)
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		if condition() {
			return true
		}
		select {
		case <-changed:
		case <-timeout:
			return false
		}
	}
}

func (s *Server) announce() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// RoundTrip serves a request in the caller's goroutine.
func (s *Server) RoundTrip(r *http.Request) (*http.Response, error) {
	defer r.Body.Close()
	w := httptest.NewRecorder()
	if r.Context().Err() == nil {
		s.ServeHTTP(w, r.Clone(r.Context()))
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	token, method, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/bot"), "/")
	call, err := readCall(method, r)
	switch {
	case token != Token:
		(&Refusal{Code: http.StatusUnauthorized, Description: "Unauthorized"}).ServeHTTP(w, r)
	case err != nil:
		badRequest(err.Error()).ServeHTTP(w, r)
	default:
		s.serve(r, call).ServeHTTP(w, r)
	}
}

func (s *Server) serve(r *http.Request, call Call) http.Handler {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.announce()
	s.calls = append(s.calls, call)
	if faults := s.faults[call.Method]; len(faults) > 0 {
		s.faults[call.Method] = faults[1:]
		return faults[0]
	}
	if s.down {
		return badGateway()
	}
	result, refusal := s.perform(r, call)
	if refusal != nil {
		return refusal
	}
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		reply(w, http.StatusOK, struct {
			OK     bool `json:"ok"`
			Result any  `json:"result"`
		}{true, result})
	})
}

func (s *Server) perform(r *http.Request, call Call) (result any, refusal *Refusal) {
	switch call.Method {
	case "getMe":
		return struct {
			*tgbotapi.User
			MainApp bool `json:"has_main_web_app"`
		}{botUser(), s.mainApp}, nil
	case "getUpdates":
		return s.getUpdates(r.Context(), call)
	case "setWebhook", "deleteWebhook":
		s.setWebhook(call)
		return true, nil
	case "getWebhookInfo":
		return tgbotapi.WebhookInfo{URL: s.webhook.URL, PendingUpdateCount: len(s.queue)}, nil
	case "setMyCommands":
		return true, s.setMenu(call)
	case "getChatAdministrators":
		members := []tgbotapi.ChatMember{}
		for _, id := range s.admins[call.number("chat_id")] {
			members = append(members, tgbotapi.ChatMember{User: &tgbotapi.User{ID: id}, Status: "administrator"})
		}
		return members, nil
	case "getChatMember":
		group, member := call.number("chat_id"), tgbotapi.ChatMember{User: &tgbotapi.User{ID: call.number("user_id")}, Status: "member"}
		if slices.Contains(slices.Concat(s.admins[group], s.anonymous[group]), member.User.ID) {
			member.Status = "administrator"
		}
		if set, ok := s.statuses[member.User.ID]; ok {
			member.Status, member.IsMember = set.Status, set.IsMember
		}
		return member, nil
	case "setMyDescription", "setMyShortDescription":
		return true, checkDescription(call)
	case "deleteMessage":
		return true, s.remove(call)
	case "getChat":
		return s.describeChat(call.number("chat_id")), nil
	case "answerCallbackQuery":
		return true, s.answerPress(call)
	case "answerInlineQuery":
		return true, s.answerInline(call)
	case "sendMessage", "sendPhoto", "sendAnimation", "sendDocument":
		return s.send(call)
	case "editMessageText", "editMessageMedia", "editMessageReplyMarkup":
		return s.edit(call)
	}
	return nil, &Refusal{Code: http.StatusNotFound, Description: "Not Found: method not found"}
}

func (s *Server) setMenu(call Call) *Refusal {
	var menu []tgbotapi.BotCommand
	language := call.Params["language_code"]
	if json.Unmarshal([]byte(call.Params["commands"]), &menu) != nil || len(language) != 0 && len(language) != 2 {
		return badRequest("invalid commands or language code")
	}
	s.menus[language] = menu
	return nil
}

func checkDescription(call Call) *Refusal {
	if length(call.Params["description"]) > 512 || length(call.Params["short_description"]) > 120 {
		return badRequest("the description is too long")
	}
	return nil
}

func readCall(method string, r *http.Request) (Call, error) {
	call := Call{Method: method, Params: map[string]string{}, Files: map[string]File{}, At: time.Now()}
	if err := r.ParseMultipartForm(64 << 20); err != nil && !errors.Is(err, http.ErrNotMultipart) {
		return call, err
	}
	for name := range r.Form {
		call.Params[name] = r.Form.Get(name)
	}
	if r.MultipartForm == nil {
		return call, nil
	}
	for name := range r.MultipartForm.File {
		file, header, err := r.FormFile(name)
		if err != nil {
			return call, err
		}
		data, err := io.ReadAll(file)
		if err := errors.Join(err, file.Close()); err != nil {
			return call, err
		}
		call.Files[name] = File{header.Filename, data}
	}
	return call, nil
}
