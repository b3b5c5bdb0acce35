package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"golang.org/x/sync/errgroup"

	"chat2048/bot"
	"chat2048/bot/web"
	"chat2048/cmd/chat2048/internal/admin"
	"chat2048/cmd/chat2048/internal/backups"
	"chat2048/cmd/chat2048/internal/httpd"
	"chat2048/store"
)

// startCmd runs when no command is given.
type startCmd struct{}

func (startCmd) Run(ctx context.Context, a *app) error { return a.serve(ctx) }

type serveCmd struct {
	Hold bool `help:"After an error that no restart can mend, wait to be stopped. For supervisors that restart on any exit status, such as Docker."`
}

func (serveCmd) Run(ctx context.Context, a *app) error {
	if !a.cfg.HasToken() {
		return needsOperator{errors.New("no token: set telegram.token or discord.token (CHAT2048_TELEGRAM_TOKEN, CHAT2048_DISCORD_TOKEN), or run chat2048 alone to play on a local page")}
	}
	return a.serve(ctx)
}

// serve runs the bot until ctx ends, and then returns nil.
func (a *app) serve(ctx context.Context) (err error) {
	platforms, err := a.newPlatforms()
	if err != nil {
		return needsOperator{err}
	}
	metrics := newMetrics()
	where, err := a.storeOptions()
	if err != nil {
		return needsOperator{err}
	}
	where.OnCommit = metrics.observeCommit
	s, err := store.Open(ctx, where)
	if err != nil {
		if ctx.Err() != nil {
			return nil
		}
		return markStoreError(err)
	}
	defer func() { err = errors.Join(err, s.Close()) }()

	options := a.botOptions(s)
	options.Metrics = metrics.registry
	b, err := bot.New(options)
	if err != nil {
		return err
	}
	platforms.addTo(b)

	ctx, services := newServices(ctx, a)
	defer func() { err = errors.Join(err, services.stop()) }()
	if err := services.serveHTTP("ops.listen", a.cfg.Ops.Listen, opsHandler(b, metrics)); err != nil {
		return err
	}
	if err := services.serveHTTP("webhook.listen", a.cfg.Webhook.Listen, platforms.webhooks); err != nil {
		return err
	}
	if !s.Shared() {
		services.serveAdmin(localStore{s, b})
	}
	if a.cfg.HasToken() {
		if err := services.serveApp(b); err != nil {
			return err
		}
	} else {
		l, err := a.addLocalPage(b, services)
		if err != nil {
			return err
		}
		defer l.Close()
	}
	daily := a.dailyBackups(s)
	if options.BackupDays > 0 {
		daily.Backup = s.Backup
		metrics.watchBackups(daily)
	}
	services.group.Go(func() error { daily.Run(ctx); return nil })

	release, _ := buildVersion()
	a.log.Info("started", "version", release, "store", storeName(where))
	if err := b.Run(ctx); err != nil {
		return needsOperator{err} // the adapters retry every error that can go away
	}
	a.log.Info("stopped")
	return nil
}

// dailyBackups returns a schedule that deletes old copies of the store. It makes no backups until the caller sets Backup.
func (a *app) dailyBackups(s *store.Store) backups.Daily {
	// After a move to PostgreSQL, the copies of the former file still have to expire. But if another bot is serving that
	// file, the copies are left for that bot to expire.
	path := a.cfg.Store.Path
	if s.Shared() {
		if _, err := admin.Dial(path); err == nil {
			path = ""
		}
	}
	daily := backups.Daily{Days: a.cfg.CopyDays(), Log: a.log, ExpireOthers: s.DropOldTables}
	if path != "" {
		daily.Dir = a.cfg.BackupDir()
		daily.ExpireOthers = func(ctx context.Context, maxAge time.Duration) ([]string, error) {
			files, filesErr := store.RemoveOldCopies(path, maxAge)
			tables, tablesErr := s.DropOldTables(ctx, maxAge)
			return append(files, tables...), errors.Join(filesErr, tablesErr)
		}
	}
	return daily
}

// addLocalPage gives the bot the local chat page as its platform. The caller closes the listener.
func (a *app) addLocalPage(b *bot.Bot, s *services) (net.Listener, error) {
	swipeApp, err := s.startApp(b, "")
	if err != nil {
		return nil, err
	}
	l, err := listen("web.listen", a.cfg.Web.Listen)
	if err != nil {
		return nil, err
	}
	page, err := web.New(web.Options{Listener: l, App: swipeApp, Log: a.log})
	if err != nil {
		l.Close()
		return nil, err
	}
	b.Add(page)
	fmt.Fprintf(a.out, "No token is set, so this is a local game. Play at http://%s and stop with Ctrl-C.\n", reachable(l.Addr().String()))
	return l, nil
}

// services runs the HTTP servers and the backups beside the bot. They stop after the bot does, so that a webhook
// request whose press is committed during the shutdown still gets its answer.
type services struct {
	app   *app
	group *errgroup.Group
	// botCtx ends when the bot begins to stop. ctx ends once it has stopped.
	botCtx, ctx context.Context
	cancel      context.CancelFunc
}

// newServices also returns the bot's context, which ends with ctx or when a service fails.
func newServices(ctx context.Context, a *app) (context.Context, *services) {
	group, botCtx := errgroup.WithContext(ctx)
	botCtx, stopBot := context.WithCancel(botCtx)
	servicesCtx, stopServices := context.WithCancel(context.WithoutCancel(ctx))
	return botCtx, &services{app: a, group: group, botCtx: botCtx, ctx: servicesCtx, cancel: func() { stopBot(); stopServices() }}
}

func (s *services) stop() error {
	s.cancel()
	return s.group.Wait()
}

// serveHTTP serves h on the address that a setting gives. It does nothing if the address is empty.
func (s *services) serveHTTP(setting, address string, h http.Handler) error {
	if address == "" {
		return nil
	}
	l, err := listen(setting, address)
	if err != nil {
		return err
	}
	s.app.log.Info("listening", "setting", setting, "address", l.Addr().String())
	s.group.Go(func() error { return httpd.Serve(s.ctx, l, h, s.app.log) })
	return nil
}

// serveAdmin opens the admin socket. A failure is only logged, since the game works without the socket.
func (s *services) serveAdmin(local admin.Store) {
	warn := func(err error) {
		if err != nil {
			s.app.log.Warn("no admin socket: backup, check, export, forget and unrank work only once the bot has stopped", "error", err)
		}
	}
	server, err := admin.Listen(s.app.cfg.Store.Path, local, s.app.log)
	warn(err)
	if err == nil {
		s.group.Go(func() error { warn(server.Run(s.ctx)); return nil })
	}
}

func listen(setting, address string) (net.Listener, error) {
	l, err := net.Listen("tcp", address)
	if err != nil {
		return nil, fmt.Errorf("%w; choose another address with %s", err, setting)
	}
	return l, nil
}

// reachable turns an address to listen on into one that this machine can connect to.
func reachable(address string) string {
	host, port, err := net.SplitHostPort(address)
	if err == nil && (host == "" || net.ParseIP(host).IsUnspecified()) {
		return net.JoinHostPort("127.0.0.1", port)
	}
	return address
}
