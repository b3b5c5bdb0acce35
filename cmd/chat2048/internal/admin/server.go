package admin

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"chat2048/cmd/chat2048/internal/httpd"
	"chat2048/store"
)

// A Server does the work of the commands inside the serving bot.
type Server struct {
	store    Store
	log      *slog.Logger
	listener net.Listener
	socket   string
	scratch  string
}

// Listen opens the socket beside a store file. The caller must have that file open. No other bot can then be
// running, so it is safe to remove an old socket and scratch directory.
func Listen(storeFile string, s Store, log *slog.Logger) (*Server, error) {
	socket := socketPath(storeFile)
	scratch := socket + ".scratch"
	if err := os.RemoveAll(scratch); err != nil {
		return nil, err
	}
	if err := os.Mkdir(scratch, 0o700); err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	l, err := listen(socket, scratch)
	if err != nil {
		return nil, err
	}
	return &Server{store: s, log: log, listener: l, socket: socket, scratch: scratch}, nil
}

// Run answers until ctx ends, and then removes the socket.
func (s *Server) Run(ctx context.Context) error {
	defer os.RemoveAll(s.scratch)
	defer os.Remove(s.socket)
	mux := http.NewServeMux()
	mux.Handle("POST /backup", handler(s.backup))
	mux.Handle("POST /check", handler(s.check))
	mux.Handle("POST /export", handler(s.export))
	mux.Handle("POST /forget", handler(s.forget))
	mux.Handle("POST /unrank", s.unrank(true))
	mux.Handle("POST /rerank", s.unrank(false))
	return httpd.Serve(ctx, s.listener, mux, s.log)
}

// A handler is an HTTP handler whose error is sent to the client as text.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// Lift the server's write timeout: a backup of a large store may take any time.
	err := http.NewResponseController(w).SetWriteDeadline(time.Time{})
	if err == nil {
		err = h(w, r)
	}
	switch {
	case errors.Is(err, store.ErrNoPlayer):
		w.WriteHeader(http.StatusGone)
	case err != nil:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}

func player(r *http.Request) store.PlayerID { return store.PlayerID(r.URL.Query().Get("player")) }

func (s *Server) check(w http.ResponseWriter, r *http.Request) error {
	report, err := s.store.Check(r.Context())
	if err != nil {
		return err
	}
	return json.NewEncoder(w).Encode(report)
}

func (s *Server) forget(_ http.ResponseWriter, r *http.Request) error {
	return s.store.Forget(r.Context(), player(r))
}

func (s *Server) unrank(off bool) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		moved, err := s.store.Unrank(r.Context(), player(r), off)
		if err != nil {
			return err
		}
		return json.NewEncoder(w).Encode(moved)
	}
}

// backup sends the copy to the client, which writes the file. A sandboxed bot may have no access to the path that the
// operator named.
func (s *Server) backup(w http.ResponseWriter, r *http.Request) error {
	return s.spool(w, r, func(file string) error {
		leftOut, err := s.store.Backup(r.Context(), file)
		w.Header().Set(leftOutHeader, strconv.Itoa(leftOut))
		return err
	})
}

func (s *Server) export(w http.ResponseWriter, r *http.Request) error {
	return s.spool(w, r, func(file string) error {
		f, err := os.Create(file)
		if err != nil {
			return err
		}
		return errors.Join(s.store.Export(r.Context(), f, player(r)), f.Close())
	})
}

// spool calls write to fill a scratch file, and then sends that file. Writing straight to a slow client, such as a
// pager, would hold a transaction open and stall the game.
//
// The scratch file goes beside the store, because the temporary directory is often small. If the store's disk is
// full or read-only, it goes in the temporary directory after all.
func (s *Server) spool(w http.ResponseWriter, r *http.Request, write func(file string) error) error {
	err := spoolIn(s.scratch, w, r, write)
	if isUnwritable(err) {
		err = spoolIn(os.TempDir(), w, r, write)
	}
	if isUnwritable(err) {
		return fmt.Errorf("%w; stop the bot, and the command needs no scratch file", err)
	}
	return err
}

func isUnwritable(err error) bool {
	return errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, fs.ErrPermission)
}

func spoolIn(parent string, w http.ResponseWriter, r *http.Request, write func(file string) error) error {
	if err := os.MkdirAll(parent, 0o700); err != nil {
		return err
	}
	dir, err := os.MkdirTemp(parent, "chat2048")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	file := filepath.Join(dir, "body")
	if err := write(file); err != nil {
		return err
	}
	http.ServeFile(w, r, file)
	return nil
}
