package games

import (
	"time"

	"chat2048/store"
)

const dayLength = 24 * time.Hour

func dayOf(t time.Time) store.Day { return store.Day(t.Unix() / int64(dayLength.Seconds())) }

func startOf(d store.Day) time.Time { return time.Unix(int64(d)*int64(dayLength.Seconds()), 0).UTC() }

// Today is the day of the transaction.
func (tx *Tx) Today() store.Day { return dayOf(tx.Now) }

// Date writes a day as 2006-01-02.
func Date(d store.Day) string { return startOf(d).Format(time.DateOnly) }

// asOf drops the newest run of a streak if it lies in the future, where only a wrong clock can have put it.
func asOf(s store.Streak, today store.Day) store.Streak {
	if s.Last > today+1 {
		s.Last, s.Length, s.PriorLast, s.PriorLength = s.PriorLast, s.PriorLength, 0, 0
	}
	return s
}

func (tx *Tx) extend(s *store.Streak, day store.Day) {
	*s = asOf(*s, tx.Today())
	extend(s, day)
}

// extend adds a day whose puzzle was finished, perhaps after a later one was.
func extend(s *store.Streak, day store.Day) {
	switch {
	case day == s.Last+1:
		s.Last, s.Length = day, s.Length+1
	case day > s.Last:
		s.PriorLast, s.PriorLength, s.Last, s.Length = s.Last, s.Length, day, 1
	case day == s.Last-store.Day(s.Length):
		if s.Length++; s.PriorLast == day-1 {
			s.Length, s.PriorLast, s.PriorLength = s.Length+s.PriorLength, 0, 0
		}
	}
	s.Best = max(s.Best, s.Length)
}

// StreakOn returns the length of a streak that is still alive on a day.
func StreakOn(s store.Streak, day store.Day) int {
	if s = asOf(s, day); s.Last < day-1 {
		return 0
	}
	return s.Length
}
