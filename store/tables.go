package store

import (
	"slices"
	"time"

	"chat2048/store/internal/backend"
)

// This file is the schema of both databases. PostgreSQL has an SQL column for each column named here,
// so a change needs a migration. A new field of a record needs none.

// The columns by which records are looked up.
const (
	byBehind      = "behind"
	byChat        = "chat"
	byDue         = "due"
	byExpiry      = "expires"
	byGame        = "game"
	byLeaderboard = "leaderboard"
	byOpenFor     = "open_for"
	byPlayer      = "player"
	byPlayers     = "players"
	byUsername    = "username"
)

// On PostgreSQL, rows whose keys hold the same game, or the same player, share one lock.
const (
	gameLock   = "game"
	playerLock = "player"
)

// A memo is the record of a key that is remembered for a while, such as an event's id.
type memo struct {
	// Until is in microseconds since 1970. Memos outnumber all other records, so they are kept small.
	Until int64  `cbor:"1,keyasint" json:"until"`
	Count uint64 `cbor:"2,keyasint,omitzero" json:"count,omitzero"`
	Note  string `cbor:"3,keyasint,omitzero" json:"note,omitzero"`
}

// A secret is the record of [Store.Secret].
type secret struct {
	Value [32]byte `cbor:"1,keyasint" json:"-"`
	// Copying is set while the store is being filled from another.
	Copying bool `cbor:"2,keyasint,omitzero" json:"copying,omitzero"`
	// Format is the format that every record is known to have. Zero stands for format 1.
	Format int `cbor:"3,keyasint,omitzero" json:"format,omitzero"`
}

var (
	games = define[Game](backend.Table{
		Name: "games",
		Key:  []backend.Column{gameKey("id")},
		Columns: []backend.Column{
			textColumn(byChat, func(g *Game) ChatID { return g.Place.Chat }),
			playersColumn(byPlayers, (*Game).players),
			flagColumn(byBehind, func(g *Game) bool { return g.Post.behind() }),
			intColumn("kind", func(g *Game) Kind { return g.Kind }),
			textColumn("owner", func(g *Game) PlayerID { return g.Owner }),
			intColumn("size", func(g *Game) int { return g.Position.Board.Size() }),
			intColumn("score", func(g *Game) int64 { return g.Position.Score }),
			intColumn("moves", func(g *Game) int { return g.Position.Moves }),
			intColumn("joined", func(g *Game) int { return g.crowd().Joined }),
			timeColumn("started", func(g *Game) time.Time { return g.Started }),
			timeColumn("touched", func(g *Game) time.Time { return g.Touched }),
		},
		Seed: func(record any) []byte { return as[Game](record).Seed[:] },
	}, []string{byChat}, []string{byPlayers}, []string{byBehind})

	posts = games.Part("post", func() any { return new(gamePost) })

	// segments is the move log. A segment's key is its game and the number of its last move.
	segments = define[Segment](backend.Table{
		Name: "segments",
		Key:  []backend.Column{gameKey(byGame), intKey("last_move")},
	})

	// The keys of credits and votes are explained at [crowdKey].
	credits = define[creditRecord](backend.Table{
		Name:    "credits",
		Since:   2,
		Key:     []backend.Column{gameKey(byGame), playerKey(byPlayer), intKey("spare")},
		Columns: []backend.Column{intColumn("number", func(c *creditRecord) int { return c.Number })},
	}, []string{byPlayer}, []string{byGame, "number"})

	votes = define[voteRecord](backend.Table{
		Name:  "votes",
		Since: 2,
		Key:   []backend.Column{gameKey(byGame), playerKey(byPlayer), intKey("spare")},
		Columns: []backend.Column{
			column("ballot", backend.Int, func(v *voteRecord) (int64, bool) { return int64(v.Direction), v.counts() }),
			intColumn("number", func(v *voteRecord) int { return v.Number }),
		},
	}, []string{byPlayer}, []string{byGame, "ballot", "number"})

	sharers = define[sharersRecord](backend.Table{
		Name:  "sharers",
		Since: 2,
		Key:   []backend.Column{gameKey(byGame), intKey("move")},
	})

	players = define[Player](backend.Table{
		Name: "players",
		Key:  []backend.Column{playerKey("id")},
		Columns: []backend.Column{
			intColumn("games", func(p *Player) int64 { return p.Tally.Games }),
			intColumn("moves", func(p *Player) int64 { return p.Tally.Moves }),
		},
	})

	chats = define[Chat](backend.Table{
		Name:       "chats",
		MostlyRead: true,
		Key:        []backend.Column{textKey("id")},
		Columns: []backend.Column{
			textColumn(byPlayer, func(c *Chat) PlayerID { return c.With }),
			textColumn("server", func(c *Chat) string { return c.Server }),
		},
	}, []string{byPlayer})

	seats = define[Seat](backend.Table{
		Name:    "seats",
		Key:     []backend.Column{textKey(byChat), textKey("topic"), textKey(byPlayer)},
		Columns: []backend.Column{intColumn("game", func(s *Seat) GameID { return s.Game })},
	}, []string{byPlayer})

	members = define[Member](backend.Table{
		Name: "members",
		Key:  []backend.Column{textKey(byChat), playerKey(byPlayer)},
		Columns: []backend.Column{
			since(2, textColumn(byUsername, func(m *Member) string { return m.Username })),
		},
	}, []string{byPlayer}, []string{byUsername})

	matches = define[matchRecord](backend.Table{
		Name: "duels",
		Key:  []backend.Column{intKey("id")},
		Columns: []backend.Column{
			textColumn(byChat, func(m *matchRecord) ChatID { return m.Place.Chat }),
			playersColumn(byPlayers, (*matchRecord).players),
			playersColumn(byOpenFor, (*matchRecord).openFor),
			intColumn("state", func(m *matchRecord) MatchState { return m.State }),
		},
	}, []string{byChat}, []string{byPlayers}, []string{byOpenFor})

	ranks = define[Rank](backend.Table{
		Name: "ranks",
		Key:  []backend.Column{playerKey(byPlayer), textKey(byLeaderboard)},
		Columns: []backend.Column{
			intColumn("minus_score", func(r *Rank) int64 { return -r.Score }),
			{Name: "reached", Type: backend.Time, Of: func(record any) any { return as[Rank](record).At }},
			timeColumn(byExpiry, func(r *Rank) time.Time { return r.Expires }),
		},
		Expiry: byExpiry,
	}, []string{byLeaderboard, "minus_score", "reached"}, []string{byExpiry})

	timers = define[Timer](backend.Table{
		Name: "timers",
		Key:  []backend.Column{intKey("kind"), textKey("subject")},
		Columns: []backend.Column{
			{Name: byDue, Type: backend.Time, Of: func(record any) any { return as[Timer](record).Due }},
			textColumn(byChat, func(t *Timer) ChatID { return t.Place.Chat }),
		},
	}, []string{byDue}, []string{byChat})

	memos = define[memo](backend.Table{
		Name: "memos",
		Key:  []backend.Column{textKey("key")},
		Columns: []backend.Column{
			{Name: byExpiry, Type: backend.Time, Of: func(record any) any { return time.UnixMicro(as[memo](record).Until) }},
		},
		Expiry: byExpiry,
	}, []string{byExpiry})

	deletions = define[deletion](backend.Table{
		Name:    "deletions",
		Since:   3,
		Key:     []backend.Column{textKey("code")},
		Columns: []backend.Column{timeColumn(byExpiry, func(d *deletion) time.Time { return time.UnixMicro(d.At).Add(deletionLife) })},
		Expiry:  byExpiry,
	}, []string{byExpiry})

	secrets = define[secret](backend.Table{
		Name: "secrets",
		Key:  []backend.Column{textKey("name")},
		Seed: func(record any) []byte { return as[secret](record).Value[:] },
	})
)

