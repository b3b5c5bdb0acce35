package bot

import (
	"context"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/store"
)

// silent is a platform that is never written to.
type silent struct{ chat.Platform }

func (silent) Traits() chat.Traits { return chat.Traits{} }

func TestNoEventOvertakesAnUnsavedOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, err := New(Options{})
		if err != nil {
			t.Fatal(err)
		}
		b.Add(silent{})
		defer b.workers.Stop(0)
		press := func(id, in string) *arrival {
			return &arrival{platform: b.platforms[0], done: make(chan error, 1), Event: chat.Event{Kind: chat.Pressed, ID: id, Chat: chat.Chat{ID: in}, Redelivered: true}}
		}
		in := b.intake
		in.failAll([]*arrival{press("1", "a")}, errNoRoom)
		if !in.wouldOvertake(press("2", "a")) || in.wouldOvertake(press("3", "b")) {
			t.Error("want the later press of that chat alone turned away")
		}
		if in.wouldOvertake(press("1", "a")) || in.wouldOvertake(press("2", "a")) {
			t.Error("the presses were turned away when they came again in order")
		}
		in.failAll([]*arrival{press("4", "a")}, errNoRoom)
		if <-time.After(2 * gapLife); in.wouldOvertake(press("5", "a")) {
			t.Error("the chat still waits for a press that never came again")
		}
	})
}

func TestNoGameIsBlamedJustAfterAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.Context(), store.Options{Path: filepath.Join(t.TempDir(), "games.db")})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		b, err := New(Options{Store: s})
		if err != nil {
			t.Fatal(err)
		}
		defer b.workers.Stop(0)
		outage, cancel := context.WithCancel(t.Context())
		cancel()
		if !b.intake.storeWorks(t.Context()) || b.intake.storeWorks(outage) {
			t.Fatal("the probe does not tell a working store from one that is down")
		}
		if b.intake.storeWorks(t.Context()) {
			t.Error("the store counts as working the moment it is back")
		}
		if <-time.After(settlingTime); !b.intake.storeWorks(t.Context()) {
			t.Error("the store never counts as working again")
		}
	})
}
