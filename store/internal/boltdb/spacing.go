package boltdb

import "time"

const (
	// gap is the time from one commit to the next while there is a crowd.
	gap = 16 * time.Millisecond
	// A crowd is suspected when crowdOverlaps updates within crowdWindow each found another under way.
	crowdOverlaps = 4
	crowdWindow   = 250 * time.Millisecond
	// It has gone when thinCommits commits in a row each held fewer than thinGroup updates.
	thinCommits = 3
	thinGroup   = 3
	// coolOff keeps two busy writers from being taken for a crowd again and again.
	coolOff = 2 * time.Second
	// fullGroup updates share a commit's cost so well that waiting for more gains nothing.
	fullGroup = 64
)

// spacing decides whether a commit should wait for company. Most of a commit's cost is its two
// syncs, whatever it holds, and a fast disk is done with one press before the next arrives. So
// while many write at once, commits keep a gap. A lone writer never overlaps, and so never waits.
type spacing struct {
	crowded    bool
	lastCommit time.Time
	window     time.Time
	overlaps   int
	thin       int
	coolUntil  time.Time
}

// overlapped notes an update that arrived while another was under way.
func (s *spacing) overlapped(now time.Time) {
	if now.Sub(s.window) > crowdWindow {
		s.window, s.overlaps = now, 0
	}
	s.overlaps++
	if !s.crowded && s.overlaps >= crowdOverlaps && !now.Before(s.coolUntil) {
		s.crowded, s.thin = true, 0
	}
}

// wait returns how long the next commit should wait.
func (s *spacing) wait(now time.Time, waiting int) time.Duration {
	since := now.Sub(s.lastCommit)
	if since > crowdWindow {
		s.crowded = false
	}
	if !s.crowded || waiting >= fullGroup {
		return 0
	}
	return gap - since
}

// committing notes a commit of some updates.
func (s *spacing) committing(now time.Time, updates int) {
	s.lastCommit = now
	if !s.crowded || updates >= thinGroup {
		s.thin = 0
	} else if s.thin++; s.thin >= thinCommits {
		s.crowded, s.coolUntil = false, now.Add(coolOff)
	}
}
