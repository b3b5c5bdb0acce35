package bot

import (
	"context"
	"errors"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/quota"
	"chat2048/store"
)

// A job is an answer that takes a while to work out. It runs after the commit, on a pool.
type job struct {
	pool   *quota.Pool
	player store.PlayerID
	work   func(context.Context) (chat.View, error)
	// brief says that the result is one line, given as a notice.
	brief   bool
	private bool
	// replaces is a message that the result takes the place of.
	replaces chat.MessageID
}

const (
	// quietWork is how long a job may take before the player is told that it is in hand.
	quietWork   = time.Second
	jobDeadline = 3 * time.Minute
)

// hasRoomIn reports whether the pool would take a job of this player's, and tells them if not.
func (t *turn) hasRoomIn(pool *quota.Pool) bool {
	open := pool.Open(t.player.ID)
	if !open {
		t.tell("job.busy")
	}
	return open
}

func (b *Bot) startJob(o *origin, j *job) {
	b.workers.Go(func(ctx context.Context) {
		result := make(chan chat.View, 1)
		b.workers.Go(func(ctx context.Context) {
			view := chat.View{Text: o.say("error.internal")}
			defer func() { result <- view }()
			view = b.runJob(ctx, o, j)
		})
		patience := time.NewTimer(quietWork)
		defer patience.Stop()
		var view chat.View
		select {
		case view = <-result:
		case <-patience.C:
			b.sayWorking(o, j)
			view = <-result
		}
		b.giveResult(o, j, view)
	})
}

func (b *Bot) runJob(ctx context.Context, o *origin, j *job) (view chat.View) {
	ctx, cancel := context.WithTimeout(ctx, jobDeadline)
	defer cancel()
	err := j.pool.Do(ctx, j.player, func() (err error) {
		view, err = j.work(ctx)
		return err
	})
	switch {
	case errors.Is(err, quota.ErrBusy), ctx.Err() != nil:
		return chat.View{Text: o.say("job.busy")}
	case err != nil:
		b.log.Error("a job failed", "error", err)
		return chat.View{Text: o.say("error.internal")}
	}
	return view
}

func (b *Bot) sayWorking(o *origin, j *job) {
	working := chat.View{Text: o.say("job.working"), Private: j.private}
	switch {
	case !j.brief:
		if sent := <-b.outbox.send(o, letter{to: o.to, draft: draft{View: working}, replaces: j.replaces}); sent.err == nil {
			j.replaces = sent.message
		}
	case o.line != nil: // an interaction cannot wait, but takes a second notice
		b.outbox.notify(o, working.Text)
	}
}

func (b *Bot) giveResult(o *origin, j *job, view chat.View) {
	if j.brief {
		b.outbox.notify(o, view.Text)
		return
	}
	view.Private = j.private
	l := letter{to: o.to, draft: draft{View: view}, replaces: j.replaces}
	if sent := <-b.outbox.send(o, l); sent.err != nil && l.replaces != "" {
		l.replaces = ""
		b.outbox.send(o, l)
	}
}
