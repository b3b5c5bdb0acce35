package discord_test

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

const (
	reconnect      = `{"op":7,"d":null}`
	invalidSession = `{"op":9,"d":false}`
)

// onShard returns a channel whose events go to the shard.
func onShard(shard int) fake.Channel {
	return fake.Channel{ID: strconv.Itoa(200 + shard), Server: strconv.Itoa(shard<<22 + 5), Permissions: fake.Usual}
}

func gaps(handshakes []fake.Handshake) (gaps []time.Duration) {
	for i := 1; i < len(handshakes); i++ {
		gaps = append(gaps, handshakes[i].At.Sub(handshakes[i-1].At))
	}
	return gaps
}

func TestIdentifyAsksForNoPrivilegedIntent(t *testing.T) {
	play(t, func(t *testing.T, s *scene) { equal(t, "intents", s.identifies()[0].Intents, 9217) })
}

func TestDroppedSessionIsResumedAndMissesNothing(t *testing.T) {
	for _, how := range []string{reconnect, `{"op":9,"d":true}`, "cut", "1000", "1001", "4000", "4001", "4002", "4003", "4005", "4008"} {
		play(t, func(t *testing.T, s *scene) {
			s.Command(ann, lounge, "before")
			s.event()
			s.Drop(0, how)
			s.Command(ann, lounge, "during")
			pass(200 * time.Millisecond)
			equal(t, how+": the replayed command", s.event().Command, "during")
			last := s.Handshakes()[1:]
			if len(last) != 1 || !last[0].Resume || !last[0].AtResumeURL {
				t.Errorf("%s was followed by %+v, want one resume at the resume URL", how, last)
			}
		})
	}
}

func TestLostSessionIsStartedAfresh(t *testing.T) {
	for _, how := range []string{invalidSession, "4007", "4009"} {
		play(t, func(t *testing.T, s *scene) {
			s.Drop(0, how)
			pass(time.Second)
			equal(t, "links", s.adapter.Connections(), []chat.Connection{{Name: "shard 0"}})
			pass(5 * time.Second)
			last := s.Handshakes()[1:]
			if len(last) != 1 || last[0].Resume || last[0].AtResumeURL || s.Connected() != 1 {
				t.Errorf("%s was followed by %+v, want one identify at the general URL", how, last)
			}
		})
	}
}

func TestResumeThatIsNotAuthenticatedGivesUpTheSession(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.Handshake = "4003" })
		s.Drop(0, "cut")
		pass(6 * time.Second)
		equal(t, "handshakes", len(s.Handshakes()), 3)
		equal(t, "identifies", len(s.identifies()), 2)
	})
}

func TestDeadResumeURLIsNotTriedForEver(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Fail(fake.Fault{Route: "/resume", Times: 1000, Status: http.StatusServiceUnavailable})
		s.Drop(0, "cut")
		pass(time.Minute)
		equal(t, "connected", s.Connected(), 1)
	})
}

func TestFatalCloseCodeEndsTheRun(t *testing.T) {
	for code, words := range map[string]string{
		"4004": "token", "4010": "shard", "4011": "more shards", "4012": "version", "4013": "intents", "4014": "intents",
	} {
		play(t, func(t *testing.T, s *scene) {
			s.Drop(0, code)
			err := <-s.ended
			mentions(t, err, code)
			mentions(t, err, words)
			equal(t, "handshakes", len(s.Handshakes()), 1)
		})
	}
}

func TestTroubleInTheHandshakeIsOutlived(t *testing.T) {
	for _, trouble := range []fake.Settings{
		{Greeting: reconnect}, {Greeting: "silence"}, {Greeting: `{"op":10,"d":{"heartbeat_interval":0}}`}, {Greeting: "<html>"},
		{Greeting: `{"op":11}`}, {Handshake: reconnect}, {Handshake: "silence"}, {Handshake: invalidSession},
	} {
		stage(t, func(t *testing.T, s *scene) {
			s.Change(func(s *fake.Settings) { s.Greeting, s.Handshake = trouble.Greeting, trouble.Handshake })
			s.start()
			equal(t, "up", s.adapter.Connections()[0].Up, false)
			s.Change(func(s *fake.Settings) { s.Greeting, s.Handshake = "", "" })
			pass(40 * time.Second)
			equal(t, trouble.Greeting+trouble.Handshake+": up", s.adapter.Connections()[0].Up, true)
		})
	}
}

