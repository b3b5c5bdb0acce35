package delivery

import (
	"context"
	"time"

	"chat2048/bot/internal/chat"
)

// A slot holds at most one message, such as a player's menu in a place. Posting a message in the slot
// removes the previous message.
type slot struct {
	place chat.Place
	name  string
}

// An occupant is the message in a slot, with the event that it answered.
type occupant struct {
	*Origin
	message chat.MessageID
	// hidden says that only the event's interaction can remove the message.
	hidden bool
}

// fillSlot puts a message into the named slot, and removes the slot's previous message. It does
// nothing if the name is empty.
func (ob *outbox) fillSlot(o *Origin, name string, m chat.MessageID, private bool) {
	if name == "" {
		return
	}
	key := slot{o.To.place, name}
	old, taken := ob.slots.Peek(key)
	ob.slots.Add(key, occupant{o, m, o.interaction != nil && (private || o.To.closed)})
	if taken && old.message != m {
		ob.removeOccupant(old)
	}
}

// emptySlot removes a slot's message, if it has one.
func (ob *outbox) emptySlot(key slot) {
	if old, taken := ob.slots.Peek(key); taken && ob.slots.Remove(key) {
		ob.removeOccupant(old)
	}
}

func (ob *outbox) removeOccupant(old occupant) {
	if remover, ok := old.interaction.(chat.Remover); ok && time.Now().Before(old.interaction.Expires()) {
		ob.forEvent(old.Origin, func(ctx context.Context) {
			ctx, cancel := context.WithTimeout(ctx, callDeadline)
			defer cancel()
			ob.noteRemoval(old.To, remover.Remove(ctx, old.message))
		})
	} else if !old.hidden {
		ob.retire(old.To, old.message)
	}
}

// clearSlot takes the pressed message out of its slot, so that the next message does not remove it.
func (ob *outbox) clearSlot(o *Origin, name string) {
	if old, _ := ob.slots.Peek(slot{o.To.place, name}); old.message == o.pressed {
		ob.slots.Remove(slot{o.To.place, name})
	}
}

// MenuSlot is the slot of a menu that everyone in its place sees. Pressing any of its buttons removes it.
const MenuSlot = "menu"

func (ob *outbox) closeMenu(o *Origin) {
	key := slot{o.To.place, MenuSlot}
	if menu, ok := ob.slots.Peek(key); ok && menu.message == o.pressed && ob.slots.Remove(key) {
		ob.retire(o.To, o.pressed)
	}
}

// retire removes a message that has been replaced.
func (ob *outbox) retire(to Destination, old chat.MessageID) {
	ob.queued(ob.chats.Push(chatLane{chat: to.place.Chat}, func(ctx context.Context) {
		ob.noteRemoval(to, ob.writeWithRetry(ctx, message{to: to}, false, func(ctx context.Context, to Destination) error {
			ctx, cancel := context.WithTimeout(ctx, callDeadline)
			defer cancel()
			return ob.Platform.Retire(ctx, to.place, old)
		}))
	}), to)
}

func (ob *outbox) noteRemoval(from Destination, err error) {
	if err != nil {
		ob.Log.Debug("could not remove a message", "chat", from.id, "error", err)
	}
}
