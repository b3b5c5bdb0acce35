package contest

import (
	"cmp"
	"slices"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// A duel is a match of two sides: the challenger's, and then the opponent's.

const (
	// duelLife is how long a challenge waits for an answer, and also how long the players have once it is accepted.
	duelLife = 24 * time.Hour
	// openChallenges bounds the duels that one player has started and that have not ended.
	openChallenges = 5
	// LargestDuel is the largest size of a duel. A larger game takes too long to end.
	LargestDuel = 4
)

// rivalOf returns a player's rival in a duel, or "" in an open challenge.
func rivalOf(m *store.Match, id store.PlayerID) store.PlayerID {
	if m.Sides[0].Player == id {
		return m.Sides[1].Player
	}
	return m.Sides[0].Player
}

// DuelFor returns a duel that the actor is in, or an open challenge. The actor must be in the duel's
// chat or in their private chat.
func DuelFor(tx *ledger.Tx, a ledger.Actor, id store.MatchID) (*store.Match, *refuse.Refusal) {
	switch m := tx.Match(id); {
	case m == nil || m.Race != nil || m.Place.Chat != a.Chat.ID && !a.Chat.Private:
		return nil, refuse.DuelGone.Always()
	case m.SideOf(a.Player.ID) == nil && !m.Open:
		return nil, refuse.NotYourDuel.Always()
	default:
		return m, nil
	}
}

// UnfinishedDuel returns the latest duel in which the actor has yet to finish their game. It prefers a
// duel in the actor's chat.
func UnfinishedDuel(tx *ledger.Tx, a ledger.Actor) (found *store.Match, _ *refuse.Refusal) {
	for _, m := range liveDuels(tx, a.Player.ID) {
		unfinished := m.State == store.MatchPlaying && !m.SideOf(a.Player.ID).Done
		if unfinished && (found == nil || m.Place.Chat == a.Chat.ID || found.Place.Chat != a.Chat.ID) {
			found = m
		}
	}
	return found, refuse.NoDuel.If(found == nil)
}

// Challenge offers a duel in the actor's place, to whoever accepts first if the opponent is empty. A size of zero
// means the default size. If the actor has already made this challenge in the chat, it returns the existing challenge.
// With the refusals [refuse.DuelUnderWay] and [refuse.AlreadyChallenged] it returns the duel that is in the way.
func Challenge(tx *ledger.Tx, a ledger.Actor, opponent store.PlayerID, size int) (*store.Match, *refuse.Refusal) {
	id := a.Player.ID
	if r := cmp.Or(
		play.MustBePerson(a), refuse.DuelWithSelf.If(opponent == id),
		refuse.DuelNeedsGroup.If(!a.Chat.IsGroup()), refuse.DuelTooLarge.If(size > LargestDuel),
	); r != nil {
		return nil, r
	}
	started := 0
	for _, m := range liveDuels(tx, id) {
		switch {
		case rivalOf(m, id) != opponent:
		case m.State == store.MatchOffered && m.Place.Chat == a.Chat.ID:
			if m.Sides[0].Player != id {
				return m, refuse.AlreadyChallenged.Always()
			}
			m.Place, m.Size = a.Place(), cmp.Or(size, m.Size)
			saveMatch(tx, m)
			return m, nil
		case opponent != "":
			return m, refuseSecondDuel(m, id)
		}
		if m.Sides[0].Player == id {
			started++
		}
	}
	if started >= openChallenges {
		return nil, refuse.TooManyDuels.Always()
	}
	m := newMatch(tx, a)
	m.Sides = append(m.Sides, store.Side{Player: opponent})
	m.Deadline, m.Size, m.Open = tx.Now.Add(duelLife), size, opponent == ""
	saveMatch(tx, m)
	return m, nil
}

// refuseSecondDuel says why a player cannot start a second duel with their rival in m.
func refuseSecondDuel(m *store.Match, player store.PlayerID) *refuse.Refusal {
	return cmp.Or(
		refuse.DuelOfferedElsewhere.If(m.State == store.MatchOffered), refuse.DuelAwaitsOther.If(m.SideOf(player).Done), refuse.DuelUnderWay.Always(),
	)
}

// Rematch challenges the other player of a finished duel.
func Rematch(tx *ledger.Tx, a ledger.Actor, m *store.Match) (*store.Match, *refuse.Refusal) {
	rival := rivalOf(m, a.Player.ID)
	if m.SideOf(a.Player.ID) == nil || rival == "" || m.State != store.MatchFinished {
		return nil, refuse.DuelGone.Always()
	}
	return Challenge(tx, a, rival, SizeOf(m))
}

// mustBeOffered refuses a challenge that no longer waits for its answer.
func mustBeOffered(tx *ledger.Tx, m *store.Match) *refuse.Refusal {
	return cmp.Or(
		refuse.AlreadyAccepted.If(m.State == store.MatchPlaying),
		refuse.DuelGone.If(m.State != store.MatchOffered || !tx.Now.Before(m.Deadline)),
	)
}

// Accept starts a duel, in its chat.
func Accept(tx *ledger.Tx, a ledger.Actor, m *store.Match) *refuse.Refusal {
	id, challenger := a.Player.ID, m.Sides[0].Player
	if r := cmp.Or(
		play.MustBePerson(a), mustBeOffered(tx, m), refuse.OwnChallenge.If(challenger == id),
		refuse.NotYourDuel.If(m.Sides[1].Player != id && !m.Open || m.Place.Chat != a.Chat.ID),
	); r != nil {
		return r
	}
	for _, other := range liveDuels(tx, id) {
		if other.State == store.MatchPlaying && rivalOf(other, id) == challenger {
			return refuseSecondDuel(other, id)
		}
	}
	m.Sides[1].Player, m.Open = id, false
	m.State, m.Deadline = store.MatchPlaying, tx.Now.Add(duelLife)
	dealSides(tx, a, m, store.DuelGame)
	tx.SavePlayer(a.Player)
	saveMatch(tx, m)
	tx.Enqueue(ledger.Job{Kind: ledger.PostAcceptance, Match: m.ID, Place: m.Place})
	return nil
}

// Decline turns a challenge down, or withdraws it if the actor made it.
func Decline(tx *ledger.Tx, a ledger.Actor, m *store.Match) (withdrawn bool, _ *refuse.Refusal) {
	if r := cmp.Or(mustBeOffered(tx, m), refuse.NotYourChallenge.If(m.SideOf(a.Player.ID) == nil)); r != nil {
		return false, r
	}
	m.State = store.MatchDropped
	saveMatch(tx, m)
	return m.Sides[0].Player == a.Player.ID, nil
}

// Outcome returns the sides of a finished duel, the winner's first unless it is a draw.
func Outcome(m *store.Match) (winner, loser store.Side, draw bool) {
	a, b := m.Sides[0], m.Sides[1]
	if a.Resigned || !b.Resigned && a.Score < b.Score {
		return b, a, false
	}
	return a, b, !b.Resigned && a.Score == b.Score
}

// addOutcome adds a finished duel to a tally, from the given player's point of view.
func addOutcome(tally *store.DuelTally, m *store.Match, player store.PlayerID) {
	switch winner, _, draw := Outcome(m); {
	case draw:
		tally.Drawn++
	case winner.Player == player:
		tally.Won++
	default:
		tally.Lost++
	}
}

// countDuel adds a finished duel to both players' records, and has its result posted.
func countDuel(tx *ledger.Tx, m *store.Match) {
	for _, side := range m.Sides {
		p := tx.Player(side.Player)
		addOutcome(&p.Duels, m, p.ID)
		tx.SavePlayer(p)
	}
	tx.Enqueue(ledger.Job{Kind: ledger.PostDuelResult, Match: m.ID, Place: m.Place})
}

// HeadToHead counts the duels between the two players of latest, up to and including that duel. Wins
// and losses are the challenger's.
func HeadToHead(tx *ledger.Tx, latest *store.Match) (tally store.DuelTally) {
	first, second := latest.Sides[0].Player, latest.Sides[1].Player
	if first == "" || second == "" {
		return tally
	}
	firsts, err := tx.DB.MatchesOf(first)
	tx.CheckRead(err)
	seconds, err := tx.DB.MatchesOf(second)
	tx.CheckRead(err)
	both := slices.DeleteFunc(firsts, func(id store.MatchID) bool {
		_, found := slices.BinarySearch(seconds, id)
		return !found
	})
	tx.DB.Expect(store.Reads{Matches: both})
	for _, id := range both {
		if m := tx.Match(id); m != nil && m.Race == nil && m.State == store.MatchFinished && !m.Ended.After(latest.Ended) {
			addOutcome(&tally, m, first)
		}
	}
	return tally
}
