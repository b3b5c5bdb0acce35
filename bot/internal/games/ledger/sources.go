package ledger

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

func (s *Sources) now() time.Time {
	if s.Clock != nil {
		return s.Clock()
	}
	return time.Now()
}

// NewSeed returns the secret seed for a new game.
func (tx *Tx) NewSeed() (seed engine.Seed) {
	s := tx.Ledger.options.Sources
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

// NewID returns an id for a game or a match. It is made from the time, so it is not given out again
// after a backup is restored, and an old button cannot come to drive a new game.
func (tx *Tx) NewID() uint64 {
	return uint64(tx.Now.UnixMilli())<<idNoise | mathrand.Uint64N(1<<idNoise)
}

// TimeOf returns when a game's id was made.
func TimeOf(id store.GameID) time.Time { return time.UnixMilli(int64(id >> idNoise)) }

// FormatID writes the id of a game or a match, for a timer, a key or a link.
func FormatID[ID store.GameID | store.MatchID](id ID) string {
	return strconv.FormatUint(uint64(id), 10)
}

// ParseID is the inverse of FormatID. For anything else it returns zero, which names nothing.
func ParseID[ID store.GameID | store.MatchID](text string) ID {
	n, _ := strconv.ParseUint(text, 10, 63)
	return ID(n)
}

// Derive returns an HMAC of the purpose and the parts under the store's secret.
func (l *Ledger) Derive(purpose string, parts ...string) [sha256.Size]byte {
	secret := l.options.Sources.secret
	if l.options.Sources.stream == nil {
		secret = l.options.Store.Secret()
	}
	mac := hmac.New(sha256.New, secret[:])
	mac.Write([]byte(purpose))
	for _, part := range parts {
		mac.Write([]byte("\x00" + part))
	}
	return [sha256.Size]byte(mac.Sum(nil))
}

// ShortMAC returns the first eight characters of Derive's result in URL-safe base64, which fit into a button or a link.
func (l *Ledger) ShortMAC(purpose string, parts ...string) string {
	sum := l.Derive(purpose, parts...)
	return base64.RawURLEncoding.EncodeToString(sum[:])[:8]
}
