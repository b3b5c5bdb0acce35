package telegram

import (
	"context"
	"fmt"
	"net/http"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

const (
	longPoll  = 30 * time.Second
	batchSize = 100

	// patience is how long a slow event holds up the next poll. It is also the least time
	// between two polls with one offset: within half a second, Telegram returns a single update.
	patience = 550 * time.Millisecond
	// farewell is how long a shutdown waits for verdicts, and then again to confirm them.
	farewell = time.Second
)

// A poller fetches updates, and confirms each only when it and all before it are done with.
//
// Trap: the library's GetUpdatesChan confirms updates before they are handled, retries a
// refused token for ever, and stalls when ids start again lower.
type poller struct {
	*session
	batch []delivery // what Telegram returned last
	asked int64      // the offset of the last poll
	crowd crowd
}

// A delivery is an update that Telegram holds until it is confirmed.
type delivery struct {
	id      int64
	key     string
	event   *chat.Event  // nil once the update is done with
	verdict <-chan error // nil unless the core has the event
}

// pollWhileLeading polls whenever this process is the one that may.
func (s *session) pollWhileLeading(run context.Context) error {
	s.up.Store(true) // until the duty is ours, the link is another process's
	return s.core.Lead(run, "telegram-polling", func(ctx context.Context) error {
		defer s.up.Store(true)
		p := &poller{session: s}
		err := p.loop(ctx)
		if run.Err() != nil { // after merely losing the duty, a last poll would cut off the new holder's
			p.confirm(context.WithoutCancel(ctx))
		}
		return err
	})
}

// loop polls until ctx ends or the token is refused.
func (p *poller) loop(ctx context.Context) error {
	outage := outageBackoff()
	unsaved := backoff.Backoff{Min: patience, Max: 3 * time.Second}
	for ctx.Err() == nil {
		wait := longPoll
		if !p.up.Load() {
			wait = 0 // learn at once that the trouble is over
		}
		began := time.Now()
		updates, err := p.fetch(ctx, wait)
		if err != nil {
			if err := p.waitOut(ctx, err, &outage); err != nil {
				return err
			}
			continue
		}
		if wait > 0 {
			outage.Reset() // a rival poller lets short polls through, so they prove nothing
		}
		if !p.up.Swap(true) {
			p.log.Info("polling again")
		}

		crowded := p.crowd.observe(p.accept(updates))
		var pause time.Duration
		if p.collect(ctx, patience) {
			unsaved.Reset()
		} else {
			pause = unsaved.Next()
		}
		if p.offset() == p.asked && wait > 0 {
			pause = max(pause, patience-time.Since(began))
		} else if crowded && len(updates) < batchSize {
			pause = max(pause, gatherFor-time.Since(began))
		}
		_ = backoff.Sleep(ctx, pause) // the loop's condition sees the end of ctx
	}
	return nil
}

// offset is the id of the first update that is not done with. It follows the last batch
// and never an earlier one, as ids may start again lower. Zero confirms nothing.
func (p *poller) offset() (next int64) {
	for _, d := range p.batch {
		if d.event != nil {
			return max(d.id, next)
		}
		if d.id > 0 {
			next = d.id + 1
		}
	}
	return next
}

// fetch confirms what is done with, and returns what is not and what is new.
func (p *poller) fetch(ctx context.Context, wait time.Duration) (updates []update, err error) {
	ctx, cancel := context.WithTimeout(ctx, wait+callTimeout)
	defer cancel()
	p.asked = p.offset()
	params := tgbotapi.Params{"allowed_updates": allowedUpdates}
	params.AddNonZero64("offset", p.asked)
	params.AddNonZero("timeout", int(wait.Seconds()))
	err = p.client.call(ctx, "getUpdates", params, nil, &updates)
	return updates, err
}

// waitOut deals with a failed poll. It returns an error if polling on is useless.
func (p *poller) waitOut(ctx context.Context, err error, outage *backoff.Backoff) error {
	if ctx.Err() != nil {
		return nil
	}
	p.up.Store(false)
	pause := max(outage.Next(), retryAfter(err))
	switch r := refusalIn(err); {
	case r.code == http.StatusUnauthorized:
		return fmt.Errorf("getUpdates: %w", err)
	case r.code == http.StatusConflict && r.says("webhook is active"):
		p.log.Info("removing the webhook in order to poll; waiting updates are kept")
		if err := p.client.request(ctx, tgbotapi.DeleteWebhookConfig{}); err != nil {
			p.log.Warn("cannot remove the webhook", "error", err)
			pause = max(pause, retryAfter(err))
		}
	case r.code == http.StatusConflict:
		p.log.Error("another copy of the bot is using this token; stop it, or give each copy a bot of its own",
			"error", err, "retry_in", pause)
	default:
		p.log.Warn("cannot poll Telegram", "error", err, "retry_in", pause)
	}
	_ = backoff.Sleep(ctx, pause) // the caller sees the end of ctx
	return nil
}

// accept makes the updates the current batch, and submits in their order those that are new
// or have failed before. It returns the chat of each new event.
func (p *poller) accept(updates []update) (chats []string) {
	held := map[string]delivery{}
	for _, d := range p.batch {
		if d.id >= p.asked {
			held[d.key] = d
		}
	}
	p.batch = make([]delivery, len(updates))
	for i := range updates {
		u := &updates[i]
		key := u.key()
		d, seen := held[key]
		if !seen {
			d = delivery{id: u.ID, key: key, event: p.translate(u)}
			if d.event != nil {
				chats = append(chats, d.event.Chat.ID)
			}
		}
		if d.verdict == nil {
			if d.verdict = p.submit(d.event); d.verdict == nil {
				d.event = nil
			}
		}
		p.batch[i] = d
	}
	return chats
}

// collect waits, for a limited time, for the core's verdicts. It reports whether none was an error.
func (p *poller) collect(ctx context.Context, limit time.Duration) (ok bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	ok = true
	for i := range p.batch {
		d := &p.batch[i]
		if d.verdict == nil {
			continue
		}
		switch given, err := awaitVerdict(ctx, d.verdict); {
		case !given:
		case err != nil:
			d.verdict, ok = nil, false
		default:
			d.verdict, d.event = nil, nil
		}
	}
	return ok
}

// awaitVerdict prefers a verdict that is there already to the end of ctx.
func awaitVerdict(ctx context.Context, verdict <-chan error) (given bool, err error) {
	select {
	case err = <-verdict:
		return true, err
	case <-ctx.Done():
	}
	select {
	case err = <-verdict:
		return true, err
	default:
		return false, nil
	}
}

// confirm tells Telegram, on the way out, what is done with. If that fails, the core
// will know the updates when they come again.
func (p *poller) confirm(ctx context.Context) {
	p.collect(ctx, farewell)
	if p.offset() == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, farewell)
	defer cancel()
	if _, err := p.fetch(ctx, 0); err != nil {
		p.log.Debug("cannot confirm the last updates", "error", err)
	}
}
