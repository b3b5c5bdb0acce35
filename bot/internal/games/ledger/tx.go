package ledger

import (
	"errors"
	"time"

	"chat2048/store"
)

// A Tx is a transaction. It keeps its first error, which rolls it back, so that a rule can read and
// write without checking each step.
type Tx struct {
	// Now is the time of all that happens in the transaction.
	Now    time.Time
	Ledger *Ledger
	// DB reaches the records that are not cached. Games, players, chats and members go through the methods of Tx.
	DB *store.Tx

	err   error
	cache *Records
	// committed holds the records of an earlier commit, which a view uses before it reads.
	committed Records
	// strangers are the cached players who are not stored.
	strangers map[store.PlayerID]bool

	changes  []Change
	jobs     []Job
	onCommit []func(*Records)
}

func (l *Ledger) begin(db *store.Tx, committed *Records) *Tx {
	tx := &Tx{Now: l.Now(), Ledger: l, DB: db, cache: &Records{}, strangers: map[store.PlayerID]bool{}}
	if committed != nil {
		tx.committed = *committed
	}
	return tx
}

// Check rolls the transaction back, unless err is nil.
func (tx *Tx) Check(err error) {
	if tx.err == nil {
		tx.err = err
	}
}

// CheckRead checks the error of a read. It logs a damaged record and treats it as missing, so that the
// damage stops nothing else.
func (tx *Tx) CheckRead(err error) {
	if errors.Is(err, store.ErrDamaged) {
		tx.Ledger.options.Log.Error("passing over a damaged record", "error", err)
		return
	}
	tx.Check(err)
}

// Err returns the error that will roll the transaction back, if there has been one.
func (tx *Tx) Err() error { return tx.err }

// OnCommit registers a function that is called if this run of the transaction is committed, before its
// changes and jobs are passed on.
func (tx *Tx) OnCommit(do func(*Records)) { tx.onCommit = append(tx.onCommit, do) }

// An Intent names what an action is likely to need, before any of it has been read.
type Intent struct {
	Place store.Place
	// Server is the place's server, if it has one. Private says that the place is a private chat.
	Server  string
	Private bool
	Player  store.PlayerID
	Game    store.GameID
	// Key is a key that the action will pass to [Tx.Remember].
	Key string
}

// Expect lets PostgreSQL read all that a move needs in one round trip. Call it before any read.
func (tx *Tx) Expect(i Intent) {
	reads := store.Reads{
		Games: []store.GameID{i.Game}, Players: []store.PlayerID{i.Player}, Chats: []store.ChatID{i.Place.Chat},
		Seats: []store.Seat{{Place: i.Place, Player: i.Player}}, Remembered: []string{i.Key},
	}
	if !i.Private {
		group := i.Place.Chat.Group(i.Server)
		reads.Chats = append(reads.Chats, group)
		reads.Members = []store.Member{{Chat: i.Place.Chat, Player: i.Player}, {Chat: group, Player: i.Player}}
		reads.CreditsIn, reads.VotesIn = i.Game, i.Game
	}
	tx.DB.Expect(reads)
}

// ExpectGames prefetches games, as Expect does.
func (tx *Tx) ExpectGames(ids ...store.GameID) { tx.DB.Expect(store.Reads{Games: ids}) }

// Forever is the expiry of a key or a note that stays.
func Forever() time.Time { return time.Date(9000, time.January, 1, 0, 0, 0, 0, time.UTC) }

// Remember keeps a key, such as the id of an event, so that what it names is done once.
func (tx *Tx) Remember(key string, until time.Time) { tx.Check(tx.DB.Remember(key, until)) }

// Remembers reports whether a key is kept.
func (tx *Tx) Remembers(key string) bool {
	kept, err := tx.DB.Remembered(key)
	tx.CheckRead(err)
	return kept
}

// SetCounter stores a number under a key. It expires as with [Tx.Remember].
func (tx *Tx) SetCounter(key string, n uint64, until time.Time) {
	tx.Check(tx.DB.SetCounter(key, n, until))
}

// Counter returns the number that is kept with a key, or zero.
func (tx *Tx) Counter(key string) uint64 {
	n, err := tx.DB.Counter(key)
	tx.Check(err) // a damaged counter that was read as zero would let a page's inputs be played again
	return n
}
