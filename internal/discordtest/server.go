// Package discordtest is a stand-in for Discord: its REST API, its gateway, and its delivery
// of interactions over HTTP. It fails the test at a request that no correct bot makes.
package discordtest

import (
	"context"
	"crypto/ed25519"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"
)

// The bot's identity.
const (
	Token = "bot-secret-0123456789"
	AppID = "7000"
	BotID = "7001"
	// InteractionSecret begins each interaction's token.
	InteractionSecret = "interaction-secret-"
)

// Settings are how Discord is set up, and how it misbehaves.
type Settings struct {
	Shards, MaxConcurrency int
	// StartsLeft sessions may start before StartsReset, after which there are 1,000 again.
	StartsLeft  int
	StartsReset time.Time
	// Servers lists the servers that the bot is already in when a session starts.
	Servers []string
	// Installs lists the kinds of install that are switched on.
	Installs    []int
	EndpointURL string
	// Endpoint, if set, gets the interactions in place of the gateway.
	Endpoint http.Handler

	// Greeting replaces the gateway's hello, and Handshake its answer to an identify or a resume.
	// Each is a frame in JSON, a close code in decimal, or "silence".
	Greeting, Handshake string
	// Verified gives the bot the flag of an application that Discord has verified.
	Verified bool
	// SameSession gives every session one id, as some compatible servers do.
	SameSession bool
	// Activities gives the application an Entry Point command.
	Activities bool
	// NoRedirect leaves the application's list of OAuth2 redirects empty.
	NoRedirect bool
	// Deaf makes the gateway ignore heartbeats.
	Deaf bool
}

// A Server is one application's view of Discord. Its methods are safe for concurrent use.
type Server struct {
	// URL is the API's scheme and host.
	URL string
	// Dial connects to the server, whatever the address.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)

	t    testing.TB
	key  ed25519.PrivateKey
	done chan struct{}
	work sync.WaitGroup

	mu           sync.Mutex
	changed      chan struct{}
	settings     Settings
	faults       []*Fault
	requests     []Request
	lastID       int64
	channels     map[string]Channel
	messages     []*Message
	interactions map[string]*Interaction
	commands     []Command
	emoji        []discordgo.Emoji
	sessions     map[int]*session
	handshakes   []Handshake
	activities   activities
	outsiders    map[[2]string]bool // by server and user
}

// A Request is a call that the API has received.
type Request struct {
	// Route is the method and the path after the version, such as "GET gateway/bot".
	Route string
	At    time.Time
}

// A Fault replaces the answer to the next requests whose route contains Route.
type Fault struct {
	Route string
	// Times is 1 if left out.
	Times  int
	Status int
	Header map[string]string
	Body   string
	// Served makes the request take effect in spite of the fault. If Status is 0, the real answer is given too.
	Served bool
	// Delay is a wait before the request takes effect. Hang holds back the answer afterwards, until the client gives up.
	Delay time.Duration
	Hang  bool
}

// OnLoopback starts a server on a TCP port.
func OnLoopback(t testing.TB) *Server {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	return start(t, listener, func(ctx context.Context, _, _ string) (net.Conn, error) {
		return new(net.Dialer).DialContext(ctx, "tcp", listener.Addr().String())
	})
}

// InMemory starts a server that only its Dial can reach, and that works on synctest's clock.
func InMemory(t testing.TB) *Server {
	listener := &pipeListener{conns: make(chan net.Conn), closed: make(chan struct{})}
	t.Cleanup(func() { <-time.After(time.Second) }) // net/http lingers over a connection whose request was too large.
	return start(t, listener, listener.dial)
}

func start(t testing.TB, listener net.Listener, dial func(context.Context, string, string) (net.Conn, error)) *Server {
	s := &Server{
		URL: "http://" + listener.Addr().String(), Dial: dial,
		t: t, key: ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize)), done: make(chan struct{}), changed: make(chan struct{}),
		settings: Settings{Shards: 1, MaxConcurrency: 1, StartsLeft: 1000, StartsReset: time.Now().Add(24 * time.Hour), Installs: []int{0, 1}},
		lastID:   1 << 50, channels: map[string]Channel{}, interactions: map[string]*Interaction{}, sessions: map[int]*session{}, outsiders: map[[2]string]bool{},
		activities: activities{codes: map[string]User{}, tokens: map[string]User{}, joined: map[string][]string{}},
	}
	mux := http.NewServeMux()
	mux.HandleFunc("/discord", s.serveEndpoint)
	mux.HandleFunc("GET /gateway/", s.serveGateway)
	mux.HandleFunc("GET /resume/", s.serveGateway)
	for pattern, handle := range s.routes() {
		method, path, _ := strings.Cut(pattern, " ")
		mux.HandleFunc(method+" /api/v10/"+path, s.api(handle))
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("Discord has no route %s %s", r.Method, r.URL)
		w.WriteHeader(http.StatusNotFound)
	})
	server := &http.Server{Handler: mux}
	s.work.Go(func() { _ = server.Serve(listener) })
	t.Cleanup(func() {
		close(s.done)
		_ = server.Close()
		s.work.Wait()
	})
	return s
}

