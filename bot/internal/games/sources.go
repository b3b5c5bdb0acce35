package games

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	mathrand "math/rand/v2"
	"strconv"
	"sync"
	"time"

	"chat2048/engine"
	"chat2048/store"
)

// Sources are what the rules take from outside: the time, and chance.
// The zero Sources are the system's clock and randomness, and the store's secret.
type Sources struct {
	// Clock, if set, tells the time.
	Clock func() time.Time

	mu     sync.Mutex
	stream *mathrand.ChaCha8
	secret [32]byte
}

// Seeded returns sources that deal the same tiles in every run, daily puzzles too. It is for tests.
func Seeded(seed uint64) *Sources {
	secret := sha256.Sum256(binary.BigEndian.AppendUint64(nil, seed))
	return &Sources{stream: mathrand.NewChaCha8(secret), secret: secret}
}

func (s *Sources) seed() (seed engine.Seed) {
	if s.stream == nil {
		_, _ = rand.Read(seed[:]) // it never fails
		return seed
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	_, _ = s.stream.Read(seed[:]) // nor does this
	return seed
}

// idNoise is the number of random bits that follow the time in an id.
const idNoise = 20

// newID returns an id for a game or a duel. Being made from the time, it is not given out
// again after a backup is restored, so an old button cannot come to drive a new game.
func newID(now time.Time) uint64 {
	return uint64(now.UnixMilli())<<idNoise | mathrand.Uint64N(1<<idNoise)
}

// derive returns a value that only this installation can work out from the purpose and the parts.
func (s *Service) derive(purpose string, parts ...string) [sha256.Size]byte {
	secret := s.sources.secret
	if s.sources.stream == nil {
		secret = s.store.Secret()
	}
	mac := hmac.New(sha256.New, secret[:])
	mac.Write([]byte(purpose))
	for _, part := range parts {
		mac.Write([]byte("\x00" + part))
	}
	return [sha256.Size]byte(mac.Sum(nil))
}

// ShortMAC returns eight of A-Z a-z 0-9 _ and -, which only this installation can work out from
// the purpose and the parts. It is short enough for a button or a link.
func (s *Service) ShortMAC(purpose string, parts ...string) string {
	sum := s.derive(purpose, parts...)
	return base64.RawURLEncoding.EncodeToString(sum[:])[:8]
}

// decimal names a game or a duel in a timer or a key.
func decimal[ID store.GameID | store.DuelID](id ID) string { return strconv.FormatUint(uint64(id), 10) }
