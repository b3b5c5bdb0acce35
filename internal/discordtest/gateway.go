package discordtest

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

// Heartbeat is the interval that the gateway asks for.
const Heartbeat = 40 * time.Second

// A Handshake is an identify or a resume that the gateway has received.
type Handshake struct {
	At     time.Time
	Resume bool
	// Shard and Intents come with an identify.
	Shard, Intents int
	// AtResumeURL is true if the bot connected to the resume URL, and not to the general one.
	AtResumeURL bool
}

type session struct {
	id     string
	events []string // one for each sequence number
	link   *link    // nil between connections
	beats  []int
}

// A link is one gateway connection. Its outbox takes the same values as [Settings.Greeting], and "cut" to drop the connection.
type link struct{ outbox chan string }

func (l *link) send(item string) {
	if l != nil {
		l.outbox <- item
	}
}

// Handshakes returns every handshake so far.
func (s *Server) Handshakes() []Handshake {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.handshakes)
}

// Connected counts the shards that have a session and a connection.
func (s *Server) Connected() (shards int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, session := range s.sessions {
		if session.link != nil {
			shards++
		}
	}
	return shards
}

// Heartbeats returns the sequence number in each heartbeat of a shard's session.
func (s *Server) Heartbeats(shard int) []int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.sessions[shard].beats)
}

// Tell sends a shard a frame.
func (s *Server) Tell(shard int, frame string) {
	defer s.lock()()
	s.sessions[shard].link.send(frame)
}

// Drop disconnects a shard by sending it a frame, a close code in decimal, or "cut". Its events then wait for a resume.
func (s *Server) Drop(shard int, how string) {
	defer s.lock()()
	session := s.sessions[shard]
	session.link.send(how)
	session.link = nil
}

// Dispatch sends any event to a server's shard.
func (s *Server) Dispatch(server, name string, event any) {
	defer s.lock()()
	s.dispatch(server, name, event)
}

func (s *Server) dispatch(server, name string, event any) {
	id, _ := strconv.Atoi(server)
	if session := s.sessions[id>>22%s.settings.Shards]; session != nil {
		session.dispatch(name, event)
	}
}

func (s *session) dispatch(name string, event any) {
	frame, _ := json.Marshal(object{"op": 0, "t": name, "s": len(s.events) + 1, "d": event})
	s.events = append(s.events, string(frame))
	s.link.send(string(frame))
}

func (s *Server) socketURL(path string) string {
	return "ws" + strings.TrimPrefix(s.URL, "http") + "/" + path
}

func (s *Server) serveGateway(w http.ResponseWriter, r *http.Request) {
	if r.URL.RawQuery != "v=10&encoding=json" {
		s.t.Errorf("the gateway was asked for %q", r.URL.RawQuery)
	}
	if fault := s.admit(r); fault.Hang {
		<-r.Context().Done()
		return
	} else if !fault.Served {
		w.WriteHeader(fault.Status)
		return
	}
	socket, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	socket.SetCloseHandler(func(int, string) error { return nil })
	l, read := &link{outbox: make(chan string, 4096)}, make(chan struct{})
	go func() {
		defer close(read)
		s.listen(socket, l, strings.HasPrefix(r.URL.Path, "/resume"))
	}()
	defer socket.Close()
	for {
		select {
		case item := <-l.outbox:
			if code, err := strconv.Atoi(item); err == nil {
				_ = socket.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, ""))
			} else if item == "cut" {
				return
			} else if item != "silence" {
				_ = socket.WriteMessage(websocket.TextMessage, []byte(item))
			}
		case <-read:
			return
		case <-s.done:
			return
		}
	}
}

type greeting struct {
	Token        string
	Intents, Seq int
	Shard        [2]int
	Session      string `json:"session_id"`
}

func (s *Server) listen(socket *websocket.Conn, l *link, atResumeURL bool) {
	unlock := s.lock()
	if s.settings.Greeting != "" {
		l.send(s.settings.Greeting)
	} else {
		l.send(`{"op":10,"d":{"heartbeat_interval":` + strconv.FormatInt(Heartbeat.Milliseconds(), 10) + `},"s":null,"t":null}`)
	}
	unlock()

	var joined *session
	for err := error(nil); err == nil; unlock() {
		var frame struct {
			Op int
			D  json.RawMessage
		}
		err = socket.ReadJSON(&frame)
		unlock = s.lock()
		switch {
		case err != nil && joined != nil:
			if joined.link == l {
				joined.link = nil
			}
			if websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway) {
				joined.id = ""
			}
		case frame.Op == 1:
			if last, _ := strconv.Atoi(string(frame.D)); joined != nil {
				joined.beats = append(joined.beats, last)
			}
			if !s.settings.Deaf {
				l.send(`{"op":11}`)
			}
		case frame.Op == 2 || frame.Op == 6:
			var g greeting
			_ = json.Unmarshal(frame.D, &g)
			joined = s.shakeHands(l, g, Handshake{time.Now(), frame.Op == 6, g.Shard[0], g.Intents, atResumeURL})
		}
	}
}

func (s *Server) shakeHands(l *link, g greeting, h Handshake) *session {
	if !h.Resume {
		s.spendStart()
	}
	s.handshakes = append(s.handshakes, h)
	switch {
	case s.settings.Handshake != "":
		l.send(s.settings.Handshake)
	case g.Token != Token:
		l.send("4004")
	case h.Resume:
		return s.resume(l, g)
	case g.Shard[1] != s.settings.Shards:
		l.send("4010")
	default:
		started := &session{id: "session" + s.newID(), link: l}
		if s.settings.SameSession {
			started.id = "session"
		}
		s.sessions[h.Shard] = started
		servers := []object{}
		for _, id := range s.settings.Servers {
			servers = append(servers, object{"id": id, "unavailable": true})
		}
		started.dispatch("READY", object{"guilds": servers, "session_id": started.id, "resume_gateway_url": s.socketURL("resume"), "user": object{"id": BotID}})
		return started
	}
	return nil
}

func (s *Server) spendStart() {
	s.renewStarts()
	s.settings.StartsLeft--
	if s.settings.StartsLeft <= 0 {
		s.t.Error("the session starts are used up, which resets the token")
	}
}

func (s *Server) resume(l *link, g greeting) *session {
	for _, session := range s.sessions {
		if session.id != "" && session.id == g.Session && g.Seq <= len(session.events) {
			session.link = l
			for _, frame := range session.events[g.Seq:] {
				l.send(frame)
			}
			session.dispatch("RESUMED", nil)
			return session
		}
	}
	l.send(`{"op":9,"d":false}`)
	return nil
}
