package store

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"os"
	"path/filepath"
	"time"

	"chat2048/store/internal/backend"
	"chat2048/store/internal/boltdb"
)

// deletionLife is how long a deletion is remembered. It is far longer than the daily backups last,
// because an operator may restore a backup of their own.
const deletionLife = 366 * 24 * time.Hour

// A deletion records that a player's data was deleted, so that restoring a backup does not bring it back.
// Its key is the player's [deletionCode]. Only a player's latest deletion is kept.
type deletion struct {
	// At is in microseconds since 1970.
	At int64 `cbor:"1,keyasint" json:"at"`
}

// deletionCode is a keyed hash of a player's id. The id cannot be read from it, but a known id can be looked up.
func deletionCode(secret [32]byte, p PlayerID) string {
	mac := hmac.New(sha256.New, secret[:])
	mac.Write([]byte("deletion:" + p))
	return hex.EncodeToString(mac.Sum(nil)[:16])
}

func (tx *Tx) recordDeletion(p PlayerID) error {
	s, err := secrets.get(tx, secretKey())
	if s == nil {
		return err
	}
	return deletions.put(tx, key{deletionCode(s.Value, p)}, &deletion{At: time.Now().UnixMicro()})
}

// Deletions records which players were deleted from a store, and when. The zero value is empty.
type Deletions struct {
	secret [32]byte
	byCode map[string]int64
}

// ReadDeletions reads the deletions of a store that is about to be replaced. Damaged records are logged and left out.
func ReadDeletions(ctx context.Context, o Options) (Deletions, error) {
	o.ReadOnly = true
	s, err := Open(ctx, o)
	if err != nil {
		return Deletions{}, err
	}
	d, err := s.deletions(ctx)
	return d, errors.Join(err, s.Close())
}

func (s *Store) deletions(ctx context.Context) (Deletions, error) {
	d := Deletions{secret: s.Secret(), byCode: map[string]int64{}}
	if s.db.Format() < deletions.Since {
		return d, nil
	}
	return d, s.eachPage(ctx, deletions.Table, func(_ *Tx, rows []backend.Row) error {
		for _, row := range rows {
			if row.Damage != nil {
				s.log.Warn("a deletion cannot be read, so a restore may bring that player back", "error", row.Damage)
				continue
			}
			d.byCode[row.Key[0].(string)] = as[deletion](row.Record).At
		}
		return nil
	})
}

// when returns the time of a player's latest deletion, or zero.
func (d Deletions) when(p PlayerID) int64 { return d.byCode[deletionCode(d.secret, p)] }

// A Forgetter deletes players by the game's rules, which include resigning their matches.
type Forgetter interface {
	Forget(context.Context, PlayerID) error
}

// Restore does what [Restore] does, but first deletes from the backup's data every player who was deleted
// after the backup was made. It returns the number of those players. The backup file itself is not changed.
//
// The deletions happen in a temporary copy, so that a crash never leaves a store that has those players back.
// rules returns the Forgetter for that copy.
func (d Deletions) Restore(ctx context.Context, file string, to Options, rules func(*Store) (Forgetter, error)) (deleted int, err error) {
	if len(d.byCode) == 0 {
		return 0, Restore(ctx, file, to)
	}
	backup, err := openBackup(ctx, file, to)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, backup.Close()) }()
	draft, err := boltdb.DraftBeside(cmp.Or(to.Path, filepath.Join(os.TempDir(), "chat2048")))
	if err != nil {
		return 0, err
	}
	defer boltdb.Discard(draft)
	s, err := Open(ctx, Options{Path: draft, Log: to.Log})
	if err != nil {
		return 0, err
	}
	err = Copy(ctx, s, backup, nil)
	if err == nil {
		deleted, err = d.applyTo(ctx, s, rules)
	}
	if err := errors.Join(err, s.Close()); err != nil {
		return 0, err
	}
	return deleted, Restore(ctx, draft, to)
}

// applyTo deletes the players whose deletion s does not know of yet, and makes s remember all the deletions.
//
// A player may have come back after a deletion. A backup made after that already records the deletion,
// and what the backup holds about the player is new data that has to stay.
func (d Deletions) applyTo(ctx context.Context, s *Store, rules func(*Store) (Forgetter, error)) (deleted int, err error) {
	known, err := s.deletions(ctx)
	if err != nil {
		return 0, err
	}
	overdue := map[PlayerID]bool{}
	err = s.eachPlayerID(ctx, func(p PlayerID) {
		if d.when(p) > known.when(p) {
			overdue[p] = true
		}
	})
	if err != nil {
		return 0, err
	}
	carried := map[string]int64{}
	if d.secret == known.secret { // The codes of an unrelated store mean nothing here.
		for code, at := range d.byCode {
			if at > known.byCode[code] {
				carried[code] = at
			}
		}
	}
	forgetter, err := rules(s)
	if err != nil {
		return 0, err
	}
	for p := range overdue {
		if err := forgetter.Forget(ctx, p); err != nil && !errors.Is(err, ErrNoPlayer) {
			return 0, err
		}
		// Forgetting has recorded the present time. The original time must stay, or a later restore
		// would take this for a second deletion.
		carried[deletionCode(known.secret, p)] = d.when(p)
	}
	return len(overdue), s.Update(ctx, func(tx *Tx) error {
		for code, at := range carried {
			if err := deletions.put(tx, key{code}, &deletion{At: at}); err != nil {
				return err
			}
		}
		return nil
	})
}

// eachPlayerID calls visit, perhaps many times, with every id by which any table can be searched for a player.
func (s *Store) eachPlayerID(ctx context.Context, visit func(PlayerID)) error {
	for _, t := range dataTables(s.db.Format()) {
		for _, index := range append([]*backend.Index{t.Primary}, t.Indexes...) {
			if first := index.Columns[0].Name; first != byPlayer && first != byPlayers && index != players.Primary {
				continue
			}
			err := s.eachPage(ctx, t, func(_ *Tx, rows []backend.Row) error {
				for _, row := range rows {
					for _, entry := range index.Entries(row.Key, row.Record) {
						visit(PlayerID(entry[0].(string)))
					}
				}
				return nil
			})
			if err != nil {
				return err
			}
		}
	}
	return nil
}
