package web

import (
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"time"
)

// An idSource makes ids that grow with time and never repeat, even across restarts:
// the store outlives the process, and remembers both events and messages by id.
type idSource struct {
	run   string
	count atomic.Uint64
}

func newIDSource() *idSource {
	return &idSource{run: fmt.Sprintf("%09x%.8s", time.Now().Unix(), rand.Text())}
}

func (s *idSource) next() string { return fmt.Sprintf("%s-%06x", s.run, s.count.Add(1)) }
