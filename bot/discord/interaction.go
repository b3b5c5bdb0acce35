package discord

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/bwmarrin/discordgo"
	"golang.org/x/sync/semaphore"

	"chat2048/bot/internal/chat"
)

const (
	// tokenLife is the 15 minutes for which Discord accepts an interaction's token, less a margin for network delay.
	tokenLife = 15*time.Minute - 15*time.Second
	// answerWithin is how long Discord waits for a first answer.
	answerWithin = 3 * time.Second
	// answerGrace is how much longer the bot waits to hear that a first answer has arrived.
	answerGrace = time.Second
	// deferAfter is when the adapter asks Discord for more time, if the core has not answered yet.
	deferAfter = 2 * time.Second
	// firstAnswer is what Discord's webhook routes call the message that the first answer posted or updated.
	firstAnswer chat.MessageID = "@original"
)

// An interaction answers one command or press. Discord takes a single first answer, at the
// callback route, and everything after that at the webhook routes.
type interaction struct {
	adapter        *Adapter
	id, token, app string
	channel        string
	pressed        chat.MessageID // empty for a command
	// canReact is false where the bot is not a member.
	canReact bool
	// canLaunch is true where the Activity is sure to run.
	canLaunch bool
	arrived   time.Time

	lock       *semaphore.Weighted // lets one call in at a time, and guards the fields below
	deferTimer *time.Timer
	answered   bool
	expired    bool // Discord has refused the token, or has stopped waiting for a first answer
	// uncertain is the earliest attempt at a first answer that failed in such a way that Discord may have received it.
	uncertain answer
	// loading is true while the first answer is a "thinking" placeholder, which the next message replaces.
	loading bool
	// original is the real id of the message that firstAnswer stands for, or empty if the id is not known.
	original chat.MessageID
	// sent lists the messages that Send has posted.
	sent []chat.MessageID
}

var _ interface {
	chat.Interaction
	chat.Remover
} = (*interaction)(nil)

// An answer identifies an attempt at a first answer, so that a retry of it can be recognised.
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
		canReact: !in.visiting(), arrived: time.Now(), lock: semaphore.NewWeighted(1),
		canLaunch: allowsActivities(in.Channel.Type) && a.activity.runsIn(in.GuildID),
	}
	i.lock.TryAcquire(1) // The timer's function must not read deferTimer before it is set.
	defer i.lock.Release(1)
	i.deferTimer = time.AfterFunc(deferAfter, func() {
		if s := a.session.Load(); s != nil {
			s.deferrals.Push(i.id, i.deferAnswer) // If the queue is full, the request would have been too late anyway.
		}
	})
	return i
}

func (i *interaction) Expires() time.Time { return i.arrived.Add(tokenLife) }

// late reports whether Discord has stopped waiting for a first answer.
func (i *interaction) late() bool { return time.Since(i.arrived) >= answerWithin }

func (i *interaction) Acknowledge(ctx context.Context, notice string) error {
	if err := i.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer i.lock.Release(1)
	switch {
	case notice != "":
		return i.notify(ctx, notice)
	case i.answered, i.pressed == "": // Discord has no way to answer a command without a message.
		return nil
	default:
		_, err := i.answerFirst(ctx, answer{kind: discordgo.InteractionResponseDeferredMessageUpdate}, nil)
		return err
	}
}

func (i *interaction) notify(ctx context.Context, notice string) error {
	m := i.adapter.compose(chat.View{Text: notice})
	m.Flags = discordgo.MessageFlagsEphemeral
	attempt := answer{discordgo.InteractionResponseChannelMessageWithSource, notice}
	if !i.answered {
		taken, err := i.answerFirst(ctx, attempt, m)
		// If none of our attempts can have answered the event, an earlier delivery of it was answered. Do not repeat the notice.
		if taken || err != nil || i.uncertain == (answer{}) {
			return err
		}
	}
	if i.uncertain == attempt { // The earlier attempt at this notice did arrive.
		i.uncertain = answer{}
		return nil
	}
	_, err := i.followUp(ctx, m)
	return err
}

func (i *interaction) Send(ctx context.Context, v chat.View) (chat.MessageID, error) {
	if err := i.lock.Acquire(ctx, 1); err != nil {
		return "", err
	}
	defer i.lock.Release(1)
	m := i.adapter.compose(v)
	m.Flags = notificationFlags(v)
	if v.Private {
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

func (i *interaction) send(ctx context.Context, attempt answer, m *message) (chat.MessageID, error) {
	if !i.answered {
		if taken, err := i.answerFirst(ctx, attempt, m); taken || err != nil {
			return i.original, err
		}
	}
	if i.uncertain == attempt { // An earlier attempt at this message may have arrived. If so, edit it and do not post it twice.
		if err := i.learnOriginal(ctx); err != nil {
			return "", err
		}
		if i.original != i.pressed {
			if _, err := i.write(ctx, http.MethodPatch, firstAnswer, m); err != nil {
				return "", err
			}
			i.uncertain = answer{}
			return i.original, nil
		}
	}
	return i.followUp(ctx, m)
}

func (i *interaction) Edit(ctx context.Context, id chat.MessageID, v chat.View) error {
	if err := i.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer i.lock.Release(1)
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
	id, err := i.webhookID(ctx, id)
	if err == nil {
		_, err = i.write(ctx, http.MethodPatch, id, m)
	}
	return err
}

func (i *interaction) Remove(ctx context.Context, id chat.MessageID) error {
	if err := i.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer i.lock.Release(1)
	if i.pressed != "" && !i.answered {
		if _, err := i.answerFirst(ctx, answer{kind: discordgo.InteractionResponseDeferredMessageUpdate}, nil); err != nil {
			return err
		}
	}
	id, err := i.webhookID(ctx, id)
	if err != nil {
		return err
	}
	if i.expired || time.Now().After(i.Expires()) {
		return chat.ErrExpired
	}
	return i.deleteMessage(ctx, id)
}

// webhookID returns the id under which the webhook routes know a message. It fails if those routes cannot reach the
// message.
func (i *interaction) webhookID(ctx context.Context, id chat.MessageID) (chat.MessageID, error) {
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

// deferAnswer asks Discord for more time, so that the token stays valid while the core is slow.
func (i *interaction) deferAnswer(ctx context.Context) {
	kind := discordgo.InteractionResponseDeferredMessageUpdate
	if i.pressed == "" {
		kind = discordgo.InteractionResponseDeferredChannelMessageWithSource
	}
	if i.late() || i.lock.Acquire(ctx, 1) != nil {
		return
	}
	defer i.lock.Release(1)
	if i.answered || i.expired {
		return
	}
	if _, err := i.answerFirst(ctx, answer{kind: kind}, nil); err != nil {
		// Debug is enough: the real answer will fail too, and the core logs that.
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
	// The placeholder is public, and editing it cannot make it private. Delete it and post a new message.
	if err := i.deleteMessage(ctx, firstAnswer); err != nil && !errors.Is(err, chat.ErrGone) {
		return "", err
	}
	i.loading = false
	return i.write(ctx, http.MethodPost, "", m)
}
