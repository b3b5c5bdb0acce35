package admin

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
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

// Listen opens the socket beside a store file. The caller must hold that
// file, which proves that a socket or scratch file found there is stale.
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

// A handler's error goes to the client as text.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	// A large store takes as long as it takes.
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

// backup sends the copy instead of writing it where it is wanted, which a sandboxed bot cannot do.
func (s *Server) backup(w http.ResponseWriter, r *http.Request) error {
	return s.spool(w, func(file string) error {
		leftOut, err := s.store.Backup(r.Context(), file)
		w.Header().Set(leftOutHeader, strconv.Itoa(leftOut))
		return err
	})
}

func (s *Server) export(w http.ResponseWriter, r *http.Request) error {
	return s.spool(w, func(file string) error {
		f, err := os.Create(file)
		if err != nil {
			return err
		}
		return errors.Join(s.store.Export(r.Context(), f, player(r)), f.Close())
	})
}

// spool has write fill a scratch file, and then sends that. Otherwise a slow
// client, such as a pager, would hold a transaction open and stall the game.
//
// The file goes beside the store, as the temporary directory is often small, unless that disk takes no writes.
func (s *Server) spool(w http.ResponseWriter, write func(file string) error) error {
	err := spoolIn(s.scratch, w, write)
	if takesNoWrites(err) {
		err = spoolIn(os.TempDir(), w, write)
	}
	if takesNoWrites(err) {
		return fmt.Errorf("%w; stop the bot, and the command needs no scratch file", err)
	}
	return err
}

func takesNoWrites(err error) bool {
	return errors.Is(err, syscall.EROFS) || errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) || errors.Is(err, fs.ErrPermission)
}

func spoolIn(parent string, w http.ResponseWriter, write func(file string) error) error {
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
	f, err := os.Open(file)
	if err != nil {
		return err
	}
	defer f.Close()
	digest := sha256.New()
	size, err := io.Copy(digest, f)
	if err != nil {
		return err
	}
	w.Header().Set(digestHeader, hex.EncodeToString(digest.Sum(nil)))
	w.Header().Set("Content-Length", strconv.FormatInt(size, 10))
	_, _ = io.Copy(w, io.NewSectionReader(f, 0, size)) // the client sees that the body is short
	return nil
}
