package gateway

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/gorilla/websocket"
)

const (
	opDispatch       = 0
	opHeartbeat      = 1
	opIdentify       = 2
	opResume         = 6
	opReconnect      = 7
	opInvalidSession = 9
	opHello          = 10
	opHeartbeatAck   = 11
)

const (
	handshakeTimeout = 30 * time.Second
	writeTimeout     = 10 * time.Second
	// maxFrame is large enough for the description of a very large server.
	maxFrame = 32 << 20
	// keptBuffer is the size above which the read buffer is dropped after use, to free its memory.
	keptBuffer = 64 << 10
)

var (
	errAskedToReconnect = errors.New("asked to reconnect")
	errInvalidSession   = errors.New("the session was refused")
	errSilent           = errors.New("a heartbeat was not acknowledged")
)

type identify struct {
	Token      string           `json:"token"`
	Intents    discordgo.Intent `json:"intents"`
	Shard      [2]int           `json:"shard"`
	Properties properties       `json:"properties"`
}

type properties struct {
	OS      string `json:"os"`
	Browser string `json:"browser"`
	Device  string `json:"device"`
}

type resume struct {
	Token    string `json:"token"`
	Session  string `json:"session_id"`
	Sequence int64  `json:"seq"`
}

// A connection is one WebSocket. After the handshake, only the goroutines in writers write to it.
type connection struct {
	*shard
	socket *websocket.Conn
	end    context.CancelCauseFunc

	writers sync.WaitGroup
	beatNow chan struct{}
	unacked atomic.Bool

	gotHello   bool
	identified bool
	readyAt    time.Time
}

// run serves the connection, and returns why it ended.
func (c *connection) run(ctx context.Context, url string) error {
	alive, end := context.WithCancelCause(ctx)
	defer end(nil)
	c.end = end
	if err := c.dial(alive, url); err != nil {
		return err
	}
	c.writers.Go(func() {
		<-alive.Done()
		if ctx.Err() != nil {
			code := websocket.CloseServiceRestart
			if c.Stopping() {
				code = websocket.CloseNormalClosure // This code ends the session, so it cannot be resumed.
			}
			closeFrame := websocket.FormatCloseMessage(code, "")
			_ = c.socket.WriteControl(websocket.CloseMessage, closeFrame, time.Now().Add(time.Second))
		}
		_ = c.socket.Close()
	})
	end(c.listen(alive))
	c.writers.Wait()
	return context.Cause(alive)
}

func (c *connection) dial(ctx context.Context, url string) error {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	socket, err := c.Dial(ctx, strings.TrimSuffix(url, "/")+"/?v=10&encoding=json")
	if err != nil {
		return err
	}
	c.socket = socket
	socket.SetReadLimit(maxFrame)
	// The default handler would echo a close code of 1000 or 1001, and so destroy the session.
	socket.SetCloseHandler(func(int, string) error { return nil })
	return nil
}

func (c *connection) listen(ctx context.Context) error {
	if err := c.socket.SetReadDeadline(time.Now().Add(handshakeTimeout)); err != nil {
		return err
	}
	var buffer bytes.Buffer
	for {
		_, reader, err := c.socket.NextReader()
		if err != nil {
			return err
		}
		buffer.Reset()
		if buffer.Cap() > keptBuffer {
			buffer = bytes.Buffer{}
		}
		if _, err := buffer.ReadFrom(reader); err != nil {
			return err
		}
		f, err := decode(buffer.Bytes(), c.NewInteraction)
		if err != nil {
			c.Log.Warn("dropped an unreadable frame from Discord's gateway", "bytes", buffer.Len())
			continue
		}
		if err := c.receive(ctx, f); err != nil {
			return err
		}
	}
}

func (c *connection) receive(ctx context.Context, f received) error {
	switch f.Op {
	case opDispatch:
		return c.dispatch(f)
	case opHello:
		return c.handleHello(ctx, f.Data)
	case opHeartbeat:
		select {
		case c.beatNow <- struct{}{}:
		default:
		}
	case opHeartbeatAck:
		c.unacked.Store(false)
	case opReconnect:
		return errAskedToReconnect
	case opInvalidSession:
		if resumable := string(f.Data) == "true"; !resumable {
			c.session = ""
		}
		return errInvalidSession
	}
	return nil
}

// handleHello answers Discord's hello with a resume or an identify, and starts the heartbeats.
func (c *connection) handleHello(ctx context.Context, data []byte) error {
	var hello struct {
		Interval float64 `json:"heartbeat_interval"`
	}
	if json.Unmarshal(data, &hello) != nil || hello.Interval < 1 || c.gotHello {
		return errors.New("an unusable hello")
	}
	c.gotHello = true

	var err error
	if c.session != "" {
		err = send(c.socket, opResume, resume{Token: c.Token, Session: c.session, Sequence: c.sequence.Load()})
	} else {
		c.identified = true
		c.sequence.Store(0)
		err = send(c.socket, opIdentify, identify{
			Token: c.Token, Intents: c.Intents, Shard: [2]int{c.number, c.count},
			Properties: properties{OS: runtime.GOOS, Browser: "chat2048", Device: "chat2048"},
		})
	}
	if err == nil {
		c.writers.Go(func() { c.end(c.beat(ctx, time.Duration(hello.Interval)*time.Millisecond)) })
	}
	return err
}

func (c *connection) dispatch(f received) error {
	if f.Sequence > c.sequence.Load() {
		c.sequence.Store(f.Sequence)
	}
	switch f.Name {
	case "READY":
		var ready struct {
			Session   string `json:"session_id"`
			ResumeURL string `json:"resume_gateway_url"`
		}
		if err := json.Unmarshal(f.Data, &ready); err != nil {
			return fmt.Errorf("read READY: %w", err)
		}
		c.session, c.resumeURL, c.name = ready.Session, ready.ResumeURL, newSessionName()
		c.Handle(Dispatch{Name: f.Name, Session: c.name, Sequence: f.Sequence, Data: f.Data})
		fallthrough
	case "RESUMED":
		c.readyAt, c.inherited = time.Now(), false
		c.up.Store(true)
		c.Log.Info("connected to Discord's gateway", "resumed", !c.identified)
		return c.socket.SetReadDeadline(time.Time{}) // From now on, the heartbeats detect a dead connection.
	default:
		c.Handle(Dispatch{Name: f.Name, Session: c.name, Sequence: f.Sequence, Stale: c.inherited, Data: f.Data, Interaction: f.interaction})
		return nil
	}
}

// beat sends heartbeats until one goes unanswered.
func (c *connection) beat(ctx context.Context, interval time.Duration) error {
	due := time.NewTimer(rand.N(interval))
	defer due.Stop()
	for {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-c.beatNow:
		case <-due.C:
			if c.unacked.Swap(true) {
				return errSilent
			}
			due.Reset(interval)
		}
		var last *int64
		if sequence := c.sequence.Load(); sequence > 0 {
			last = &sequence
		}
		if err := send(c.socket, opHeartbeat, last); err != nil {
			return err
		}
	}
}
