package delivery

import (
	"context"
	"errors"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// A sender makes single writes to one platform. The painter and the outbox share it.
type sender struct {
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
	// closed says that the bot may not post there, so that only an interaction can write.
	closed bool
}

// To returns the destination of a topic in a chat.
func To(c *store.Chat, topic string) Destination {
	return Destination{
		id:      c.ID,
		place:   chat.Place{Chat: c.Address, Topic: topic, Embedded: c.Embedded},
		private: c.Private,
		closed:  c.Visiting || c.Refusing,
	}
}

// paces returns the chat's rate limit, and then the platform's overall limit.
func (s *sender) paces(to Destination) [2]store.Pace {
	own, overall := s.traits.GroupPace, s.traits.OverallPace
	if !s.Pacing {
		own, overall = chat.Pace{}, chat.Pace{}
	} else if to.private {
		own = s.traits.PrivatePace
	}
	return [2]store.Pace{
		{Name: s.traits.Qualify("chat:" + to.place.Chat), Every: own.Every, Burst: own.Burst},
		{Name: s.traits.Qualify("all chats"), Every: overall.Every, Burst: overall.Burst},
	}
}

// write makes one attempt to send a message, or to replace one, through the interaction if there is one.
func (s *sender) write(ctx context.Context, to Destination, through chat.Interaction, replaces chat.MessageID, v chat.View) (chat.MessageID, error) {
	ctx, cancel := context.WithTimeout(ctx, callDeadline)
	defer cancel()
	switch {
	case through != nil && replaces != "":
		return replaces, through.Edit(ctx, replaces, v)
	case through != nil:
		return through.Send(ctx, v)
	case replaces != "":
		return replaces, s.Platform.Edit(ctx, to.place, replaces, v)
	default:
		return s.Platform.Send(ctx, to.place, v)
	}
}

// draw draws a draft's picture.
func (s *sender) draw(d chat.Draft) chat.View {
	if d.Picture != nil {
		s.drawing <- struct{}{}
		defer func() { <-s.drawing }()
		d.File = d.Picture()
	}
	return d.View
}

// noteFailure stores what a failed write says about the chat. A rate limit or a refusal of an
// interaction applies only to that interaction, and says nothing of the chat.
func (s *sender) noteFailure(ctx context.Context, to Destination, failure error, throughInteraction bool) {
	if flood, ok := errors.AsType[*chat.FloodError](failure); ok {
		s.Metrics.rateLimited.WithLabelValues(s.traits.Name).Inc()
		paces := s.paces(to)
		if flood.Overall {
			paces[0] = paces[1]
		}
		if !throughInteraction {
			s.Store.Pause(ctx, paces[0].Name, flood.RetryAfter)
		}
	} else if moved, ok := errors.AsType[*chat.MovedError](failure); ok {
		s.updateChat(ctx, to, func(tx *ledger.Tx, c *store.Chat) { tx.MoveChat(c, moved.To, store.ChatID(s.traits.Qualify(moved.To))) })
	} else if denied, ok := errors.AsType[*chat.NoPicturesError](failure); ok {
		s.updateChat(ctx, to, func(_ *ledger.Tx, c *store.Chat) { c.NoPictures = denied.Permission })
	} else if errors.Is(failure, chat.ErrRefused) && !throughInteraction {
		s.updateChat(ctx, to, func(_ *ledger.Tx, c *store.Chat) { c.Refusing = true })
	}
}

func (s *sender) updateChat(ctx context.Context, to Destination, change func(*ledger.Tx, *store.Chat)) {
	err := s.Ledger.Update(ctx, func(tx *ledger.Tx) {
		if c := tx.Chat(to.id); c != nil {
			change(tx, c)
			tx.SaveChat(c)
		}
	})
	if err != nil {
		s.Log.Warn("could not save what a chat refused", "chat", to.id, "error", err)
	}
}

// isFinal reports whether the same write would fail again.
func isFinal(err error) bool {
	return errors.Is(err, chat.ErrGone) || errors.Is(err, chat.ErrRefused) || errors.Is(err, chat.ErrClosed) ||
		errors.Is(err, chat.ErrRejected) || errors.Is(err, chat.ErrExpired)
}
