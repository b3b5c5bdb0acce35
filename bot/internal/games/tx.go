package games

import (
	"errors"
	"slices"
	"time"

	"chat2048/store"
)

// A Tx is a transaction. It keeps the first error, which undoes it, so that its user can read and
// write without checking each step. It gives out one copy of each game, player and chat, and writes
// each of those once, however often it is saved.
type Tx struct {
	// Now is the time of all that happens in the transaction.
	Now time.Time

	service *Service
	db      *store.Tx
	err     error
	held    *Records
	// committed is where a view looks before it reads.
	committed Records
	// strangers are the players in held who are not stored.
	strangers []store.PlayerID

	changes  []Change
	onCommit []func(*Records)
}

// Records are the games, players and chats that a transaction has read or saved.
// Once it is committed, nobody may change them.
type Records struct {
	games   shelf[store.GameID, store.Game]
	players shelf[store.PlayerID, store.Player]
	chats   shelf[store.ChatID, store.Chat]
}

// Game returns a game as it was committed, or nil if the transaction did not have it.
func (r *Records) Game(id store.GameID) *store.Game { return r.games.records[id] }

// A shelf holds the records of one table, with nil for one that is known to be missing.
type shelf[K comparable, R any] struct {
	records map[K]*R
	unsaved []K
}

func (s *shelf[K, R]) hold(id K, record *R) {
	if s.records == nil {
		s.records = map[K]*R{}
	}
	s.records[id] = record
}

func (s *shelf[K, R]) save(id K, record *R) {
	if s.hold(id, record); !slices.Contains(s.unsaved, id) {
		s.unsaved = append(s.unsaved, id)
	}
}

func (s *shelf[K, R]) fetch(tx *Tx, committed shelf[K, R], id K, read func(K) (*R, error)) *R {
	var none K
	record, ok := s.records[id]
	if !ok {
		record, ok = committed.records[id]
	}
	if !ok && id != none {
		var err error
		record, err = read(id)
		tx.checkRead(err)
		s.hold(id, record)
	}
	return record
}

func (s *shelf[K, R]) flush(tx *Tx, put func(*R) error) {
	for _, id := range s.unsaved {
		if record := s.records[id]; record != nil && tx.err == nil {
			tx.check(put(record))
		}
	}
	s.unsaved = nil
}

func (s *Service) begin(db *store.Tx, committed *Records) *Tx {
	tx := &Tx{Now: s.Now(), service: s, db: db, held: &Records{}}
	if committed != nil {
		tx.committed = *committed
	}
	return tx
}

// flush writes what has been saved.
func (tx *Tx) flush() {
	tx.held.games.flush(tx, tx.db.PutGame)
	tx.held.players.flush(tx, tx.db.PutPlayer)
	tx.held.chats.flush(tx, tx.db.PutChat)
}

// OnCommit has do called if this run of the transaction is committed, before anyone hears of its changes.
func (tx *Tx) OnCommit(do func(*Records)) { tx.onCommit = append(tx.onCommit, do) }

// Fail undoes the transaction, unless err is nil.
func (tx *Tx) Fail(err error) { tx.check(err) }

// Err returns the error that will undo the transaction, if there has been one.
func (tx *Tx) Err() error { return tx.err }

func (tx *Tx) check(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// checkRead takes a damaged record for a missing one, so that it costs nothing but itself.
func (tx *Tx) checkRead(err error) {
	if errors.Is(err, store.ErrDamaged) {
		tx.service.log.Error("passing over a damaged record", "error", err)
		return
	}
	tx.check(err)
}

// Game returns nil if there is none.
func (tx *Tx) Game(id store.GameID) *store.Game {
	return tx.held.games.fetch(tx, tx.committed.games, id, tx.db.Game)
}

// SaveGame saves what no player sees, such as which message shows the game. [Tx.Touch] is for the rest.
func (tx *Tx) SaveGame(g *store.Game) { tx.held.games.save(g.ID, g) }

// GamesBehind lists, in order, up to limit games after the given one whose board is to be redrawn.
func (tx *Tx) GamesBehind(after store.GameID, limit int) []store.GameID {
	ids, err := tx.db.GamesBehind(after, limit)
	tx.check(err)
	return ids
}

// Player returns a blank record for a stranger, which is not stored unless it is saved.
func (tx *Tx) Player(id store.PlayerID) *store.Player {
	p := tx.held.players.fetch(tx, tx.committed.players, id, tx.db.Player)
	if p == nil {
		p = &store.Player{ID: id}
		if id != "" {
			tx.held.players.hold(id, p)
			tx.strangers = append(tx.strangers, id)
		}
	}
	return p
}

// SavePlayer does nothing for one who is anonymous or forgotten.
func (tx *Tx) SavePlayer(p *store.Player) {
	if p.ID != "" {
		tx.held.players.save(p.ID, p)
		tx.strangers = slices.DeleteFunc(tx.strangers, func(id store.PlayerID) bool { return id == p.ID })
	}
}

// Chat follows a chat's new id to its record. It returns nil if there is none.
func (tx *Tx) Chat(id store.ChatID) *store.Chat {
	c := tx.held.chats.fetch(tx, tx.committed.chats, id, tx.db.Chat)
	if c != nil && c.Formerly != "" {
		return tx.held.chats.fetch(tx, tx.committed.chats, c.Formerly, tx.db.Chat)
	}
	return c
}

// SaveChat saves a chat.
func (tx *Tx) SaveChat(c *store.Chat) { tx.held.chats.save(c.ID, c) }

// MoveChat gives a chat a new address, under which it is also known as alias.
// Its record keeps its id, so its games and stats come along.
func (tx *Tx) MoveChat(c *store.Chat, address string, alias store.ChatID) {
	c.Address, c.Refusing = address, false
	tx.SaveChat(c)
	if alias != c.ID {
		tx.SaveChat(&store.Chat{ID: alias, Formerly: c.ID})
	}
}

// Remember keeps a key, such as the id of an event, so that what it names is done once.
func (tx *Tx) Remember(key string, until time.Time) { tx.check(tx.db.Remember(key, until)) }

// Remembers reports whether a key is kept.
func (tx *Tx) Remembers(key string) bool {
	kept, err := tx.db.Remembered(key)
	tx.checkRead(err)
	return kept
}
