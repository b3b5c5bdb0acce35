package telegramtest

import (
	"net/http/httptest"
	"testing"
)

// Listen serves on a loopback port until the test ends, and returns the value for telegram.api_url.
func (s *Server) Listen(t testing.TB) (url string) {
	server := httptest.NewServer(s)
	t.Cleanup(func() {
		server.CloseClientConnections() // a long poll would hold Close up
		server.Close()
	})
	return server.URL
}

// SetDown has every call answered as by a proxy whose Bot API is gone, until it is called with false.
// A poll that is waiting ends too.
func (s *Server) SetDown(down bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.down = down
	s.announce()
}

// Conflicts counts the polls that were ended by another.
func (s *Server) Conflicts() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.conflicts
}
