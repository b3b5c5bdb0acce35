package boltdb

import (
	"testing"
	"time"
)

func TestTwoBusyWritersAreRarelyDelayed(t *testing.T) {
	var s spacing
	var waited time.Duration
	const span = 10 * time.Second
	start := time.Now()
	for now := start; now.Sub(start) < span; now = now.Add(time.Millisecond) {
		s.overlapped(now)
		if wait := s.wait(now, 1); wait > 0 {
			waited, now = waited+wait, now.Add(wait)
		}
		s.committing(now, 2)
	}
	if waited == 0 || waited > span/30 {
		t.Errorf("they waited for %v in %v", waited, span)
	}
}
