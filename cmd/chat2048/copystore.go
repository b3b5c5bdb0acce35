package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"chat2048/cmd/chat2048/internal/config"
	"chat2048/store"
)

type copyStoreCmd struct {
	From string `arg:"" help:"A file, a PostgreSQL URL, or the word store.path or store.url for that setting's value."`
	To   string `arg:"" help:"The same. It must be new or empty."`
}

func (c copyStoreCmd) Run(ctx context.Context, a *app) (err error) {
	source, sourceErr := a.namedStore(c.From)
	target, targetErr := a.namedStore(c.To)
	if err := errors.Join(sourceErr, targetErr); err != nil {
		return err
	}
	if source.URL != "" && source.URL == target.URL || sameFile(source.Path, target.Path) {
		return errors.New("the source and the target are the same store")
	}
	source.ReadOnly = true
	from, err := store.Open(ctx, source)
	if errors.Is(err, store.ErrLocked) {
		return fmt.Errorf("%w; stop the bot first, or the copy would miss its later moves", err)
	}
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, from.Close()) }()
	if from.Shared() {
		a.log.Warn("stop every process that serves the source first, or the copy will miss their later moves")
	}
	to, err := store.Open(ctx, target)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, to.Close()) }()

	progress := copyProgress{w: a.err}
	if err := store.Copy(ctx, to, from, progress.update); err != nil {
		return err
	}
	progress.flush()
	fmt.Fprintf(a.out, "Copied %s to %s, and verified the copy.\n", storeName(source), storeName(target))
	return nil
}

// namedStore reads an argument that names a store. The words store.path and store.url stand for those settings, which
// keeps a password off the command line.
func (a *app) namedStore(name string) (store.Options, error) {
	options := store.Options{Log: a.log}
	switch {
	case name == "store.path":
		options.Path = a.cfg.Store.Path
	case name == "store.url":
		options.URL = a.cfg.Store.URL
	case config.IsDatabase(name):
		options.URL = name
	case name == "" || strings.Contains(name, "://"):
		return options, errors.New("expected a file, or a URL that starts with postgres://")
	default:
		options.Path = name
	}
	if options.Path == "" && options.URL == "" {
		return options, fmt.Errorf("%s is not set", name)
	}
	return options, nil
}

// copyProgress prints each table's count once a second, and when the table is done.
type copyProgress struct {
	w       io.Writer
	table   string
	copied  int64
	pending bool
	due     time.Time
}

func (p *copyProgress) update(table string, copied int64) {
	if table != p.table {
		p.flush()
		p.due = time.Now().Add(time.Second)
	}
	p.table, p.copied, p.pending = table, copied, true
	if time.Now().After(p.due) {
		p.flush()
	}
}

func (p *copyProgress) flush() {
	if p.pending {
		fmt.Fprintf(p.w, "%s: %d\n", p.table, p.copied)
		p.pending, p.due = false, time.Now().Add(time.Second)
	}
}
