package telegram

import (
	"context"
	"fmt"
	"net/http"
	"time"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/backoff"
)

const (
	longPoll = 30 * time.Second

	// pollInterval is the longest that a slow event delays the next poll. It is also the shortest time between two polls
	// with the same offset, because Telegram returns only one update to a repeat within half a second.
	pollInterval = 550 * time.Millisecond
	// shutdownWait is how long a shutdown waits for the core's results, and then again for Telegram to confirm them.
	shutdownWait = time.Second
)

// A poller fetches updates. It confirms an update only when the core has finished with it and with all earlier updates.
//
// Trap: the library's GetUpdatesChan confirms updates before they are handled, retries a
// refused token for ever, and stalls when ids start again lower.
type poller struct {
	*session
	batch []delivery // what Telegram returned last
	asked int64      // the offset of the last poll
	// Events that were not saved are submitted again at retryAt. If a new event arrives sooner, they go ahead of it.
	unsaved backoff.Backoff
	retryAt time.Time
}

// A delivery is an update that Telegram holds until it is confirmed.
type delivery struct {
	id     int64
	key    string
	event  *arrival     // nil once the update can be confirmed
	result <-chan error // nil unless the core is handling the event
}

// pollWhileLeading polls whenever this process holds the polling duty.
func (s *session) pollWhileLeading(run context.Context) error {
	s.up.Store(true) // While another process polls, the link counts as up.
	return s.core.Lead(run, "telegram-polling", func(ctx context.Context) error {
		defer s.up.Store(true)
		p := &poller{session: s, unsaved: backoff.Backoff{Min: pollInterval, Max: 3 * time.Second}}
		err := p.loop(ctx)
		if run.Err() != nil { // Only at shutdown. If the duty has moved, one more poll would interrupt the new holder's poll.
			p.confirm(context.WithoutCancel(ctx))
		}
		return err
	})
}

// loop polls until ctx ends or the token is refused.
func (p *poller) loop(ctx context.Context) error {
	retry := backoff.Retry{MaxPause: longestPause, Final: isTokenRefused, Pausing: p.logFailure}
	for {
		err := retry.Do(ctx, p.round)
		if ctx.Err() != nil {
			return nil
		} else if err != nil {
			return fmt.Errorf("getUpdates: %w", err)
		}
	}
}

// round makes one long poll. After a failure it first makes a short poll, so that the link is reported up at once. Only
// the long poll counts as a success, because short polls work even if another copy of the bot is polling.
func (p *poller) round(ctx context.Context) (err error) {
	if !p.up.Load() {
		err = p.poll(ctx, 0)
	}
	if err == nil {
		err = p.poll(ctx, longPoll)
	}
	if err == nil || ctx.Err() != nil {
		return err
	}
	p.up.Store(false)
	if isWebhookActive(err) {
		if err := p.client.call(ctx, "deleteWebhook", nil, nil); err != nil {
			return fmt.Errorf("remove the webhook: %w", err)
		}
	}
	return err
}

// poll hands one batch to the core, and returns when the next may be fetched.
func (p *poller) poll(ctx context.Context, wait time.Duration) error {
	began := time.Now()
	updates, err := p.fetch(ctx, wait)
	if err != nil {
		return err
	}
	if !p.up.Swap(true) {
		p.log.Info("polling again")
	}
	if anyNew := p.accept(updates); anyNew || !time.Now().Before(p.retryAt) {
		p.submitBatch()
	}
	switch {
	case !p.collect(ctx, pollInterval):
		p.retryAt = time.Now().Add(p.unsaved.Next())
	case p.offset() != p.asked, wait == 0 && len(updates) == 0:
		p.unsaved.Reset()
		return ctx.Err()
	}
	return backoff.Sleep(ctx, pollInterval-time.Since(began))
}

func (p *poller) logFailure(err error, pause time.Duration) {
	switch {
	case isWebhookActive(err):
		p.log.Info("removed the webhook in order to poll; waiting updates are kept")
	case refusalIn(err).Code == http.StatusConflict:
		p.log.Error("another copy of the bot is using this token; stop it, or give each copy a bot of its own",
			"error", err, "retry_in", pause)
	default:
		p.log.Warn("cannot poll Telegram", "error", err, "retry_in", pause)
	}
}

// offset returns the id of the first update that cannot be confirmed yet, or zero to confirm nothing.
// It depends only on the latest batch, because Telegram's ids may restart at a lower number.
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

// fetch confirms the finished updates, and returns the unfinished updates and any new updates.
func (p *poller) fetch(ctx context.Context, wait time.Duration) (updates []update, err error) {
	ctx, cancel := context.WithTimeout(ctx, wait+callTimeout)
	defer cancel()
	p.asked = p.offset()
	params := tgbotapi.Params{"allowed_updates": allowedUpdates}
	params.AddNonZero64("offset", p.asked)
	params.AddNonZero("timeout", int(wait.Seconds()))
	err = p.client.call(ctx, "getUpdates", params, &updates)
	return updates, err
}

// accept makes the updates the current batch, and reports whether any brings a new event.
func (p *poller) accept(updates []update) (anyNew bool) {
	held := map[string]delivery{}
	for _, d := range p.batch {
		if d.id >= p.asked {
			held[d.key] = d
		}
	}
	p.batch = p.batch[:0]
	for i := range updates {
		u := &updates[i]
		key := u.key()
		d, seen := held[key]
		if !seen {
			d = delivery{id: u.ID, key: key, event: p.translate(u)}
			anyNew = anyNew || d.event != nil
		}
		p.batch = append(p.batch, d)
	}
	return anyNew
}

// submitBatch submits, in order, the events that are new or that failed before.
func (p *poller) submitBatch() {
	for i := range p.batch {
		if d := &p.batch[i]; d.result == nil {
			d.result = p.submit(d.event)
			if d.result == nil {
				d.event = nil
			}
		}
	}
}

// collect waits up to limit for the core's results. It reports false if any of them is an error.
func (p *poller) collect(ctx context.Context, limit time.Duration) (ok bool) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	ok = true
	for i := range p.batch {
		d := &p.batch[i]
		if d.result == nil {
			continue
		}
		switch given, err := awaitResult(ctx, d.result); {
		case !given:
		case err != nil:
			d.result, ok = nil, false
		default:
			d.result, d.event = nil, nil
		}
	}
	return ok
}

// awaitResult waits for the core's result until ctx ends. A result that is ready is returned even if ctx has ended.
func awaitResult(ctx context.Context, result <-chan error) (given bool, err error) {
	select {
	case err = <-result:
		return true, err
	case <-ctx.Done():
	}
	select {
	case err = <-result:
		return true, err
	default:
		return false, nil
	}
}

// confirm tells Telegram at shutdown which updates are finished. If that fails, they are delivered
// again after the next start, and the core recognises them.
func (p *poller) confirm(ctx context.Context) {
	p.collect(ctx, shutdownWait)
	if p.offset() == 0 {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, shutdownWait)
	defer cancel()
	if _, err := p.fetch(ctx, 0); err != nil {
		p.log.Debug("cannot confirm the last updates", "error", err)
	}
}
