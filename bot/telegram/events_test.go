package telegram_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"
	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"chat2048/bot/internal/chat"
	"chat2048/internal/telegramtest"
)

// Pieces of updates.
const (
	fromAnn   = `"from":{"id":11,"first_name":"Ann","language_code":"en"}`
	userBo    = `{"id":12,"first_name":"Bo","last_name":"Li"}`
	inPrivate = `"message_id":5,"chat":{"id":11,"type":"private"}`
	inGroup   = `"message_id":5,"chat":{"id":-500,"type":"supergroup"}`
	inTopic   = inGroup + `,"is_topic_message":true,"message_thread_id":77`
)

func object(fields ...string) string { return "{" + strings.Join(fields, ",") + "}" }

type translation struct {
	name, kind, body string
	want             *chat.Event // nil if the core gets nothing
	logged           bool
}

func translations() []translation {
	var (
		annUser = chat.User{ID: "11", Name: "Ann", Locale: "en"}
		boUser  = &chat.User{ID: "12", Name: "Bo Li"}
		room    = chat.Chat{ID: "-500"}
		topic   = chat.Chat{ID: "-500", Topic: "77"}
		private = chat.Chat{ID: "11", Private: true}
	)
	typed := func(command string, change func(*chat.Event)) *chat.Event {
		e := &chat.Event{Kind: chat.Typed, Chat: room, User: annUser, Rights: chat.RightsUnknown, Command: command, Source: "5"}
		if change != nil {
			change(e)
		}
		return e
	}
	plain := func(text string) *chat.Event {
		return typed("", func(e *chat.Event) { e.Chat, e.Rights, e.Addressed, e.Args = private, chat.RightsModerator, true, text })
	}
	pressed := func(in chat.Chat, rights chat.Rights, m chat.MessageID, data string) *chat.Event {
		return &chat.Event{Kind: chat.Pressed, Chat: in, User: annUser, Rights: rights, Message: m, Data: data}
	}
	said := func(name string, want *chat.Event, fields ...string) translation {
		return translation{name: name, kind: "message", body: object(fields...), want: want}
	}
	member := func(name string, want *chat.Event, status string) translation {
		return translation{name: name, kind: "my_chat_member", body: object(`"chat":{"id":-500,"type":"group"}`, `"new_chat_member":`+status), want: want}
	}
	moved := &chat.Event{Kind: chat.Moved, Chat: chat.Chat{ID: "-1001234567890123"}, MovedFrom: "-500"}
	joined := &chat.Event{Kind: chat.Joined, Chat: room}
	removed := &chat.Event{Kind: chat.Removed, Chat: room}

	keyboard := `"message":` + object(inGroup, `"reply_markup":{"inline_keyboard":[[{"callback_data":"a"},{"callback_data":"b"}]]}`)
	absent := pressed(room, chat.RightsUnknown, "5", "c")
	absent.Absent = true

	return []translation{
		{name: "a button of the keyboard", kind: "callback_query", body: object(`"id":"9"`, fromAnn, keyboard, `"data":"b"`), want: pressed(room, chat.RightsUnknown, "5", "b")},
		{name: "a button that it lacks", kind: "callback_query", body: object(`"id":"9"`, fromAnn, keyboard, `"data":"c"`), want: absent},
		said("private command", typed("play", func(e *chat.Event) {
			e.Chat, e.Rights, e.Addressed, e.Args = private, chat.RightsModerator, true, "5 Capped"
		}), fromAnn, inPrivate, `"text":"/PLAY  5 Capped "`),
		said("bare command in a group", typed("play", nil), fromAnn, inGroup, `"text":"/play"`),
		said("command for this bot", typed("play", func(e *chat.Event) { e.Addressed = true }), fromAnn, inGroup, `"text":"/play@faketilesbot"`),
		said("command for another bot", nil, fromAnn, inGroup, `"text":"/play@OtherBot"`),
		said("command for a bot with a longer name", nil, fromAnn, inGroup, `"text":"/play@FakeTilesBot2"`),
		said("no-break space", typed("move", func(e *chat.Event) { e.Args = "ld" }), fromAnn, inGroup, `"text":"/move\u00a0ld"`),
		said("arrows straight after the name", typed("move", func(e *chat.Event) { e.Args = "⬅️" }), fromAnn, inGroup, `"text":"/move⬅️"`),
		said("overlong entity", typed("play", nil), fromAnn, inGroup, `"text":"/play"`, `"entities":[{"type":"bot_command","length":99}]`),
		said("chatter", nil, fromAnn, inGroup, `"text":"try /play"`),
		said("a path", nil, fromAnn, inGroup, `"text":"/usr/bin"`),
		said("text in private", plain("ldru"), fromAnn, inPrivate, `"text":" ldru "`),
		said("a path in private", plain("/usr/bin"), fromAnn, inPrivate, `"text":"/usr/bin"`),
		said("a command as code in private", plain("/new"), fromAnn, inPrivate, `"text":"/new"`, `"entities":[{"type":"code","length":4}]`),
		said("a sticker in private", nil, fromAnn, inPrivate, `"sticker":{}`),
		said("forwarded text in private", nil, fromAnn, inPrivate, `"text":"ldru"`, `"forward_origin":{"type":"user"}`),
		said("an inline board in private", nil, fromAnn, inPrivate, `"text":"Score 0"`, `"via_bot":{"id":42}`),
		said("a command as code", nil, fromAnn, inGroup, `"text":"/new"`, `"entities":[{"type":"code","length":4}]`),
		said("a forwarded command", nil, fromAnn, inGroup, `"text":"/new"`, `"forward_origin":{"type":"user"}`),
		said("a linked channel's post", nil, `"from":{"id":777000}`, inGroup, `"text":"/new"`, `"is_automatic_forward":true`),

		said("topic", typed("stats", func(e *chat.Event) { e.Chat = topic }),
			fromAnn, inTopic, `"text":"/stats"`, `"reply_to_message":{"message_id":77,"from":`+userBo+`,"forum_topic_created":{"name":"x"}}`),
		said("topic whose root lacks its notice", typed("stats", func(e *chat.Event) { e.Chat = topic }),
			fromAnn, inTopic, `"text":"/stats"`, `"reply_to_message":{"message_id":77,"from":`+userBo+`}`),
		said("General topic", typed("play", nil), fromAnn, inGroup, `"is_topic_message":true,"message_thread_id":1`, `"text":"/play"`),
		said("reply in a topic", typed("duel", func(e *chat.Event) { e.Chat, e.Target = topic, boUser }),
			fromAnn, inTopic, `"text":"/duel"`, `"reply_to_message":{"message_id":80,"from":`+userBo+`}`),
		said("reply thread, which is no topic", typed("duel", func(e *chat.Event) { e.Target = boUser }),
			fromAnn, inGroup, `"message_thread_id":3`, `"text":"/duel"`, `"reply_to_message":{"message_id":3,"from":`+userBo+`}`),
		said("reply to a bot", typed("duel", func(e *chat.Event) { e.Target = &chat.User{ID: "42", Name: "2048", Bot: true} }),
			fromAnn, inGroup, `"text":"/duel"`, `"reply_to_message":{"from":{"id":42,"is_bot":true,"first_name":"2048"}}`),
		said("mention after an emoji", typed("duel", func(e *chat.Event) { e.Target, e.Args = boUser, "🎲" }), fromAnn, inGroup, `"text":"/duel 🎲 Bo"`,
			`"entities":[{"type":"bot_command","length":5},{"type":"text_mention","offset":9,"length":2,"user":`+userBo+`}]`),
		said("usernames", typed("duel", func(e *chat.Event) {
			e.User, e.Args = chat.User{ID: "11", Name: "Ann", Username: "ann_t"}, "@cy_t 5"
			e.Target = &chat.User{ID: "12", Name: "Bo", Username: "bo_t"}
		}), `"from":{"id":11,"first_name":"Ann","username":"ann_t"}`, inGroup, `"text":"/duel @cy_t 5"`,
			`"entities":[{"type":"bot_command","length":5},{"type":"mention","offset":6,"length":5}]`,
			`"reply_to_message":{"from":{"id":12,"first_name":"Bo","username":"bo_t"}}`),
		said("two mentions", typed("duel", func(e *chat.Event) { e.Target, e.Args = boUser, "Cy" }), fromAnn, inGroup, `"text":"/duel Bo Cy"`,
			`"entities":[{"type":"bot_command","length":5},{"type":"text_mention","offset":6,"length":2,"user":`+userBo+`},`+
				`{"type":"text_mention","offset":9,"length":2,"user":{"id":13}}]`),
		said("mention for a command that takes no user", typed("play", func(e *chat.Event) { e.Args = "Bo" }), fromAnn, inGroup, `"text":"/play Bo"`,
			`"entities":[{"type":"bot_command","length":5},{"type":"text_mention","offset":6,"length":2,"user":`+userBo+`}]`),
		said("comment under a post", typed("stats", func(e *chat.Event) { e.Chat.Topic = "post:3" }), fromAnn, inGroup, `"message_thread_id":3`,
			`"text":"/stats"`, `"reply_to_message":{"message_id":3,"from":{"id":777000},"sender_chat":{"id":-9},"is_automatic_forward":true}`),
		said("reply to a reply, in a group without a channel", typed("duel", func(e *chat.Event) { e.Target = boUser }),
			fromAnn, inGroup, `"message_thread_id":3`, `"text":"/duel"`, `"reply_to_message":{"message_id":4,"from":`+userBo+`}`),
		said("a channel's direct message", typed("play", func(e *chat.Event) { e.Chat.Topic = "direct:11" }),
			fromAnn, inGroup, `"direct_messages_topic":{"topic_id":11}`, `"text":"/play"`),
		said("mention beyond the text", typed("duel", nil), fromAnn, inGroup, `"text":"/duel"`,
			`"entities":[{"type":"bot_command","length":5},{"type":"text_mention","offset":9,"length":2,"user":`+userBo+`}]`),

		said("anonymous admin", typed("new", func(e *chat.Event) { e.User, e.Rights = chat.User{ID: "-500", Anonymous: true}, chat.RightsModerator }),
			`"from":{"id":1087968824,"is_bot":true}`, `"sender_chat":{"id":-500}`, inGroup, `"text":"/new"`),
		said("posting as a channel", typed("new", func(e *chat.Event) { e.User, e.Rights = chat.User{ID: "-9", Anonymous: true}, chat.RightsNone }),
			`"from":{"id":136817688,"is_bot":true}`, `"sender_chat":{"id":-9}`, inGroup, `"text":"/new"`),
		said("service account", typed("new", func(e *chat.Event) { e.User, e.Rights = chat.User{ID: "777000", Anonymous: true}, chat.RightsNone }),
			`"from":{"id":777000}`, inGroup, `"text":"/new"`),

		said("migration, in the old chat", moved, fromAnn, inGroup, `"migrate_to_chat_id":-1001234567890123`),
		said("migration, in the new chat", moved, `"chat":{"id":-1001234567890123}`, `"migrate_from_chat_id":-500`),
		member("kicked", removed, `{"status":"kicked"}`),
		member("left", removed, `{"status":"left"}`),
		member("restricted and gone", removed, `{"status":"restricted","is_member":false}`),
		member("restricted", nil, `{"status":"restricted","is_member":true}`),
		member("added", joined, `{"status":"member"},"old_chat_member":{"status":"left"}`),
		member("added as an admin", joined, `{"status":"administrator"},"old_chat_member":{"status":"kicked"}`),
		member("added but muted", nil, `{"status":"restricted","is_member":true},"old_chat_member":{"status":"left"}`),
		{name: "added to a supergroup, or migrated to one", kind: "my_chat_member", body: object(inGroup, `"new_chat_member":{"status":"member"},"old_chat_member":{"status":"left"}`)},
		said("the service message of that addition", joined, fromAnn, inGroup, `"new_chat_members":[{"id":42,"is_bot":true}]`),
		said("the same in a basic group, which has had its event", nil, fromAnn, `"chat":{"id":-500,"type":"group"}`, `"new_chat_members":[{"id":42,"is_bot":true}]`),
		said("another bot is added", nil, fromAnn, inGroup, `"new_chat_members":[{"id":43,"is_bot":true}]`),
		said("a member is added", &chat.Event{Kind: chat.Entered, Chat: room, User: *boUser}, fromAnn, inTopic, `"new_chat_members":[`+userBo+`]`),
		said("a member is banned", &chat.Event{Kind: chat.Left, Chat: room, User: *boUser}, fromAnn, inGroup, `"left_chat_member":`+userBo),
		said("the bot is banned, which has had its event", nil, fromAnn, inGroup, `"left_chat_member":{"id":42,"is_bot":true}`),
		member("promoted", nil, `{"status":"administrator"},"old_chat_member":{"status":"member"}`),
		{name: "unblocked", kind: "my_chat_member", body: object(inPrivate, `"new_chat_member":{"status":"member"},"old_chat_member":{"status":"kicked"}`)},
		{name: "press on a reply", kind: "callback_query", want: pressed(room, chat.RightsUnknown, "5", "x"),
			body: object(`"id":"9","data":"x"`, fromAnn, `"message":`+object(inGroup, `"message_thread_id":3,"reply_to_message":{"message_id":3}`))},

		{name: "press", kind: "callback_query", body: object(`"id":"9","data":"x"`, fromAnn, `"message":`+object(inTopic)),
			want: pressed(topic, chat.RightsUnknown, "5", "x")},
		{name: "press on a deleted message", kind: "callback_query", body: object(`"id":"9","data":"x"`, fromAnn, `"message":`+object(inPrivate, `"date":0`)),
			want: pressed(private, chat.RightsModerator, "5", "x")},
		{name: "press on an inline message", kind: "callback_query", body: object(`"id":"9","data":"x","inline_message_id":"AbC"`, fromAnn),
			want: pressed(chat.Chat{ID: "AbC", Embedded: true}, chat.RightsNone, "AbC", "x")},
		{name: "press whose data is no string", kind: "callback_query", body: object(`"id":"9","data":[1]`, fromAnn, `"message":`+object(inGroup)),
			want: pressed(room, chat.RightsUnknown, "5", "")},

		{name: "press without a sender", kind: "callback_query", body: object(`"id":"9"`, `"message":`+object(inGroup)), logged: true},
		{name: "press without a message", kind: "callback_query", body: object(`"id":"9"`, fromAnn), logged: true},
		{name: "empty press", kind: "callback_query", body: `{}`, logged: true},
		{name: "command without a sender", kind: "message", body: object(inGroup, `"text":"/play"`), logged: true},
		{name: "command without a chat", kind: "message", body: object(fromAnn, `"text":"/play"`), logged: true},
		{name: "message that is a number", kind: "message", body: `7`, logged: true},
		{name: "empty inline query", kind: "inline_query", body: `{}`, logged: true},
		{name: "empty change of membership", kind: "my_chat_member", body: `{}`, logged: true},
		{name: "unknown kind", kind: "channel_post", body: object(inGroup, `"text":"/play"`), logged: true},
	}
}

