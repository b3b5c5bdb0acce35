package ranking

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"chat2048/store"
)

// A Leaderboard identifies one stored list of entries.
type Leaderboard struct {
	// Size is the board size of the ranked games, or zero for the daily puzzle.
	Size int
	// Races adds up the points from races. Size is then zero.
	Races bool
	// Period is PeriodDay, PeriodWeek or PeriodAll. Day is that day, that week's Monday, or zero.
	Period string
	Day    store.Day
	// Chat is the chat or the server whose players are ranked, or empty for all players.
	Chat store.ChatID
	// Hidden selects the entries of the players who have been taken off the leaderboard.
	Hidden bool
}

// key encodes a leaderboard for the store, and parseKey is its inverse. Keys are stored, so these forms never change:
//
//	top/4/all/global    top/4/2030-01-07/chat=telegram:-900    top/4/2030-W02/server=discord:77
//	daily/21921         daily/2030-W02/chat=discord:server:77  races/all/chat=telegram:-900
//	unranked/<any of those>
func (l Leaderboard) key() string {
	when := PeriodAll
	switch {
	case l.Period == PeriodWeek:
		year, week := l.Day.Date().ISOWeek()
		when = fmt.Sprintf("%d-W%02d", year, week)
	case l.Period == PeriodDay && l.Size == 0:
		when = strconv.Itoa(int(l.Day))
	case l.Period == PeriodDay:
		when = l.Day.Date().Format(time.DateOnly)
	}
	parts := []string{"daily", when}
	if l.Races {
		parts[0] = "races"
	} else if l.Size > 0 {
		parts = []string{"top", strconv.Itoa(l.Size), when}
	}
	switch platform, server, isServer := strings.Cut(string(l.Chat), ":server:"); {
	case isServer && l.Size > 0:
		parts = append(parts, "server="+platform+":"+server)
	case l.Chat != "":
		parts = append(parts, "chat="+string(l.Chat))
	case l.Size > 0:
		parts = append(parts, ScopeGlobal)
	}
	if l.Hidden {
		return "unranked/" + strings.Join(parts, "/")
	}
	return strings.Join(parts, "/")
}

func parseKey(key string) (l Leaderboard) {
	key, l.Hidden = strings.CutPrefix(key, "unranked/")
	kind, rest, _ := strings.Cut(key, "/")
	l.Races = kind == "races"
	if kind == "top" {
		var size string
		size, rest, _ = strings.Cut(rest, "/")
		l.Size, _ = strconv.Atoi(size)
	}
	when, where, _ := strings.Cut(rest, "/")
	l.Period, l.Day = parsePeriod(when)
	scope, id, _ := strings.Cut(where, "=")
	l.Chat = store.ChatID(id)
	if _, server, _ := strings.Cut(id, ":"); scope == ScopeServer {
		l.Chat = l.Chat.Group(server)
	}
	return l
}

func parsePeriod(when string) (string, store.Day) {
	dayOf := func(date time.Time) store.Day { return store.Day(date.Unix() / (24 * 60 * 60)) }
	var year, week int
	if _, err := fmt.Sscanf(when, "%d-W%d", &year, &week); err == nil {
		fourth := dayOf(time.Date(year, time.January, 4, 0, 0, 0, 0, time.UTC)) // always in the first week
		return PeriodWeek, fourth.Monday() + store.Day(7*(week-1))
	}
	if date, err := time.Parse(time.DateOnly, when); err == nil {
		return PeriodDay, dayOf(date)
	}
	if day, err := strconv.Atoi(when); err == nil {
		return PeriodDay, store.Day(day)
	}
	return PeriodAll, 0
}
