package store

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"chat2048/engine"
	"chat2048/store/internal/backend"
)

// exportFormat is the version of an export's layout, which does not change when a field is added.
const exportFormat = 1

// Export writes one player's data as JSON, or everyone's if only is empty. The same data gives the
// same bytes, from either database. It never holds a seed or the secret, and one player's export
// names no other player. What is damaged is left out, and listed at the end.
func (s *Store) Export(ctx context.Context, w io.Writer, only PlayerID) error {
	export := func(tx *Tx) error {
		e := exporter{tx: tx, only: only, out: bufio.NewWriter(w)}
		return e.export(ctx)
	}
	if only == "" {
		return s.db.Snapshot(ctx, filepath.Dir(s.path), s.contained(export))
	}
	return s.View(ctx, func(tx *Tx) error {
		if err := tx.RequirePlayer(only); err != nil {
			return err
		}
		return export(tx)
	})
}

type exporter struct {
	tx   *Tx
	only PlayerID
	// Errors in writing to out can be ignored, as it reports the first one again at Flush.
	out *bufio.Writer
	// items counts the items of the JSON list that is being written.
	items   int
	damaged []string
}

func (e *exporter) export(ctx context.Context) error {
	id := string(e.only)
	// Each section is a table, and the query for one player's part of it.
	sections := []backend.Query{
		players.where("", id), chats.where(byPlayer, id), seats.where(byPlayer, id), members.where(byPlayer, id),
		games.where(byPlayers, id), matches.where(byPlayers, id), ranks.where("", id),
	}
	if e.only == "" {
		sections = append(sections, backend.Query{Table: timers.Table})
	}
	e.print(fmt.Sprintf("{\n  \"format\": %d", exportFormat))
	for _, q := range sections {
		if err := e.list(q.Table.Name, func() error { return e.section(ctx, q) }); err != nil {
			return err
		}
	}
	if len(e.damaged) > 0 {
		if err := e.list("damaged", e.listDamage); err != nil {
			return err
		}
	}
	e.print("\n}\n")
	return e.out.Flush()
}

func (e *exporter) section(ctx context.Context, q backend.Query) error {
	if e.only != "" && q.Table == games.Table {
		return e.ownGames()
	}
	if e.only != "" {
		rows, err := e.tx.db.Scan(q)
		return errors.Join(err, e.rows(rows))
	}
	for rows, err := range pages(e.tx.db.Scan, backend.Query{Table: q.Table}) {
		if err := errors.Join(err, ctx.Err(), e.rows(rows)); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) ownGames() error {
	keys, err := e.tx.gamesOf(e.only)
	if err != nil {
		return e.noteDamage(err)
	}
	return e.tx.visit(games.Table, keys, func(k key) error {
		g, err := games.get(e.tx, k)
		if g == nil {
			return e.noteDamage(err)
		}
		return e.game(g)
	})
}

// noteDamage saves an [ErrDamaged] to be listed at the end of the export, and returns any other error.
func (e *exporter) noteDamage(err error) error {
	if errors.Is(err, ErrDamaged) {
		e.damaged = append(e.damaged, err.Error())
	}
	return unlessDamaged(err)
}

func (e *exporter) rows(rows []backend.Row) error {
	for _, row := range rows {
		if row.Damage != nil {
			e.damaged = append(e.damaged, row.Damage.Error())
			continue
		}
		var err error
		switch record := row.Record.(type) {
		case *Game:
			err = e.game(record)
		case *matchRecord:
			err = e.match(record.match())
		default:
			err = e.item(record)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// An exportedGame is a game with its whole history instead of its recent moves.
type exportedGame struct {
	*Game
	// History has a letter for each move.
	History string `json:"history,omitzero"`
	// Movers has each move's index into the credits, unless all are zero.
	Movers []int `json:"movers,omitzero"`
	// Sharers has the moves that counted for several credits.
	Sharers []sharersRecord `json:"sharers,omitzero"`
}

func (e *exporter) game(g *Game) error {
	moves, err := e.tx.History(g)
	if err := e.noteDamage(err); err != nil {
		return err
	}
	exported := exportedGame{Game: g}
	if g.crowd().Voted {
		exported.Sharers, err = sharers.list(e.tx, sharers.where("", int64(g.ID)))
		if err != nil {
			return err
		}
	}
	if err := e.noteDamage(e.tx.inlineCrowd(g)); err != nil {
		return err
	}
	letters, movers := make([]byte, len(moves)), make([]int, len(moves))
	for i, m := range moves {
		letters[i] = "lrud?"[min(m.Direction, engine.Directions)]
		movers[i] = m.Mover
		if m.Mover != 0 {
			exported.Movers = movers
		}
	}
	exported.History = string(letters)
	g.Previous, g.Recent = Position{}, Segment{}
	if e.only != "" {
		g.blank(func(id PlayerID) bool { return id != e.only })
		g.Regulars = nil
	}
	return e.item(exported)
}

// inlineCrowd puts all of a game's credits and votes into its record, which is how an export shows them.
func (tx *Tx) inlineCrowd(g *Game) error {
	all, creditsErr := tx.Credits(g)
	standing, votesErr := tx.Votes(g)
	err := cmp.Or(creditsErr, votesErr)
	if err == nil {
		g.Credits, g.Round.Votes, g.Crowd = all, standing, nil
	}
	return err
}

func (e *exporter) match(m *Match) error {
	for i := range m.Sides {
		side := &m.Sides[i]
		if e.only == "" || side.Player == e.only {
			continue
		}
		side.Player, side.Game = "", 0
		if m.State != MatchFinished {
			side.Score = 0 // An export must not show the score to beat.
		}
	}
	return e.item(m.record())
}

func (e *exporter) listDamage() error {
	for _, damage := range e.damaged {
		if err := e.item(damage); err != nil {
			return err
		}
	}
	return nil
}

func (e *exporter) list(name string, fill func() error) error {
	e.print(",\n  \"" + name + "\": [")
	e.items = 0
	err := fill()
	if e.items > 0 {
		e.print("\n  ")
	}
	e.print("]")
	return err
}

func (e *exporter) item(value any) error {
	const indent = "    "
	data, err := json.MarshalIndent(value, indent, "  ")
	if err != nil {
		return err
	}
	e.items++
	if e.items > 1 {
		e.print(",")
	}
	e.print("\n" + indent)
	_, err = e.out.Write(data)
	return err
}

func (e *exporter) print(text string) { _, _ = e.out.WriteString(text) }
