package store

import (
	"bufio"
	"errors"
	"io"
	"testing"
	"time"

	"chat2048/engine"
	"chat2048/store/internal/backend"
)

// FuzzStoredRecord takes any bytes for a record whose checksum holds, and for a key. Whatever
// is accepted must be written back as the same record, and must be safe to index, export and play.
func FuzzStoredRecord(f *testing.F) {
	set := newFullSet(awkward, time.UTC)
	for _, record := range []any{set.Game, set.Player, set.Chat, set.Seat, set.Member, set.Match, set.Rank, set.Timer, set.Game.Recent, Game{ID: 1, Crowd: &crowdSummary{Joined: 1, Cast: 1, Voted: true}}} {
		f.Add(got(backend.Marshal(record)))
	}
	f.Add(seatKey(set.Seat.Place, ann).Encode())
	s := open(f, newFile(f))
	f.Fuzz(func(t *testing.T, data []byte) {
		for _, table := range allTables(FormatVersion) {
			if k, err := table.Primary.Decode(data); err == nil {
				equal(t, "key", got(table.Primary.Decode(k.Encode())), k)
			}
			record, err := table.Unmarshal(data)
			if err != nil {
				continue
			}
			for _, column := range table.Columns {
				column.Of(record)
			}
			// Only a time beyond the year 9999 can be read and not written.
			written := got(backend.Marshal(record))
			if again, err := table.Unmarshal(written); err == nil {
				equal(t, "record", got(backend.Marshal(again)), written)
			}
			if g := as[Game](record); g != nil {
				// Update turns a panic into another error.
				failsWith(t, s.Update(t.Context(), func(tx *Tx) error { return errors.Join(exercise(tx, g), errRefused) }), errRefused)
			}
		}
	})
}

func exercise(tx *Tx, g *Game) error {
	errs := []error{tx.PutGame(g), tx.verify(g), tx.verifyCrowd(g)}
	for d := range engine.Directions {
		_, errUndo := tx.Undo(g)
		_, _, errPlay := tx.Play(g, Move{Direction: d, Mover: 1})
		errs = append(errs, errUndo, errPlay)
	}
	e := exporter{tx: tx, out: bufio.NewWriter(io.Discard)}
	return errors.Join(append(errs, e.game(g))...)
}
