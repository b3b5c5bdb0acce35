package bot

import (
	"strconv"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/store"
)

// The first words of the payloads of links into the private chat. Links stay on messages, so these never change.
const (
	linkCard     = "card"
	linkDaily    = "daily"
	linkDuel     = "duel"
	linkHistory  = "history"
	linkPrivacy  = "privacy"
	linkReplay   = "replay"
	linkReview   = "review"
	linkSettings = "settings"
	linkSolo     = "solo"
	linkStats    = "stats"
	linkSwipe    = "swipe"
)

// start handles the command that opens a private chat, perhaps through a link.
// Anyone can type any payload, so each leads only to what is the sender's own.
func (t *turn) start() delivery.Answer {
	if !t.actor.Chat.Private {
		return t.greet()
	}
	switch purpose, rest, _ := strings.Cut(strings.TrimSpace(t.event.Args), "-"); purpose {
	case linkDaily:
		return t.followDailyLink(rest, false)
	case linkCard:
		return t.followCardLink(rest)
	case linkSolo:
		return t.open(t.tx.CarryOn(t.actor, store.GameID(linked(rest).ID)))
	case linkHistory:
		return t.history()
	case linkSettings:
		return t.settings()
	case linkDuel:
		return onDuel((*turn).openDuel)(t, linked(rest))
	case linkPrivacy:
		return t.privacy()
	case linkReview:
		return onStudied((*turn).askReview)(t, linked(rest))
	case linkReplay:
		return onStudied((*turn).replay)(t, linked(rest))
	case linkStats:
		return t.statsOf(t.actor.Player, t.name(t.actor.Player.ID))
	case linkSwipe:
		return t.followSwipeLink(rest)
	}
	welcome := chat.View{Text: t.say("help.welcome"), Buttons: [][]chat.Button{{t.dailyButton()}}}
	if payload := strings.TrimSpace(t.event.Args); payload != "" {
		welcome.Text = t.say("help.unknown_link", quoted(payload)) + "\n" + welcome.Text
	}
	g, _ := t.tx.Resume(t.actor, store.ChatGame, games.Usual)
	return delivery.Board{Game: g, Anew: true, After: delivery.Reply{View: welcome, Slot: t.slot("help")}}
}

// linkTo names a game or a duel in a link.
func linkTo[ID store.GameID | store.DuelID](id ID) string { return strconv.FormatUint(uint64(id), 10) }

// linked reads the game or the duel that a link names. Zero is none.
func linked(payload string) button.Data {
	id, _ := strconv.ParseUint(payload, 10, 63)
	return button.Data{ID: id}
}

// inPrivate is the answer to what the others in the chat may not see, where it cannot be shown to the player alone.
func (t *turn) inPrivate(payload ...string) delivery.Answer {
	url := t.platform.privateLink(payload...)
	if url == "" {
		return t.tell("private.no_link")
	}
	view := chat.View{Text: t.say("private.open"), Buttons: [][]chat.Button{{{Label: t.say("button.private"), URL: url}}}}
	return delivery.Reply{View: view, Slot: "link " + url} // the same link serves whoever taps it
}

// privateLink returns a link into the private chat, or "" if the platform has none.
func (p *platform) privateLink(payload ...string) string {
	if linker, ok := p.adapter.(chat.PrivateLinker); ok {
		return linker.PrivateLink(strings.Join(payload, "-"))
	}
	return ""
}

// privateButton returns a button to something private: a link if the platform has them, and else one with the given data.
func (p *platform) privateButton(label string, data button.Data, payload ...string) chat.Button {
	if url := p.privateLink(payload...); url != "" {
		return chat.Button{Label: label, URL: url}
	}
	return chat.Button{Label: label, Data: data.String(), Style: chat.Primary}
}
