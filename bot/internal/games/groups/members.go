package groups

import (
	"cmp"
	"strings"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// UpdateProfile stores the name and the locale that a platform reports for the actor. An empty value
// changes nothing. Nothing is stored about a stranger until they play.
func UpdateProfile(tx *ledger.Tx, a ledger.Actor, name, locale string) {
	p := a.Player
	name, locale = cmp.Or(name, p.Name), cmp.Or(locale, p.Locale)
	if p.ID == "" || name == p.Name && locale == p.Locale {
		return
	}
	p.Name, p.Locale = name, locale
	if !tx.IsStranger(p) {
		tx.SavePlayer(p)
	}
}

// UpdateMember stores what the actor is called in their group. A stranger's names are stored only once they play.
func UpdateMember(tx *ledger.Tx, a ledger.Actor, nickname, username string) {
	if a.Player.ID == "" || !a.Chat.IsGroup() {
		return
	}
	m, username := memberOrVisitor(tx, a.Chat.GroupID(), a.Player.ID), strings.ToLower(username)
	if m.Nickname != nickname || m.Username != username {
		m.Nickname, m.Username = nickname, username
		tx.SaveMember(m)
	}
}

// NoteActivity stores that the actor, and their group, have played in this hour.
func NoteActivity(tx *ledger.Tx, a ledger.Actor) {
	hour := tx.Now.Truncate(time.Hour)
	if !a.Player.Active.Equal(hour) {
		a.Player.Active = hour
		tx.SavePlayer(a.Player)
	}
	NoteGroupActivity(tx, a.Chat)
}

// NoteGroupActivity stores that a chat's group has played in this hour. A contest calls it by itself, since
// on Telegram its boards are in the private chats.
func NoteGroupActivity(tx *ledger.Tx, c *store.Chat) {
	hour := tx.Now.Truncate(time.Hour)
	if group := tx.Group(c); c.IsGroup() && !group.Active.Equal(hour) {
		group.Active = hour
		tx.SaveChat(group)
	}
}

func memberOrVisitor(tx *ledger.Tx, c store.ChatID, player store.PlayerID) *store.Member {
	return cmp.Or(tx.Member(c, player), &store.Member{Chat: c, Player: player, Visitor: true, Checked: tx.Now})
}

// HasPlayedIn reports whether a player has played in a chat, or in a server.
func HasPlayedIn(tx *ledger.Tx, c store.ChatID, player store.PlayerID) bool {
	m := tx.Member(c, player)
	return m != nil && !m.Visitor
}

// PlayerNamed returns the player who was last seen with a username in a chat's group, or "".
func PlayerNamed(tx *ledger.Tx, in *store.Chat, username string) store.PlayerID {
	m, err := tx.DB.MemberNamed(in.GroupID(), username)
	tx.CheckRead(err)
	return cmp.Or(m, &store.Member{}).Player
}

// NameOf returns what a player is called in a chat, or "". A nickname is used only in its own server.
func NameOf(tx *ledger.Tx, id store.PlayerID, in *store.Chat) string {
	if in.Server != "" {
		if m := tx.Member(in.GroupID(), id); m != nil && m.Nickname != "" {
			return m.Nickname
		}
	}
	return tx.Player(id).Name
}

// MayName reports whether everyone in a chat may see a player's name beside their results.
func MayName(tx *ledger.Tx, id store.PlayerID, in *store.Chat) bool {
	if id == "" || in.With == id || tx.Player(id).Public {
		return id != ""
	}
	return (HasPlayedIn(tx, in.GroupID(), id) || HasPlayedIn(tx, in.ID, id)) && !HasLeft(tx, in, id)
}

// HasLeft reports whether a player is known to have left a chat's group, or to be banned from it.
func HasLeft(tx *ledger.Tx, c *store.Chat, player store.PlayerID) bool {
	return c.IsGroup() && memberOrVisitor(tx, c.GroupID(), player).Left
}

// A MemberCheck asks the platform whether the actor is in a chat's group. If the platform cannot tell,
// it returns byRecord. It may roll the transaction back, to be run again once the platform has answered.
type MemberCheck func(c *store.Chat, byRecord bool) bool

// Join notes that a player plays in a chat, and so in its group.
func Join(tx *ledger.Tx, id store.ChatID, player store.PlayerID) {
	chats := []store.ChatID{id}
	if c := tx.Chat(id); c != nil {
		chats = append(chats, c.GroupID())
	}
	for _, c := range chats {
		if !HasPlayedIn(tx, c, player) {
			AddToShare(tx, c, player, 0, 0)
		}
	}
}

// AddToShare adds moves and points to a player's share of a chat's shared games.
func AddToShare(tx *ledger.Tx, c store.ChatID, player store.PlayerID, moves, points int64) {
	if player != "" {
		m := memberOrVisitor(tx, c, player)
		m.Visitor, m.Moves, m.Points = false, max(0, m.Moves+moves), max(0, m.Points+points)
		tx.SaveMember(m)
	}
}

// moderatorMemory is how long someone who opened the app as a moderator counts as one there.
const moderatorMemory = time.Hour

func moderatorKey(tx *ledger.Tx, player store.PlayerID, in store.ChatID) string {
	return "moderator:" + tx.Ledger.ShortMAC("moderator", string(player), string(in))
}

// RememberModerator notes for a while that a player moderates a chat. Discord reports a player's
// permissions with a press, but not to the app.
func RememberModerator(tx *ledger.Tx, player store.PlayerID, in store.ChatID) {
	until := tx.Now.Add(moderatorMemory)
	tx.SetCounter(moderatorKey(tx, player, in), uint64(until.Unix()), until)
}

// WasModerator reports whether [RememberModerator] was called lately.
func WasModerator(tx *ledger.Tx, player store.PlayerID, in store.ChatID) bool {
	return tx.Counter(moderatorKey(tx, player, in)) > uint64(tx.Now.Unix())
}
