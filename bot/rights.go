package bot

import (
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// Some actions depend on whether the user is a moderator, which Telegram does not send with an event.
// Such an event is parked while the platform is asked, and so are that user's later events in the place.

type asker struct {
	place store.Place
	user  chat.UserID
}

const (
	lookupDeadline = 5 * time.Second
	maxParked      = 128
)

func (a *arrival) asker() asker { return asker{a.place(), a.User.ID} }

// park sets an event aside while its user's rights, or the membership that the cause names, are looked up.
func (in *intake) park(a *arrival, cause error) {
	in.mu.Lock()
	in.parked[a.asker()] = []*arrival{a}
	in.mu.Unlock()
	in.workers.Go(func(ctx context.Context) {
		found := &arrival{platform: a.platform, Event: chat.Event{Chat: a.Chat, User: a.User, Rights: a.Rights}, lookedUp: true}
		defer in.lanes.Force(a.place(), found)
		if unknown, ok := errors.AsType[*ledger.MembershipUnknownError](cause); ok {
			membership, _ := a.platform.membership(ctx, unknown.Group, a.User.ID) // a failure gives MembershipUnknown
			a.Membership = &membership
			return
		}
		found.Rights = chat.RightsNone
		if a.platform.isModerator(ctx, chat.Place{Chat: a.Chat.ID}, a.User.ID) {
			found.Rights = chat.RightsModerator
		}
	})
}

// isModerator asks the platform. It reports false if the platform cannot tell.
func (p *platform) isModerator(ctx context.Context, in chat.Place, user chat.UserID) bool {
	lookup, ok := p.Adapter.(chat.ModeratorLookup)
	if !ok {
		return false
	}
	ctx, cancel := context.WithTimeout(ctx, lookupDeadline)
	defer cancel()
	moderator, err := lookup.IsModerator(ctx, in, user)
	if err != nil {
		p.bot.log.Warn("could not look up a user's rights", "platform", p.Name, "error", err)
	}
	return moderator && err == nil
}

// unpark returns the events that can be played now, in order. It parks the events that must follow a
// parked event, and brings back the events whose lookup has ended.
func (in *intake) unpark(batch []*arrival) (ready []*arrival) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for _, a := range batch {
		waiting, isParked := in.parked[a.asker()]
		switch {
		case a.lookedUp:
			for _, w := range waiting {
				w.Rights = a.Rights
			}
			ready = append(ready, waiting...)
			delete(in.parked, a.asker())
		case !isParked:
			ready = append(ready, a)
		case len(waiting) < maxParked:
			in.parked[a.asker()] = append(waiting, a)
		default:
			in.failed(a, errNoRoom)
		}
	}
	return ready
}
