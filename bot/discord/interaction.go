package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

const (
	// tokenLife is Discord's 15 minutes, less a margin for the way there and back.
	tokenLife = 15*time.Minute - 15*time.Second
	// answerWithin is how long Discord waits for a first answer.
	answerWithin = 3 * time.Second
	// answerGrace is how much longer the bot waits to hear that a first answer has arrived.
	answerGrace = time.Second
	// stallAfter is when an event that is still unanswered is put off.
	stallAfter = 2 * time.Second
	// firstAnswer is the name of the message that an interaction's first answer made or updated.
	firstAnswer chat.MessageID = "@original"
)

// An interaction answers one command or press. Discord takes a single first answer, at the
// callback route, and everything after that at the webhook routes.
type interaction struct {
	adapter        *Adapter
	id, token, app string
	channel        string
	pressed        chat.MessageID // empty for a command
	// canReact is false where the bot is no member.
	canReact bool
	arrived  time.Time

	lock     chan struct{} // lets one call in at a time, and guards the fields below
	stall    *time.Timer
	answered bool
	dead     bool // Discord has disowned the token, or has stopped waiting
	// doubt is the first attempt at an answer that may or may not have arrived.
	doubt answer
	// loading says that the first answer is a placeholder, which the next message replaces.
	loading bool
	// original is the id behind firstAnswer, or empty if that is not known.
	original chat.MessageID
	sent     []chat.MessageID
}

var _ interface {
	chat.Interaction
	chat.Remover
} = (*interaction)(nil)

// An answer tells one attempt at a first answer from another.
type answer struct {
	kind discordgo.InteractionResponseType
	// key is the text of a notice, or the key of a view.
	key string
}

// posts reports whether the answer makes a message.
func (a answer) posts() bool {
	return a.kind == discordgo.InteractionResponseChannelMessageWithSource || a.kind == discordgo.InteractionResponseDeferredChannelMessageWithSource
}

func (a *Adapter) newInteraction(in *incoming) *interaction {
	i := &interaction{
		adapter: a, id: in.ID, token: in.Token, app: in.App, channel: in.channelID(), pressed: in.Message.ID,
		canReact: !in.visiting(), arrived: time.Now(), lock: make(chan struct{}, 1),
	}
	i.lock <- struct{}{}
	defer i.leave()
	i.stall = time.AfterFunc(stallAfter, func() {
		if s := a.session.Load(); s != nil {
			s.stalls.Push(i.id, i.putOff) // With no room, its turn would have come too late.
		}
	})
	return i
}

func (i *interaction) Expires() time.Time { return i.arrived.Add(tokenLife) }

// late reports whether a first answer would no longer count.
func (i *interaction) late() bool { return time.Since(i.arrived) >= answerWithin }

func (i *interaction) Acknowledge(ctx context.Context, notice string) error {
	if err := i.enter(ctx); err != nil {
		return err
	}
	defer i.leave()
	switch {
	case notice != "":
		return i.notify(ctx, notice)
	case i.answered, i.pressed == "": // A command has no silent answer.
		return nil
	default:
		_, err := i.answerFirst(ctx, answer{kind: discordgo.InteractionResponseDeferredMessageUpdate}, nil)
		return err
	}
}

func (i *interaction) notify(ctx context.Context, notice string) error {
	m := i.adapter.compose(chat.View{Text: notice})
	m.Flags = discordgo.MessageFlagsEphemeral
	this := answer{discordgo.InteractionResponseChannelMessageWithSource, notice}
	if !i.answered {
		taken, err := i.answerFirst(ctx, this, m)
		// With no doubt of ours, it was an earlier delivery of the event that was answered.
		if taken || err != nil || i.doubt == (answer{}) {
			return err
		}
	}
	if i.doubt == this { // The earlier attempt at this notice did arrive.
		i.doubt = answer{}
		return nil
	}
	_, err := i.followUp(ctx, m)
	return err
}

func (i *interaction) Send(ctx context.Context, v chat.View) (chat.MessageID, error) {
	if err := i.enter(ctx); err != nil {
		return "", err
	}
	defer i.leave()
	m := i.adapter.compose(v)
	if m.Flags = quietness(v); v.Private {
		m.Flags = discordgo.MessageFlagsEphemeral
	}
	id, err := i.send(ctx, answer{discordgo.InteractionResponseChannelMessageWithSource, v.Key}, m)
	if err != nil {
		return "", err
	}
	i.sent = append(i.sent, id)
	i.showArrows(id, v)
	return id, nil
}

