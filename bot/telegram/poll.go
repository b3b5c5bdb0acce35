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
	// Events that were not saved are submitted again at retryAt, or sooner if a new one would overtake them.
	unsaved backoff.Backoff
	retryAt time.Time
}

// A delivery is an update that Telegram holds until it is confirmed.
type delivery struct {
	id      int64
	key     string
	event   *arrival     // nil once the update is done with
	verdict <-chan error // nil unless the core has the event
}

// pollWhileLeading polls whenever this process is the one that may.
func (s *session) pollWhileLeading(run context.Context) error {
	s.up.Store(true) // until the duty is ours, the link is another process's
	return s.core.Lead(run, "telegram-polling", func(ctx context.Context) error {
		defer s.up.Store(true)
		p := &poller{session: s, unsaved: backoff.Backoff{Min: patience, Max: 3 * time.Second}}
		err := p.loop(ctx)
		if run.Err() != nil { // after merely losing the duty, a last poll would cut off the new holder's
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

// round makes one long poll. After a failure a short one comes first, to learn at once that
// the trouble is over. That alone is no success, as a rival poller lets short polls through.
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
		if err := p.client.request(ctx, tgbotapi.DeleteWebhookConfig{}); err != nil {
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
	if news := p.accept(updates); news || !time.Now().Before(p.retryAt) {
		p.submitBatch()
	}
	switch {
	case !p.collect(ctx, patience):
		p.retryAt = time.Now().Add(p.unsaved.Next())
	case p.offset() != p.asked, wait == 0 && len(updates) == 0:
		p.unsaved.Reset()
		return ctx.Err()
	}
	return backoff.Sleep(ctx, patience-time.Since(began))
}

func (p *poller) logFailure(err error, pause time.Duration) {
	switch {
	case isWebhookActive(err):
		p.log.Info("removed the webhook in order to poll; waiting updates are kept")
	case refusalIn(err).code == http.StatusConflict:
		p.log.Error("another copy of the bot is using this token; stop it, or give each copy a bot of its own",
			"error", err, "retry_in", pause)
	default:
		p.log.Warn("cannot poll Telegram", "error", err, "retry_in", pause)
	}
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

// accept makes the updates the current batch, and reports whether any brings a new event.
func (p *poller) accept(updates []update) (news bool) {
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
			news = news || d.event != nil
		}
		p.batch = append(p.batch, d)
	}
	return news
}

// submitBatch gives the core, in their order, the events that are new or have failed before.
func (p *poller) submitBatch() {
	for i := range p.batch {
		if d := &p.batch[i]; d.verdict == nil {
			if d.verdict = p.submit(d.event); d.verdict == nil {
				d.event = nil
			}
		}
	}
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
