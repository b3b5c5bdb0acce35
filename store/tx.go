package store

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"chat2048/store/internal/backend"
)

// A Tx is a transaction. It is valid only within the function that it was given to, and sees its own writes.
//
// A getter returns nil and no error if there is no such record, [ErrDamaged] if the record cannot be
// read, and otherwise a copy that the caller may change. A put replaces a record, even a damaged record.
// A list leaves out what is damaged. Times come back in UTC, and are ordered to the microsecond.
type Tx struct {
	db     backend.Tx
	format int
	// creditKeys caches the key of each credit that was read or written, so that it can be found by its number without a search.
	creditKeys map[creditNumber]key
}

func idKey[ID ~uint64](id ID) key        { return key{int64(id)} }
func nameKey[ID ~string](id ID) key      { return key{string(id)} }
func seatKey(at Place, p PlayerID) key   { return key{string(at.Chat), at.Topic, string(p)} }
func memberKey(c ChatID, p PlayerID) key { return key{string(c), string(p)} }

// unlessDamaged drops [ErrDamaged], for a caller that treats a damaged record as a missing one.
func unlessDamaged(err error) error {
	if errors.Is(err, ErrDamaged) {
		return nil
	}
	return err
}

func checkID[ID ~uint64](id ID) error {
	if id == 0 || id > math.MaxInt64 {
		return fmt.Errorf("%d is not a valid id", uint64(id))
	}
	return nil
}

// GamesBehind lists, in order, up to limit games whose message must be redrawn, starting after the
// given id. In such a game [Post.Shown] is below [Post.Version], and the post is not stalled.
func (tx *Tx) GamesBehind(after GameID, limit int) ([]GameID, error) {
	if limit <= 0 {
		return nil, nil
	}
	q := games.where(byBehind, true)
	q.After, q.Limit = idKey(min(after, math.MaxInt64)), limit
	return ids[GameID](tx, q)
}

// Player returns a player.
func (tx *Tx) Player(id PlayerID) (*Player, error) { return players.get(tx, nameKey(id)) }

// PutPlayer saves a player.
func (tx *Tx) PutPlayer(p *Player) error { return players.put(tx, nameKey(p.ID), p) }

// Chat returns a chat.
func (tx *Tx) Chat(id ChatID) (*Chat, error) { return chats.get(tx, nameKey(id)) }

// PutChat saves a chat.
func (tx *Tx) PutChat(c *Chat) error { return chats.put(tx, nameKey(c.ID), c) }

// Chats returns up to limit chats in the order of their ids, after the given one. Call it only in a view:
// an update would lock the whole table.
func (tx *Tx) Chats(after ChatID, limit int) ([]Chat, error) {
	if limit <= 0 {
		return nil, nil
	}
	return chats.list(tx, backend.Query{Table: chats.Table, After: nameKey(after), Limit: limit})
}

// Seat returns a player's seat in a place, or the chat's if p is empty.
func (tx *Tx) Seat(at Place, p PlayerID) (*Seat, error) { return seats.get(tx, seatKey(at, p)) }

// PutSeat saves a seat.
func (tx *Tx) PutSeat(s *Seat) error { return seats.put(tx, seatKey(s.Place, s.Player), s) }

// Member returns a player's part in a chat.
func (tx *Tx) Member(c ChatID, p PlayerID) (*Member, error) { return members.get(tx, memberKey(c, p)) }

// Members returns all of a chat's members, in the order of their ids.
func (tx *Tx) Members(c ChatID) ([]Member, error) {
	return members.list(tx, members.where("", string(c)))
}

// MemberNamed returns the member of a chat who has a username, in any letter case.
func (tx *Tx) MemberNamed(c ChatID, username string) (*Member, error) {
	q := backend.Query{Table: members.Table, By: byUsername, Prefix: key{strings.ToLower(username), string(c)}, Limit: 1}
	found, err := members.list(tx, q)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}

