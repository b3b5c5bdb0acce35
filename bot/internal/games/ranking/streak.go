package ranking

import (
	"cmp"
	"slices"

	"chat2048/store"
)

// A run is an unbroken range of days: from after+1 to last.
type run struct{ after, last store.Day }

// MergeStreaks returns the streak of the days that are in either of two.
func MergeStreaks(a, b store.Streak) store.Streak {
	var runs []run
	for _, s := range []store.Streak{a, b} {
		runs = append(runs, run{s.Last - store.Day(s.Length), s.Last}, run{s.PriorLast - store.Day(s.PriorLength), s.PriorLast})
	}
	slices.SortFunc(runs, func(a, b run) int { return cmp.Compare(a.after, b.after) })
	var prior, latest run
	best := max(a.Best, b.Best)
	for _, r := range runs {
		if r.after > latest.last {
			prior, latest = latest, r
		}
		latest.last = max(latest.last, r.last)
		best = max(best, int(latest.last-latest.after))
	}
	return store.Streak{
		Last: latest.last, Length: int(latest.last - latest.after), Best: best,
		PriorLast: prior.last, PriorLength: int(prior.last - prior.after),
	}
}

// ExtendStreak adds a day whose puzzle was finished, perhaps after a later one was.
func ExtendStreak(s *store.Streak, day, today store.Day) {
	*s = MergeStreaks(StreakAsOf(*s, max(day, today)), store.Streak{Last: day, Length: 1})
}

// StreakAsOf drops the newest run of a streak if it lies in the future, where only a wrong clock can have put it.
func StreakAsOf(s store.Streak, today store.Day) store.Streak {
	if s.Last > today+1 {
		s.Last, s.Length, s.PriorLast, s.PriorLength = s.PriorLast, s.PriorLength, 0, 0
	}
	return s
}

// StreakOn returns the length of a streak that is still alive on a day.
func StreakOn(s store.Streak, day store.Day) int {
	if s = StreakAsOf(s, day); s.Last < day-1 {
		return 0
	}
	return s.Length
}
