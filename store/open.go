package store

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"slices"

	"chat2048/store/internal/backend"
	"chat2048/store/internal/boltdb"
	"chat2048/store/internal/postgres"
)

// Open opens a store, and creates it if there is none. A store of an older format is backed up and then upgraded. If
// Open refuses a store, it changes nothing in it.
func Open(ctx context.Context, o Options) (*Store, error) { return openAs(ctx, o, FormatVersion) }

// openAs is Open, but creates or upgrades a file only to the given format. A backup uses this to keep its source's
// format.
func openAs(ctx context.Context, o Options, format int) (*Store, error) {
	s := &Store{log: o.logger()}
	create := !o.MustExist && !o.ReadOnly
	var err error
	switch {
	case o.URL != "":
		s.db, err = postgres.Open(ctx, postgres.Options{URL: o.URL, Create: create, ReadOnly: o.ReadOnly, Log: s.log, OnCommit: o.OnCommit})
	case o.Path != "":
		s.path = o.Path
		s.db, err = boltdb.Open(boltdb.Options{
			Path: o.Path, Format: format, Tables: allTables(format), Create: create, ReadOnly: o.ReadOnly, OnCommit: o.OnCommit,
		})
	default:
		err = errors.New("the store has neither a path nor a URL")
	}
	if err != nil {
		return nil, err
	}
	if o.ReadOnly {
		err = s.View(ctx, s.needSecret)
	} else {
		err = firstError(func() error { return s.upgradeFile(ctx, format) }, func() error { return s.prepare(ctx) })
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("open the store: %w", err), s.Close())
	}
	return s, nil
}

func (o Options) logger() *slog.Logger {
	if o.Log == nil {
		return slog.New(slog.DiscardHandler)
	}
	return o.Log
}

func secretKey() key { return key{"store"} }

// readSecret loads the secret, if there is one.
func (s *Store) readSecret(tx *Tx) (*secret, error) {
	found, err := secrets.get(tx, secretKey())
	if found == nil {
		return nil, err
	}
	if found.Copying {
		return nil, errUnfinishedCopy
	}
	s.secret.Store(found)
	return found, nil
}

// needSecret loads the secret, and fails if there is none.
func (s *Store) needSecret(tx *Tx) error {
	found, err := s.readSecret(tx)
	if found == nil && err == nil {
		return secrets.Damaged(secretKey(), "it is missing")
	}
	return err
}

// upgradeFile backs up a file of an older format, and adds the tables of the given format. It does
// nothing on PostgreSQL, whose migrations ran when it was opened.
func (s *Store) upgradeFile(ctx context.Context, format int) error {
	file, isFile := s.db.(*boltdb.DB)
	if !isFile || file.Format() >= format {
		return nil
	}
	// Refuse an unfinished copy or a damaged secret before anything is changed.
	err := s.View(ctx, func(tx *Tx) error {
		_, err := s.readSecret(tx)
		return err
	})
	if err != nil {
		return err
	}
	from := file.Format()
	backup := fmt.Sprintf("%s.format-%d", s.path, from)
	if err := file.Upgrade(backup); err != nil {
		return fmt.Errorf("upgrade it from format %d, after a backup to %s: %w", from, backup, err)
	}
	s.log.Info("upgraded the store; its backup expires as the daily ones do", "from", from, "to", format, "backup", backup)
	return nil
}

// prepare loads the store's secret, or generates it in a new store. If the records are of an older format than the
// tables, it then upgrades them.
func (s *Store) prepare(ctx context.Context) error {
	err := s.Update(ctx, func(tx *Tx) error {
		if found, err := s.readSecret(tx); found != nil || err != nil {
			return err
		}
		made := &secret{Format: tx.format}
		_, _ = rand.Read(made.Value[:]) // It never fails.
		s.secret.Store(made)
		return secrets.put(tx, secretKey(), made)
	})
	if err != nil {
		return err
	}
	current := *s.secret.Load()
	if max(current.Format, 1) >= s.db.Format() {
		return nil
	}
	if current.Format < 2 {
		if err := s.upgradeGames(ctx); err != nil {
			return fmt.Errorf("upgrade its games: %w", err)
		}
	}
	current.Format = s.db.Format()
	s.secret.Store(&current)
	return s.Update(ctx, func(tx *Tx) error { return secrets.put(tx, secretKey(), &current) })
}

// upgradeBatch is how many games one transaction of an upgrade rewrites.
const upgradeBatch = 50

// upgradeGames upgrades the games of format 1, which held all their credits and votes in their own records. Saving
// such a game moves them to their own tables. It is safe to run again after a crash.
func (s *Store) upgradeGames(ctx context.Context) error {
	var keys []key
	err := s.eachPage(ctx, games.Table, func(_ *Tx, rows []backend.Row) error {
		for _, row := range rows {
			if g := as[Game](row.Record); g != nil && g.holdsCrowd() {
				keys = append(keys, row.Key)
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	for batch := range slices.Chunk(keys, upgradeBatch) {
		if err := s.Update(ctx, func(tx *Tx) error { return tx.visit(games.Table, batch, tx.lighten) }); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) lighten(k key) error {
	g, err := games.get(tx, k)
	if g == nil || !g.holdsCrowd() {
		return unlessDamaged(err)
	}
	return tx.PutGame(g)
}
