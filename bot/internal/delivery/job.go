package delivery

import (
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/quota"
	"chat2048/store"
)

// A Job is an answer that takes a while to work out. It runs after the commit, on a pool.
type Job struct {
	Pool   *quota.Pool
	Player store.PlayerID
	Work   func(context.Context) (chat.View, error)
	As     Form
	// Private shows the result to the player alone.
	Private bool
}

// A Form is the kind of answer that a job's result is.
type Form uint8

// The forms. A notice is the result's text.
const (
	AsReply Form = iota
	AsNotice
	AsRevision
)

const (
	// quietWork is how long a job may take before the player is told that it is in hand.
	quietWork   = time.Second
	jobDeadline = 3 * time.Minute
)

func (c *Courier) startJob(o *Origin, j Job) {
	if o.interaction == nil && j.As != AsNotice {
		c.outbox.notify(o, "")
	}
	c.Workers.Go(func(ctx context.Context) {
		result := make(chan chat.View, 1)
		c.Workers.Go(func(ctx context.Context) {
			view := chat.View{Text: o.Voice.Say("error.internal")}
			defer func() { result <- view }()
			view = c.runJob(ctx, o, j)
		})
		var replaces chat.MessageID
		if j.As == AsRevision {
			replaces = o.pressed
		}
		var view chat.View
		select {
		case view = <-result:
		case <-time.After(quietWork):
			replaces = c.sayWorking(o, j, replaces)
			view = <-result
		}
		if view.Private = j.Private; j.As == AsNotice {
			c.outbox.notify(o, view.Text)
		} else if _, err := c.sendAndWait(o, view, replaces); err != nil && replaces != "" {
			c.outbox.send(o, message{Draft: Draft{View: view}})
		}
	})
}

func (c *Courier) runJob(ctx context.Context, o *Origin, j Job) (view chat.View) {
	ctx, cancel := context.WithTimeout(ctx, jobDeadline)
	defer cancel()
	err := j.Pool.Do(ctx, j.Player, func() (err error) {
		view, err = j.Work(ctx)
		return err
	})
	switch {
	case errors.Is(err, quota.ErrBusy), ctx.Err() != nil:
		return chat.View{Text: o.Voice.Say("job.busy")}
	case err != nil:
		c.Log.Error("a job failed", "error", err)
		return chat.View{Text: o.Voice.Say("error.internal")}
	}
	return view
}

// sayWorking returns the message that the result is to replace.
func (c *Courier) sayWorking(o *Origin, j Job, replaces chat.MessageID) chat.MessageID {
	working := chat.View{Text: o.Voice.Say("job.working"), Private: j.Private}
	switch {
	case j.As != AsNotice:
		if sent, err := c.sendAndWait(o, working, replaces); err == nil {
			return sent
		}
	case o.interaction != nil: // an interaction cannot wait, but takes a second notice
		c.outbox.notify(o, working.Text)
	}
	return replaces
}

func (c *Courier) sendAndWait(o *Origin, v chat.View, replaces chat.MessageID) (sent chat.MessageID, err error) {
	done := make(chan struct{})
	c.outbox.send(o, message{Draft: Draft{View: v}, replaces: replaces, done: func(id chat.MessageID, failure error) {
		sent, err = id, failure
		close(done)
	}})
	<-done
	return sent, err
}
