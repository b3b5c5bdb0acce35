package discord_test

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
	fake "chat2048/internal/discordtest"
)

func picture(data string) chat.View {
	return chat.View{Text: "Score 4", File: &chat.File{Name: "board.png", Data: []byte(data), Description: "Row 1: 2, 4"}}
}

func TestViewBecomesAMessage(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, chat.View{Title: "Ann", Grid: "2 .\n. 4\n", Text: "Score 1,234 · Moves 56", Buttons: [][]chat.Button{
			{{Data: "gap", Filler: true}, {Emoji: "⬆️", Data: "up", Style: chat.Primary}},
			{},
			{{Label: "Yes", Data: "y", Style: chat.Success}, {Label: strings.Repeat("é", 90), Data: "n", Style: chat.Danger}, {Label: "Rules", URL: "https://example.com"}},
		}})
		equal(t, "content", m.Content, "**Ann**\n```\n2 .\n. 4\n```\nScore 1,234 · Moves 56")
		equal(t, "buttons", m.Rows, [][]fake.Button{
			{{Type: 2, Style: 2, Label: "\u200b", CustomID: "gap", Disabled: true}, {Type: 2, Style: 1, Emoji: discordgo.ComponentEmoji{Name: "⬆️"}, CustomID: "up"}},
			{
				{Type: 2, Style: 3, Label: "Yes", CustomID: "y"},
				{Type: 2, Style: 4, Label: strings.Repeat("é", 79) + "…", CustomID: "n"},
				{Type: 2, Style: 5, Label: "Rules", URL: "https://example.com"},
			},
		})

		s.Fail(refuse("DELETE", 403, 50013))
		must(t, s.adapter.Retire(t.Context(), chat.Place{Chat: lounge.ID}, chat.MessageID(m.ID)))
		equal(t, "content once retired", s.Message(m.ID).Content, m.Content)
		equal(t, "rows once retired", len(s.Message(m.ID).Rows), 0)
		must(t, s.adapter.Retire(t.Context(), chat.Place{Chat: lounge.ID}, chat.MessageID(m.ID)))
		equal(t, "messages once it could be deleted", s.contents(lounge), nil)
	})
}

func TestWhatAPlayerTypedStaysText(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		for typed, want := range map[string]string{
			"**Cy** <@1> @everyone": `\*\*Cy\*\* \<\@1\> \@everyone`,
			"[a](https://b.c)":      `\[a\]\(https\://b.c\)`,
			"# _a_ ~~b~~ ||c|| \\":  `\# \_a\_ \~\~b\~\~ \|\|c\|\| \\`,
			"1. Ann\n1. Bo 2.5":     "1\\. Ann\n1\\. Bo 2.5",
			"- `Яна` 玩":             "\\- \\`Яна\\` 玩",
		} {
			equal(t, "text", s.post(lounge, text(typed)).Content, want)
		}
		equal(t, "title and grid", s.post(lounge, chat.View{Title: "a\n*b ", Grid: "```@here"}).Content, "**a \\*b**\n```\n'''@here\n```")
	})
}

func TestNothingThatAPlayerWroteBecomesALink(t *testing.T) {
	const start, end = chat.PlayerTextStart, chat.PlayerTextEnd
	play(t, func(t *testing.T, s *scene) {
		for name, want := range map[string]string{
			"discord.gg/abc": `discord\.gg\/abc`, "https://a.b": `https\:\/\/a\.b`, "</new:1> #a": `\<\/new\:1\> \#a`, "דנה": "דנה",
		} {
			m := s.post(lounge, chat.View{Title: start + name + end, Text: start + name + end + " won. Try /2048"})
			equal(t, "content", m.Content, "**"+start+want+end+"**\n"+start+want+end+" won. Try /2048")
		}
		m := s.post(lounge, chat.View{Buttons: [][]chat.Button{{{Label: start + strings.Repeat("ד", 90) + end, Data: "a"}}}})
		equal(t, "a label that was cut", m.Rows[0][0].Label, start+strings.Repeat("ד", 77)+"…"+end)
	})
}

func TestLongTextMovesToAnEmbedAndBack(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, text(strings.Repeat("я", 2000)))
		equal(t, "embed at the limit", m.Embed, "")
		must(t, s.edit(m, text(strings.Repeat("*", 3000))))
		equal(t, "content", s.Message(m.ID).Content, "")
		equal(t, "embed", s.Message(m.ID).Embed, strings.Repeat(`\*`, 2047)+"…")
		must(t, s.edit(m, text("short")))
		equal(t, "embed after a short text", s.Message(m.ID).Embed, "")
	})
}

