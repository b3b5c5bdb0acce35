package gateway

import (
	"bytes"
	"encoding/json"
)

// InteractionCreate names the event that is nearly all of a bot's traffic.
const InteractionCreate = "INTERACTION_CREATE"

type frame[Data any] struct {
	Op       int    `json:"op"`
	Data     Data   `json:"d"`
	Name     string `json:"t,omitempty"`
	Sequence int64  `json:"s,omitempty"`
}

// A received frame has its data either as JSON or, for a sound interaction, decoded.
type received struct {
	frame[json.RawMessage]
	interaction any
}

// decode reads a frame. It decodes an interaction along with it, as reading
// the frame first and its data afterwards would scan every byte twice as often.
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
