package admin

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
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

// A Client is a [Store] that a serving bot holds.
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

// Backup replaces file only with a whole copy.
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
		reason, _ := io.ReadAll(io.LimitReader(resp.Body, 4<<10)) // half a reason is better than none
		return nil, fmt.Errorf("the serving bot says: %s", bytes.TrimSpace(reason))
	}
	digest := sha256.New()
	if _, err := io.Copy(io.MultiWriter(body, digest), resp.Body); err != nil {
		return nil, fmt.Errorf("copy from the serving bot: %w", err)
	}
	if want := resp.Header.Get(digestHeader); want != "" && want != hex.EncodeToString(digest.Sum(nil)) {
		return nil, errors.New("the copy from the serving bot does not match its checksum")
	}
	return resp.Header, nil
}
