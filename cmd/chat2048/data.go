package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"chat2048/bot"
	"chat2048/cmd/chat2048/internal/admin"
	"chat2048/cmd/chat2048/internal/backups"
	"chat2048/store"
)

type backupCmd struct {
	File string `arg:"" help:"Where to write the copy. A file that is there is replaced."`
}

func (c backupCmd) Run(ctx context.Context, a *app) error {
	if sameFile(c.File, a.cfg.Store.Path) {
		return fmt.Errorf("%s is the store itself: name another file", c.File)
	}
	if isDir(c.File) {
		return fmt.Errorf("%s is a directory: name a file in it", c.File)
	}
	if dir := filepath.Dir(c.File); !isDir(dir) {
		return fmt.Errorf("there is no directory %s", dir)
	}
	return a.withStore(ctx, reading, func(s admin.Store) error {
		leftOut, err := s.Backup(ctx, c.File)
		if err != nil {
			return err
		}
		fmt.Fprintf(a.out, "Wrote a verified backup to %s.\n", c.File)
		if leftOut > 0 {
			fmt.Fprintf(a.out, "Damaged records or pages left out: %d. Run chat2048 check to list them.\n", leftOut)
		}
		return nil
	})
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func isDir(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

type restoreCmd struct {
	File     string `arg:"" help:"The backup."`
	Replaces string `placeholder:"STORE" help:"The store whose deletions to carry over: a file or a PostgreSQL URL (default: the store file that is replaced)."`
}

func (c restoreCmd) Run(ctx context.Context, a *app) error {
	to, err := a.storeOptions()
	if err != nil {
		return err
	}
	if sameFile(c.File, to.Path) {
		return fmt.Errorf("%s is the store itself: name a backup", c.File)
	}
	deletions, err := c.deletions(ctx, a, to)
	if err != nil {
		return err
	}
	deleted, err := deletions.Restore(ctx, c.File, to, func(s *store.Store) (store.Forgetter, error) { return bot.New(a.botOptions(s)) })
	switch {
	case errors.Is(err, store.ErrLocked):
		return fmt.Errorf("%w; stop the bot before a restore", err)
	case errors.Is(err, store.ErrNotEmpty):
		return fmt.Errorf("%w; set store.url to a new, empty database, and name this one with --replaces so that its deletions are carried over", err)
	case err != nil:
		return err
	}
	fmt.Fprintf(a.out, "Restored %s from %s.\n", storeName(to), c.File)
	if deleted > 0 {
		fmt.Fprintf(a.out, "Players who were deleted since the backup, and stay deleted: %d.\n", deleted)
	}
	return nil
}

// deletions reads the deletions of the store that the backup replaces. If that store is lost or
// unreadable, which is a common reason for a restore, it reads those of the newest daily backup, and warns.
func (c restoreCmd) deletions(ctx context.Context, a *app, to store.Options) (store.Deletions, error) {
	if c.Replaces != "" {
		replaced, err := a.namedStore(c.Replaces)
		if err != nil {
			return store.Deletions{}, fmt.Errorf("--replaces: %w", err)
		}
		return store.ReadDeletions(ctx, replaced)
	}
	deletions, err := store.ReadDeletions(ctx, to)
	if errors.Is(err, store.ErrLocked) {
		return deletions, fmt.Errorf("%w; stop the bot before a restore", err)
	}
	if err == nil {
		return deletions, nil
	}
	lastKnown := c.File
	if newest, _ := (backups.Daily{Dir: a.cfg.BackupDir()}).Newest(); newest != "" {
		if known, err := store.ReadDeletions(ctx, store.Options{Path: newest, Log: to.Log}); err == nil {
			deletions, lastKnown = known, newest
		}
	}
	a.log.Warn("no earlier store could be read, so players who were deleted after the backup named here come back; "+
		"to prevent that, name that store or a newer backup with --replaces", "backup", lastKnown, "error", err)
	return deletions, nil
}

// A playerArg is a [store.PlayerID] on the command line.
type playerArg store.PlayerID

func (p *playerArg) UnmarshalText(text []byte) error {
	platform, id, _ := strings.Cut(strings.TrimSpace(string(text)), ":")
	if platform == "" || id == "" {
		return fmt.Errorf("expected a platform and a user's id there, such as telegram:101, not %q", text)
	}
	*p = playerArg(strings.ToLower(platform) + ":" + id)
	return nil
}

// explain rewords the error for an unknown player, and passes on any other.
func (p playerArg) explain(err error) error {
	if errors.Is(err, store.ErrNoPlayer) {
		return fmt.Errorf("the store has no player %s", p)
	}
	return err
}

type exportCmd struct {
	Player playerArg `arg:"" optional:"" help:"Such as telegram:101 or discord:80351110224678912 (default: everyone)."`
}

func (c exportCmd) Run(ctx context.Context, a *app) error {
	return c.Player.explain(a.withStore(ctx, reading, func(s admin.Store) error {
		return s.Export(ctx, a.out, store.PlayerID(c.Player))
	}))
}

type forgetCmd struct {
	Player playerArg `arg:"" help:"Such as telegram:101 or discord:80351110224678912."`
}

func (c forgetCmd) Run(ctx context.Context, a *app) error {
	err := a.withStore(ctx, writing, func(s admin.Store) error { return s.Forget(ctx, store.PlayerID(c.Player)) })
	if err != nil {
		return c.Player.explain(err)
	}
	fmt.Fprintf(a.out, "Deleted the data of %s. Backups made before now still hold it, but restore does not bring it back.\n", c.Player)
	return nil
}

type unrankCmd struct {
	Player playerArg `arg:"" help:"Such as telegram:101 or discord:80351110224678912."`
	Undo   bool      `help:"Restore the player to the leaderboards."`
}

// Run accepts an id that the store does not know, since a player who has deleted their data can come back.
func (c unrankCmd) Run(ctx context.Context, a *app) error {
	return a.withStore(ctx, writing, func(s admin.Store) error {
		moved, err := s.Unrank(ctx, store.PlayerID(c.Player), !c.Undo)
		switch {
		case err != nil:
		case c.Undo:
			fmt.Fprintf(a.out, "Put %s back. Entries restored: %d. Entries that moderators removed stay hidden.\n", c.Player, moved)
		default:
			fmt.Fprintf(a.out, "Took %s off every leaderboard, now and in future. Entries hidden: %d.\n", c.Player, moved)
		}
		return err
	})
}
