package views

import (
	"strconv"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/store"
)

// A link into the private chat carries a payload, which begins with one of these words. Links stay
// on old messages, so the words never change.
const (
	LinkCard     = "card"
	LinkDaily    = "daily"
	LinkDuel     = "duel"
	LinkHistory  = "history"
	LinkModerate = "mod"
	LinkPrivacy  = "privacy"
	LinkRace     = "race"
	LinkReplay   = "replay"
	LinkReview   = "review"
	LinkSettings = "settings"
	LinkSolo     = "solo"
	LinkStats    = "stats"
	LinkSwipe    = "swipe"
)

// PrivateLink returns a link into the private chat, or "" if the platform has none.
func (p *Platform) PrivateLink(payload ...string) string {
	if linker, ok := p.Adapter.(chat.PrivateLinker); ok {
		return linker.PrivateLink(strings.Join(payload, "-"))
	}
	return ""
}

// privateButton returns a button that leads to something private. In a group it is a link to the
// private chat, if the platform has such links. Otherwise it carries the given data.
func (s Speaker) privateButton(key string, data button.Data, payload ...string) chat.Button {
	if url := s.PrivateLink(payload...); url != "" && !s.In.Private {
		return chat.Button{Label: s.Say(key), URL: url}
	}
	return styled(chat.Primary, s.button("", key, data))
}

// OpenPrivately is the message that leads to the private chat, by a button.
func OpenPrivately(s Speaker, b chat.Button) chat.View {
	return chat.View{Text: s.Say("private.open"), Buttons: [][]chat.Button{{b}}}
}

// Invitation returns a group's address with a signature. In a link it proves that the link came from
// the group's own button, and was not made up from its id.
func (p *Platform) Invitation(address string) string {
	return p.Ledger.ShortMAC("invitation", p.Qualify(address)) + address
}

// addressOf is the inverse of [Platform.ChatID].
func (p *Platform) addressOf(c *store.Chat) string {
	return strings.TrimPrefix(string(c.ID), p.Qualify(""))
}

// ReadInvitation returns the address in an invitation, and whether its signature is right.
func (p *Platform) ReadInvitation(invitation string) (address string, signed bool) {
	address = invitation[min(len(p.Invitation("")), len(invitation)):]
	return address, invitation == p.Invitation(address)
}

// AppHost returns the adapter as the app's host, or nil unless the app is set up for the platform.
func (p *Platform) AppHost() chat.AppHost {
	if host, ok := p.Adapter.(chat.AppHost); ok && host.HostsApp() {
		return host
	}
	return nil
}

// AppLink names a game for the app, in a way that cannot be guessed. Links stay on old messages, so the form never changes.
func (p *Platform) AppLink(id store.GameID) string {
	name := strconv.FormatUint(uint64(id), 36)
	return name + "_" + p.Ledger.ShortMAC("app link", p.Name, name)
}

// ReadAppLink returns the game that a link names, and whether the link is genuine.
func (p *Platform) ReadAppLink(link string) (store.GameID, bool) {
	name, _, _ := strings.Cut(link, "_")
	id, err := strconv.ParseUint(name, 36, 63)
	return store.GameID(id), err == nil && link == p.AppLink(store.GameID(id))
}

// RaceAppLink is [Platform.AppLink] for a race. Only its signature tells it from a game's.
func (p *Platform) RaceAppLink(id store.MatchID) string {
	name := strconv.FormatUint(uint64(id), 36)
	return name + "_" + p.Ledger.ShortMAC("app link of a race", p.Name, name)
}

// ReadRaceAppLink returns the race that a link names, or zero unless it is a race's and genuine.
func (p *Platform) ReadRaceAppLink(link string) store.MatchID {
	if id, _ := p.ReadAppLink(link); link == p.RaceAppLink(store.MatchID(id)) {
		return store.MatchID(id)
	}
	return 0
}
