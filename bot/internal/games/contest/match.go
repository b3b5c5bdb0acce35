package contest

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// What all matches have in common: sides that are dealt the same tiles, and a deadline.

// SizeOf returns the size of a match's boards.
func SizeOf(m *store.Match) int { return cmp.Or(m.Size, contestSize) }

// newMatch returns a match that the actor offers in their place. The caller saves it.
func newMatch(tx *ledger.Tx, a ledger.Actor) *store.Match {
	m := &store.Match{ID: store.MatchID(tx.NewID()), Place: a.Place(), Sides: []store.Side{{Player: a.Player.ID}}}
	for tx.Match(m.ID) != nil {
		m.ID++
	}
	tx.SavePlayer(a.Player)
	groups.NoteGroupActivity(tx, a.Chat)
	return m
}

// saveMatch saves a match, and sets or cancels the timer for its deadline.
func saveMatch(tx *ledger.Tx, m *store.Match) {
	tx.Check(tx.DB.PutMatch(m))
	if m.IsLive() {
		tx.SetTimer(store.Timer{Kind: store.MatchTimer, Subject: ledger.FormatID(m.ID), Due: m.Deadline, Place: m.Place})
	} else {
		tx.CancelTimer(store.MatchTimer, ledger.FormatID(m.ID))
	}
}

// liveDuels returns a player's live matches, leaving out the races.
func liveDuels(tx *ledger.Tx, id store.PlayerID) []*store.Match {
	return slices.DeleteFunc(liveMatches(tx, id), func(m *store.Match) bool { return m.Race != nil })
}

// liveMatches returns a player's matches that are offered or being played, oldest first.
func liveMatches(tx *ledger.Tx, id store.PlayerID) (matches []*store.Match) {
	ids, err := tx.DB.OpenMatches(id)
	tx.CheckRead(err)
	for _, id := range ids {
		if m := tx.Match(id); m != nil {
			matches = append(matches, m)
		}
	}
	return matches
}

// UnfinishedSides returns a player's games in the matches that they have yet to finish.
func UnfinishedSides(tx *ledger.Tx, id store.PlayerID) (games []*store.Game) {
	for _, m := range liveMatches(tx, id) {
		if g := tx.Game(m.SideOf(id).Game); g != nil && !g.HasEnded() {
			games = append(games, g)
		}
	}
	return games
}

// dealSides gives every side a game of the same tiles, in the actor's place.
func dealSides(tx *ledger.Tx, a ledger.Actor, m *store.Match, kind store.Kind) {
	seed := tx.NewSeed()
	for i := range m.Sides {
		side, g := &m.Sides[i], play.Deal(tx, a, kind, play.Variant{Size: SizeOf(m)}, seed)
		g.Owner, g.Match, side.Game = side.Player, m.ID, g.ID
		groups.Join(tx, m.Place.Chat, side.Player)
	}
}

// OpenSide opens the actor's game in a match.
func OpenSide(tx *ledger.Tx, a ledger.Actor, m *store.Match) (*store.Game, *refuse.Refusal) {
	if own := m.SideOf(a.Player.ID); own != nil && tx.Game(own.Game) != nil {
		return play.Open(tx, a, tx.Game(own.Game)), nil
	}
	return nil, refuse.DuelGone.Always()
}

// FinishSide notes that one side's game is over, and ends the match if it was the last.
func FinishSide(tx *ledger.Tx, g *store.Game) {
	m := tx.Match(g.Match)
	if m == nil || m.State != store.MatchPlaying {
		return
	}
	own := m.SideOf(g.Owner)
	own.Done, own.Score = true, g.Position.Score
	if slices.ContainsFunc(m.Sides, func(s store.Side) bool { return !s.Done }) {
		saveMatch(tx, m)
	} else {
		endMatch(tx, m)
	}
}

// Resign gives up the match that a game belongs to.
func Resign(tx *ledger.Tx, a ledger.Actor, g *store.Game, c play.Consent) *refuse.Refusal {
	m := tx.Match(g.Match)
	r := cmp.Or(
		play.MayPlay(a, g), c.CoversGame(g), play.MustBeOpen(g),
		refuse.DuelGone.If(m == nil || m.Race != nil || m.State != store.MatchPlaying), refuse.ConfirmResign.AskIf(!c.Given),
	)
	if r == nil {
		resign(tx, m, a.Player.ID)
	}
	return r
}

func resign(tx *ledger.Tx, m *store.Match, id store.PlayerID) {
	m.SideOf(id).Resigned = true
	endMatch(tx, m)
}

// endMatch ends a match as it stands. A match that was never accepted is dropped.
func endMatch(tx *ledger.Tx, m *store.Match) {
	if m.State == store.MatchOffered {
		m.State = store.MatchDropped
		tx.Enqueue(ledger.Job{Kind: ledger.CloseChallenge, Match: m.ID, Place: m.Place})
	} else {
		m.State, m.Ended = store.MatchFinished, tx.Now
		closeSides(tx, m)
		countDuel(tx, m)
	}
	saveMatch(tx, m)
}

// closeSides closes every side's game, and adds its moves to its player's totals.
func closeSides(tx *ledger.Tx, m *store.Match) {
	for i, side := range m.Sides {
		if g := tx.Game(side.Game); g != nil {
			m.Sides[i].Score = g.Position.Score
			p := tx.Player(side.Player)
			p.Tally.Moves += int64(g.Position.Moves)
			tx.SavePlayer(p)
			play.Close(tx, g)
		}
	}
}

// MatchTimer is the rule of [store.MatchTimer]. A deadline that was set under a wrong clock starts again from now.
func MatchTimer() ledger.TimerRule {
	onMatch := func(do func(*ledger.Tx, *store.Match)) func(*ledger.Tx, store.Timer) {
		return func(tx *ledger.Tx, t store.Timer) {
			if m := tx.Match(ledger.ParseID[store.MatchID](t.Subject)); m != nil && m.IsLive() {
				do(tx, m)
			}
		}
	}
	return ledger.TimerRule{Fire: onMatch(endMatch), Latest: ledger.Within(duelLife), Repair: onMatch(func(tx *ledger.Tx, m *store.Match) {
		m.Deadline = tx.Now.Add(duelLife)
		saveMatch(tx, m)
	})}
}
