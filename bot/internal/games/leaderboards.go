package games

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"chat2048/store"
)

// DeepestRank is the last place that is counted, so that no page or rank costs more as players come.
const DeepestRank = 1000

// The scopes and periods, as players type them and as the names of leaderboards hold them.
const (
	ScopeChat   = "chat"
	ScopeServer = "server"
	ScopeGlobal = "global"
	PeriodDay   = "day"
	PeriodWeek  = "week"
	PeriodAll   = "all"
	// PeriodYesterday is for the daily puzzle alone.
	PeriodYesterday = "yesterday"
)

// Scopes lists every scope.
func Scopes() []string { return []string{ScopeChat, ScopeServer, ScopeGlobal} }

// A Table is a choice of leaderboard.
type Table struct {
	Scope, Period string
	Size          int
	// Daily ranks the daily puzzle, and not the best games of a size. Its week adds up the days.
	Daily bool
}

// HomeTable returns the table that a chat sees first, for a size: its group's.
func HomeTable(c *store.Chat, size int) Table {
	tb := Table{Scope: ScopeChat, Period: PeriodAll, Size: size}
	switch {
	case !IsGroup(c):
		tb.Scope = ScopeGlobal
	case c.Server != "":
		tb.Scope = ScopeServer
	}
	return tb
}

// Scopes lists those that a table of this kind has in a chat.
func (tb Table) Scopes(c *store.Chat) []string {
	return slices.DeleteFunc(Scopes(), func(scope string) bool {
		if tb.Daily {
			return scope != ScopeGlobal && scope != HomeTable(c, 0).Scope
		}
		return scope == ScopeServer && c.Server == ""
	})
}

// Periods lists those that a table of this kind has.
func (tb Table) Periods() []string {
	if tb.Daily {
		return []string{PeriodDay, PeriodYesterday, PeriodWeek}
	}
	return []string{PeriodDay, PeriodWeek, PeriodAll}
}

// String writes the table as a player would type it.
func (tb Table) String() string {
	if tb.Daily {
		return fmt.Sprintf("%s daily %s", tb.Scope, tb.Period)
	}
	return fmt.Sprintf("%s %s %d", tb.Scope, tb.Period, tb.Size)
}

// A Leaderboard is a table on one day and for one chat.
type Leaderboard struct {
	name string
	// lastDay is when it stops mattering, or zero.
	lastDay store.Day
}

// Leaderboard returns a table as it is now, for a chat.
func (tx *Tx) Leaderboard(tb Table, c *store.Chat) Leaderboard { return tb.on(tx.Today(), c) }

func (tb Table) on(day store.Day, c *store.Chat) Leaderboard {
	if tb.Daily {
		return tb.dailyOn(day, c)
	}
	where, when, lastDay := tb.Scope, tb.Period, store.Day(0)
	switch tb.Scope {
	case ScopeChat:
		where += "=" + string(c.ID)
	case ScopeServer:
		platform, _, _ := strings.Cut(string(c.ID), ":")
		where += "=" + platform + ":" + c.Server
	}
	switch tb.Period {
	case PeriodDay:
		when, lastDay = Date(day), day
	case PeriodWeek:
		when, lastDay = weekOf(day), mondayOf(day)+6
	}
	return Leaderboard{fmt.Sprintf("top/%d/%s/%s", tb.Size, when, where), lastDay}
}

func weekOf(day store.Day) string {
	year, week := dateOf(day).ISOWeek()
	return fmt.Sprintf("%d-W%02d", year, week)
}

func (tb Table) dailyOn(day store.Day, c *store.Chat) Leaderboard {
	if tb.Scope == ScopeGlobal {
		c = nil
	}
	switch tb.Period {
	case PeriodYesterday:
		return Standings(day-1, c)
	case PeriodWeek:
		return weekStandings(day, c)
	}
	return Standings(day, c)
}

// standingsKept is for how many days a day's standings can be seen.
const standingsKept = 3

// Standings returns a day's leaderboard in a chat's group, or that of all players for a private chat or nil.
func Standings(day store.Day, c *store.Chat) Leaderboard {
	return Leaderboard{fmt.Sprintf("daily/%d%s", day, inGroup(c)), day + standingsKept - 1}
}

func weekStandings(day store.Day, c *store.Chat) Leaderboard {
	return Leaderboard{"daily/" + weekOf(day) + inGroup(c), mondayOf(day) + 6}
}

func inGroup(c *store.Chat) string {
	if c == nil || !IsGroup(c) {
		return ""
	}
	return "/chat=" + string(groupID(c))
}

// IsKept reports whether a leaderboard can still be seen.
func (tx *Tx) IsKept(l Leaderboard) bool { return l.lastDay == 0 || l.lastDay >= tx.Today() }

// enterRank puts a result on a leaderboard that is still kept, and reports whether it is the player's best there.
func (tx *Tx) enterRank(l Leaderboard, r store.Rank) bool {
	if !tx.IsKept(l) {
		return false
	}
	if r.Leaderboard, r.Expires = tx.filedAs(l.name, r.Player), (time.Time{}); l.lastDay != 0 {
		r.Expires = tx.EndOf(l.lastDay + zoneSlack)
	}
	old, _, err := tx.db.RankOf(r.Leaderboard, r.Player, 0)
	tx.checkRead(err)
	tx.check(tx.db.PutRank(r))
	return old == nil || r.Score > old.Score
}

// resultOf returns a game as it stands, as its owner's or only player's entry.
func resultOf(g *store.Game, player store.PlayerID) store.Rank {
	return store.Rank{
		Player: player, Score: g.Position.Score, Tile: g.Position.Board.Top(), At: g.Touched,
		Game: g.ID, Moves: g.Position.Moves, Marked: g.Marked,
	}
}

// An Entry is a place on a leaderboard.
type Entry struct {
	store.Rank
	// Place counts from 1, and is DeepestRank+1 for any beyond that.
	Place int
	// Named says that the player's name may be shown.
	Named bool
}

// Entries returns up to limit entries, after the first offset, as everyone in a chat may see them.
// Reading them in an update locks them.
func (tx *Tx) Entries(in *store.Chat, l Leaderboard, offset, limit int) []Entry {
	ranks, err := tx.db.Ranks(l.name, offset, limit)
	tx.checkRead(err)
	var reads store.Reads
	for _, r := range ranks {
		reads.Players = append(reads.Players, r.Player)
		reads.Members = append(reads.Members, store.Member{Chat: groupID(in), Player: r.Player})
	}
	tx.db.Expect(reads)
	entries := make([]Entry, len(ranks))
	for i, r := range ranks {
		entries[i] = Entry{r, offset + i + 1, tx.MayName(r.Player, in)}
	}
	return entries
}

// EntryOf returns a player's entry, or nil.
func (tx *Tx) EntryOf(l Leaderboard, player store.PlayerID) *Entry {
	rank, place, err := tx.db.RankOf(l.name, player, DeepestRank)
	if tx.checkRead(err); rank == nil {
		return nil
	}
	return &Entry{Rank: *rank, Place: place}
}
