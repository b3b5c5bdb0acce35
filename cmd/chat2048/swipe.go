package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"chat2048/bot"
	swipe "chat2048/bot/app"
)

// visitTimeout is how long check waits for the app's page, and then for its socket.
const visitTimeout = 5 * time.Second

// startApp starts the swipe app and returns its handler. address is its public URL, or "" on the local page.
func (s *services) startApp(b *bot.Bot, address string) (http.Handler, error) {
	server, err := swipe.New(b.ForApp(), swipe.Options{URL: address, Log: s.app.log})
	if err == nil {
		// The app closes its sockets as soon as the bot begins to stop, so that no move arrives after the last
		// redraw.
		s.group.Go(func() error { server.Run(s.botCtx); return nil })
	}
	return server, err
}

// serveApp serves the app on app.listen, for players on Discord and Telegram. It must never run together with the
// local page, where anyone can sign in as any player.
func (s *services) serveApp(b *bot.Bot) error {
	cfg := s.app.cfg
	if cfg.AppURL() == "" {
		if cfg.App.Listen != "" {
			s.app.log.Warn("the app is off until app.url is set")
		}
		return nil
	}
	server, err := s.startApp(b, cfg.AppURL())
	if err != nil {
		return err
	}
	return s.serveHTTP("app.listen", cfg.App.Listen, server)
}

type appChecker interface {
	CheckApp(ctx context.Context) (missing []string, err error)
}

// checkApp prints what the app's set-up still lacks. A missing step is not an error, as the game works without the
// app.
func (a *app) checkApp(ctx context.Context, p platforms) (err error) {
	address := a.cfg.AppURL()
	if address == "" {
		unset := "app.listen and app.url"
		if a.cfg.App.Listen != "" {
			unset = "app.url"
		}
		fmt.Fprintf(a.out, "app: off, except on the local page; to turn it on, set %s\n", unset)
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, tokenTimeout)
	defer cancel()
	var missing []string
	ask := func(platform string, adapter appChecker) {
		lines, failure := adapter.CheckApp(ctx)
		for _, line := range lines {
			missing = append(missing, platform+": "+line)
		}
		if failure != nil {
			err = errors.Join(err, fmt.Errorf("check the app on %s: %w", platform, failure))
		}
	}
	if p.telegram != nil {
		ask("telegram", p.telegram)
	}
	if p.discord != nil {
		ask("discord", p.discord)
	}
	if !a.cfg.HasToken() {
		missing = append(missing, "a token, without which app.listen is not served")
	} else if trouble := visitApp(ctx, address); trouble != nil {
		missing = append(missing, fmt.Sprintf("the page does not come from this address (%v): is the bot serving, and does the proxy lead to app.listen?", trouble))
	} else if trouble := openAppSocket(ctx, address); trouble != nil {
		missing = append(missing, fmt.Sprintf("the page loads, but its WebSocket does not open (%v): the proxy must pass WebSockets on. In nginx, add "+
			`proxy_http_version 1.1; proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection "upgrade";`, trouble))
	}
	fmt.Fprintln(a.out, "app:", address)
	for _, line := range missing {
		fmt.Fprintln(a.out, "  missing:", line)
	}
	if len(missing) == 0 && err == nil {
		fmt.Fprintln(a.out, "  nothing is missing")
	}
	return err
}

// visitApp checks that the address serves the app's page. It follows no redirect, because a Telegram Mini App must
// not be redirected.
func visitApp(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, visitTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return err
	}
	request.Close = true
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	page, err := io.ReadAll(io.LimitReader(response.Body, 64<<10))
	if err == nil && (response.StatusCode != http.StatusOK || !strings.Contains(string(page), "<title>2048</title>")) {
		return fmt.Errorf("something else answers, with %s", response.Status)
	}
	return err
}

// openAppSocket opens the app's WebSocket as its page does. It also pings the bot through it,
// because a proxy may complete the handshake and then pass nothing on.
func openAppSocket(ctx context.Context, address string) error {
	ctx, cancel := context.WithTimeout(ctx, visitTimeout)
	defer cancel()
	page, err := url.Parse(address)
	if err != nil {
		return err
	}
	origin := http.Header{"Origin": {page.Scheme + "://" + page.Host}}
	conn, response, err := websocket.DefaultDialer.DialContext(ctx, "ws"+strings.TrimPrefix(address, "http")+"socket", origin)
	if response != nil {
		defer response.Body.Close()
	}
	if errors.Is(err, websocket.ErrBadHandshake) {
		return fmt.Errorf("the answer is %s", response.Status)
	}
	if err != nil {
		return err
	}
	defer conn.Close()
	context.AfterFunc(ctx, func() { conn.Close() })
	answered := errors.New("the ping was answered") // A handler's error is the way to end a read.
	conn.SetPongHandler(func(string) error { return answered })
	if err := conn.WriteMessage(websocket.PingMessage, nil); err != nil {
		return err
	}
	if _, _, err := conn.ReadMessage(); err != nil && !errors.Is(err, answered) {
		return errors.New("it connects, but nothing passes through it")
	}
	return nil
}
