package ranking

import (
	"testing"

	"chat2048/store"
)

func TestStreak(t *testing.T) {
	for name, tc := range map[string]struct {
		finished   []store.Day
		want, best int
	}{
		"days in a row":          {[]store.Day{8, 9, 10}, 3, 3},
		"alive until tonight":    {[]store.Day{8, 9}, 2, 2},
		"broken":                 {[]store.Day{6, 7, 8}, 0, 3},
		"begun again":            {[]store.Day{6, 7, 8, 10}, 1, 3},
		"a day counts once":      {[]store.Day{9, 10, 10, 9}, 2, 2},
		"joined by a late day":   {[]store.Day{7, 8, 10, 9}, 4, 4},
		"a late day far earlier": {[]store.Day{10, 5}, 1, 1},
	} {
		var s store.Streak
		for _, day := range tc.finished {
			ExtendStreak(&s, day, 10)
		}
		if got := StreakOn(s, 10); got != tc.want || s.Best != tc.best {
			t.Errorf("%s: streak %d, best %d", name, got, s.Best)
		}
	}
}
