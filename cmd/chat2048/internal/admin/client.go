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
func (c *Client) Backup(ctx context.Context, file string) error {
	draft, err := os.CreateTemp(filepath.Dir(file), filepath.Base(file)+".*.tmp")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(c.call(ctx, "backup", "", draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), file)
}

// Check implements [Store].
func (c *Client) Check(ctx context.Context) (store.Report, error) {
	var body bytes.Buffer
	var report store.Report
	err := c.call(ctx, "check", "", &body)
	if err == nil {
		err = json.Unmarshal(body.Bytes(), &report)
	}
	return report, err
}

// Export implements [Store].
func (c *Client) Export(ctx context.Context, w io.Writer, only store.PlayerID) error {
	return c.call(ctx, "export", only, w)
}

// Forget implements [Store].
func (c *Client) Forget(ctx context.Context, player store.PlayerID) error {
	return c.call(ctx, "forget", player, io.Discard)
}

func (c *Client) call(ctx context.Context, command string, player store.PlayerID, body io.Writer) error {
	// The host is never looked up: the transport dials the socket.
	target := "http://localhost/" + command + "?player=" + url.QueryEscape(string(player))
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, target, nil)
	if err != nil {
		return err
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return fmt.Errorf("the serving bot did not answer: %w", errors.Unwrap(err))
	}
	defer resp.Body.Close()
	switch resp.StatusCode {
	case http.StatusOK:
	case http.StatusGone:
		return store.ErrNoPlayer
	default:
		reason, _ := io.ReadAll(io.LimitReader(resp.Body, 4<<10)) // half a reason is better than none
		return fmt.Errorf("the serving bot says: %s", bytes.TrimSpace(reason))
	}
	digest := sha256.New()
	if _, err := io.Copy(io.MultiWriter(body, digest), resp.Body); err != nil {
		return fmt.Errorf("copy from the serving bot: %w", err)
	}
	if want := resp.Header.Get(digestHeader); want != "" && want != hex.EncodeToString(digest.Sum(nil)) {
		return errors.New("the copy from the serving bot does not match its checksum")
	}
	return nil
}