func TestUpdatesBecomeEvents(t *testing.T) {
	for _, c := range translations() {
		t.Run(c.name, func(t *testing.T) {
			scenario(t, func(f *fixture) {
				f.api.Push(c.kind, json.RawMessage(c.body))
				f.start("")
				f.wantPending(0)
				var got *chat.Event
				if events := f.core.Events(); len(events) > 0 {
					got = &events[0]
					if !strings.HasPrefix(got.ID, "1000:") || !got.Redelivered || (got.Responder != nil) != (got.Kind == chat.Pressed) {
						f.Errorf("wrong ID, Redelivered or Responder in %+v", got)
					}
				}
				if diff := cmp.Diff(c.want, got, cmpopts.IgnoreFields(chat.Event{}, "ID", "Redelivered", "Responder")); diff != "" {
					f.Errorf("(-want +got)\n%s", diff)
				}
				if logged := strings.Contains(f.log.String(), "dropped"); logged != c.logged {
					f.Errorf("logged as dropped: %v", logged)
				}
			})
		})
	}
}

func TestUnreadablePressIsStillAnswered(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.start("")
		press := f.api.Press(tgbotapi.User{}, telegramtest.Message{Place: group, ID: 5}, "left")
		pass(0)
		if _, answered := f.api.Toast(press); !answered {
			f.Error("the button is still spinning")
		}
	})
}

