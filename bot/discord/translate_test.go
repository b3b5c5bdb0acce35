package discord

import (
	"encoding/json"
	"strings"
	"testing"

	"chat2048/bot/discord/internal/gateway"
	"chat2048/bot/internal/chat"
)

// samplePress has the bulk of a real one, which carries its whole message.
func samplePress() string {
	button := `{"type":2,"id":3,"style":1,"custom_id":"1:m:2x8fq0k1:l","emoji":{"name":"⬅️"}}`
	row := `{"type":1,"id":1,"components":[` + button + "," + button + "," + button + `]}`
	user := `{"id":"80351110224678912","username":"ann","global_name":"Ann","avatar":"8342729096ea3675442027381ff50dfe","public_flags":0}`
	return `{"type":3,"id":"1300000000000000001","application_id":"7000","token":"` + strings.Repeat("t", 200) + `","context":0,
		"guild_id":"1","channel_id":"100","channel":{"id":"100","type":0,"name":"games","topic":null,"position":3},
		"authorizing_integration_owners":{"0":"1"},"app_permissions":"274878024768","locale":"en-GB","guild_locale":"en-US",
		"member":{"user":` + user + `,"roles":["5","6"],"nick":null,"permissions":"2248473465835073"},
		"message":{"id":"9","author":` + user + `,"content":"` + strings.Repeat("<:tile_2:1300000000000000002>", 16) + `",
			"embeds":[],"attachments":[],"components":[` + row + "," + row + `],"interaction_metadata":{"user":` + user + `}},
		"data":{"custom_id":"1:m:2x8fq0k1:l","component_type":2}}`
}

// interactionIn reads an interaction as the gateway does.
func interactionIn(data []byte) gateway.Dispatch {
	in := new(incoming)
	if json.Unmarshal(data, in) != nil {
		return gateway.Dispatch{Name: gateway.InteractionCreate, Data: data}
	}
	return gateway.Dispatch{Name: gateway.InteractionCreate, Interaction: in}
}

// A lastEvent is a core that keeps the newest event.
type lastEvent struct {
	chat.Core
	event *chat.Event
}

func (c *lastEvent) Submit(e chat.Event) <-chan error {
	if in, ok := e.Responder.(*interaction); ok {
		in.deferTimer.Stop()
	}
	c.event = &e
	return nil
}

// offline returns an adapter that is never run, and so makes no request.
func offline(t testing.TB) *Adapter {
	a, err := New(Options{Token: "token", APIURL: "http://127.0.0.1:0"})
	if err != nil {
		t.Fatal(err)
	}
	a.reactions.botID = "7001"
	return a
}

func FuzzEvent(f *testing.F) {
	f.Add([]byte(samplePress()))
	f.Add([]byte(`{"type":2,"id":"1","token":"t","application_id":"2","channel_id":"3","user":{"id":"4"},` +
		`"data":{"name":"2048","options":[{"type":1,"name":"duel","options":[{"type":6,"value":"5"},{"type":4,"value":3}]}]}}`))
	f.Add([]byte(`{"user_id":"4","channel_id":"3","message_id":"9","message_author_id":"7001","emoji":{"name":"⬆"}}`))
	a := offline(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		core := &lastEvent{}
		a.dispatch(core, interactionIn(data))
		a.dispatch(core, gateway.Dispatch{Name: "MESSAGE_REACTION_ADD", Data: data})
		if e := core.event; e != nil && e.Kind != chat.Unreadable && (e.Kind == 0 || e.ID == "" || e.Chat.ID == "" || e.User.ID == "" || (e.Kind == chat.Typed) != (e.Message == "")) {
			t.Errorf("an event with parts missing was passed on: %+v", e)
		}
	})
}

// BenchmarkPress is the adapter's own share of a press: reading it, and encoding the redraw.
func BenchmarkPress(b *testing.B) {
	arrow := chat.Button{Emoji: "⬅️", Data: "1:m:2x8fq0k1:l", Style: chat.Primary}
	text := chat.View{Grid: strings.Repeat("   2    4    8   16\n", 4), Text: "Score 1,234 · Moves 56", Buttons: [][]chat.Button{{arrow, arrow, arrow}, {arrow, arrow, arrow}}}
	picture := text
	picture.Grid, picture.File = "", &chat.File{Name: "board.png", Data: make([]byte, 8<<10), Description: "Row 1: 2, 4, 8, 16"}
	for name, view := range map[string]chat.View{"text": text, "picture": picture} {
		b.Run(name, func(b *testing.B) {
			a, core, press := offline(b), &lastEvent{}, []byte(samplePress())
			b.ReportAllocs()
			for b.Loop() {
				a.dispatch(core, interactionIn(press))
				if _, _, err := encode(callback{Data: a.compose(view)}); err != nil || core.event == nil {
					b.Fatal("the press was not translated:", err)
				}
			}
		})
	}
}
