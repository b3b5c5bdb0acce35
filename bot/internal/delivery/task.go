package delivery

import (
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/quota"
	"chat2048/store"
)

// A Task is an answer that takes a while to compute. It runs after the commit, on a pool.
type Task struct {
	// Pool limits work that needs much CPU. It is nil for work that mostly waits for I/O.
	Pool   *quota.Pool
	Player store.PlayerID
	Work   func(context.Context) (chat.View, error)
	// Private shows the result to the player alone, where that can be done.
	Private bool
	// Brief says that the result's text is short enough for a notice.
	Brief bool
	// Concludes is the slot of the pressed message, such as a question, if the result is to replace that message.
	Concludes string
	// Slot is the result's slot, as in [Reply.Slot].
	Slot string
}

const (
	// progressDelay is how long a task may take before the player is told that it is under way.
	progressDelay = time.Second
	taskDeadline  = 3 * time.Minute
)

func (c *Courier) startTask(o *Origin, t Task) {
	toast := t.Brief && o.interaction == nil && o.responder != nil
	if o.interaction == nil && !toast {
		c.outbox.notify(o, "")
	}
	c.Workers.Go(func(ctx context.Context) {
		result := make(chan chat.View, 1)
		c.Workers.Go(func(ctx context.Context) {
			view := chat.View{Text: o.Voice.Say("error.internal")}
			defer func() { result <- view }()
			view = c.runTask(ctx, o, t)
		})
		switch {
		case !toast:
			c.postResult(o, t, result)
		case t.Concludes != "":
			c.outbox.say(o, Conclusion((<-result).Text))
		default:
			c.outbox.notify(o, (<-result).Text)
		}
	})
}

// postResult posts a task's result. If that takes long, it first posts "Working on it", and then replaces that with the result.
func (c *Courier) postResult(o *Origin, t Task, result <-chan chat.View) {
	var replaces chat.MessageID
	if t.Concludes != "" {
		c.outbox.clearSlot(o, t.Concludes)
		replaces = o.pressed
	}
	post := func(v chat.View) error {
		v.Private = t.Private
		sent, err := c.outbox.sendAndWait(o, message{Draft: chat.Draft{View: v}, replaces: replaces})
		if err == nil {
			replaces = sent
			c.outbox.fillSlot(o, t.Slot, sent, t.Private)
		}
		return err
	}
	var view chat.View
	select {
	case view = <-result:
	case <-time.After(progressDelay):
		_ = post(chat.View{Text: o.Voice.Say("job.working")}) // a failure is logged, and the result follows anyway
		view = <-result
	}
	if post(view) != nil && replaces != "" {
		replaces = ""
		_ = post(view)
	}
}

func (c *Courier) runTask(ctx context.Context, o *Origin, t Task) (view chat.View) {
	ctx, cancel := context.WithTimeout(ctx, taskDeadline)
	defer cancel()
	work := func() (err error) {
		view, err = t.Work(ctx)
		return err
	}
	var err error
	if t.Pool != nil {
		err = t.Pool.Do(ctx, t.Player, work)
	} else {
		err = work()
	}
	switch {
	case errors.Is(err, quota.ErrBusy), ctx.Err() != nil:
		return chat.View{Text: o.Voice.Say("job.busy")}
	case err != nil:
		c.Log.Error("a task failed", "error", err)
		return chat.View{Text: o.Voice.Say("error.internal")}
	}
	return view
}
