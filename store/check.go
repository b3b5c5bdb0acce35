package store

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"chat2048/store/internal/backend"
)

// A Report is what [Store.Check] found.
type Report struct {
	// Games, Players and Chats count the records that can be read.
	Games, Players, Chats int
	// Damaged has a line for each fault, which names the table and, where it can, the record.
	Damaged []string
}

// Check reads every record, replays every game and compares the indexes with the records. It works in short
// transactions, so the bot may be serving. Damage is listed in the report, and is not returned as an error.
func (s *Store) Check(ctx context.Context) (Report, error) {
	var report Report
	for _, t := range allTables(s.db.Format()) {
		if err := s.eachPage(ctx, t, func(tx *Tx, rows []backend.Row) error { return report.add(tx, t, rows) }); err != nil {
			return Report{}, err
		}
		faults, err := s.db.Audit(ctx, t)
		if err != nil {
			return Report{}, err
		}
		report.Damaged = append(report.Damaged, faults...)
	}
	for i, fault := range report.Damaged {
		report.Damaged[i] = strings.TrimPrefix(fault, ErrDamaged.Error()+": ")
	}
	slices.Sort(report.Damaged)
	report.Damaged = slices.Compact(report.Damaged)
	return report, nil
}

// eachPage reads a whole table, and calls visit with each page of rows. Each page is read in its own short transaction.
func (s *Store) eachPage(ctx context.Context, t *backend.Table, visit func(*Tx, []backend.Row) error) error {
	scan := func(q backend.Query) (rows []backend.Row, err error) {
		err = s.View(ctx, func(tx *Tx) error {
			rows, err = tx.db.Scan(q)
			if err != nil {
				return err
			}
			return visit(tx, rows)
		})
		return rows, err
	}
	for _, err := range pages(scan, backend.Query{Table: t}) {
		if err != nil {
			return err
		}
	}
	return nil
}

// add counts the rows of a table, and notes the damaged ones.
func (r *Report) add(tx *Tx, t *backend.Table, rows []backend.Row) error {
	for _, row := range rows {
		fault := row.Damage
		switch record := row.Record.(type) {
		case *Game:
			r.Games++
			fault = firstError(func() error { return tx.verify(record) }, func() error { return tx.verifyCrowd(record) })
		case *creditRecord, *voteRecord, *sharersRecord:
			fault = tx.verifyBelongs(t, row.Key)
		case *Player:
			r.Players++
		case *Chat:
			r.Chats++
		}
		if errors.Is(fault, ErrDamaged) {
			r.Damaged = append(r.Damaged, fault.Error())
		} else if fault != nil {
			return fault
		}
	}
	return nil
}

// verifyCrowd checks that the counts in a game's record agree with its rows in the credits and votes tables.
func (tx *Tx) verifyCrowd(g *Game) error {
	if g.Crowd == nil {
		return nil
	}
	joined, err := tx.db.Count(credits.where("", int64(g.ID)))
	if err != nil {
		return err
	}
	if joined != g.Crowd.Joined {
		return g.damaged(fmt.Sprintf("it has %d of its %d credits", len(g.Credits)+joined, g.Players()))
	}
	standing, err := tx.voteRecords(g)
	if err != nil {
		return err
	}
	var recount crowdSummary
	for _, v := range standing {
		recount.count(v)
	}
	if !slices.Equal(recount.Ballots, g.Crowd.Ballots) {
		return g.damaged("its votes do not add up to its tally")
	}
	return nil
}

// verifyBelongs checks that a row of credits, votes or sharers belongs to a game that expects such rows.
func (tx *Tx) verifyBelongs(t *backend.Table, k key) error {
	g, err := games.get(tx, k[:1])
	if err == nil && (g == nil || g.Crowd == nil) {
		return t.Damaged(k, "it belongs to no game")
	}
	return err
}