func TestPictureIsReplacedOnEveryRoute(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, picture("sent"))
		shows := func(data string) {
			t.Helper()
			equal(t, "files", s.Message(m.ID).Files, []fake.File{{Name: "board.png", ContentType: "image/png", Description: "Row 1: 2, 4", Data: []byte(data)}})
		}
		shows("sent")
		must(t, s.edit(m, picture("channel")))
		shows("channel")
		s.Press(ann, m, "up")
		in := s.responder()
		for _, route := range []string{"callback", "webhook"} {
			must(t, in.Edit(t.Context(), chat.MessageID(m.ID), picture(route)))
			shows(route)
		}
		must(t, s.edit(m, text("no picture")))
		equal(t, "files", len(s.Message(m.ID).Files), 0)
	})
}

func TestSendThatIsRepeatedPostsOnce(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		v := chat.View{Text: "once", Key: "k1"}
		s.Fail(fake.Fault{Route: "messages", Served: true, Hang: true})
		_, err := s.adapter.Send(briefly(t), chat.Place{Chat: lounge.ID}, v)
		equal(t, "the first attempt", kindOf(err), "passing")
		s.post(lounge, v)
		equal(t, "messages", s.contents(lounge), []string{"once"})
	})
}

// drawn returns how a board is shown: its grid, or its emoji without their ids.
func (s *scene) drawn(values ...int64) string {
	board, err := engine.BoardOf(values...)
	must(s.t, err)
	content := s.post(lounge, chat.View{Grid: "grid", Tiles: &board}).Content
	return tileEmoji.ReplaceAllString(content, "[$1]")
}

const plainGrid = "```\ngrid\n```"

var tileEmoji = regexp.MustCompile(`<:tile_(\d+):\d+>`)

func TestTileEmojiAreUploadedOnceAndThenUsed(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		board, want := []int64{2, 0, 0, 0, 4, 0, 0, 0, 131072}, "[2][0][0]\n[0][4][0]\n[0][0][131072]"
		equal(t, "before the upload", s.drawn(board...), plainGrid)
		pass(4 * time.Second)
		equal(t, "part way", s.drawn(board...), plainGrid)
		pass(10 * time.Second)
		equal(t, "after the upload", s.drawn(board...), want)
		equal(t, "a tile that has none", s.drawn(0, 0, 0, 0, 0, 0, 0, 0, 262144), plainGrid)

		s.restart()
		equal(t, "after a restart", s.drawn(board...), want)
		pass(time.Minute)
		equal(t, "uploads", len(s.Requests("POST applications")), 18)
	})
}

func TestTileUploadOutlivesTrouble(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Fail(fake.Fault{Route: "POST", Status: http.StatusTooManyRequests, Body: `{"retry_after":60}`})
		s.Fail(fake.Fault{Route: "POST", Served: true, Status: http.StatusBadGateway})
		s.Fail(fake.Fault{Route: "POST", Served: true, Hang: true})
		pass(time.Minute)
		equal(t, "uploads during the pause", len(s.Requests("POST")), 1)
		pass(time.Minute)
		equal(t, "emoji", len(s.Emoji()), 18)
	})
}

func TestRefusedTileUploadLeavesTheUnicodeForm(t *testing.T) {
	for _, fault := range []fake.Fault{refuse("POST", 400, 30008), {Route: "POST", Status: 400, Body: `{"image":["too large"]}`}} {
		play(t, func(t *testing.T, s *scene) {
			s.Fail(fault)
			pass(time.Hour)
			equal(t, fmt.Sprint("uploads after ", fault.Body), len(s.Requests("POST")), 1)
			equal(t, "board", s.drawn(2, 0, 0, 0, 0, 0, 0, 0, 0), plainGrid)
		})
	}
}

func TestMessageIsSilentUnlessItNotifiesItsMention(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		forged := chat.PlayerTextStart + chat.MentionMark + chat.PlayerTextEnd
		challenge := chat.View{Text: forged + " challenges " + chat.MentionMark + "!", Mention: &chat.User{ID: "12"}, Notify: true}
		x := s.typed(lounge)
		for _, v := range []chat.View{text("a"), challenge} {
			s.post(lounge, v)
			x.send(t, v)
		}
		var got []string
		for _, m := range s.Messages(lounge.ID) {
			got = append(got, fmt.Sprint(m.Content, " ", m.Silent, m.Pings))
		}
		loud := forged + " challenges <@12>! false [12]"
		equal(t, "messages", got, []string{"a true []", "a true []", loud, loud})
	})
}

func TestPrivateChatIsOpened(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		s.Fail(refuse("users/@me/channels", 403, 50007))
		_, err := s.adapter.OpenPrivate(t.Context(), "12")
		equal(t, "a user who takes none", kindOf(err), "refused")
		id, err := s.adapter.OpenPrivate(t.Context(), "12")
		must(t, err)
		equal(t, "channel", s.post(fake.Channel{ID: id}, text("a")).Channel, "direct12")
	})
}