func TestHeartbeatsKeepTimeAndFindADeadLink(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Dispatch("", "TYPING_START", nil)
		pass(3 * fake.Heartbeat)
		s.Tell(0, `{"op":1}`)
		pass(0)
		equal(t, "heartbeats", s.Heartbeats(0), []int{2, 2, 2, 2})
		equal(t, "handshakes", len(s.Handshakes()), 1)

		s.Change(func(s *fake.Settings) { s.Deaf = true })
		pass(2 * fake.Heartbeat)
		equal(t, "handshakes", len(s.Handshakes()), 2)
		equal(t, "identifies", len(s.identifies()), 1)
	})
}

func TestIdentifiesBackOffOnlyWhileRefused(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.Handshake = invalidSession })
		s.start()
		pass(23 * time.Hour)
		if refused := gaps(s.identifies()); slices.Min(refused) < 5*time.Second || len(refused) > 300 {
			t.Errorf("%d identifies in a day, as little as %v apart", len(refused), slices.Min(refused))
		}

		s.Change(func(s *fake.Settings) { s.Handshake = "" })
		pass(10 * time.Minute)
		for range 5 {
			s.Drop(0, invalidSession)
			pass(6 * time.Second)
			equal(t, "connected", s.Connected(), 1)
		}
		if least := slices.Min(gaps(s.identifies())); least < 5*time.Second {
			t.Errorf("identifies came %v apart", least)
		}
	})
}

func TestLastSessionStartsAreSpreadUntilTheReset(t *testing.T) {
	const left = 20
	for name, loseSession := range map[string]func(*scene){
		"sessions that keep ending":  func(s *scene) { s.Drop(0, invalidSession) },
		"a process that keeps dying": (*scene).restart,
	} {
		stage(t, func(t *testing.T, s *scene) {
			reset := time.Now().Add(time.Hour)
			s.Change(func(s *fake.Settings) { s.StartsLeft, s.StartsReset = left, reset })
			for s.start(); time.Until(reset) > 10*time.Second; pass(4 * time.Second) {
				if s.Connected() == 1 {
					loseSession(s)
				}
			}
			if spread := gaps(s.identifies()); len(spread) < left-3 || slices.Min(spread) < time.Hour/(2*left) {
				t.Errorf("%s: the identifies came %v apart", name, spread)
			}
			pass(time.Minute)
			equal(t, "connected after the reset", s.Connected(), 1)
		})
	}
}

func TestNoSessionStartsWhenNoneAreLeft(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.StartsLeft, s.StartsReset = 0, time.Now().Add(time.Hour) })
		s.start()
		pass(59 * time.Minute)
		equal(t, "handshakes", len(s.Handshakes()), 0)
		pass(2 * time.Minute)
		equal(t, "connected", s.Connected(), 1)
	})
}

func TestFourShardsStartWithinMaxConcurrencyAndDropAlone(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.Shards, s.MaxConcurrency = 4, 2 })
		s.start()
		pass(4999 * time.Millisecond)
		if first := s.identifies(); len(first) != 2 || first[0].Shard%2 == first[1].Shard%2 {
			t.Fatalf("the first five seconds saw %+v, want one identify in each of two slots", first)
		}
		pass(time.Second)

		s.Drop(2, "4000")
		for shard := range 4 {
			s.Command(ann, onShard(shard), "play")
		}
		equal(t, "events while one is down", len(s.events()), 3)
		equal(t, "links", s.adapter.Connections(), []chat.Connection{
			{Name: "shard 0", Up: true}, {Name: "shard 1", Up: true}, {Name: "shard 2"}, {Name: "shard 3", Up: true},
		})
		pass(time.Second)
		equal(t, "the replayed event", s.event().Chat.ID, onShard(2).ID)
		equal(t, "identifies", len(s.identifies()), 4)
	})
}

