package games

import (
	"errors"
	"time"

	"chat2048/store"
)

// A Tx is a transaction. It keeps the first error, which undoes it, so that its user can read and
// write without checking each step. It gives out one copy of each game, player, chat and member, and writes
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
	strangers map[store.PlayerID]bool

	changes  []Change
	onCommit []func(*Records)
}

// Records are those that a transaction has read or saved.
// Once it is committed, nobody may change them.
type Records struct {
	games   shelf[store.GameID, store.Game]
	players shelf[store.PlayerID, store.Player]
	chats   shelf[store.ChatID, store.Chat]
	members shelf[memberID, store.Member]
	movers  shelf[creditID, store.PlayerID]
}

// Game returns a game as it was committed, or nil if the transaction did not have it.
func (r *Records) Game(id store.GameID) *store.Game { return r.games.records[id] }

// A shelf holds the records of one table, with nil for one that is known to be missing.
type shelf[K comparable, R any] struct {
	records map[K]*R
	unsaved map[K]bool
}

func (s *shelf[K, R]) hold(id K, record *R) {
	if s.records == nil {
		s.records = map[K]*R{}
	}
	s.records[id] = record
}

func (s *shelf[K, R]) save(id K, record *R) {
	if s.hold(id, record); s.unsaved == nil {
		s.unsaved = map[K]bool{}
	}
	s.unsaved[id] = true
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
	for id := range s.unsaved {
		if record := s.records[id]; record != nil && tx.err == nil {
			tx.check(put(record))
		}
	}
	s.unsaved = nil
}

func (s *Service) begin(db *store.Tx, committed *Records) *Tx {
	tx := &Tx{Now: s.Now(), service: s, db: db, held: &Records{}, strangers: map[store.PlayerID]bool{}}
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
	tx.held.members.flush(tx, tx.putMember)
}

// An Intent names what an action is likely to need, before any of it has been read.
type Intent struct {
	Place store.Place
	// Server is the place's, if it has one, and Private says that it is a private chat.
	Server  string
	Private bool
	Player  store.PlayerID
	Game    store.GameID
	// Key is one that the action remembers.
	Key string
}

// Expect has a database that is a round trip away read all that a move needs at once. Call it before any read.
func (tx *Tx) Expect(i Intent) {
	reads := store.Reads{
		Games: []store.GameID{i.Game}, Players: []store.PlayerID{i.Player}, Chats: []store.ChatID{i.Place.Chat},
		Seats: []store.Seat{{Place: i.Place, Player: i.Player}}, Remembered: []string{i.Key},
	}
	if !i.Private {
		group := groupOf(i.Place.Chat, i.Server)
		reads.Chats = append(reads.Chats, group)
		reads.Members = []store.Member{{Chat: i.Place.Chat, Player: i.Player}, {Chat: group, Player: i.Player}}
		reads.CreditsIn, reads.VotesIn = i.Game, i.Game
	}
	tx.db.Expect(reads)
}

// ExpectGames is Expect for games alone.
func (tx *Tx) ExpectGames(ids ...store.GameID) { tx.db.Expect(store.Reads{Games: ids}) }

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

// Game returns a game as [store.Tx.LightGame] does, or nil if there is none.
func (tx *Tx) Game(id store.GameID) *store.Game {
	return tx.held.games.fetch(tx, tx.committed.games, id, tx.db.LightGame)
}

// SaveGame saves what no player sees, such as which message shows the game. [Tx.Touch] is for the rest.
func (tx *Tx) SaveGame(g *store.Game) { tx.held.games.save(g.ID, g) }

// deleteUnplayed deletes a game if nobody has moved in it, and reports whether it did.
func (tx *Tx) deleteUnplayed(g *store.Game) bool {
	if g == nil || g.Players() > 0 {
		return false
	}
	tx.held.games.hold(g.ID, nil)
	tx.check(tx.db.DeleteGame(g.ID))
	return true
}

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
			tx.strangers[id] = true
		}
	}
	return p
}

// SavePlayer does nothing for one who is anonymous or forgotten.
func (tx *Tx) SavePlayer(p *store.Player) {
	if p.ID != "" {
		tx.held.players.save(p.ID, p)
		delete(tx.strangers, p.ID)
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
