//go:build postgres

package bot_test

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"chat2048/bot"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/internal/pgtest"
	"chat2048/store"
)

// Only the process that got a racer's last press can edit their private board. This runs on the
// real clock, as a fake one would wait for ever on the connection that listens to the other process.
func TestARacersBoardFollowsAnotherProcess(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), time.Minute)
	var running sync.WaitGroup
	defer running.Wait()
	defer stop()
	await := func(what string, is func() bool) {
		t.Helper()
		for !is() {
			select {
			case <-time.After(10 * time.Millisecond):
			case <-ctx.Done():
				t.Fatalf("gave up on %s", what)
			}
		}
	}

	platform := chattest.New(true)
	shared := onPostgreSQL{platform, pgtest.Start(t).URL(t)}
	inTurn := &balancer{peers: [2]*peer{{onPostgreSQL: shared}, {onPostgreSQL: shared}}}
	running.Go(func() { _ = platform.Run(ctx, inTurn) })
	for _, p := range inTurn.peers {
		s, err := store.Open(ctx, shared.Store())
		if err != nil {
			t.Fatal(err)
		}
		b, err := bot.New(bot.Options{Store: s, Style: "text"})
		if err != nil {
			t.Fatal(err)
		}
		b.Add(p)
		running.Go(func() {
			_ = b.Run(ctx)
			_ = s.Close()
		})
		await("the bot's start", func() bool { return p.core.Load() != nil && platform.Core() != nil })
	}

	ann := conversation.Person{ID: 1, Name: "Ann"}
	shown := func(only chat.UserID, text string) (found conversation.Message) {
		t.Helper()
		await(text, func() bool {
			for _, m := range platform.Posts(chattest.GroupID) {
				if m.Only == only && strings.Contains(m.Seen().Text, text) {
					found = m.Seen()
				}
			}
			return found.ID != ""
		})
		return found
	}
	platform.Type(ann, group, conversation.Command{Name: "race"})
	card := shown("", "Host: Ann")
	for _, step := range [][2]string{{"Join", "You are in"}, {"Start", "Round 1 starts"}} {
		b, _ := card.Button(step[0])
		platform.Press(ann, card, b)
		shown("1", step[1])
	}
}
