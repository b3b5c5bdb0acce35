package ledger

import "chat2048/store"

// Records are a transaction's cache. It holds one copy of each record, and writes each record once,
// however often it is saved. After the commit, nobody may change the records.
type Records struct {
	games   cache[store.GameID, store.Game]
	players cache[store.PlayerID, store.Player]
	chats   cache[store.ChatID, store.Chat]
	members cache[memberKey, store.Member]
	movers  cache[creditKey, store.PlayerID]
}

type memberKey struct {
	chat   store.ChatID
	player store.PlayerID
}

type creditKey struct {
	game   store.GameID
	number int
}

// Game returns a game as it was committed, or nil if the transaction did not have it.
func (r *Records) Game(id store.GameID) *store.Game { return r.games.records[id] }

// A cache holds the records of one table, with nil for a record that is known to be missing.
type cache[K comparable, R any] struct {
	records map[K]*R
	dirty   map[K]bool
}

func (c *cache[K, R]) put(id K, record *R) {
	if c.records == nil {
		c.records, c.dirty = map[K]*R{}, map[K]bool{}
	}
	c.records[id] = record
}

func (c *cache[K, R]) save(id K, record *R) {
	c.put(id, record)
	c.dirty[id] = true
}

// get looks in the cache, then in the cache of an earlier commit, and then calls read. The zero key has no record.
func (c *cache[K, R]) get(tx *Tx, committed cache[K, R], id K, read func(K) (*R, error)) *R {
	var none K
	record, ok := c.records[id]
	if !ok {
		record, ok = committed.records[id]
	}
	if !ok && id != none {
		var err error
		record, err = read(id)
		tx.CheckRead(err)
		c.put(id, record)
	}
	return record
}

func (c *cache[K, R]) flush(tx *Tx, write func(*R) error) {
	for id := range c.dirty {
		if record := c.records[id]; record != nil && tx.err == nil {
			tx.Check(write(record))
		}
	}
	clear(c.dirty)
}

// flush writes the records that have been saved.
func (tx *Tx) flush() {
	tx.cache.games.flush(tx, tx.DB.PutGame)
	tx.cache.players.flush(tx, tx.DB.PutPlayer)
	// Nothing is stored about someone who has never played. That includes their private chat, which has
	// their id, and their names in a group.
	tx.cache.chats.flush(tx, func(c *store.Chat) error {
		if tx.strangers[c.With] {
			return nil
		}
		return tx.DB.PutChat(c)
	})
	tx.cache.members.flush(tx, func(m *store.Member) error {
		if m.Visitor && tx.strangers[m.Player] {
			return nil
		}
		return tx.DB.PutMember(m)
	})
}

// Game returns a game, or nil if there is none.
func (tx *Tx) Game(id store.GameID) *store.Game {
	return tx.cache.games.get(tx, tx.committed.games, id, tx.DB.Game)
}

// SaveGame saves a change that no player sees. Use [Tx.Touch] for a visible change.
func (tx *Tx) SaveGame(g *store.Game) { tx.cache.games.save(g.ID, g) }

// DeleteGame deletes a game with all its moves.
func (tx *Tx) DeleteGame(id store.GameID) {
	tx.cache.games.put(id, nil)
	tx.Check(tx.DB.DeleteGame(id))
}

// CreditedPlayer returns the player of the credit with the given number, or "" if that player is forgotten.
func (tx *Tx) CreditedPlayer(g *store.Game, number int) store.PlayerID {
	return *tx.cache.movers.get(tx, tx.committed.movers, creditKey{g.ID, number}, func(creditKey) (*store.PlayerID, error) {
		c, err := tx.DB.CreditAt(g, number)
		return &c.Player, err
	})
}

// Player returns a player. For a stranger it returns a blank record, which is not stored unless it is saved.
func (tx *Tx) Player(id store.PlayerID) *store.Player {
	p := tx.cache.players.get(tx, tx.committed.players, id, tx.DB.Player)
	if p == nil {
		p = &store.Player{ID: id}
		if id != "" {
			tx.cache.players.put(id, p)
			tx.strangers[id] = true
		}
	}
	return p
}

// IsStranger reports whether a player who has been read is neither stored nor saved.
func (tx *Tx) IsStranger(p *store.Player) bool { return tx.strangers[p.ID] }

// SavePlayer saves a player. It does nothing for a player who is anonymous or forgotten.
func (tx *Tx) SavePlayer(p *store.Player) {
	if p.ID != "" {
		tx.cache.players.save(p.ID, p)
		delete(tx.strangers, p.ID)
	}
}

// ErasePlayer calls [store.Tx.ErasePlayer]. It then empties the cache, which may hold what is erased.
func (tx *Tx) ErasePlayer(id store.PlayerID) {
	tx.flush()
	tx.Check(tx.DB.ErasePlayer(id))
	*tx.cache = Records{}
}

// Chat returns a chat by any id that it has had, or nil if there is none.
func (tx *Tx) Chat(id store.ChatID) *store.Chat {
	c := tx.cache.chats.get(tx, tx.committed.chats, id, tx.DB.Chat)
	if c != nil && c.Formerly != "" {
		return tx.cache.chats.get(tx, tx.committed.chats, c.Formerly, tx.DB.Chat)
	}
	return c
}

// SaveChat saves a chat.
func (tx *Tx) SaveChat(c *store.Chat) { tx.cache.chats.save(c.ID, c) }

// MoveChat gives a chat a new address, and lets [Tx.Chat] find it by the id alias too.
// Its record keeps its id, so its games and stats come along.
func (tx *Tx) MoveChat(c *store.Chat, address string, alias store.ChatID) {
	c.Address, c.Refusing = address, false
	tx.SaveChat(c)
	if alias != c.ID {
		tx.SaveChat(&store.Chat{ID: alias, Formerly: c.ID})
	}
}

// Group returns the record of a chat's group. The record of a new server is not stored unless it is saved.
func (tx *Tx) Group(c *store.Chat) *store.Chat {
	id := c.GroupID()
	if id == c.ID {
		return c
	}
	if tx.Chat(id) == nil {
		tx.cache.chats.put(id, &store.Chat{ID: id, Server: c.Server})
	}
	return tx.Chat(id)
}

// Member returns nil for a player who has not been seen in the chat.
func (tx *Tx) Member(c store.ChatID, player store.PlayerID) *store.Member {
	if player == "" {
		return nil
	}
	return tx.cache.members.get(tx, tx.committed.members, memberKey{c, player}, func(memberKey) (*store.Member, error) {
		return tx.DB.Member(c, player)
	})
}

// SaveMember saves a member.
func (tx *Tx) SaveMember(m *store.Member) { tx.cache.members.save(memberKey{m.Chat, m.Player}, m) }

// Match returns a match, or nil if there is none. Matches are not cached: each call returns a new copy.
func (tx *Tx) Match(id store.MatchID) *store.Match {
	m, err := tx.DB.Match(id)
	tx.CheckRead(err)
	return m
}

// HasMovedIn reports whether a player has made a move in a game.
func (tx *Tx) HasMovedIn(g *store.Game, id store.PlayerID) bool {
	_, number, err := tx.DB.Credit(g, id)
	tx.CheckRead(err)
	return number < g.Players()
}
