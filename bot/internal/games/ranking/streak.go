package ranking

import (
	"cmp"
	"slices"

	"chat2048/store"
)

// A run is an unbroken range of days: from after+1 to last.
type run struct{ after, last store.Day }

// runsOf returns a streak's latest run, and then the run before it.
func runsOf(s store.Streak) []run {
	return []run{{s.Last - store.Day(s.Length), s.Last}, {s.PriorLast - store.Day(s.PriorLength), s.PriorLast}}
}

// MergeStreaks returns the streak of the days that are in either of two streaks.
func MergeStreaks(a, b store.Streak) store.Streak {
	runs := append(runsOf(a), runsOf(b)...)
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

// ExtendStreak adds a day whose puzzle was finished, perhaps after a later day's puzzle.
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

// StreakOn returns the length that a streak had on a day, or zero if it was broken by then.
// It knows the latest two runs, which is enough for the days whose standings are kept.
func StreakOn(s store.Streak, day store.Day) int {
	for _, r := range runsOf(s) {
		if r.after < day && day <= r.last+1 {
			return int(min(day, r.last) - r.after)
		}
	}
	return 0
}
