package discord_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"
	"github.com/google/go-cmp/cmp/cmpopts"

	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

func TestCommandBecomesAnEvent(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		who, where := fake.User{ID: "11", Name: "Ann", Nick: "Annie", Locale: "ru"}, lounge
		where.Locale = "pt-BR"
		s.Command(who, where, "duel", fake.Option{Name: "size", Value: 5}, fake.Option{Name: "user", Value: fake.User{ID: "13", Nick: "Robo", Bot: true}},
			fake.Option{Name: "moves", Value: `⬅ "up"`})
		equal(t, "event", s.event(), chat.Event{
			Kind: chat.Typed, Command: "duel", Addressed: true, Args: `5 ⬅ "up"`,
			Chat:   chat.Chat{ID: "100", Server: "1", Locale: "pt-BR", Missing: &chat.Missing{}},
			User:   chat.User{ID: "11", Name: "Ann", Nickname: "Annie", Locale: "ru"},
			Target: &chat.User{ID: "13", Name: "user13", Nickname: "Robo", Bot: true},
		}, cmpopts.IgnoreFields(chat.Event{}, "ID", "Responder"))
	})
}

func TestPressBecomesAnEventWhateverItsMessageHolds(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		in := s.Interact(ann, annsDM.ID, "", map[string]any{
			"id": "77", "type": 3, "data": json.RawMessage(`{"custom_id":"💥"}`),
			"message": json.RawMessage(`{"id":"9","components":[{"type":17,"components":[{"type":99}]}]}`),
		})
		s.Deliver(in)
		want := chat.Event{
			Kind: chat.Pressed, ID: "77", Message: "9", Data: "💥", Absent: true, Rights: chat.RightsModerator,
			Chat: chat.Chat{ID: "102", Private: true, Missing: &chat.Missing{}},
			User: chat.User{ID: "11", Name: "Ann", Locale: "en-US"},
		}
		equal(t, "events", s.events(), []chat.Event{want, want}, cmpopts.IgnoreFields(chat.Event{}, "Responder"))
	})
}

func TestPressSaysWhetherItsButtonIsOnTheMessage(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, chat.View{Buttons: [][]chat.Button{{{Label: "A", Data: "a"}}, {{Label: "B", Data: "b"}}}})
		for data, absent := range map[string]bool{"a": false, "b": false, "c": true} {
			s.Press(ann, m, data)
			equal(t, data+" is absent", s.event().Absent, absent)
		}
		s.Press(ann, s.post(lounge, text("no buttons")), "a")
		equal(t, "absent from a bare message", s.event().Absent, true)
	})
}

func TestModeratorsManageTheServerOrItsMessages(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		for permissions, want := range map[int64]chat.Rights{
			fake.Usual: chat.RightsNone, discordgo.PermissionManageServer: chat.RightsModerator,
			discordgo.PermissionManageMessages: chat.RightsModerator, discordgo.PermissionAdministrator: chat.RightsModerator,
		} {
			s.Command(fake.User{ID: "11", Permissions: permissions}, lounge, "settings")
			equal(t, "rights", s.event().Rights, want)
		}
		s.Interact(ann, lounge.ID, "", map[string]any{"type": 2, "data": json.RawMessage(`{"name":"2048"}`),
			"member": json.RawMessage(`{"user":{"id":"11"},"permissions":"1180591620717411303456"}`)}) // 1<<70 | 1<<5
		equal(t, "rights among more than 64", s.event().Rights, chat.RightsModerator)
	})
}

func TestMissingPermissionsAreNamed(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		for _, c := range []struct {
			without int64
			thread  bool
			want    chat.Missing
		}{
			{discordgo.PermissionAttachFiles, false, chat.Missing{Pictures: "Attach Files"}},
			{discordgo.PermissionAddReactions, false, chat.Missing{Reactions: "Add Reactions"}},
			{discordgo.PermissionReadMessageHistory, true, chat.Missing{Reactions: "Read Message History"}},
			{discordgo.PermissionViewChannel, false, chat.Missing{Reactions: "View Channel", Posting: "View Channel"}},
			{discordgo.PermissionSendMessages, false, chat.Missing{Posting: "Send Messages"}},
			{discordgo.PermissionSendMessages, true, chat.Missing{}},
			{discordgo.PermissionSendMessagesInThreads, false, chat.Missing{}},
			{discordgo.PermissionSendMessagesInThreads, true, chat.Missing{Posting: "Send Messages in Threads"}},
		} {
			s.Command(ann, fake.Channel{ID: "5", Server: "1", Thread: c.thread, Permissions: fake.Usual &^ c.without}, "play")
			equal(t, "missing", *s.event().Chat.Missing, c.want)
		}
	})
}

func TestUserInstallIsAVisit(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Command(ann, fake.Channel{ID: "5", Server: "2", Visiting: true}, "play")
		equal(t, "in a server", s.event().Chat,
			chat.Chat{ID: "5", Server: "2", Locale: "en-US", Visiting: true, Missing: &chat.Missing{Pictures: "Attach Files"}})
		s.Command(ann, fake.Channel{ID: "6", Visiting: true, Permissions: discordgo.PermissionAttachFiles}, "play")
		e := s.event()
		equal(t, "between friends", e.Chat, chat.Chat{ID: "6", Visiting: true, Missing: &chat.Missing{}})
		equal(t, "rights", e.Rights, chat.RightsNone)
	})
}

