package games

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"chat2048/store"
)

// What is owed for a change is stored in the commit that makes it, as a timer. Until the change is
// settled, that timer has it passed to a consumer again and again, in this process or in another.

const (
	owedEvery = 5 * time.Second
	// checkEvery takes the place of owedEvery for checks, which wait in a long line.
	checkEvery = time.Minute
	// owedLife is for how long a message is tried. The time for which the program was stopped does not count.
	owedLife = 24 * time.Hour
)

// Key names what is owed for a change. It is the same each time that the change is listed.
func (c Change) Key() string {
	return fmt.Sprintf("%s %d %d %d %s %s", c.Kind, c.Game, c.Duel, c.Day, c.Player, c.Place.Chat)
}

func changeOf(t store.Timer) Change {
	var fields [5]string
	copy(fields[:], strings.Split(t.Subject, " "))
	number := func(i int) uint64 {
		n, _ := strconv.ParseUint(fields[i], 10, 63) // zero names nothing
		return n
	}
	return Change{
		Kind: ChangeKind(fields[0]), Game: store.GameID(number(1)), Duel: store.DuelID(number(2)),
		Day: store.Day(number(3)), Player: store.PlayerID(fields[4]), Place: t.Place,
	}
}

func (tx *Tx) owe(c Change) { tx.oweSince(c, tx.Now) }

func (tx *Tx) oweSince(c Change, since time.Time) {
	every := owedEvery
	if c.Kind == GameRanked {
		every = checkEvery
	}
	tx.check(tx.db.SetTimer(store.Timer{Kind: store.OwedTimer, Subject: c.Key(), Place: c.Place, Due: tx.Now.Add(every), Since: since}))
	tx.note(c)
}

// oweStill lists a change again, whose timer has been taken. It has not aged while the timer was overdue.
func (tx *Tx) oweStill(t store.Timer) {
	if c, age := changeOf(t), t.Due.Sub(t.Since); c.Kind == PlayerLeft || age < owedLife {
		tx.oweSince(c, tx.Now.Add(-age))
	} else {
		tx.OnCommit(func(*Records) { tx.service.log.Warn("gave up on what was owed", "kind", c.Kind, "chat", c.Place.Chat) })
	}
}

// Owes reports whether a change has yet to be settled.
func (tx *Tx) Owes(c Change) bool {
	t, err := tx.db.Timer(store.OwedTimer, c.Key())
	tx.checkRead(err)
	return t != nil
}

// Settle notes that what was owed for a change is done, or never can be.
func (tx *Tx) Settle(c Change) { tx.check(tx.db.CancelTimer(store.OwedTimer, c.Key())) }

// settleAllAbout settles each change that names a player.
func (tx *Tx) settleAllAbout(id store.PlayerID) {
	owed, err := tx.db.Timers(store.OwedTimer, "", math.MaxInt32)
	tx.checkRead(err)
	for _, t := range owed {
		if c := changeOf(t); c.Player == id {
			tx.Settle(c)
		}
	}
}