func (i *interaction) send(ctx context.Context, this answer, m *message) (chat.MessageID, error) {
	if !i.answered {
		if taken, err := i.answerFirst(ctx, this, m); taken || err != nil {
			return i.original, err
		}
	}
	if i.doubt == this { // An earlier attempt at this very message may have been the first answer.
		if err := i.learnOriginal(ctx); err != nil {
			return "", err
		}
		if i.original != i.pressed {
			if _, err := i.write(ctx, http.MethodPatch, firstAnswer, m); err != nil {
				return "", err
			}
			i.doubt = answer{}
			return i.original, nil
		}
	}
	return i.followUp(ctx, m)
}

func (i *interaction) Edit(ctx context.Context, id chat.MessageID, v chat.View) error {
	if err := i.enter(ctx); err != nil {
		return err
	}
	defer i.leave()
	if err := i.edit(ctx, id, i.adapter.compose(v)); err != nil {
		return err
	}
	i.showArrows(id, v)
	return nil
}

func (i *interaction) edit(ctx context.Context, id chat.MessageID, m *message) error {
	if id != "" && id == i.pressed && !i.answered {
		if taken, err := i.answerFirst(ctx, answer{kind: discordgo.InteractionResponseUpdateMessage}, m); taken || err != nil {
			return err
		}
	}
	id, err := i.reach(ctx, id)
	if err == nil {
		_, err = i.write(ctx, http.MethodPatch, id, m)
	}
	return err
}

func (i *interaction) Remove(ctx context.Context, id chat.MessageID) error {
	if err := i.enter(ctx); err != nil {
		return err
	}
	defer i.leave()
	if i.pressed != "" && !i.answered {
		if _, err := i.answerFirst(ctx, answer{kind: discordgo.InteractionResponseDeferredMessageUpdate}, nil); err != nil {
			return err
		}
	}
	id, err := i.reach(ctx, id)
	if err != nil {
		return err
	}
	if i.dead || time.Now().After(i.Expires()) {
		return chat.ErrExpired
	}
	_, err = i.adapter.rest.do(ctx, i.webhook(http.MethodDelete, id))
	return i.noteDeath(err)
}

// reach returns the name that the webhook routes have for a message.
func (i *interaction) reach(ctx context.Context, id chat.MessageID) (chat.MessageID, error) {
	if id != "" && id == i.pressed {
		if err := i.learnOriginal(ctx); err != nil {
			return "", err
		}
	}
	switch {
	case id != "" && id == i.original:
		return firstAnswer, nil
	case !slices.Contains(i.sent, id):
		return "", fmt.Errorf("%w: it does not reach that message", chat.ErrExpired)
	}
	return id, nil
}

func (i *interaction) showArrows(id chat.MessageID, v chat.View) {
	if i.canReact && !v.Private {
		i.adapter.reactions.showArrows(i.channel, id, v.Arrows)
	}
}

// putOff keeps the token alive for an answer that is slow in coming.
func (i *interaction) putOff(ctx context.Context) {
	kind := discordgo.InteractionResponseDeferredMessageUpdate
	if i.pressed == "" {
		kind = discordgo.InteractionResponseDeferredChannelMessageWithSource
	}
	if i.late() || i.enter(ctx) != nil {
		return
	}
	defer i.leave()
	if i.answered || i.dead {
		return
	}
	if _, err := i.answerFirst(ctx, answer{kind: kind}, nil); err != nil {
		// The core reports the answer that fails for want of this one.
		i.adapter.log.Debug("could not put off a slow answer on Discord", "err", err)
	}
}

// followUp posts a message after the first answer.
func (i *interaction) followUp(ctx context.Context, m *message) (chat.MessageID, error) {
	if !i.loading {
		return i.write(ctx, http.MethodPost, "", m)
	}
	if m.Flags&discordgo.MessageFlagsEphemeral == 0 {
		id, err := i.write(ctx, http.MethodPatch, firstAnswer, m)
		if err == nil {
			i.loading, i.original = false, id
		}
		return id, err
	}
	// The placeholder is public, and so would be a message that took its place.
	_, err := i.adapter.rest.do(ctx, i.webhook(http.MethodDelete, firstAnswer))
	if err != nil && !errors.Is(err, chat.ErrGone) {
		return "", i.noteDeath(err)
	}
	i.loading = false
	return i.write(ctx, http.MethodPost, "", m)
}

func (i *interaction) enter(ctx context.Context) error {
	select {
	case i.lock <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (i *interaction) leave() { <-i.lock }