func TestGatewayIsOpenOnlyWhileItIsThisProcesssDuty(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		grants := make(chan time.Duration)
		s.core.OnLead = func(ctx context.Context, duty string, work func(context.Context) error) error {
			for duty == "gateway" {
				select {
				case <-ctx.Done():
					return nil
				case hold := <-grants:
					held, lose := context.WithTimeout(ctx, hold)
					err := work(held)
					lose()
					if err != nil {
						return err
					}
				}
			}
			return work(ctx)
		}
		s.start()
		for shards := 1; shards <= 2; shards++ {
			pass(time.Minute)
			equal(t, "connected while standing by", s.Connected(), 0)
			equal(t, "links", s.adapter.Connections(), []chat.Connection{{Name: "gateway", Up: true}})
			s.Change(func(s *fake.Settings) { s.Shards = shards })
			grants <- 30 * time.Second
			pass(10 * time.Second)
			equal(t, "connected on duty", s.Connected(), shards)
		}
	})
}

func TestSessionIsResumedWhenTheDutyComesBack(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.core.OnLead = func(ctx context.Context, duty string, work func(context.Context) error) error {
			if duty == "gateway" {
				held, lose := context.WithTimeout(ctx, time.Minute)
				defer lose()
				if err := cmp.Or(work(held), backoff.Sleep(ctx, 10*time.Second)); err != nil {
					return err
				}
			}
			return work(ctx)
		}
		s.start()
		m := s.board(lounge)
		pass(time.Until(s.identifies()[0].At.Add(65 * time.Second)))
		equal(t, "connected without the duty", s.Connected(), 0)
		s.Tap(ann, m.ID, left) // The other process has counted it, under an id of its own.
		s.Command(ann, lounge, "meanwhile")
		pass(6 * time.Second)
		equal(t, "the replayed event", s.event().Command, "meanwhile")
		equal(t, "identifies", len(s.identifies()), 1)
		equal(t, "presses afterwards", s.taps(m, "⬆️", 1), 1)
	})
}

func TestNewSessionNeedsNoAPI(t *testing.T) {
	for _, outage := range []fake.Fault{{Status: http.StatusBadGateway}, {Hang: true}} {
		play(t, func(t *testing.T, s *scene) {
			pass(time.Minute)
			outage.Route, outage.Times = "gateway/bot", 1000
			s.Fail(outage)
			s.Drop(0, invalidSession)
			pass(3 * time.Second)
			equal(t, "connected", s.Connected(), 1)
		})
	}
}

func TestSessionStartsAreRationedWhileTheAPIIsDown(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.StartsLeft, s.StartsReset = 5, time.Now().Add(time.Hour) })
		s.start()
		s.Fail(fake.Fault{Route: "gateway/bot", Times: 1000, Status: http.StatusBadGateway})
		for range 70 { // The stand-in fails the test if the starts run out.
			pass(time.Minute)
			if s.Connected() == 1 {
				s.Drop(0, invalidSession)
			}
		}
		if n := len(s.identifies()); n < 10 {
			t.Errorf("%d identifies, though the count has been reset", n)
		}
	})
}

func TestBotThatOutgrowsItsShardsGetsMore(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.Shards = 2 })
		s.Drop(0, "4011")
		pass(15 * time.Second)
		equal(t, "connected", s.Connected(), 2)
	})
}

func TestReactionsIDOutlivesAResumeButNotASession(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.SameSession = true })
		s.start()
		tap := func() string {
			s.Tell(0, `{"op":0,"t":"MESSAGE_REACTION_ADD","s":2,"d":{"user_id":"11","channel_id":"102","message_id":"9",`+
				`"message_author_id":"`+fake.BotID+`","emoji":{"name":"⬅️"}}}`)
			return s.event().ID
		}
		s.Dispatch("", "TYPING_START", nil)
		first := tap()
		s.Drop(0, "cut")
		pass(time.Second)
		equal(t, "the id in a replay", tap(), first)

		s.Drop(0, invalidSession)
		pass(6 * time.Second)
		second := tap()
		s.restart()
		if third := tap(); first >= second || second >= third {
			t.Errorf("three sessions gave the ids %q, %q and %q", first, second, third)
		}
	})
}