// Change edits the settings.
func (s *Server) Change(edit func(*Settings)) {
	defer s.lock()()
	edit(&s.settings)
}

// Fail adds a fault.
func (s *Server) Fail(f Fault) {
	defer s.lock()()
	f.Times = max(f.Times, 1)
	s.faults = append(s.faults, &f)
}

// Mend removes the faults that are left.
func (s *Server) Mend() {
	defer s.lock()()
	s.faults = nil
}

// Requests returns the requests so far whose route contains part.
func (s *Server) Requests(part string) []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(s.requests), func(r Request) bool { return !strings.Contains(r.Route, part) })
}

// Await waits until a condition on the server's state holds.
func (s *Server) Await(what string, holds func() bool) {
	s.t.Helper()
	timeout := time.After(time.Minute)
	for {
		s.mu.Lock()
		changed := s.changed
		s.mu.Unlock()
		if holds() {
			return
		}
		select {
		case <-changed:
		case <-timeout:
			s.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// lock locks the server for a change. The function that it returns unlocks it and wakes [Server.Await].
func (s *Server) lock() (unlock func()) {
	s.mu.Lock()
	return func() {
		close(s.changed)
		s.changed = make(chan struct{})
		s.mu.Unlock()
	}
}

func (s *Server) newID() string {
	s.lastID++
	return strconv.FormatInt(s.lastID, 10)
}

type object = map[string]any

// A handler runs with the lock held.
type handler func(r *http.Request, body []byte) (status int, answer any)

func refusal(status, code int) (int, any) {
	return status, object{"code": code, "message": http.StatusText(status)}
}

func (s *Server) api(handle handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		fault := s.admit(r)
		select {
		case <-time.After(fault.Delay):
		case <-s.done:
		}
		status, answer := refusal(http.StatusUnauthorized, 0)
		if fault.Served && (needsNoBotToken(r) || r.Header.Get("Authorization") == "Bot "+Token) {
			unlock := s.lock()
			status, answer = handle(r, body)
			unlock()
		}
		for name, value := range fault.Header {
			w.Header().Set(name, value)
		}
		switch {
		case fault.Hang:
			<-r.Context().Done()
		case fault.Status != 0:
			w.WriteHeader(fault.Status)
			_, _ = io.WriteString(w, fault.Body)
		default:
			w.WriteHeader(status)
			if answer != nil {
				_ = json.NewEncoder(w).Encode(answer)
			}
		}
	}
}

// admit records a request, and returns the fault that applies to it. With no fault, only Served is set.
func (s *Server) admit(r *http.Request) Fault {
	defer s.lock()()
	route := r.Method + " " + strings.TrimPrefix(r.URL.Path, "/api/v10/")
	s.requests = append(s.requests, Request{route, time.Now()})
	if !strings.HasPrefix(r.UserAgent(), "DiscordBot (") {
		s.t.Errorf("%s has the User-Agent %q", route, r.UserAgent())
	}
	for _, f := range s.faults {
		if f.Times > 0 && strings.Contains(route, f.Route) {
			f.Times--
			return *f
		}
	}
	return Fault{Served: true}
}

type pipeListener struct {
	conns  chan net.Conn
	closed chan struct{}
}

func (l *pipeListener) dial(ctx context.Context, _, _ string) (net.Conn, error) {
	client, server := net.Pipe()
	select {
	case l.conns <- server:
		return client, nil
	case <-l.closed:
		return nil, net.ErrClosed
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (l *pipeListener) Accept() (net.Conn, error) {
	select {
	case conn := <-l.conns:
		return conn, nil
	case <-l.closed:
		return nil, net.ErrClosed
	}
}

func (l *pipeListener) Close() error { close(l.closed); return nil }

func (l *pipeListener) Addr() net.Addr { return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)} }
