package gateway

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/gorilla/websocket"
)

// InteractionCreate is the name of the event that makes up nearly all of the bot's traffic.
const InteractionCreate = "INTERACTION_CREATE"

type frame[Data any] struct {
	Op       int    `json:"op"`
	Data     Data   `json:"d"`
	Name     string `json:"t,omitempty"`
	Sequence int64  `json:"s,omitempty"`
}

// A received frame has its data as raw JSON, or already decoded if it is a well-formed interaction.
type received struct {
	frame[json.RawMessage]
	interaction any
}

// decode reads a frame. It decodes an interaction in the same pass, because decoding the
// frame first and its data afterwards would scan every byte twice.
func decode(data []byte, newInteraction func() any) (f received, err error) {
	if bytes.Contains(data, []byte(InteractionCreate)) {
		whole := frame[any]{Data: newInteraction()}
		if json.Unmarshal(data, &whole) == nil && whole.Op == opDispatch && whole.Name == InteractionCreate && whole.Data != nil {
			f.Name, f.Sequence, f.interaction = whole.Name, whole.Sequence, whole.Data
			return f, nil
		}
	}
	err = json.Unmarshal(data, &f.frame)
	return f, err
}

func send[Data any](socket *websocket.Conn, op int, data Data) error {
	if err := socket.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	return socket.WriteJSON(frame[Data]{Op: op, Data: data})
}
