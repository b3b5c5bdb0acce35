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
	// Pool may be nil for work that mostly waits.
	Pool   *quota.Pool
	Player store.PlayerID
	Work   func(context.Context) (chat.View, error)
	// Private shows the result to the player alone, where that can be done.
	Private bool
	// Brief says that the result's text is short enough for a notice.
	Brief bool
	// Concludes, if set, is the slot of the pressed question, which the result replaces.
	Concludes string
	// Slot is that of a [Reply].
	Slot string
}

const (
	// quietWork is how long a job may take before the player is told that it is in hand.
	quietWork   = time.Second
	jobDeadline = 3 * time.Minute
)

func (c *Courier) startJob(o *Origin, j Job) {
	toast := j.Brief && o.interaction == nil && o.responder != nil
	if o.interaction == nil && !toast {
		c.outbox.notify(o, "")
	}
	c.Workers.Go(func(ctx context.Context) {
		result := make(chan chat.View, 1)
		c.Workers.Go(func(ctx context.Context) {
			view := chat.View{Text: o.Voice.Say("error.internal")}
			defer func() { result <- view }()
			view = c.runJob(ctx, o, j)
		})
		switch {
		case !toast:
			c.postResult(o, j, result)
		case j.Concludes != "":
			c.outbox.say(o, Conclusion((<-result).Text))
		default:
			c.outbox.notify(o, (<-result).Text)
		}
	})
}

// postResult says that a job is in hand if it takes long, and then puts its result in that message's place.
func (c *Courier) postResult(o *Origin, j Job, result <-chan chat.View) {
	var replaces chat.MessageID
	if j.Concludes != "" {
		c.outbox.vacate(o, j.Concludes)
		replaces = o.pressed
	}
	post := func(v chat.View) error {
		v.Private = j.Private
		sent, err := c.outbox.sendAndWait(o, message{Draft: Draft{View: v}, replaces: replaces})
		if err == nil {
			replaces = sent
			c.outbox.occupy(o, j.Slot, sent, j.Private)
		}
		return err
	}
	var view chat.View
	select {
	case view = <-result:
	case <-time.After(quietWork):
		_ = post(chat.View{Text: o.Voice.Say("job.working")}) // a failure is logged, and the result follows anyway
		view = <-result
	}
	if post(view) != nil && replaces != "" {
		replaces = ""
		_ = post(view)
	}
}

func (c *Courier) runJob(ctx context.Context, o *Origin, j Job) (view chat.View) {
	ctx, cancel := context.WithTimeout(ctx, jobDeadline)
	defer cancel()
	work := func() (err error) {
		view, err = j.Work(ctx)
		return err
	}
	var err error
	if j.Pool != nil {
		err = j.Pool.Do(ctx, j.Player, work)
	} else {
		err = work()
	}
	switch {
	case errors.Is(err, quota.ErrBusy), ctx.Err() != nil:
		return chat.View{Text: o.Voice.Say("job.busy")}
	case err != nil:
		c.Log.Error("a job failed", "error", err)
		return chat.View{Text: o.Voice.Say("error.internal")}
	}
	return view
}
