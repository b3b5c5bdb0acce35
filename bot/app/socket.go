package app

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/words"
)

// A socket is the connection to one page. One goroutine may read from it, and one write.
type socket struct {
	conn   *websocket.Conn
	limits limits
}

func (s *Server) serveSocket(w http.ResponseWriter, r *http.Request) {
	if s.sockets.count() >= s.limits.sockets {
		http.Error(w, "The app is full.", http.StatusServiceUnavailable)
		return
	}
	upgrader := websocket.Upgrader{ReadBufferSize: 512, WriteBufferSize: 1024, CheckOrigin: s.isOwnPage}
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return // Upgrade has answered
	}
	hangUp := func() { _ = conn.Close() }
	// The handler returns, so that the request and its buffers are not held for as long as the socket.
	browser := s.voiceOf(r)
	started := s.workers.Go(func(ctx context.Context) {
		defer hangUp()
		defer context.AfterFunc(ctx, hangUp)()
		s.converse(ctx, socket{conn, s.limits}, browser)
	})
	if !started {
		hangUp()
	}
}

// isOwnPage keeps other sites' scripts from holding sockets. It proves nothing about the player.
func (s *Server) isOwnPage(r *http.Request) bool {
	origin := r.Header.Get("Origin")
	from, err := url.Parse(origin)
	if origin == "" || err == nil && from.Host != "" && (strings.EqualFold(from.Host, r.Host) || strings.EqualFold(from.Host, s.address.Host)) {
		return true
	}
	for _, host := range s.setups(r.Context()) {
		if origin == host.Origin {
			return true
		}
	}
	return false
}

// converse serves a socket until it ends. It sends a farewell if reconnecting would be useless. Without a farewell, the
// page reconnects.
func (s *Server) converse(ctx context.Context, page socket, browser words.Voice) {
	voice, err := s.serve(ctx, page, browser)
	denial, denied := errors.AsType[*swipe.Denial](err)
	switch {
	case denied:
		page.write(message{Farewell: denial.Text})
	case errors.Is(err, errCrowdedOut):
		page.write(message{Farewell: voice.Say("app.crowded")})
	case errors.Is(err, swipe.ErrSignedOut):
		page.write(message{Farewell: voice.Say("app.signed_out"), SignedOut: true})
	case errors.Is(err, swipe.ErrLeft):
		page.write(message{Farewell: voice.Say("app.not_member"), SignedOut: true})
	case errors.Is(err, errLinkUsed):
		page.write(message{Farewell: voice.Say("app.link_used"), SignedOut: true})
	case errors.Is(err, chat.ErrUnproven):
		page.write(message{Farewell: voice.Say("app.unproven"), SignedOut: true})
	}
	s.log.Debug("a socket of the app ended", "error", err)
}

var errFull = errors.New("the app is full")

// serve signs a page in, and runs its session. It returns a voice in the player's language, or in the browser's language
// if the player's is still unknown.
func (s *Server) serve(ctx context.Context, page socket, browser words.Voice) (words.Voice, error) {
	var h hello
	page.conn.SetReadLimit(maxHello)
	_ = page.conn.SetReadDeadline(time.Now().Add(s.limits.signIn))
	heard := s.sockets.await(page.conn, s.limits.silent)
	err := page.read(&h)
	heard()
	switch {
	case errors.Is(err, errUnreadable):
		return browser, chat.ErrUnproven
	case err != nil:
		return browser, err
	case !s.sockets.enter(s.limits.sockets):
		return browser, errFull
	}
	defer s.sockets.leave()
	t, grant, err := s.signIn(ctx, h)
	if err != nil {
		return browser, err
	}
	session := s.newSession(page, t, browser)
	err = session.run(ctx, h.Ticket == "", grant)
	return session.shown.voice, err
}

func (s *Server) signIn(ctx context.Context, h hello) (t ticket, grant string, err error) {
	if h.Ticket != "" {
		t, ok := s.unseal(h.Ticket)
		if !ok {
			return t, "", chat.ErrUnproven
		}
		if h.Reloaded {
			t.Page = rand.Text()
		}
		return t, "", nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.limits.signIn)
	defer cancel()
	if h.Secret != "" {
		t, err = s.useLink(ctx, h)
		return t, "", err
	}
	if h.Home {
		h.Link = swipe.NoLink
	}
	pass, grant, err := s.bot.Admit(ctx, h.Platform, h.Proof, h.Link)
	if _, denied := errors.AsType[*swipe.Denial](err); err != nil && !denied && !errors.Is(err, chat.ErrUnproven) {
		s.log.Warn("could not sign a player in to the app", "error", err)
	}
	if err != nil {
		return t, "", err
	}
	t = newTicket(pass, s.bot.Games.Now())
	t.Follows = s.setups(ctx)[h.Platform].StaysOpen
	return t, grant, nil
}

// errUnreadable replaces the decoder's own errors, which can quote the message.
var errUnreadable = errors.New("the page sent something unreadable")

func (p socket) read(into any) error {
	_, data, err := p.conn.ReadMessage()
	if err == nil && json.Unmarshal(data, into) != nil {
		return errUnreadable
	}
	return err
}

// write sends a message, and closes the connection if the page is gone or too slow. The reader then ends, and the session
// ends after it has played the last input.
func (p socket) write(m message) {
	data, _ := json.Marshal(m) // it has no field that can fail
	_ = p.conn.SetWriteDeadline(time.Now().Add(p.limits.write))
	if p.conn.WriteMessage(websocket.TextMessage, data) != nil {
		_ = p.conn.Close()
	}
}

// beat sends a heartbeat: a ping and an empty message. The page needs the message, because a script cannot see pings. The
// server needs the ping, because the browser answers it even while the script is suspended.
func (p socket) beat() {
	_ = p.conn.WriteControl(websocket.PingMessage, nil, time.Now().Add(p.limits.write)) // the next write fails too
	p.write(message{})
}

// readInputs calls pass with each input, until the page disconnects, goes silent or sends something unreadable.
func (p socket) readInputs(pass func(input) error) error {
	expect := func(string) error { return p.conn.SetReadDeadline(time.Now().Add(3 * p.limits.beat)) }
	p.conn.SetReadLimit(maxInput)
	p.conn.SetPongHandler(expect)
	for {
		var in input
		_ = expect("")
		if err := p.read(&in); err != nil {
			return err
		}
		if err := pass(in); err != nil {
			return err
		}
	}
}
