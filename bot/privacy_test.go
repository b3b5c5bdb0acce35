package bot_test

import (
	"context"
	"strings"
	"testing"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

func TestAGroupLearnsNothingOfAPlayerWhoNeverPlayedThere(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Finish(w.Bo, w.open(w.Bo, private, "play", ":3"))
		w.Finish(w.Bo, w.open(w.Bo, private, "daily"))
		w.Type(w.Bo, group, "top", ":global 3").Says("🥇 A player")
		if _, offered := w.Find(w.Bo, "🥇", group).Button("Look closer"); offered {
			w.T.Error("a nameless entry can be opened")
		}
		w.Type(w.Bo, group, "top", ":global daily").Says("🥇 A player")
		w.Sees(w.Cy, group).Omits("Bo", "rank")

		w.Type(w.Bo, group, "stats")
		w.Type(w.Bo, group, "history")
		w.TypeAt(w.Cy, group, "stats", w.Bo).Says("does not play here")
		w.Sees(w.Cy, group).Omits("best score", "streak", conversation.Figure(b.Score)+" (tile")
	})
}

func TestAnEntrysButtonStopsWorkingOnceItsNameIsHidden(t *testing.T) {
	onBoth(t, func(w world) {
		w.Finish(w.Bo, w.open(w.Bo, private, "play", ":3"))
		w.setOwn(w.Bo, "Public name", "On")
		w.Type(w.Cy, group, "top", ":global 3")
		w.Tap(w.Cy, group, "Look closer")
		w.setOwn(w.Bo, "Public name", "Off")
		w.Tap(w.Cy, group, "Bo").Says("cannot be replayed").Omits("Replay:")
	})
}

func TestPrivacyFollowsAGamesKindAndNotItsLastMessage(t *testing.T) {
	for kind, play := range map[string]func(world){
		"daily": func(w world) {
			w.Finish(w.Bo, w.OpenDaily(w.Bo))
			w.Type(w.Bo, private, "daily")
			w.CrossMidnight()
		},
		"duel": func(w world) {
			w.StartDuel()
			w.Score(w.Bo, w.OpenDuel(w.Bo))
			w.Finish(w.Bo, w.open(w.Bo, private, "duel"))
			w.Finish(w.Ann, w.OpenDuel(w.Ann))
		},
	} {
		t.Run(kind, func(t *testing.T) {
			onPlatform(t, chattest.New(true), func(w world) {
				play(w)
				w.Type(w.Bo, group, "replay").Says("Replay:")
				w.Type(w.Bo, group, "review").Says("Skill")
				w.Sees(w.Cy, group).Omits("Replay:", "Skill", "Moves")
			})
		})
	}
}

func TestAPrivateGameInTheHistoryStaysPrivate(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.Finish(w.Bo, w.open(w.Bo, private, "play", ":3"))
		w.Type(w.Bo, group, "history")
		w.Tap(w.Bo, group, "1. Replay").Says("Replay:")
		w.Tap(w.Bo, group, "1. Review").Says("Skill")
		if seen := w.Sees(w.Cy, group).Text; seen != "" {
			t.Errorf("another player sees:\n%s", seen)
		}
	})
}

func TestANicknameStaysInItsServer(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.goTo("north", "lounge")
		w.platform.Adjust = func(e *chat.Event) { e.User.Nickname = "Captain" }
		w.Finish(w.Bo, w.open(w.Bo, group, "solo", ":3"))
		w.platform.Adjust = nil
		w.setOwn(w.Bo, "Public name", "On")
		w.goTo("north", "games")
		w.Type(w.Ann, group, "top", ":3").Says("🥇 Captain")
		w.goTo("south", "hall")
		w.Type(w.Ann, group, "top", ":global 3").Says("🥇 Bo").Omits("Captain")

		w.Type(w.Bo, private, "privacy")
		w.Tap(w.Bo, private, "Send my data")
		export := conversation.Message{Text: string(w.Find(w.Bo, "everything that the bot keeps", private).File)}
		w.Reads(export).Says("Captain", "bo_tiles")
		w.Tap(w.Bo, private, "Delete my data")
		w.Tap(w.Bo, private, "Yes")
		var left strings.Builder
		w.Must(w.Options.Store.Export(context.Background(), &left, ""))
		w.Reads(conversation.Message{Text: left.String()}).Omits("Captain", "bo_tiles")
	})
}

func TestNamesStayPlainText(t *testing.T) {
	isolated := func(name string) string { return chat.PlayerTextStart + name + chat.PlayerTextEnd }
	for name, want := range map[string]string{
		"דנה": isolated("דנה"), "\u3164": "A player", "/new": isolated("/new"), "discord.gg/abc": isolated("discord.gg/abc"),
		"Bo\u202e\nb": "Bo b",
	} {
		onPlatform(t, chattest.New(false), func(w world) {
			w.Bo.Name = name
			w.Reads(w.Finish(w.Bo, w.open(w.Bo, group, "solo", ":3")).Message).Says(want + "'s game")
			w.Type(w.Ann, group, "top", ":3").Says("🥇 " + want + " — ")
			w.TypeAt(w.Ann, group, "stats", w.Bo).Says("📊 " + want)
			w.Type(w.Bo, group, "duel").Says(want + " challenges")
		})
	}
}
