package store

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"chat2048/store/internal/backend"
)

// A Tx is a transaction. It is valid only within the function that it was given to, and sees its own writes.
//
// A getter returns nil and no error if there is no such record, [ErrDamaged] if the record cannot
// be read, and otherwise a copy that the caller may change. A put replaces a record, also a damaged
// one. A list leaves out what is damaged. Times come back in UTC, and are ordered to the microsecond.
type Tx struct {
	db     backend.Tx
	format int
	// credited has the keys of the credits that were met, by which they can be read again without a search.
	credited map[creditNumber]key
}

func idKey[ID ~uint64](id ID) key        { return key{int64(id)} }
func nameKey[ID ~string](id ID) key      { return key{string(id)} }
func seatKey(at Place, p PlayerID) key   { return key{string(at.Chat), at.Topic, string(p)} }
func memberKey(c ChatID, p PlayerID) key { return key{string(c), string(p)} }

// unlessDamaged is for a caller to whom a damaged record is as good as none.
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

// GamesBehind lists, in order, up to limit games after the given one whose message is to be
// redrawn: its [Post.Shown] is below its [Post.Version], and it is not stalled.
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

// Seat returns a player's seat in a place, or the chat's if p is empty.
func (tx *Tx) Seat(at Place, p PlayerID) (*Seat, error) { return seats.get(tx, seatKey(at, p)) }

// PutSeat saves a seat.
func (tx *Tx) PutSeat(s *Seat) error { return seats.put(tx, seatKey(s.Place, s.Player), s) }

// Member returns a player's part in a chat.
func (tx *Tx) Member(c ChatID, p PlayerID) (*Member, error) { return members.get(tx, memberKey(c, p)) }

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
	if err = unlessDamaged(err); err != nil || old != nil && old.Username == m.Username {
		return err
	}
	holder, err := tx.MemberNamed(m.Chat, m.Username)
	if holder == nil {
		return err
	}
	holder.Username = ""
	return members.put(tx, memberKey(holder.Chat, holder.Player), holder)
}

// Duel returns a duel.
func (tx *Tx) Duel(id DuelID) (*Duel, error) { return duels.get(tx, idKey(id)) }

// PutDuel saves a duel.
func (tx *Tx) PutDuel(d *Duel) error {
	if err := checkID(d.ID); err != nil {
		return err
	}
	return duels.put(tx, idKey(d.ID), d)
}

// OpenDuels lists, in order, a player's duels that are offered or being played.
func (tx *Tx) OpenDuels(p PlayerID) ([]DuelID, error) {
	return ids[DuelID](tx, duels.where(byOpenFor, string(p)))
}

// PutRank enters a result on a leaderboard, unless the player's entry there is as good.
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

// Ranks returns up to limit entries of a leaderboard, best first, after the first offset.
func (tx *Tx) Ranks(leaderboard string, offset, limit int) ([]Rank, error) {
	if limit <= 0 {
		return nil, nil
	}
	q := ranks.where(byLeaderboard, leaderboard)
	q.Offset, q.Limit = max(offset, 0), limit
	return ranks.list(tx, q)
}

// RankOf returns a player's entry, or nil, and its place from 1. It looks no further than
// limit places down, and gives limit+1 for an entry beyond them.
func (tx *Tx) RankOf(leaderboard string, p PlayerID, limit int) (r *Rank, place int, err error) {
	if r, err = ranks.get(tx, key{string(p), leaderboard}); r == nil {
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

func timerKey(kind TimerKind, subject string) key { return key{int64(kind), subject} }

// Timer returns a timer.
func (tx *Tx) Timer(kind TimerKind, subject string) (*Timer, error) {
	return timers.get(tx, timerKey(kind, subject))
}

// Timers returns up to limit timers of a kind in the order of their subjects, after the given one if it is not empty.
func (tx *Tx) Timers(kind TimerKind, after string, limit int) ([]Timer, error) {
	if limit <= 0 {
		return nil, nil
	}
	q := timers.where("", int64(kind))
	if q.Limit = limit; after != "" {
		q.After = key{after}
	}
	return timers.list(tx, q)
}

// SetTimer sets a timer, in place of any of the same kind and subject.
func (tx *Tx) SetTimer(t Timer) error { return timers.put(tx, timerKey(t.Kind, t.Subject), &t) }

// CancelTimer deletes a timer, if it is set.
func (tx *Tx) CancelTimer(kind TimerKind, subject string) error {
	return timers.delete(tx, timerKey(kind, subject))
}

// DueTimers returns up to limit timers that are due by now, earliest first.
func (tx *Tx) DueTimers(now time.Time, limit int) ([]Timer, error) {
	if limit <= 0 {
		return nil, nil
	}
	due, err := timers.list(tx, backend.Query{Table: timers.Table, By: byDue, Before: key{now.Add(time.Microsecond)}, Limit: limit})
	return slices.DeleteFunc(due, func(t Timer) bool { return t.Due.After(now) }), err
}

// TakeTimer deletes a timer if it is due by now. It returns true in exactly one committed transaction.
func (tx *Tx) TakeTimer(kind TimerKind, subject string, now time.Time) (bool, error) {
	t, err := tx.Timer(kind, subject)
	if t == nil || t.Due.After(now) {
		return false, err
	}
	err = tx.CancelTimer(kind, subject)
	return err == nil, err
}

// Remember keeps a key, such as the id of an event, until a [Store.Sweep] at or after the given time.
func (tx *Tx) Remember(key string, until time.Time) error {
	return tx.SetCounter(key, 0, until)
}

// Remembered reports whether a key is kept.
func (tx *Tx) Remembered(key string) (bool, error) {
	m, err := memos.get(tx, nameKey(key))
	return m != nil, err
}

// SetCounter is [Tx.Remember] with a number for the key.
func (tx *Tx) SetCounter(key string, n uint64, until time.Time) error {
	return memos.put(tx, nameKey(key), &memo{Until: until.UnixMicro(), Count: n})
}

// Counter returns the number that is kept with a key, or zero.
func (tx *Tx) Counter(key string) (uint64, error) {
	m, err := memos.get(tx, nameKey(key))
	if m == nil {
		return 0, err
	}
	return m.Count, nil
}