func FuzzUpdate(f *testing.F) {
	for _, c := range translations() {
		f.Add([]byte(`{"update_id":1,"` + c.kind + `":` + c.body + `}`))
	}
	f.Fuzz(func(t *testing.T, update []byte) {
		scenario(t, func(f *fixture) {
			a, _ := f.start(hookURL)
			f.api.Webhook().Post(a, update)
			pass(time.Second)
			if log := f.log.String(); strings.Contains(log, "recovered from a panic") && !strings.Contains(log, "a bug in the core") {
				f.Error("the adapter panicked")
			}
			for _, e := range f.core.Events() {
				needsUser := e.Kind == chat.Typed || e.Kind == chat.Pressed || e.Kind == chat.Left || e.Kind == chat.Entered
				if e.ID == "" || e.Chat.ID == "" || e.Chat.ID == "0" || needsUser == (e.User.ID == "") || !utf8.ValidString(e.Args) ||
					(e.Kind == chat.Typed) == (e.Command == "" && (!e.Chat.Private || e.Args == "")) || (e.Kind == chat.Pressed) == (e.Responder == nil) {
					f.Errorf("a malformed event: %+v", e)
				}
			}
		})
	})
}

func TestAskingAboutAThreadHoldsUpNoOtherChat(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.api.Fail("getChat", http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
		f.api.Say(ann, telegramtest.Place{Chat: group.Chat, Post: 3}, "/duel", telegramtest.ReplyingTo(bo))
		f.api.Say(bo, annChat, "/play")
		f.start("")
		f.wantCommands("play")
		f.wantPending(2)
		pass(5 * time.Second)
		f.wantCommands("play", "duel")
		f.wantPending(0)
	})
}

func TestReplyToTheBotsOwnReplyIsNoComment(t *testing.T) {
	scenario(t, func(f *fixture) {
		f.api.Say(bo, telegramtest.Place{Chat: group.Chat, Post: 3}, "/help")
		a, _ := f.start("")
		_, err := a.Send(f.Context(), chat.Place{Chat: "-500"}, chat.View{Text: "board", ReplyTo: "20"})
		f.must(err)
		f.api.Say(ann, group, "/move", telegramtest.ReplyingTo(bo), func(m *telegramtest.Incoming) { m.ThreadID = 20 })
		pass(time.Second)
		if topic := f.core.Events()[1].Chat.Topic; topic != "" {
			f.Errorf("the topic is %q", topic)
		}
	})
}
