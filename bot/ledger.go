package bot

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"time"

	"chat2048/store"
)

// A ledger is a transaction as features use it. It keeps the first error, which
// undoes the transaction, so a feature can read and write without checking each step.
// It gives out one copy of each game, player and chat.
type ledger struct {
	bot *Bot
	tx  *store.Tx
	now time.Time
	err error

	games   map[store.GameID]*store.Game
	players map[store.PlayerID]*store.Player
	chats   map[store.ChatID]*store.Chat
}

func (b *Bot) ledger(tx *store.Tx) *ledger {
	return &ledger{
		bot: b, tx: tx, now: time.Now().UTC().Truncate(time.Millisecond),
		games:   map[store.GameID]*store.Game{},
		players: map[store.PlayerID]*store.Player{},
		chats:   map[store.ChatID]*store.Chat{},
	}
}

// update runs work in a transaction, perhaps more than once.
func (b *Bot) update(ctx context.Context, work func(*ledger)) error {
	return b.store.Update(ctx, b.withLedger(work))
}

func (b *Bot) view(ctx context.Context, work func(*ledger)) error {
	return b.store.View(ctx, b.withLedger(work))
}

func (b *Bot) withLedger(work func(*ledger)) func(*store.Tx) error {
	return func(tx *store.Tx) error {
		l := b.ledger(tx)
		work(l)
		return l.err
	}
}

func (l *ledger) check(err error) {
	if l.err == nil {
		l.err = err
	}
}

// checkRead takes a damaged record for a missing one, so that it costs nothing but itself.
func (l *ledger) checkRead(err error) {
	if errors.Is(err, store.ErrDamaged) {
		l.bot.log.Error("passing over a damaged record", "error", err)
		return
	}
	l.check(err)
}

func fetch[K comparable, R any](l *ledger, held map[K]*R, id K, read func(K) (*R, error)) *R {
	var none K
	record, ok := held[id]
	if !ok && id != none {
		var err error
		record, err = read(id)
		l.checkRead(err)
		held[id] = record
	}
	return record
}

// game returns nil if there is none.
func (l *ledger) game(id store.GameID) *store.Game { return fetch(l, l.games, id, l.tx.Game) }

func (l *ledger) saveGame(g *store.Game) {
	l.games[g.ID] = g
	l.check(l.tx.PutGame(g))
}

// knownPlayer returns nil if there is none.
func (l *ledger) knownPlayer(id store.PlayerID) *store.Player {
	return fetch(l, l.players, id, l.tx.Player)
}

// playerOf returns a blank record for a stranger, which is not stored unless it is saved.
func (l *ledger) playerOf(id store.PlayerID) *store.Player {
	if p := l.knownPlayer(id); p != nil {
		return p
	}
	l.players[id] = &store.Player{ID: id}
	return l.players[id]
}

func (l *ledger) savePlayer(p *store.Player) {
	if p.ID != "" {
		l.players[p.ID] = p
		l.check(l.tx.PutPlayer(p))
	}
}

// chat follows a chat's new id to its record. It returns nil if there is none.
func (l *ledger) chat(id store.ChatID) *store.Chat {
	c := fetch(l, l.chats, id, l.tx.Chat)
	if c != nil && c.Formerly != "" {
		return fetch(l, l.chats, c.Formerly, l.tx.Chat)
	}
	return c
}

func (l *ledger) saveChat(c *store.Chat) {
	l.chats[c.ID] = c
	l.check(l.tx.PutChat(c))
}

// moveChat gives a chat a new address. Its record keeps its id, so its games and stats come along.
func (l *ledger) moveChat(s *site, c *store.Chat, address string) {
	c.Address, c.Refusing = address, false
	l.saveChat(c)
	if id := s.chatID(address); id != c.ID {
		l.saveChat(&store.Chat{ID: id, Formerly: c.ID})
	}
}

// seat returns an empty seat if there is none.
func (l *ledger) seat(place store.Place, player store.PlayerID) *store.Seat {
	seat, err := l.tx.Seat(place, player)
	if l.checkRead(err); seat == nil {
		return &store.Seat{Place: place, Player: player}
	}
	return seat
}

// member returns nil for a player who has not played in the chat.
func (l *ledger) member(c store.ChatID, player store.PlayerID) *store.Member {
	m, err := l.tx.Member(c, player)
	l.checkRead(err)
	return m
}

// join notes that a player plays in a chat, and adds to their part in its shared games.
func (l *ledger) join(c store.ChatID, player store.PlayerID, moves, points int64) {
	m := l.member(c, player)
	if player == "" || m != nil && moves == 0 {
		return
	}
	if m == nil {
		m = &store.Member{Chat: c, Player: player}
	}
	m.Moves, m.Points = max(0, m.Moves+moves), max(0, m.Points+points)
	l.check(l.tx.PutMember(m))
}

// duel returns nil if there is none.
func (l *ledger) duel(id store.DuelID) *store.Duel {
	d, err := l.tx.Duel(id)
	l.checkRead(err)
	return d
}

// rankOf returns a player's entry and place, or nil. Beyond deepestRank, places are not told apart.
func (l *ledger) rankOf(leaderboard string, player store.PlayerID) (*store.Rank, int) {
	rank, place, err := l.tx.RankOf(leaderboard, player, deepestRank)
	l.checkRead(err)
	return rank, place
}

// idNoise is the number of random bits that follow the time in an id.
const idNoise = 20

// newID returns an id for a game or a duel. Being made from the time, it is not given out
// again after a backup is restored, so an old button cannot come to drive a new game.
func newID(now time.Time) uint64 {
	var noise [8]byte
	_, _ = rand.Read(noise[:]) // it never fails
	return uint64(now.UnixMilli())<<idNoise | binary.BigEndian.Uint64(noise[:])>>(64-idNoise)
}

// derive returns a value that only this installation can work out from the purpose and the parts.
func (b *Bot) derive(purpose string, parts ...string) [sha256.Size]byte {
	secret := b.store.Secret()
	mac := hmac.New(sha256.New, secret[:])
	mac.Write([]byte(purpose))
	for _, part := range parts {
		mac.Write([]byte("\x00" + part))
	}
	return [sha256.Size]byte(mac.Sum(nil))
}

// seal is a short form of derive that fits into a button.
func (b *Bot) seal(purpose string, parts ...string) string {
	sum := b.derive(purpose, parts...)
	return base64.RawURLEncoding.EncodeToString(sum[:])[:8]
}