// PutMember saves a member, with the username in lower case. Usernames change hands, so any other member of the chat loses it.
func (tx *Tx) PutMember(m *Member) error {
	saved := *m
	saved.Username = strings.ToLower(m.Username)
	if saved.Username != "" {
		if err := tx.freeUsername(&saved); err != nil {
			return err
		}
	}
	return members.put(tx, memberKey(m.Chat, m.Player), &saved)
}

func (tx *Tx) freeUsername(m *Member) error {
	if len(m.Username) > maxKeyText {
		return fmt.Errorf("a username has %d bytes, and may have %d", len(m.Username), maxKeyText)
	}
	old, err := tx.Member(m.Chat, m.Player)
	if unlessDamaged(err) != nil || old != nil && old.Username == m.Username {
		return err
	}
	holder, err := tx.MemberNamed(m.Chat, m.Username)
	if holder == nil {
		return err
	}
	holder.Username = ""
	return members.put(tx, memberKey(holder.Chat, holder.Player), holder)
}

// Match returns a match.
func (tx *Tx) Match(id MatchID) (*Match, error) {
	record, err := matches.get(tx, idKey(id))
	if record == nil {
		return nil, err
	}
	return record.match(), nil
}

// PutMatch saves a match.
func (tx *Tx) PutMatch(m *Match) error {
	if err := checkID(m.ID); err != nil {
		return err
	}
	return matches.put(tx, idKey(m.ID), m.record())
}

// OpenMatches lists, in order, a player's matches that are offered or being played.
func (tx *Tx) OpenMatches(p PlayerID) ([]MatchID, error) {
	return ids[MatchID](tx, matches.where(byOpenFor, string(p)))
}

// MatchesOf lists, in order, all of a player's matches.
func (tx *Tx) MatchesOf(p PlayerID) ([]MatchID, error) {
	return ids[MatchID](tx, matches.where(byPlayers, string(p)))
}

// PutRank enters a result on a leaderboard, unless the player already has an entry there that is at least as good.
func (tx *Tx) PutRank(r Rank) error {
	k := key{string(r.Player), r.Leaderboard}
	old, err := ranks.get(tx, k)
	if unlessDamaged(err) != nil {
		return err
	}
	if old != nil && (old.Score > r.Score || old.Score == r.Score && !r.At.Before(old.At)) {
		return nil
	}
	return ranks.put(tx, k, &r)
}

// DeleteRank takes a player off a leaderboard.
func (tx *Tx) DeleteRank(leaderboard string, p PlayerID) error {
	return ranks.delete(tx, key{string(p), leaderboard})
}

// RanksOf returns a player's entries on all leaderboards, sorted by the leaderboard's key.
func (tx *Tx) RanksOf(p PlayerID) ([]Rank, error) { return ranks.list(tx, ranks.where("", string(p))) }

// Ranks returns up to limit entries of a leaderboard, best first, after the first offset.
func (tx *Tx) Ranks(leaderboard string, offset, limit int) ([]Rank, error) {
	if limit <= 0 {
		return nil, nil
	}
	q := ranks.where(byLeaderboard, leaderboard)
	q.Offset, q.Limit = max(offset, 0), limit
	return ranks.list(tx, q)
}

// RankOf returns a player's entry, or nil, and its position counted from 1. It counts at most limit
// entries, and returns limit+1 for an entry that is further down.
func (tx *Tx) RankOf(leaderboard string, p PlayerID, limit int) (r *Rank, place int, err error) {
	r, err = ranks.get(tx, key{string(p), leaderboard})
	if r == nil {
		return nil, 0, err
	}
	if limit <= 0 {
		return r, 1, nil
	}
	q := ranks.where(byLeaderboard, leaderboard)
	q.Before, q.Limit = key{-r.Score, r.At, string(p)}, limit
	ahead, err := tx.db.Count(q)
	if err != nil {
		return nil, 0, err
	}
	return r, ahead + 1, nil
}
