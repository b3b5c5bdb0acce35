package commands

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// followSwipeLink answers, in the private chat, the Swipe button of a group in which the app cannot open.
// The app decides whether the link is this player's to use.
func followSwipeLink(t *turn, link string) delivery.Answer {
	linker, canLink := t.Adapter.(chat.AppLinker)
	if _, genuine := t.ReadAppLink(link); !canLink || t.AppHost() == nil || !genuine && t.ReadRaceAppLink(link) == 0 {
		return t.tell("button.unknown")
	}
	swipe, _ := linker.AppButton(link, true)
	swipe.Label, swipe.Style = t.Say("app.swipe"), chat.Success
	return reply(chat.View{Text: t.Say("app.open"), Buttons: [][]chat.Button{{swipe}}}, "")
}

// pressSwipe launches the app, or else gives a sign-in link. The platform passes no data to the app
// that it launches, so the game is made the player's focus, where the app finds it.
func pressSwipe(t *turn, d button.Data) delivery.Answer {
	if t.AppHost() == nil || d.ID == 0 {
		return t.tell("button.unknown")
	}
	if _, r := play.GameFor(t.Tx, t.actor, store.GameID(d.ID)); r != nil && !r.Is(refuse.NotYours) {
		return t.refuse(r)
	}
	a, g, r := play.OpenLink(t.Tx, t.actor, store.GameID(d.ID), func(*store.Chat, bool) bool { return false })
	if r != nil {
		return t.refuse(r)
	}
	return launch(t, a, g)
}

// swipeRace joins a race, and opens the app as pressSwipe does.
func swipeRace(t *turn, m *store.Match) delivery.Answer {
	if t.AppHost() == nil {
		return t.tell("button.unknown")
	}
	g, r := contest.JoinRace(t.Tx, t.actor, m)
	if r != nil {
		return t.refuse(r)
	}
	return launch(t, t.actor, g)
}

func launch(t *turn, a ledger.Actor, g *store.Game) delivery.Answer {
	if a.Rights == ledger.RightsModerator {
		groups.RememberModerator(t.Tx, a.Player.ID, a.Chat.ID)
	}
	host, ok := t.Adapter.(chat.BrowserHost)
	if !ok {
		return delivery.Launch{Otherwise: t.tell("app.unopened")}
	}
	// Browsers send a fragment to no server, so neither a proxy's log nor a link preview gets the secret.
	open := chat.Button{Label: t.Say("app.in_browser"), URL: host.AppURL() + "#signin=" + t.games.AddLaunch(t.Tx, t.actor, g)}
	return delivery.Launch{Otherwise: reply(chat.View{Text: t.Say("app.link"), Buttons: [][]chat.Button{{open}}, Private: true}, "")}
}
