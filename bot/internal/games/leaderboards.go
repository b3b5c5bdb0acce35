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
)

// Scopes lists every scope.
func Scopes() []string { return []string{ScopeChat, ScopeServer, ScopeGlobal} }

// Periods lists every period.
func Periods() []string { return []string{PeriodDay, PeriodWeek, PeriodAll} }

// ScopesOf leaves out the server for a chat that has none.
func ScopesOf(c *store.Chat) []string {
	return slices.DeleteFunc(Scopes(), func(scope string) bool { return scope == ScopeServer && c.Server == "" })
}

// A Table is a choice of leaderboard.
type Table struct {
	Scope, Period string
	Size          int
}

// HomeTable returns the table that a chat sees first, for a size.
func HomeTable(c *store.Chat, size int) Table {
	if c.Private || c.Embedded {
		return Table{ScopeGlobal, PeriodAll, size}
	}
	return Table{ScopeChat, PeriodAll, size}
}

// String writes the table as a player would type it.
func (tb Table) String() string { return fmt.Sprintf("%s %s %d", tb.Scope, tb.Period, tb.Size) }

// A Leaderboard is a table at one time and for one chat, or the standings of a daily puzzle.
type Leaderboard struct {
	name string
	// expires is when it stops mattering, or zero.
	expires time.Time
}

// Leaderboard returns a table as it is now, for a chat.
func (tx *Tx) Leaderboard(tb Table, c *store.Chat) Leaderboard { return tb.at(tx.Now, c) }

func (tb Table) at(t time.Time, c *store.Chat) Leaderboard {
	where, when := tb.Scope, tb.Period
	switch tb.Scope {
	case ScopeChat:
		where += "=" + string(c.ID)
	case ScopeServer:
		platform, _, _ := strings.Cut(string(c.ID), ":")
		where += "=" + platform + ":" + c.Server
	}
	var expires time.Time
	switch day := dayOf(t); tb.Period {
	case PeriodDay:
		when, expires = Date(day), startOf(day+1)
	case PeriodWeek:
		year, week := t.ISOWeek()
		sinceMonday := store.Day(t.Weekday()+6) % 7
		when, expires = fmt.Sprintf("%d-W%02d", year, week), startOf(day-sinceMonday+7)
	}
	return Leaderboard{fmt.Sprintf("top/%d/%s/%s", tb.Size, when, where), expires}
}

// rank enters a game on every leaderboard that it belongs on.
func (tx *Tx) rank(g *store.Game, player store.PlayerID) {
	c := tx.Chat(g.Place.Chat)
	if c == nil {
		return
	}
	for _, scope := range ScopesOf(c) {
		if scope == ScopeChat && c.Embedded {
			continue // nobody can ask for it
		}
		for _, period := range Periods() {
			tx.enterRank(Table{scope, period, g.Position.Board.Size()}.at(tx.Now, c), g, player)
		}
	}
}

func (tx *Tx) enterRank(l Leaderboard, g *store.Game, player store.PlayerID) {
	tx.check(tx.db.PutRank(store.Rank{
		Leaderboard: l.name, Player: player, Score: g.Position.Score, Tile: g.Position.Board.Top(), At: g.Touched, Expires: l.expires,
	}))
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
// Reading them locks them, so do it in a view.
func (tx *Tx) Entries(in *store.Chat, l Leaderboard, offset, limit int) []Entry {
	ranks, err := tx.db.Ranks(l.name, offset, limit)
	tx.checkRead(err)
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
