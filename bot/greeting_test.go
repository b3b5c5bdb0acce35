package bot_test

import (
	"strings"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

func TestTheBotSaysHelloOnce(t *testing.T) {
	onBoth(t, func(w world) {
		joined := w.platform.Event(chat.Joined, w.Ann, group)
		joined.User = chat.User{}
		w.During(w.Ann, func() { w.platform.Submit(joined) })
		if !w.platform.Interactive {
			w.Type(w.Ann, group, "start", ":true") // as a link that adds the bot sends it
		}
		w.Skip(time.Hour)
		w.During(w.Ann, func() { w.platform.Submit(joined) })
		w.Sees(w.Bo, group).Once("Hello")

		hello := w.Find(w.Bo, "Hello", group)
		if text := w.post(w.Bo, hello).Text; strings.Count(text, "\n") != 1 {
			w.T.Errorf("want two lines: %q", text)
		}
		w.Press(w.Bo, hello, "Play together").Says("Everyone here may move")
		w.Press(w.Bo, hello, "My own game").Says("Bo's game")
		w.Press(w.Bo, hello, "Play today's puzzle").Says("One attempt")
		w.Type(w.Cy, group, "start").Says("Hello")
	})
}

func TestAnswersAreQuietRepliesAndReplaceTheirLike(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		for _, who := range []conversation.Person{w.Ann, w.Bo, w.Cy} {
			for _, command := range []string{"help", "top", "play", "privacy", "history", "daily"} {
				w.Type(who, group, command)
			}
		}
		posts := w.platform.Posts(chattest.GroupID)
		if len(posts) != 6 {
			t.Errorf("want one message of each kind:\n%s", w.Sees(w.Ann, group).Text)
		}
		for _, m := range posts {
			if isCard := strings.HasPrefix(m.Title, "Daily puzzle"); m.Notify || m.ReplyTo == "" && !isCard {
				t.Errorf("not a quiet reply: %+v", m)
			}
		}
	})
}

func TestPersonalSettingsOpenPrivately(t *testing.T) {
	onBoth(t, func(w world) {
		if w.Type(w.Bo, group, "settings"); !w.platform.Interactive {
			w.Tap(w.Bo, group, "Your settings")
		}
		w.Find(w.Bo, "Public name: Off", group, private)
		w.Sees(w.Cy, group).Omits("Public name")
	})
}

func TestASoloGameGoesOnInPrivateAndCountsForItsGroup(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		b := w.Play(w.Bo, w.open(w.Bo, group, "solo", ":3"), 3)
		w.Press(w.Bo, b.Message, "More")
		b = w.Again(w.Bo, b)
		w.Press(w.Cy, b.Message, "Go on in private").Omits("Moves", "Bo")
		w.Press(w.Bo, b.Message, "Go on in private").Says("Moves 3", "counts for your group")
		w.Sees(w.Cy, group).Omits("Moves")
		w.Type(w.Bo, private, "move", ":ldru").Says("counts for your group")
		w.Type(w.Bo, group, "undo").Says("in another chat").Omits("assisted")
		w.Type(w.Bo, group, "move", ":ldru").Says("in another chat").Omits("Moves")
		b = w.Finish(w.Bo, w.Board(w.Bo, "", private))
		w.Reads(b.Message).Says("Rank 1 in this group")
		w.Type(w.Cy, group, "top", ":3").Says("🥇 Bo — " + conversation.Figure(b.Score))
		w.Press(w.Bo, b.Message, "Share").Says("in your group")
		w.Sees(w.Cy, group).Says("Bo scored")
		w.Press(w.Bo, b.Message, "New game").Says("Moves 0", "counts for your group")
		w.Type(w.Bo, private, "hint").Says("· assisted").Omits("counts for your group")
	})
}
