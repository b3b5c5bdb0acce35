package bot

import (
	"strconv"
	"strings"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/store"
)

// appHost reports false unless the app is set up for the platform.
func (p *platform) appHost() (chat.AppHost, bool) {
	host, ok := p.adapter.(chat.AppHost)
	return host, ok && host.HostsApp()
}

// appLink names a game in a way that cannot be guessed. Links stay on messages, so the form never changes.
func (p *platform) appLink(id store.GameID) string {
	name := strconv.FormatUint(uint64(id), 36)
	return name + "_" + p.games.ShortMAC("app link", p.Name, name)
}

func (p *platform) linkedGame(link string) (store.GameID, bool) {
	name, _, _ := strings.Cut(link, "_")
	id, err := strconv.ParseUint(name, 36, 63)
	return store.GameID(id), err == nil && link == p.appLink(store.GameID(id))
}

// withSwipe adds a row for the button that opens the app, if there is one.
func (v *boardView) withSwipe(rows [][]chat.Button) [][]chat.Button {
	if row := v.swipeButton(); row != nil {
		return append(rows, row)
	}
	return rows
}

// swipeButton opens the game in the app. There is none unless there is something to do with it there.
func (v *boardView) swipeButton() []chat.Button {
	p, g := v.platform, v.game
	if _, on := p.appHost(); !on || g.Closed || v.ended && !games.TermsOf(g.Kind).Assistable {
		return nil
	}
	swipe := chat.Button{Data: button.Data{Action: button.Swipe, ID: uint64(g.ID)}.String()}
	if linker, ok := p.adapter.(chat.AppLinker); ok {
		link := p.appLink(g.ID)
		if swipe, ok = linker.AppButton(link, v.in.Private); !ok {
			swipe.URL = p.privateLink(linkSwipe, link)
		}
		if swipe.URL == "" {
			return nil // the platform has yet to tell the bot its name
		}
	}
	swipe.Label, swipe.Style = v.say("app.swipe"), chat.Success
	return []chat.Button{swipe}
}

// followSwipeLink answers, in the private chat, a button of a group in which the app cannot open.
// The app decides whether the link is this player's to use.
func (t *turn) followSwipeLink(link string) delivery.Answer {
	linker, canLink := t.platform.adapter.(chat.AppLinker)
	_, on := t.platform.appHost()
	if _, genuine := t.platform.linkedGame(link); !canLink || !on || !genuine {
		return t.tell("button.unknown")
	}
	swipe, _ := linker.AppButton(link, true)
	swipe.Label, swipe.Style = t.say("app.swipe"), chat.Success
	return delivery.Reply{View: chat.View{Text: t.say("app.open"), Buttons: [][]chat.Button{{swipe}}}}
}

// vouchedFor is how long someone who pressed as a moderator counts as one in the app.
const vouchedFor = time.Hour

// pressSwipe puts the game in the player's hand, which is where the app looks: a launch can carry nothing.
func (t *turn) pressSwipe(d button.Data) delivery.Answer {
	if _, on := t.platform.appHost(); !on || d.ID == 0 {
		return t.tell("button.unknown")
	}
	if _, r := t.tx.GameFor(t.actor, store.GameID(d.ID)); r != nil && !r.Is(games.NotYours) {
		return t.refuse(r)
	}
	a, _, r := t.tx.Visit(t.actor, store.GameID(d.ID), func(*store.Chat) bool { return false })
	if r != nil {
		return t.refuse(r)
	}
	if a.Rights == games.RightsModerator {
		until := t.tx.Now.Add(vouchedFor)
		t.tx.SetCounter(t.platform.moderatorKey(a.Player.ID, a.Chat.ID), uint64(until.Unix()), until)
	}
	return delivery.Launch{Otherwise: delivery.Notice(t.say("app.unopened"))}
}

// moderatorKey keeps, in Unix seconds, until when a player counts as a chat's moderator in the app.
func (p *platform) moderatorKey(player store.PlayerID, in store.ChatID) string {
	return "moderator:" + p.games.ShortMAC("moderator", string(player), string(in))
}
