package gateway

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/gorilla/websocket"
)

// dial opens a WebSocket. The library heeds a context's deadline but not its cancellation
// while it waits for the upgrade, which would hold up a shutdown.
func dial(ctx context.Context, dialer websocket.Dialer, userAgent, url string) (*websocket.Conn, error) {
	connect, release := dialer.NetDialContext, func() bool { return false }
	dialer.NetDialContext = func(dialCtx context.Context, network, address string) (net.Conn, error) {
		conn, err := connect(dialCtx, network, address)
		if err == nil {
			release = context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	}
	socket, response, err := dialer.DialContext(ctx, url, http.Header{"User-Agent": {userAgent}})
	release()
	if response != nil {
		_ = response.Body.Close()
	}
	return socket, err
}

func send[Data any](socket *websocket.Conn, op int, data Data) error {
	if err := socket.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return socket.WriteJSON(frame[Data]{Op: op, Data: data})
}
