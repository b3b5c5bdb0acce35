//go:build unix

package store

import (
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// BenchmarkSteadyLoad has 500 players press once a second each, evenly spread.
func BenchmarkSteadyLoad(b *testing.B) {
	var commits, waited atomic.Int64
	o := newFile(b)
	o.OnCommit = func(time.Duration, int) { commits.Add(1) }
	p := (&presser{s: open(b, o)}).seatAll(b, activePlayers)
	commits.Store(0)
	var all sync.WaitGroup
	defer reportCPU(b)()
	start, presses := time.Now(), 0
	for ; b.Loop(); presses++ {
		time.Sleep(time.Until(start.Add(time.Duration(presses) * time.Second / activePlayers)))
		// The stride keeps the players of one commit on different pages.
		player := presses * 37 % activePlayers
		all.Go(func() {
			pressed := time.Now()
			failsWith(b, p.press(b.Context(), player), nil)
			waited.Add(time.Since(pressed).Microseconds())
		})
	}
	all.Wait()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(waited.Load())/1000/float64(presses), "ms/press")
	b.ReportMetric(float64(presses)/float64(commits.Load()), "presses/commit")
}

// reportCPU starts to count this process's processor time, which a busy disk does not blur.
func reportCPU(b *testing.B) (done func()) {
	runtime.GC()
	start := cpuTime(b)
	return func() { b.ReportMetric(float64((cpuTime(b)-start).Microseconds())/float64(b.N), "cpu-us/op") }
}

func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	ok(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
