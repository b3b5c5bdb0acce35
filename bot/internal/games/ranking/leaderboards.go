package ranking

import (
	"fmt"
	"slices"
	"time"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

const (
	// DeepestRank is how far down places are counted. That bounds the cost of a page or a rank.
	DeepestRank = 1000
	// StandingsKept is the number of days for which a day's standings can be seen.
	StandingsKept = 3
	// zoneSlack is the most days by which a change of time zone can delay the end of a day.
	zoneSlack = 2
)

// The scopes and periods, as players type them.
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

// A Table is a leaderboard as a player asks for it. Which [Leaderboard] it means depends on the chat and the day.
type Table struct {
	Scope, Period string
	Size          int
	// Daily ranks the daily puzzle, and not the best games of a size. A week's score is the sum of its daily scores.
	Daily bool
	// Races ranks the points from a group's races.
	Races bool
}

// RanksGames reports whether each entry is one game of a size, which can be replayed.
func (tb Table) RanksGames() bool { return !tb.Daily && !tb.Races }

// DefaultTable returns the table that a chat sees first, for a size. In a group, that is the group's all-time table.
func DefaultTable(c *store.Chat, size int) Table {
	tb := Table{Scope: ScopeChat, Period: PeriodAll, Size: size}
	switch {
	case !c.IsGroup():
		tb.Scope = ScopeGlobal
	case c.Server != "":
		tb.Scope = ScopeServer
	}
	return tb
}

// Scopes lists the scopes that a table of this kind has in a chat.
func (tb Table) Scopes(c *store.Chat) []string {
	return slices.DeleteFunc(Scopes(), func(scope string) bool {
		switch {
		case tb.Daily:
			return scope != ScopeGlobal && scope != DefaultTable(c, 0).Scope
		case tb.Races && c.Server != "":
			return scope != ScopeServer
		case tb.Races:
			return scope != ScopeChat
		}
		return scope == ScopeServer && c.Server == ""
	})
}

// Periods lists the periods that a table of this kind has.
func (tb Table) Periods() []string {
	switch {
	case tb.Daily:
		return []string{PeriodDay, PeriodYesterday, PeriodWeek}
	case tb.Races:
		return []string{PeriodWeek, PeriodAll}
	}
	return []string{PeriodDay, PeriodWeek, PeriodAll}
}

// String writes the table as a player would type it.
func (tb Table) String() string {
	switch {
	case tb.Daily:
		return fmt.Sprintf("%s daily %s", tb.Scope, tb.Period)
	case tb.Races:
		return fmt.Sprintf("%s races %s", tb.Scope, tb.Period)
	}
	return fmt.Sprintf("%s %s %d", tb.Scope, tb.Period, tb.Size)
}

// On returns the leaderboard that the table means on a day, in a chat.
func (tb Table) On(day store.Day, c *store.Chat) Leaderboard {
	l := Leaderboard{Period: tb.Period, Races: tb.Races}
	if tb.RanksGames() {
		l.Size = tb.Size
	}
	switch tb.Period {
	case PeriodDay:
		l.Day = day
	case PeriodYesterday:
		l.Period, l.Day = PeriodDay, day-1
	case PeriodWeek:
		l.Day = day.Monday()
	}
	switch {
	case tb.Scope == ScopeGlobal, tb.Daily && (c == nil || !c.IsGroup()):
	case tb.Scope == ScopeServer, tb.Daily, tb.Races:
		l.Chat = c.GroupID()
	default:
		l.Chat = c.ID
	}
	return l
}

// Standings returns a day's leaderboard for the puzzle in a chat's group. For a private chat or nil,
// it returns the global leaderboard.
func Standings(day store.Day, c *store.Chat) Leaderboard {
	return Table{Period: PeriodDay, Daily: true}.On(day, c)
}

// lastDay returns the last day on which a leaderboard can be seen, or zero if it never expires.
func (l Leaderboard) lastDay() store.Day {
	switch {
	case l.Period == PeriodWeek:
		return l.Day + 6
	case l.Period == PeriodDay && l.Size == 0:
		return l.Day + StandingsKept - 1
	}
	return l.Day
}

// IsKept reports whether a leaderboard can still be seen.
func IsKept(tx *ledger.Tx, l Leaderboard) bool {
	return l.Period == PeriodAll || l.lastDay() >= tx.Today()
}

// Enter puts a result on a leaderboard that is still kept, and reports whether it is the player's best there.
func Enter(tx *ledger.Tx, l Leaderboard, r store.Rank) bool {
	if !IsKept(tx, l) {
		return false
	}
	l.Hidden = isHidden(tx, l, r.Player)
	r.Leaderboard, r.Expires = l.key(), time.Time{}
	if l.Period != PeriodAll {
		r.Expires = tx.EndOf(l.lastDay() + zoneSlack)
	}
	old, _, err := tx.DB.RankOf(r.Leaderboard, r.Player, 0)
	tx.CheckRead(err)
	tx.Check(tx.DB.PutRank(r))
	return old == nil || r.Score > old.Score
}

// ResultOf returns a game's present score as a player's result, ready for [Enter].
func ResultOf(g *store.Game, player store.PlayerID) store.Rank {
	return store.Rank{
		Player: player, Score: g.Position.Score, Tile: g.Position.Board.Top(), At: g.Touched,
		Game: g.ID, Moves: g.Position.Moves, Marked: g.Marked,
	}
}

// Ranks returns up to limit results of a leaderboard, best first, after the first offset. In an
// update, reading the entries locks them.
func Ranks(tx *ledger.Tx, l Leaderboard, offset, limit int) []store.Rank {
	ranks, err := tx.DB.Ranks(l.key(), offset, limit)
	tx.CheckRead(err)
	return ranks
}

// An Entry is a result with its place on a leaderboard.
type Entry struct {
	store.Rank
	// Place counts from 1, and is DeepestRank+1 for any entry further down.
	Place int
	// Named says that the player's name may be shown.
	Named bool
}

// Entries returns what [Ranks] does, with each result's place and whether its player may be named in a chat.
func Entries(tx *ledger.Tx, in *store.Chat, l Leaderboard, offset, limit int) []Entry {
	ranks := Ranks(tx, l, offset, limit)
	var reads store.Reads
	for _, r := range ranks {
		reads.Players = append(reads.Players, r.Player)
		reads.Members = append(reads.Members, store.Member{Chat: in.GroupID(), Player: r.Player})
	}
	tx.DB.Expect(reads)
	entries := make([]Entry, len(ranks))
	for i, r := range ranks {
		entries[i] = Entry{r, offset + i + 1, groups.MayName(tx, r.Player, in)}
	}
	return entries
}

// EntryOf returns a player's entry, or nil.
func EntryOf(tx *ledger.Tx, l Leaderboard, player store.PlayerID) *Entry {
	rank, place, err := tx.DB.RankOf(l.key(), player, DeepestRank)
	tx.CheckRead(err)
	if rank == nil {
		return nil
	}
	return &Entry{Rank: *rank, Place: place}
}
