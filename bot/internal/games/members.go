package games

import (
	"cmp"
	"strings"

	"chat2048/store"
)

type memberID struct {
	chat   store.ChatID
	player store.PlayerID
}

// member returns nil for a player who has not been seen in the chat.
func (tx *Tx) member(c store.ChatID, player store.PlayerID) *store.Member {
	if player == "" {
		return nil
	}
	return tx.held.members.fetch(tx, tx.committed.members, memberID{c, player}, func(memberID) (*store.Member, error) {
		return tx.db.Member(c, player)
	})
}

// Member returns nil for a player who has not played in the chat.
func (tx *Tx) Member(c store.ChatID, player store.PlayerID) *store.Member {
	if m := tx.member(c, player); m != nil && !m.Visitor {
		return m
	}
	return nil
}

func (tx *Tx) saveMember(m *store.Member) { tx.held.members.save(memberID{m.Chat, m.Player}, m) }

// MeetInGroup keeps what the actor is called in their group. That of a stranger is stored only once they play.
func (tx *Tx) MeetInGroup(a Actor, nickname, username string) {
	id := memberID{groupID(a.Chat), a.Player.ID}
	if id.player == "" || !IsGroup(a.Chat) {
		return
	}
	m := cmp.Or(tx.member(id.chat, id.player), &store.Member{Chat: id.chat, Player: id.player, Visitor: true})
	if username = strings.ToLower(username); m.Nickname != nickname || m.Username != username {
		m.Nickname, m.Username = nickname, username
		tx.saveMember(m)
	}
}

// putMember leaves out a visitor who is no player.
func (tx *Tx) putMember(m *store.Member) error {
	if m.Visitor && tx.strangers[m.Player] {
		return nil
	}
	return tx.db.PutMember(m)
}

// PlayerNamed returns the player who was last seen with a username in a chat's group, or "".
func (tx *Tx) PlayerNamed(in *store.Chat, username string) store.PlayerID {
	m, err := tx.db.MemberNamed(groupID(in), username)
	if tx.checkRead(err); m == nil {
		return ""
	}
	return m.Player
}

// NameOf returns what a player is called in a chat, or "". A nickname stays in its server.
func (tx *Tx) NameOf(id store.PlayerID, in *store.Chat) string {
	if in.Server != "" {
		if m := tx.member(groupID(in), id); m != nil && m.Nickname != "" {
			return m.Nickname
		}
	}
	return tx.Player(id).Name
}

// MayName reports whether everyone in a chat may see a player's name beside their results.
func (tx *Tx) MayName(id store.PlayerID, in *store.Chat) bool {
	return id != "" && (in.With == id || tx.Player(id).Public || tx.Member(groupID(in), id) != nil || tx.Member(in.ID, id) != nil)
}

// join notes that a player plays in a chat, and so in its group.
func (tx *Tx) join(c store.ChatID, player store.PlayerID) {
	tx.becomeMember(c, player)
	if chat := tx.Chat(c); chat != nil {
		tx.becomeMember(groupID(chat), player)
	}
}

func (tx *Tx) becomeMember(c store.ChatID, player store.PlayerID) {
	if player != "" && tx.Member(c, player) == nil {
		m := cmp.Or(tx.member(c, player), &store.Member{Chat: c, Player: player})
		m.Visitor = false
		tx.saveMember(m)
	}
}

// addPart adds to a player's part in a chat's shared games.
func (tx *Tx) addPart(c store.ChatID, player store.PlayerID, moves, points int64) {
	if tx.becomeMember(c, player); player != "" {
		m := tx.Member(c, player)
		m.Moves, m.Points = max(0, m.Moves+moves), max(0, m.Points+points)
		tx.saveMember(m)
	}
}
