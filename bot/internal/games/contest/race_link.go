package contest

import (
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// AtRace returns the actor as they are in a race's place, or unchanged if the race or its chat is gone.
func AtRace(tx *ledger.Tx, a ledger.Actor, m *store.Match) ledger.Actor {
	if m != nil && tx.Chat(m.Place.Chat) != nil {
		a.Chat, a.Topic = tx.Chat(m.Place.Chat), m.Place.Topic
	}
	return a
}

// MustBeInGroupOf refuses an actor who comes to a race from their private chat and is not in its group,
// since a link can be passed on. If the platform cannot tell, the link is trusted. In the app a member
// always acts in the race's own chat.
func MustBeInGroupOf(tx *ledger.Tx, a ledger.Actor, m *store.Match, isMember groups.MemberCheck) *refuse.Refusal {
	group := tx.Chat(m.Place.Chat)
	if group == nil || group.ID == a.Chat.ID {
		return nil
	}
	return refuse.NotInGroup.If(a.InApp || !group.IsGroup() || !isMember(group, !groups.HasLeft(tx, group, a.Player.ID)))
}

// OpenRaceLink is [play.OpenLink] for a link that names a race, which it joins. If that is full or over,
// a member gets no game and no refusal, and may watch.
func OpenRaceLink(tx *ledger.Tx, a ledger.Actor, id store.MatchID, isMember groups.MemberCheck) (ledger.Actor, *store.Game, *refuse.Refusal) {
	m := tx.Match(id)
	if r := play.MustBePerson(a); r != nil {
		return a, nil, r
	}
	if m == nil || tx.Chat(m.Place.Chat) == nil {
		return a, nil, refuse.RaceGone.Always()
	}
	there := AtRace(tx, a, m)
	if there.Chat.ID != a.Chat.ID && (there.Chat.Private || !isMember(there.Chat, play.IsKnownIn(tx, there) || m.SideOf(a.Player.ID) != nil)) {
		return a, nil, refuse.Elsewhere.Always()
	}
	if groups.HasLeft(tx, there.Chat, a.Player.ID) {
		return a, nil, refuse.Elsewhere.Always()
	}
	tx.SavePlayer(a.Player)
	g, _ := JoinRace(tx, there, m)
	return there, g, nil
}
