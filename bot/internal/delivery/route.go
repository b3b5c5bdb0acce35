package delivery

import (
	"context"
	"errors"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/store"
)

// A route is the way to one platform: what boards and messages share.
type route struct {
	Options
	traits chat.Traits
	pacer  *pacer
	// drawing bounds the pictures that are drawn at once.
	drawing chan struct{}
}

// A Destination is a place, with what it takes to write there.
type Destination struct {
	id      store.ChatID
	place   chat.Place
	private bool
	// shut says that only an interaction can write there.
	shut bool
}

// To returns the destination of a topic in a chat.
func To(c *store.Chat, topic string) Destination {
	return Destination{
		id:      c.ID,
		place:   chat.Place{Chat: c.Address, Topic: topic, Embedded: c.Embedded},
		private: c.Private,
		shut:    c.Visiting || c.Refusing,
	}
}

// paces returns the chat's pace, and then the platform's.
func (r *route) paces(to Destination) [2]store.Pace {
	own, overall := r.traits.GroupPace, r.traits.OverallPace
	if !r.Pacing {
		own, overall = chat.Pace{}, chat.Pace{}
	} else if to.private {
		own = r.traits.PrivatePace
	}
	return [2]store.Pace{
		{Name: r.traits.Qualify("chat:" + to.place.Chat), Every: own.Every, Burst: own.Burst},
		{Name: r.traits.Qualify("all chats"), Every: overall.Every, Burst: overall.Burst},
	}
}

// write makes one attempt to send a message, or to replace one, through the interaction if there is one.
func (r *route) write(ctx context.Context, to Destination, through chat.Interaction, replaces chat.MessageID, v chat.View) (chat.MessageID, error) {
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()
	switch {
	case through != nil && replaces != "":
		return replaces, through.Edit(ctx, replaces, v)
	case through != nil:
		return through.Send(ctx, v)
	case replaces != "":
		return replaces, r.Platform.Edit(ctx, to.place, replaces, v)
	default:
		return r.Platform.Send(ctx, to.place, v)
	}
}

// finish draws a draft's picture.
func (r *route) finish(d Draft) chat.View {
	if d.Picture != nil {
		r.drawing <- struct{}{}
		defer func() { <-r.drawing }()
		d.File = d.Picture()
	}
	return d.View
}

// learn keeps what a failed write says about the chat.
// The limits and refusals that an interaction meets are its own, and say nothing of the chat.
func (r *route) learn(ctx context.Context, to Destination, failure error, throughInteraction bool) {
	if flood, ok := errors.AsType[*chat.FloodError](failure); ok {
		r.Metrics.floods.WithLabelValues(r.traits.Name).Inc()
		paces := r.paces(to)
		if flood.Overall {
			paces[0] = paces[1]
		}
		if !throughInteraction {
			r.Store.Pause(ctx, paces[0].Name, flood.RetryAfter)
		}
	} else if moved, ok := errors.AsType[*chat.MovedError](failure); ok {
		r.amendChat(ctx, to, func(tx *games.Tx, c *store.Chat) { tx.MoveChat(c, moved.To, store.ChatID(r.traits.Qualify(moved.To))) })
	} else if denied, ok := errors.AsType[*chat.NoPicturesError](failure); ok {
		r.amendChat(ctx, to, func(_ *games.Tx, c *store.Chat) { c.NoPictures = denied.Permission })
	} else if errors.Is(failure, chat.ErrRefused) && !throughInteraction {
		r.amendChat(ctx, to, func(_ *games.Tx, c *store.Chat) { c.Refusing = true })
	}
}

func (r *route) amendChat(ctx context.Context, to Destination, change func(*games.Tx, *store.Chat)) {
	err := r.Games.Update(ctx, func(tx *games.Tx) {
		if c := tx.Chat(to.id); c != nil {
			change(tx, c)
			tx.SaveChat(c)
		}
	})
	if err != nil {
		r.Log.Warn("could not save what a chat refused", "chat", to.id, "error", err)
	}
}

// isFinal reports whether the same write would fail again.
func isFinal(err error) bool {
	return errors.Is(err, chat.ErrGone) || errors.Is(err, chat.ErrRefused) || errors.Is(err, chat.ErrClosed) ||
		errors.Is(err, chat.ErrRejected) || errors.Is(err, chat.ErrExpired)
}
