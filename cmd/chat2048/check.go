package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"chat2048/cmd/chat2048/internal/admin"
)

const tokenTimeout = 20 * time.Second

type checkCmd struct{}

// Run checks the store, the tokens and the app. It goes on after a failure, so that one run shows every problem.
func (checkCmd) Run(ctx context.Context, a *app) error {
	storeErr := a.checkStore(ctx)
	p, err := a.newPlatforms()
	if err != nil {
		return errors.Join(storeErr, err)
	}
	return errors.Join(storeErr,
		a.checkToken(ctx, "telegram", p.telegram != nil, p.telegram),
		a.checkToken(ctx, "discord", p.discord != nil, p.discord),
		a.checkApp(ctx, p))
}

func (a *app) checkStore(ctx context.Context) error {
	where, err := a.storeOptions()
	if err != nil {
		return err
	}
	if _, err := os.Stat(where.Path); where.URL == "" && errors.Is(err, fs.ErrNotExist) {
		fmt.Fprintf(a.out, "store: %s does not exist yet, and the first start will create it\n", where.Path)
		return nil
	}
	return a.withStore(ctx, reading, func(s admin.Store) error {
		report, err := s.Check(ctx)
		if err != nil {
			return err
		}
		fmt.Fprintf(a.out, "store: %s (games %d, players %d, chats %d, damaged %d)\n",
			storeName(where), report.Games, report.Players, report.Chats, len(report.Damaged))
		for _, damage := range report.Damaged {
			fmt.Fprintln(a.out, "  damaged:", damage)
		}
		if len(report.Damaged) > 0 {
			return errors.New("the store is damaged: to drop just the damage, make a new backup and restore that")
		}
		return nil
	})
}

type tokenChecker interface {
	Check(ctx context.Context) (name string, inviteLinks []string, err error)
}

func (a *app) checkToken(ctx context.Context, platform string, hasToken bool, adapter tokenChecker) error {
	if !hasToken {
		fmt.Fprintf(a.out, "%s: no token\n", platform)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	name, links, err := adapter.Check(ctx)
	if err != nil {
		return fmt.Errorf("verify %s.token: %w", platform, err)
	}
	fmt.Fprintf(a.out, "%s: the token is good, and belongs to %s\n", platform, name)
	for _, link := range links {
		fmt.Fprintln(a.out, "  invite:", link)
	}
	return nil
}
