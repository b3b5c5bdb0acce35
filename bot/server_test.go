package bot_test

import (
	"testing"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

// goTo has the group be a channel of a server from now on.
func (w world) goTo(server, channel string) {
	w.platform.Group = chat.Chat{ID: channel, Server: server}
}

// setOwn has a player make a choice in their own settings.
func (w world) setOwn(who conversation.Person, setting, choice string) {
	w.T.Helper()
	w.Type(who, private, "settings")
	w.Tap(who, private, setting)
	w.Tap(who, private, choice)
}

func TestAServerIsOneGroup(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.goTo("north", "lounge")
		w.Finish(w.Ann, w.open(w.Ann, group, "solo", ":3"))
		w.Finish(w.Ann, w.OpenDaily(w.Ann))
		w.goTo("north", "games")
		w.Type(w.Bo, group, "top", ":3").Says("This server", "🥇 Ann")
		w.Tap(w.Cy, group, "Everyone")
		w.Tap(w.Cy, group, "This chat").Says("Nobody is ranked")
		b := w.Finish(w.Bo, w.OpenDaily(w.Bo))
		w.Press(w.Bo, b.Message, "Standings").Says("🥇 Ann", "🥈 Bo", "group's streak: 1 day")
		w.goTo("south", "hall")
		w.Type(w.Cy, group, "top", ":daily").Says("Nobody here")
	})
}

func TestAChannelFollowsItsServerUnlessItHasChosen(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.goTo("north", "lounge")
		w.SetChat("Mode", "Free for all")
		w.SetServer("Mode", "Voting")
		w.Type(w.Bo, group, "play").Omits("Voting")
		w.SetChat("Mode", "Default").Says("Voting")
		w.goTo("north", "games")
		w.Type(w.Bo, group, "play").Says("Voting")
		w.Type(w.Bo, group, "settings")
		w.Tap(w.Bo, group, "This server's settings").Says("Only a moderator")
	})
}

func TestTheCardAndTheNewsGoToTheGroupsHome(t *testing.T) {
	onBoth(t, func(w world) {
		home, away := chat.Chat{ID: chattest.GroupID, Topic: "7"}, chat.Chat{ID: chattest.GroupID}
		set := w.SetChat
		if w.platform.Interactive {
			home, away, set = chat.Chat{ID: "home", Server: "north"}, chat.Chat{ID: "lounge", Server: "north"}, w.SetServer
		}
		w.platform.Group = home
		set("Home", "Here").Says("Home: Here")
		w.platform.Group = away
		w.Finish(w.Bo, w.OpenDaily(w.Bo))
		w.arrange(w.open(w.Bo, group, "solo", ":3"), 1024, 1024, 0, 0, 0, 0, 0, 0, 0)
		w.Type(w.Bo, group, "move", ":l")

		w.platform.Group = home
		for _, text := range []string{"🥇 Bo", "for the first time"} {
			w.Sees(w.Cy, group).Once(text)
			if at := w.post(w.Cy, w.Find(w.Cy, text, group)).Place; at != (chat.Place{Chat: home.ID, Topic: home.Topic}) {
				w.T.Errorf("%q went to %+v", text, at)
			}
		}
	})
}