func TestUnreadableInteractionIsAnsweredIfItCanBe(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		command := json.RawMessage(`{"name":"2048"}`)
		for _, fields := range []map[string]any{
			{"type": 2}, {"type": 3}, {"type": 5}, {"type": "two"}, {"type": 2, "data": []int{1}},
			{"type": 2, "data": command, "member": nil}, {"type": 2, "data": command, "channel_id": nil, "channel": nil},
		} {
			in := s.Interact(ann, lounge.ID, "", fields)
			e := s.event()
			equal(t, "kind", e.Kind, chat.Unreadable)
			equal(t, "error", e.Responder.Acknowledge(t.Context(), "Sorry."), nil)
			if posted := in.Messages(); len(posted) != 1 || !posted[0].Ephemeral {
				t.Errorf("%v was answered with %+v", fields, posted)
			}
		}
	})
}

func TestJunkIsDroppedWithALogLine(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		for _, frame := range []string{
			`{"op":0,"t":"INTERACTION_CREATE","d":{}}`, `{"op":0,"t":"INTERACTION_CREATE","d":null}`, `{"op":0,"t":"INTERACTION_CREATE"}`,
			`{"op":0,"t":"MESSAGE_REACTION_ADD","d":{"emoji":{"name":"⬅️"}}}`, `{"op":0,"t":"MESSAGE_REACTION_REMOVE","d":7}`,
			`{"op":0,"t":"GUILD_DELETE","d":[]}`, `{"op":0,"d":{"token":"` + fake.InteractionSecret,
		} {
			before := strings.Count(s.log.String(), "WARN")
			s.Tell(0, frame)
			equal(t, "events", len(s.events()), 0)
			equal(t, "warnings about "+frame, strings.Count(s.log.String(), "WARN"), before+1)
		}
		s.Command(ann, lounge, "play")
		equal(t, "the next command", s.event().Command, "play")
	})
}

func TestPanicIsLoggedAndTheBotGoesOn(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.core.OnSubmit = func(chat.Event) <-chan error { panic("boom") }
		s.Command(ann, lounge, "play")
		s.Tap(ann, s.post(lounge, text("a")).ID, left)
		s.Command(ann, lounge, "play")
		equal(t, "events", len(s.events()), 3)
		equal(t, "panics logged", strings.Count(s.log.String(), "panic=boom"), 3)
	})
}

func TestRemovalIsToldButAnOutageIsNot(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.typed(lounge)
		s.typed(managed)
		s.typed(onShard(0))
		s.Dispatch("1", "GUILD_DELETE", json.RawMessage(`{"id":"1","unavailable":true}`))
		s.Dispatch("1", "CHANNEL_DELETE", json.RawMessage(`{"id":"999"}`))
		s.Dispatch("1", "CHANNEL_DELETE", json.RawMessage(`{"id":"101"}`))
		s.Dispatch("1", "GUILD_DELETE", json.RawMessage(`{"id":"1"}`))
		equal(t, "events", s.events(), []chat.Event{
			{Kind: chat.Removed, Chat: chat.Chat{ID: "101"}}, {Kind: chat.Removed, Chat: chat.Chat{ID: "100", Server: "1"}},
		}, cmpopts.IgnoreFields(chat.Event{}, "ID"))
	})
}

func TestOnlyATrueJoinIsTold(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.Servers = []string{"1"} })
		s.start()
		came := func(server, systemChannel string, joined time.Time) (told []chat.Chat) {
			s.Dispatch(server, "GUILD_CREATE", json.RawMessage(fmt.Sprintf(`{"id":%[1]q,"system_channel_id":%[2]q,"joined_at":%[3]q,"preferred_locale":"ru",
				"roles":[{"id":%[1]q,"permissions":"1024"},{"id":"8","permissions":"%[4]d"}],"members":[{"user":{"id":%[5]q},"roles":["8"]}],
				"channels":[{"id":"last","type":0,"position":3},{"id":"open","type":0,"position":2},{"id":"voice","type":2},
					{"id":"rules","type":0,"position":1,"permission_overwrites":[{"id":%[1]q,"type":0,"allow":"0","deny":"2048"}]}]}`,
				server, systemChannel, joined.Format(time.RFC3339), fake.Usual, fake.BotID)))
			for _, e := range s.events() {
				equal(t, "kind", e.Kind, chat.Joined)
				told = append(told, e.Chat)
			}
			return told
		}
		in := func(server, channel string) []chat.Chat {
			return []chat.Chat{{ID: channel, Server: server, Locale: "ru", Missing: &chat.Missing{}}}
		}
		equal(t, "a server of the new session", came("1", "last", time.Now()), nil)
		s.Dispatch("1", "GUILD_DELETE", json.RawMessage(`{"id":"1","unavailable":true}`))
		equal(t, "the end of an outage", came("1", "last", time.Now()), nil)
		equal(t, "a server joined long ago", came("2", "last", time.Now().Add(-24*time.Hour)), nil)
		equal(t, "a join", came("3", "last", time.Now()), in("3", "last"))
		equal(t, "a closed system channel", came("4", "rules", time.Now()), in("4", "open"))

		s.Dispatch("4", "GUILD_DELETE", json.RawMessage(`{"id":"4"}`))
		equal(t, "the server that was left", s.event().Chat.Server, "4")
	})
}
