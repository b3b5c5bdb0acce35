package bot_test

import (
	"testing"
	"testing/synctest"

	"go.uber.org/goleak"

	"chat2048/bot"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const (
	group   = conversation.Group
	private = conversation.Private
)

// A world is a bot on a platform in memory.
type world struct {
	*conversation.World
	platform *chattest.Platform
}

// onPlatform plays a scenario on a fake clock, and checks that every press and command was answered in time.
func onPlatform(t *testing.T, s *chattest.Platform, scenario func(world), options ...func(*bot.Options)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		scenario(world{conversation.New(t, s, options...), s})
		for _, e := range s.Unanswered() {
			t.Errorf("not answered in time: %s%s", e.Command, e.Data)
		}
	})
}

// onBoth plays a scenario on a platform with interactions, as Discord has, and on one with toasts and links, as Telegram has.
func onBoth(t *testing.T, scenario func(world), options ...func(*bot.Options)) {
	t.Helper()
	forBoth(t, func(t *testing.T, interactive bool) { onPlatform(t, chattest.New(interactive), scenario, options...) })
}

func forBoth(t *testing.T, test func(t *testing.T, interactive bool)) {
	t.Helper()
	t.Parallel()
	for name, interactive := range map[string]bool{"interactions": true, "toasts": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, interactive)
		})
	}
}

func paced(o *bot.Options) { o.Pacing = true }

func TestConversations(t *testing.T) {
	forBoth(t, func(t *testing.T, interactive bool) {
		conversation.Run(t, func(t *testing.T) conversation.Driver {
			s := chattest.New(interactive)
			t.Cleanup(func() {
				if late := s.Unanswered(); len(late) > 0 {
					t.Errorf("not answered in time: %+v", late)
				}
			})
			return s
		})
	})
}

// memory lets a type embed the platform without hiding its Platform method.
type memory = chattest.Platform
