package boltdb

import "time"

const (
	// gap is the time from one commit to the next while there is a crowd.
	gap = 40 * time.Millisecond
	// leastWait lets a burst that comes after a pause gather too.
	leastWait = time.Millisecond
	// crowdLife is how long the news of a crowd holds.
	crowdLife = 250 * time.Millisecond
	// After loneCommits commits in a row for which waiting brought no company, the news is ignored for coolOff.
	loneCommits = 3
	coolOff     = 2 * time.Second
	// fullGroup updates share a commit's cost so well that waiting for more gains nothing.
	fullGroup = 64
)

// spacing decides whether a commit should wait for company. Most of a commit's cost is its two
// syncs, whatever it holds, and a fast disk is done with one press before the next arrives. So
// while many are playing, commits keep a gap.
type spacing struct {
	crowdUntil time.Time
	coolUntil  time.Time
	lastCommit time.Time
	lone       int
}

func (s *spacing) expectCrowd(now time.Time) {
	if !now.Before(s.coolUntil) {
		s.crowdUntil = now.Add(crowdLife)
	}
}

// wait returns how long the next commit should wait.
func (s *spacing) wait(now time.Time, waiting int) time.Duration {
	if !now.Before(s.crowdUntil) || waiting >= fullGroup {
		return 0
	}
	return max(leastWait, gap-now.Sub(s.lastCommit))
}

// committing notes a commit of some updates.
func (s *spacing) committing(now time.Time, updates int) {
	s.lastCommit = now
	if !now.Before(s.crowdUntil) || updates > 1 {
		s.lone = 0
	} else if s.lone++; s.lone >= loneCommits {
		s.crowdUntil, s.coolUntil = now, now.Add(coolOff)
	}
}
