package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"

	"chat2048/store"
)

// A Client is a [Store] that sends each call to the running bot.
type Client struct {
	http http.Client
}

// Dial finds the bot that is serving a store file, and fails if there is none.
func Dial(storeFile string) (*Client, error) {
	socket := socketPath(storeFile)
	conn, err := dial(socket)
	if err != nil {
		return nil, err
	}
	conn.Close()
	return &Client{http.Client{Transport: &http.Transport{
		DisableKeepAlives: true,
		DialContext:       func(context.Context, string, string) (net.Conn, error) { return dial(socket) },
	}}}, nil
}

// Backup downloads a copy of the store. It replaces file only once the whole copy has arrived.
func (c *Client) Backup(ctx context.Context, file string) (leftOut int, err error) {
	draft, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*.tmp")
	if err != nil {
		return 0, err
	}
	defer os.Remove(draft.Name())
	header, err := c.call(ctx, "backup", "", draft)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return 0, err
	}
	leftOut, _ = strconv.Atoi(header.Get(leftOutHeader)) // absent means none
	return leftOut, os.Rename(draft.Name(), file)
}

// Check implements [Store].
func (c *Client) Check(ctx context.Context) (report store.Report, err error) {
	err = c.callJSON(ctx, "check", "", &report)
	return report, err
}

// Export implements [Store].
func (c *Client) Export(ctx context.Context, w io.Writer, only store.PlayerID) error {
	_, err := c.call(ctx, "export", only, w)
	return err
}

// Forget implements [Store].
func (c *Client) Forget(ctx context.Context, player store.PlayerID) error {
	_, err := c.call(ctx, "forget", player, io.Discard)
	return err
}

// Unrank implements [Store].
func (c *Client) Unrank(ctx context.Context, player store.PlayerID, off bool) (moved int, err error) {
	command := "rerank"
	if off {
		command = "unrank"
	}
	err = c.callJSON(ctx, command, player, &moved)
	return moved, err
}

func (c *Client) callJSON(ctx context.Context, command string, player store.PlayerID, answer any) error {
	var body bytes.Buffer
	if _, err := c.call(ctx, command, player, &body); err != nil {
		return err
	}
	return json.Unmarshal(body.Bytes(), answer)
}

// call sends a command to the bot, and copies the answer to body.
func (c *Client) call(ctx context.Context, command string, player store.PlayerID, body io.Writer) (http.Header, error) {
	// The host is never looked up: the transport dials the socket.
	target := "http://localhost/" + command + "?player=" + url.QueryEscape(string(player))
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, nil)
	if err != nil {
		return nil, err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return nil, fmt.Errorf("the serving bot did not answer: %w", errors.Unwrap(err))
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
	case http.StatusGone:
		return nil, store.ErrNoPlayer
	default:
		reason, _ := io.ReadAll(io.LimitReader(resp.Body, 4<<10)) // a partial message is still useful
		return nil, fmt.Errorf("the serving bot says: %s", bytes.TrimSpace(reason))
	}
	// The server sends a Content-Length, so a body that is cut short is an error here.
	if _, err := io.Copy(body, resp.Body); err != nil {
		return nil, fmt.Errorf("copy from the serving bot: %w", err)
	}
	return resp.Header, nil
}