// dataTables lists the tables of a format, except the secret's. In an empty store they are all empty.
func dataTables(format int) []*backend.Table {
	return slices.DeleteFunc([]*backend.Table{
		players.Table, chats.Table, seats.Table, members.Table, games.Table, segments.Table,
		credits.Table, votes.Table, sharers.Table, matches.Table, ranks.Table, timers.Table, memos.Table,
		deletions.Table,
	}, func(t *backend.Table) bool { return t.Since > format })
}

func allTables(format int) []*backend.Table { return append(dataTables(format), secrets.Table) }

// players lists everyone whose id is in the game's record.
func (g *Game) players() []PlayerID {
	ids := []PlayerID{g.Owner}
	for _, c := range g.Credits {
		ids = append(ids, c.Player)
	}
	for _, v := range g.Round.Votes {
		ids = append(ids, v.Player)
	}
	return ids
}

func (r *matchRecord) players() (ids []PlayerID) {
	for _, side := range r.match().Sides {
		ids = append(ids, side.Player)
	}
	return ids
}

// openFor lists the players of a match that is offered or being played.
func (r *matchRecord) openFor() []PlayerID {
	if !r.IsLive() {
		return nil
	}
	return r.players()
}

func textKey(name string) backend.Column { return backend.Column{Name: name, Type: backend.Text} }
func intKey(name string) backend.Column  { return backend.Column{Name: name, Type: backend.Int} }

func gameKey(name string) backend.Column {
	return backend.Column{Name: name, Type: backend.Int, Lock: gameLock}
}

func playerKey(name string) backend.Column {
	return backend.Column{Name: name, Type: backend.Text, Lock: playerLock}
}

func since(format int, c backend.Column) backend.Column {
	c.Since = format
	return c
}

// column makes a column whose value comes from of. If that function returns false, the record has no
// value and is not indexed.
func column[R, V any](name string, t backend.Type, of func(*R) (V, bool)) backend.Column {
	return backend.Column{Name: name, Type: t, Of: func(record any) any {
		if value, ok := of(as[R](record)); ok {
			return value
		}
		return nil
	}}
}

func intColumn[R any, N ~uint8 | ~int | ~int64 | ~uint64](name string, of func(*R) N) backend.Column {
	return column(name, backend.Int, func(r *R) (int64, bool) { return int64(of(r)), true })
}

func textColumn[R any, S ~string](name string, of func(*R) S) backend.Column {
	return column(name, backend.Text, func(r *R) (string, bool) { return string(of(r)), of(r) != "" })
}

func timeColumn[R any](name string, of func(*R) time.Time) backend.Column {
	return column(name, backend.Time, func(r *R) (time.Time, bool) { return of(r), !of(r).IsZero() })
}

func flagColumn[R any](name string, of func(*R) bool) backend.Column {
	return column(name, backend.Flag, func(r *R) (bool, bool) { return true, of(r) })
}

func playersColumn[R any](name string, of func(*R) []PlayerID) backend.Column {
	return column(name, backend.Texts, func(r *R) ([]string, bool) {
		var ids []string
		for _, id := range of(r) {
			if id != "" {
				ids = append(ids, string(id))
			}
		}
		slices.Sort(ids)
		return slices.Compact(ids), len(ids) > 0
	})
}
