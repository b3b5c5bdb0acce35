package groups

import (
	"slices"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// Discord never tells the bot that someone has left a server, and Telegram does not in a large group.
// So a job asks the platform. It asks about a player whose play elsewhere is about to show in the
// group, and now and then about members who have not been seen there.

const (
	// memberFreshFor is how long a member is not checked again after being seen or checked.
	memberFreshFor = time.Hour
	// memberStaleAfter is the age at which a member who has not been seen is checked.
	memberStaleAfter = 24 * time.Hour
	// checksAtOnce bounds the requests that one group costs the platform in an hour.
	checksAtOnce = 50
)

// IsFresh reports whether a member was seen in their group, or checked, lately.
func IsFresh(tx *ledger.Tx, m *store.Member) bool {
	return tx.Now.Sub(m.Checked).Abs() < memberFreshFor
}

// CheckMember queues a check of whether a player is still in a chat's group, unless they were seen or checked lately.
func CheckMember(tx *ledger.Tx, c *store.Chat, player store.PlayerID) {
	if m := tx.Member(c.GroupID(), player); m != nil && !IsFresh(tx, m) {
		m.Checked = tx.Now // so that it is queued once
		tx.SaveMember(m)
		tx.Enqueue(ledger.Job{Kind: ledger.CheckMembers, Place: store.Place{Chat: c.ID}, Player: player})
	}
}

// IsStillIn reports whether a player has not left a chat's group. It asks the platform, unless they were seen or checked lately.
func IsStillIn(tx *ledger.Tx, c *store.Chat, player store.PlayerID, isMember MemberCheck) bool {
	if m := tx.Member(c.GroupID(), player); m != nil && IsFresh(tx, m) {
		return !m.Left
	}
	return isMember(c, !HasLeft(tx, c, player))
}

// CheckMembers queues a check of the members of a chat's group, at most once an hour.
func CheckMembers(tx *ledger.Tx, c *store.Chat) {
	if group := tx.Group(c); c.IsGroup() && tx.Now.Sub(group.MembersChecked).Abs() >= memberFreshFor {
		group.MembersChecked = tx.Now
		tx.SaveChat(group)
		tx.Enqueue(ledger.Job{Kind: ledger.CheckMembers, Place: store.Place{Chat: c.ID}})
	}
}

// ToCheck returns the players that a [ledger.CheckMembers] job must ask about, least recently seen first.
func ToCheck(tx *ledger.Tx, c *store.Chat, job ledger.Job) (players []store.PlayerID) {
	if job.Player != "" {
		return []store.PlayerID{job.Player}
	}
	members, err := tx.DB.Members(c.GroupID())
	tx.CheckRead(err)
	slices.SortFunc(members, func(a, b store.Member) int { return a.Checked.Compare(b.Checked) })
	for _, m := range members {
		if !m.Visitor && tx.Now.Sub(m.Checked).Abs() >= memberStaleAfter && len(players) < checksAtOnce {
			players = append(players, m.Player)
		}
	}
	return players
}
