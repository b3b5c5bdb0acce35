package store

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"chat2048/store/internal/backend"
)

// RequirePlayer fails with [ErrNoPlayer] if the store holds nothing about a player. Data can exist
// with no [Player] record: a private chat, a nickname, a part in a game, or a challenge.
func (tx *Tx) RequirePlayer(p PlayerID) error {
	id := string(p)
	for _, q := range []backend.Query{
		players.where("", id), chats.where(byPlayer, id), members.where(byPlayer, id),
		matches.where(byPlayers, id), credits.where(byPlayer, id), votes.where(byPlayer, id),
	} {
		if q.Table.Since > tx.format { // the store's format has no such table
			continue
		}
		q.KeysOnly, q.Limit = true, 1
		if rows, err := tx.db.Scan(q); err != nil || len(rows) > 0 && p != "" {
			return err
		}
	}
	return fmt.Errorf("%w: %s", ErrNoPlayer, p)
}

// EraseGames does the slow part of [Tx.ErasePlayer] in advance, with one transaction for each game, so
// that erasing a player with many games blocks no other writes. It skips the games of matches under
// way, whose results still depend on them.
func (s *Store) EraseGames(ctx context.Context, p PlayerID) error {
	if p == "" {
		return ErrNoPlayer
	}
	var keys []key
	err := s.View(ctx, func(tx *Tx) (err error) {
		keys, err = tx.gamesOf(p)
		return err
	})
	for i := 0; err == nil && i < len(keys); i++ {
		err = s.Update(ctx, func(tx *Tx) error {
			if g, _ := games.get(tx, keys[i]); g != nil { // an error can be ignored here, as leaveGame reads the game again
				if g.Terms().InMatch && !g.Closed {
					return nil
				}
				if c, _ := tx.Chat(g.Place.Chat); c != nil && c.With == p {
					return tx.eraseGame(keys[i])
				}
			}
			return tx.leaveGame(keys[i], p)
		})
	}
	return err
}

// ErasePlayer deletes a player, their seats, memberships and ranks, their private chats with
// everything in them, and their games with all moves. A group's communal game and a match belong to
// others too: they stay, without the player's id. Records may be left pointing to a deleted game.
// The deletion itself is recorded, without the id, so that a restore can repeat it.
func (tx *Tx) ErasePlayer(p PlayerID) error {
	if p == "" {
		return ErrNoPlayer
	}
	id := string(p)
	return firstError(
		func() error { return tx.each(chats.where(byPlayer, id), tx.eraseChat) },
		func() error {
			keys, err := tx.gamesOf(p)
			if err != nil {
				return err
			}
			return tx.visit(games.Table, keys, func(k key) error { return tx.leaveGame(k, p) })
		},
		func() error {
			return tx.each(matches.where(byPlayers, id), func(k key) error { return tx.leaveMatch(k, p) })
		},
		func() error {
			return tx.deleteAll(seats.where(byPlayer, id), members.where(byPlayer, id), ranks.where("", id))
		},
		func() error { return players.delete(tx, nameKey(p)) },
		func() error { return tx.recordDeletion(p) },
	)
}

func (tx *Tx) eraseChat(k key) error {
	id := k[0]
	return firstError(
		func() error { return tx.each(games.where(byChat, id), tx.eraseGame) },
		func() error {
			return tx.deleteAll(seats.where("", id), members.where("", id), matches.where(byChat, id), timers.where(byChat, id))
		},
		func() error { return chats.delete(tx, k) },
	)
}

// DeleteGame deletes a game with its moves, credits and votes. Seats and timers may be left pointing to it.
func (tx *Tx) DeleteGame(id GameID) error { return tx.eraseGame(idKey(id)) }

func (tx *Tx) eraseGame(k key) error {
	games.expect(tx, k)
	if err := tx.deleteAll(segments.where("", k[0]), credits.where("", k[0]), votes.where("", k[0]), sharers.where("", k[0])); err != nil {
		return err
	}
	return games.delete(tx, k)
}

// leaveGame takes a player out of a game. A game that cannot be decoded is deleted, as it may hold their id.
func (tx *Tx) leaveGame(k key, p PlayerID) error {
	g, err := games.get(tx, k)
	if unlessDamaged(err) != nil {
		return err
	}
	if g == nil || !g.Terms().Communal && g.Owner == p {
		return tx.eraseGame(k)
	}
	g.blank(func(id PlayerID) bool { return id == p })
	return firstError(
		func() error { return tx.blankCredits(g, p) },
		func() error { return tx.blankVotes(g, p) },
		func() error { return tx.PutGame(g) },
	)
}

// gamesOf returns, in order, the keys of the games that hold a player's id.
func (tx *Tx) gamesOf(p PlayerID) ([]key, error) {
	var found []key
	for _, q := range []backend.Query{games.where(byPlayers, string(p)), credits.where(byPlayer, string(p)), votes.where(byPlayer, string(p))} {
		if q.Table.Since > tx.format {
			continue
		}
		keys, err := tx.keys(q)
		if err != nil {
			return nil, err
		}
		for _, k := range keys {
			found = append(found, k[:1])
		}
	}
	slices.SortFunc(found, func(a, b key) int { return bytes.Compare(a.Encode(), b.Encode()) })
	return slices.CompactFunc(found, slices.Equal), nil
}

func (tx *Tx) leaveMatch(k key, p PlayerID) error {
	record, err := matches.get(tx, k)
	if unlessDamaged(err) != nil {
		return err
	}
	if record == nil {
		return matches.delete(tx, k)
	}
	m := record.match()
	if side := m.SideOf(p); side != nil {
		side.Player, side.Game = "", 0
	}
	return tx.PutMatch(m)
}

// blank removes the chosen players' ids from a game.
func (g *Game) blank(chosen func(PlayerID) bool) {
	blank := func(id *PlayerID) {
		if chosen(*id) {
			*id = ""
		}
	}
	blank(&g.Owner)
	for i := range g.Credits {
		blank(&g.Credits[i].Player)
	}
	for i := range g.Round.Votes {
		blank(&g.Round.Votes[i].Player)
	}
}

// keys returns the key of every record that a query selects. It fails if damage could make the list incomplete.
func (tx *Tx) keys(q backend.Query) ([]key, error) {
	q.KeysOnly = true
	rows, err := tx.db.Scan(q)
	if err != nil {
		return nil, err
	}
	keys := make([]key, len(rows))
	for i, row := range rows {
		if row.Damage != nil {
			return nil, row.Damage
		}
		keys[i] = row.Key
	}
	return keys, nil
}

// each calls do with each of a query's keys.
func (tx *Tx) each(q backend.Query, do func(key) error) error {
	keys, err := tx.keys(q)
	if err != nil {
		return err
	}
	return tx.visit(q.Table, keys, do)
}

// visit calls do with each key. It prefetches them all first, so that PostgreSQL reads them in one round trip.
func (tx *Tx) visit(t *backend.Table, keys []key, do func(key) error) error {
	for _, k := range keys {
		tx.db.Expect(t, k)
	}
	for _, k := range keys {
		if err := do(k); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) deleteAll(queries ...backend.Query) error {
	for _, q := range queries {
		if err := tx.each(q, func(k key) error { return tx.db.Put(q.Table, k, nil) }); err != nil {
			return err
		}
	}
	return nil
}

// firstError runs the steps in order, and stops at the first error.
func firstError(steps ...func() error) error {
	for _, step := range steps {
		if err := step(); err != nil {
			return err
		}
	}
	return nil
}
