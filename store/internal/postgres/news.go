package postgres

import (
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"chat2048/store/internal/backend"
)

// News travels by NOTIFY. A payload is a list of words separated by spaces: the sender's id, a sequence number, and
// then each message in base 64. The number keeps the server from dropping a payload as a duplicate.
const (
	maxPayload = 7900
	// listenerPing is how long a listener may hear nothing before it pings the server.
	listenerPing = 2 * time.Second
)

func (db *DB) channel(topic string) string {
	return fmt.Sprintf("chat2048_%016x", uint64(db.lockID("topic", topic)))
}

// notify returns a statement that sends news in as few notifications as will hold it.
func (db *DB) notify(news []backend.News) statement {
	var channels, payloads []string
	for _, group := range groupBy(news, func(n backend.News) string { return n.Topic }) {
		for channel := db.channel(group[0].Topic); len(group) > 0; {
			payload := fmt.Append(nil, db.sender, " ", len(payloads))
			for ; len(group) > 0 && len(payload)+base64.StdEncoding.EncodedLen(len(group[0].Text)) < maxPayload; group = group[1:] {
				payload = base64.StdEncoding.AppendEncode(append(payload, ' '), []byte(group[0].Text))
			}
			channels, payloads = append(channels, channel), append(payloads, string(payload))
		}
	}
	return statement{
		sql:  "SELECT pg_notify(channel, payload) FROM unnest($1::text[], $2::text[]) AS n(channel, payload)",
		args: []any{channels, payloads},
	}
}

// Tell implements [backend.Peers].
func (db *DB) Tell(ctx context.Context, n backend.News) error {
	return db.exec(ctx, db.notify([]backend.News{n}))
}

// Listen implements [backend.Peers]. Each listener has a connection of its own.
func (db *DB) Listen(ctx context.Context, topic string, hear func(news string), missed func()) {
	for ; ctx.Err() == nil; sleep(ctx, dutyPoll) {
		if err := db.listen(ctx, topic, hear, missed); ctx.Err() == nil {
			db.options.Log.Debug("cannot hear the other processes", "topic", topic, "error", err)
		}
	}
}

func (db *DB) listen(ctx context.Context, topic string, hear func(news string), missed func()) error {
	starting, cancel := context.WithTimeout(ctx, 2*replyTimeout)
	defer cancel()
	conn, err := connect(starting, db.pool.Config().ConnConfig)
	if err != nil {
		return err
	}
	defer disconnect(conn)
	if _, err := conn.Exec(starting, "LISTEN "+db.channel(topic)); err != nil {
		return err
	}
	missed()
	for {
		waiting, cancel := context.WithTimeout(ctx, listenerPing)
		n, err := conn.WaitForNotification(waiting)
		cancel()
		if n != nil {
			db.deliver(n.Payload, hear)
		} else if !interrupted(err) || ctx.Err() != nil || !answersPing(ctx, conn) {
			return err
		}
	}
}

// deliver passes each message of a payload to hear, unless this process sent it.
func (db *DB) deliver(payload string, hear func(news string)) {
	sender, numbered, _ := strings.Cut(payload, " ")
	_, items, ok := strings.Cut(numbered, " ")
	if !ok || sender == db.sender {
		return
	}
	for item := range strings.SplitSeq(items, " ") {
		if news, err := base64.StdEncoding.DecodeString(item); err == nil {
			hear(string(news))
		}
	}
}
