// Package app serves the swipe app: a page on which the stored games are played at the speed of a thumb.
//
// The page (page/static) slides the tiles at once, and sends each input over a WebSocket (protocol.go). A socket signs in
// with a platform's proof, a link or an earlier ticket (socket.go), and then becomes a session (session.go), which plays
// the inputs through the games' rules (play.go) and sends back what is stored (state.go, sights.go). Other players' moves
// reach the session through its game's feed (feeds.go). The page also asks for screens, most of which are the answers to
// the chat's own commands (screens.go). A session keeps nothing that the store and the ticket do not have, so any process
// can take over from another.
package app

import (
	"cmp"
	"context"
	"fmt"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/bot/internal/workers"
	"chat2048/engine"
)

// Options configure a [Server].
type Options struct {
	// URL is the app's public address. It is empty for an app that the local page serves.
	URL string
	// Log may be nil.
	Log *slog.Logger
}

// A Server is the app, as an HTTP handler. A proxy may pass the path of [Options.URL] on, or strip it.
type Server struct {
	bot     swipe.Bot
	address *url.URL
	log     *slog.Logger
	files   *files
	index   *template.Template
	routes  *http.ServeMux

	limits  limits
	sockets sockets
	feeds   feeds
	rooms   *rooms
	workers *workers.Group
}

// New returns the app for a bot. The bot's ForApp method provides the first argument.
func New(bot swipe.Bot, o Options) (*Server, error) {
	log := cmp.Or(o.Log, slog.New(slog.DiscardHandler))
	s := &Server{
		bot: bot, log: log, routes: http.NewServeMux(),
		limits: defaultLimits(), feeds: feeds{byKey: map[feedKey]*feed{}}, rooms: newRooms(bot.Store, log), workers: workers.New(log),
	}
	var err error
	s.address, err = url.Parse(o.URL)
	if err != nil {
		return nil, fmt.Errorf("read the app's address: %w", err)
	}
	s.files, err = loadFiles(themeStyles(bot.Renderer, views.Themes()))
	if err != nil {
		return nil, fmt.Errorf("load the app's files: %w", err)
	}
	s.index, err = template.ParseFS(pageFiles, "page/index.html")
	if err != nil {
		return nil, fmt.Errorf("load the app's page: %w", err)
	}
	s.route("")
	if prefix := strings.TrimRight(s.address.EscapedPath(), "/"); prefix != "" {
		s.route(prefix)
	}
	return s, nil
}

func (s *Server) route(prefix string) {
	s.routes.HandleFunc("GET "+prefix+"/{$}", s.serveIndex)
	s.routes.Handle("GET "+prefix+"/static/{hash}/{file}", s.files)
	s.routes.HandleFunc("GET "+prefix+"/socket", s.serveSocket)
}

// Run keeps the app in touch with other processes until ctx ends, and then closes every socket.
// The pages connect again by themselves, and lose nothing. A server runs once.
func (s *Server) Run(ctx context.Context) {
	var watcher sync.WaitGroup
	wakeAll := func() { s.sockets.launch("") } // each session then reads what it may have missed
	watcher.Go(func() { s.bot.Games.WatchSignOuts(ctx, s.sockets.signOut, wakeAll) })
	watcher.Go(func() { s.bot.Games.WatchLaunches(ctx, s.sockets.launch, wakeAll) })
	s.rooms.run(ctx)
	watcher.Wait()
	s.workers.Stop(0)
}

// ServeHTTP serves the page, its files and its sockets.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h := w.Header()
	h.Set("Content-Security-Policy", contentPolicy+"; frame-ancestors 'none'")
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "no-referrer")
	h.Set("Cache-Control", "no-store")
	s.routes.ServeHTTP(w, r)
}

// contentPolicy lets the page load its own files and nothing else.
// With Trusted Types required and no policy allowed, no script can turn a string into markup.
const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; img-src 'self' data:; " +
	"connect-src 'self'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// setupPatience is how long the page and its socket wait for a platform that cannot be reached.
const setupPatience = 2 * time.Second

// setup is the data embedded in the page's HTML, which the page can use before it has signed in.
type setup struct {
	vocabulary
	Clients map[string]string `json:"clients"`
}

func (s *Server) serveIndex(w http.ResponseWriter, r *http.Request) {
	page := struct {
		Setup   setup
		Static  string
		Modules []string
		Sizes   []int
	}{
		Setup:   setup{vocabularyOf(s.voiceOf(r)), map[string]string{}},
		Static:  "static/" + s.files.hash,
		Modules: s.files.modules,
	}
	for size := engine.MinSize; size <= engine.MaxSize; size++ {
		page.Sizes = append(page.Sizes, size)
	}
	framers := []string{"'self'"}
	if s.address.Scheme == "http" {
		// Such an address is on loopback, where no real client goes. It is used to try the app inside a local test host.
		framers = append(framers, "http://localhost:*", "http://127.0.0.1:*")
	}
	anyFramer := false
	for name, host := range s.setups(r.Context()) {
		anyFramer = anyFramer || host.FrameParameter != "" && r.URL.Query().Has(host.FrameParameter)
		page.Setup.Clients[name] = host.ClientID
		framers = append(framers, host.Framers...)
	}
	policy := contentPolicy
	if !anyFramer {
		policy += "; frame-ancestors " + strings.Join(framers, " ")
	}
	w.Header().Set("Content-Security-Policy", policy)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_ = s.index.Execute(w, page) // it fails only if the browser has gone
}

func (s *Server) setups(ctx context.Context) map[string]chat.AppSetup {
	ctx, cancel := context.WithTimeout(ctx, setupPatience)
	defer cancel()
	return s.bot.Setups(ctx)
}

// voiceOf returns a voice in the browser's language, which is used until the player's language is known.
func (s *Server) voiceOf(r *http.Request) words.Voice {
	return s.bot.Words.Voice("", languagesOf(r.Header.Get("Accept-Language"))...)
}
