package bot

import (
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/store"
)

func TestNoEventOvertakesAnUnsavedOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b, err := New(Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer b.workers.Stop(0)
		press := func(id, in string) *arrival {
			return &arrival{site: &site{bot: b}, done: make(chan error, 1), Event: chat.Event{Kind: chat.Pressed, ID: id, Chat: chat.Chat{ID: in}, Redelivered: true}}
		}
		in := b.intake
		in.failAll([]*arrival{press("1", "a")}, errNoRoom)
		if !in.turnedAway(press("2", "a")) || in.turnedAway(press("3", "b")) {
			t.Error("want the later press of that chat alone turned away")
		}
		if in.turnedAway(press("1", "a")) || in.turnedAway(press("2", "a")) {
			t.Error("the presses were turned away when they came again in order")
		}
		in.failAll([]*arrival{press("4", "a")}, errNoRoom)
		if <-time.After(2 * gapLife); in.turnedAway(press("5", "a")) {
			t.Error("the chat still waits for a press that never came again")
		}
	})
}

func TestOneChatIsNeverACrowd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		in := newIntake(&Bot{})
		for range 1000 {
			if in.isCrowded("a") {
				t.Fatal("one chat was taken for a crowd")
			}
		}
		crowded := false
		for i := range crowdRate {
			crowded = in.isCrowded(store.ChatID(strconv.Itoa(i)))
		}
		if <-time.After(time.Second); !crowded || in.isCrowded("a") {
			t.Errorf("want a crowd (%v), and then none", crowded)
		}
	})
}
