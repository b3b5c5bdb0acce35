package pace

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestABurstComesBackWithRest(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b Book
		var waits []time.Duration
		for _, rest := range []int{0, 0, 0, 500, 10_000, 0, 0} {
			time.Sleep(time.Duration(rest) * time.Millisecond)
			waits = append(waits, b.Reserve("chat", time.Second, 2)/time.Millisecond)
		}
		if want := []time.Duration{0, 0, 1000, 1500, 0, 0, 1000}; !slices.Equal(waits, want) {
			t.Errorf("waited for %d ms, want %d", waits, want)
		}
	})
}

func TestIdlePacesAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var b Book
		b.Pause("paused", time.Hour)
		for i := range 10 * smallestTidy {
			b.Reserve(fmt.Sprint(i), time.Second, 1)
			time.Sleep(100 * time.Millisecond)
		}
		if len(b.paces) > smallestTidy {
			t.Errorf("%d paces are kept", len(b.paces))
		}
		if b.Reserve("paused", 0, 0) == 0 {
			t.Error("the paused pace was dropped")
		}
	})
}
