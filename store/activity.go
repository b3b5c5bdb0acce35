package store

import (
	"context"
	"time"

	"chat2048/store/internal/backend"
)

// Activity counts the players and the groups that have been active since some time.
type Activity struct{ Players, Groups int }

// ActiveSince returns the activity since each of the given times. It reads every player and chat, in short transactions.
func (s *Store) ActiveSince(ctx context.Context, times ...time.Time) ([]Activity, error) {
	counts := make([]Activity, len(times))
	scan := func(q backend.Query) (rows []backend.Row, err error) {
		err = s.View(ctx, func(tx *Tx) error {
			rows, err = tx.db.Scan(q)
			return err
		})
		return rows, err
	}
	for _, t := range []*backend.Table{players.Table, chats.Table} {
		for rows, err := range pages(scan, backend.Query{Table: t}) {
			if err != nil {
				return nil, err
			}
			for _, row := range rows {
				for i, since := range times {
					if p := as[Player](row.Record); p != nil && !p.Active.Before(since) {
						counts[i].Players++
					} else if c := as[Chat](row.Record); c != nil && !c.Active.Before(since) {
						counts[i].Groups++
					}
				}
			}
		}
	}
	return counts, nil
}
