package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"chat2048/bot"
	"chat2048/cmd/chat2048/internal/admin"
	"chat2048/cmd/chat2048/internal/config"
	"chat2048/cmd/chat2048/internal/redact"
	"chat2048/store"
)

// An app holds the settings, the log and the console. Every command that depends on the settings gets one.
type app struct {
	*console
	cfg *config.Config
	log *slog.Logger
}

func newApp(file string, environ []string, con *console, secrets *redact.Filter) (*app, error) {
	cfg, err := config.Load(file, environ)
	if err != nil {
		return nil, needsOperator{err}
	}
	secrets.Add(cfg.Secrets()...)

	var level slog.Level
	if err := level.UnmarshalText([]byte(cfg.Log.Level)); err != nil {
		return nil, err
	}
	options := &slog.HandlerOptions{Level: level, ReplaceAttr: secrets.Attr}
	log := slog.New(slog.NewTextHandler(con.err, options))
	if cfg.Log.Format == "json" {
		log = slog.New(slog.NewJSONHandler(con.err, options))
	}
	for _, warning := range cfg.Warnings {
		log.Warn(warning)
	}
	return &app{console: con, cfg: cfg, log: log}, nil
}

// storeOptions returns the options that open the store which the settings select.
func (a *app) storeOptions() (store.Options, error) {
	switch {
	case a.cfg.Store.URL != "":
		return store.Options{URL: a.cfg.Store.URL, Log: a.log}, nil
	case a.cfg.Store.Path != "":
		return store.Options{Path: a.cfg.Store.Path, Log: a.log}, nil
	}
	return store.Options{}, errors.New("this user has no data directory: set store.path (CHAT2048_STORE_PATH)")
}

// storeName returns a store's path, or its URL without the password, for a message.
func storeName(o store.Options) string {
	if o.URL != "" {
		return redact.Database(o.URL)
	}
	return o.Path
}

// localStore is an [admin.Store] that this process has open. Forget and Unrank go through the bot, which has the
// rules for them.
type localStore struct {
	*store.Store
	bot *bot.Bot
}

func (h localStore) Unrank(ctx context.Context, player store.PlayerID, off bool) (moved int, err error) {
	return h.bot.Unrank(ctx, player, off)
}

func (h localStore) Forget(ctx context.Context, player store.PlayerID) error {
	return h.bot.Forget(ctx, player)
}

// An access says whether a command changes the store. A command that only reads works on a read-only disk, and does not
// upgrade the store's format.
type access int

const (
	reading access = iota
	writing
)

// withStore calls work on the store. If a running bot has the store file open, work goes through that bot's admin
// socket. It never creates a store.
func (a *app) withStore(ctx context.Context, need access, work func(admin.Store) error) (err error) {
	options, err := a.storeOptions()
	if err != nil {
		return err
	}
	var unreachable error
	if options.URL == "" {
		var client *admin.Client
		client, unreachable = admin.Dial(options.Path)
		if unreachable == nil {
			return work(client)
		}
	}
	options.MustExist, options.ReadOnly = true, need == reading
	s, err := store.Open(ctx, options)
	if errors.Is(err, store.ErrLocked) && unreachable != nil {
		return fmt.Errorf("%w, and its socket does not answer: %w", err, unreachable)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.Close()) }()
	b, err := bot.New(a.botOptions(s))
	if err != nil {
		return err
	}
	return work(localStore{s, b})
}

func (a *app) botOptions(s *store.Store) bot.Options {
	options := bot.Options{Store: s, Log: a.log, Style: a.cfg.Game.Style, Pacing: a.cfg.Limits.Pacing, TimeZone: a.cfg.TimeZone()}
	if !s.Shared() { // A database server has its own backups.
		options.BackupDays = a.cfg.Backup.Keep
	}
	return options
}

type configCmd struct{}

func (configCmd) Run(a *app) error {
	if err := a.cfg.Conflict(); err != nil {
		a.log.Warn("the bot cannot serve with these settings", "error", err)
	}
	return a.cfg.Print(a.out)
}
