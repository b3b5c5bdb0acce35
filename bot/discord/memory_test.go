package discord

import (
	"io"
	"net/http"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"chat2048/bot/internal/chat"
)

// A cannedAPI answers every request with a message, and says that the request's bucket is used up for a moment.
type cannedAPI struct{}

func (cannedAPI) RoundTrip(r *http.Request) (*http.Response, error) {
	header := http.Header{"X-Ratelimit-Remaining": {"0"}, "X-Ratelimit-Reset-After": {"0.000000001"}}
	return &http.Response{StatusCode: http.StatusOK, Header: header, Body: io.NopCloser(strings.NewReader(`{"id":"10"}`))}, r.Body.Close()
}

// BenchmarkMemory reports how much the heap grows over 100,000 interactions, each with a token of its own.
// discordgo's own rate limiter would keep about 490 bytes for each token, for ever.
func BenchmarkMemory(b *testing.B) {
	a, core := offline(b), &lastEvent{}
	a.rest.http.RegisterProtocol("http", cannedAPI{})
	count := 0
	heapAfter := func(interactions int) int64 {
		for range interactions {
			count++
			press := interactionIn([]byte(samplePress()))
			in := press.Interaction.(*incoming)
			in.ID, in.Token = in.ID+strconv.Itoa(count), in.Token+strconv.Itoa(count)
			a.dispatch(core, press)
			i := core.event.Responder.(*interaction)
			if err := i.Edit(b.Context(), "9", chat.View{Text: "the redraw"}); err != nil {
				b.Fatal(err)
			}
			id, err := i.Send(b.Context(), chat.View{Text: "a follow-up"})
			if err == nil {
				err = i.Remove(b.Context(), id)
			}
			if err != nil {
				b.Fatal(err)
			}
		}
		runtime.GC()
		var stats runtime.MemStats
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	before := heapAfter(10_000) // This fills the caches, which are bounded.
	var growth int64
	for b.Loop() {
		growth = heapAfter(100_000) - before
	}
	b.ReportMetric(float64(growth), "B-of-growth")
	if growth > 1<<20 {
		b.Errorf("the heap grew by %d bytes", growth)
	}
	runtime.KeepAlive(a)
}
