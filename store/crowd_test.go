package store

import (
	"cmp"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"chat2048/engine"
)

// joinAndMove makes a move in a game for the players, as the bot does.
func joinAndMove(tx *Tx, g *Game, movers ...PlayerID) (numbers []int) {
	for _, p := range movers {
		c, number, err := tx.Credit(g, p)
		c.Moves++
		must(err, tx.PutCredit(g, number, c))
		numbers = append(numbers, number)
	}
	for d := range engine.Directions {
		if _, moved, err := tx.Play(g, Move{Direction: d, Mover: numbers[0]}); got(moved, err) {
			break
		}
	}
	if len(movers) > 1 {
		must(tx.PutSharers(g, numbers))
	}
	return numbers
}

// crowdedGame has a credit and a vote of each of n players.
func crowdedGame(id GameID, n int) *Game {
	g := newGame(id, ChatGame, playerNumber(0), group)
	g.Credits = nil
	for i := range n {
		g.Credits = append(g.Credits, Credit{Player: playerNumber(i)})
		g.Round.Votes = append(g.Round.Votes, Vote{Player: playerNumber(i), Direction: engine.Up})
	}
	return g
}

// A crowdModel is a game's credits and votes as plain lists.
type crowdModel struct {
	credits []Credit
	votes   []Vote
}

func (m *crowdModel) tally() (counts [][2]int) {
	for _, v := range m.votes {
		i := slices.IndexFunc(counts, func(c [2]int) bool { return c[0] == int(v.Direction) })
		if v.Player != "" && i >= 0 {
			counts[i][1]++
		} else if v.Player != "" {
			counts = append(counts, [2]int{int(v.Direction), 1})
		}
	}
	slices.SortStableFunc(counts, func(a, b [2]int) int { return cmp.Compare(b[1], a[1]) })
	return counts
}

func (m *crowdModel) step(t *testing.T, tx *Tx, random *rand.Rand) {
	g, p := got(tx.Game(1)), playerNumber(random.IntN(7))
	switch n := random.IntN(20); {
	case n < 11:
		v := Vote{Player: p, Direction: engine.Direction(random.IntN(3))}
		changed := got(tx.PutVote(g, v))
		equal(t, "changed", changed, !slices.Contains(m.votes, v))
		if changed {
			m.votes = append(slices.DeleteFunc(m.votes, func(v Vote) bool { return v.Player == p }), v)
		}
		equal(t, "standing vote", got(tx.Vote(g, p)), &v)
	case n < 16:
		i := slices.IndexFunc(m.credits, func(c Credit) bool { return c.Player == p })
		if i < 0 {
			i, m.credits = len(m.credits), append(m.credits, Credit{Player: p})
		}
		m.credits[i].Moves++
		equal(t, "number", joinAndMove(tx, g, p), []int{i})
		equal(t, "last mover", got(tx.CreditAt(g, i)), m.credits[i])
	case n < 18:
		must(tx.EndRound(g))
		m.votes = nil
	default:
		must(tx.ErasePlayer(p))
		model := Game{Credits: m.credits, Round: Round{Votes: m.votes}}
		model.blank(func(id PlayerID) bool { return id == p })
		return
	}
	must(tx.PutGame(g))
}

// testCrowd mixes moves and votes with erasures, beside plain lists.
func testCrowd(t *testing.T, s *Store) {
	first := newGame(1, ChatGame, ann, group)
	first.Credits = nil
	update(t, s, func(tx *Tx) { must(tx.PutGame(first)) })
	var m crowdModel
	random := rand.New(rand.NewPCG(5, 6))
	for range 200 {
		update(t, s, func(tx *Tx) { m.step(t, tx, random) })
		view(t, s, func(tx *Tx) {
			whole, g := wholeGame(tx, 1), got(tx.Game(1))
			equal(t, "credits", whole.Credits, m.credits)
			equal(t, "votes", whole.Round.Votes, append([]Vote(nil), m.votes...))
			equal(t, "the record's credits", g.Credits, m.credits[:min(len(m.credits), 1)])
			var counts [][2]int
			for _, b := range g.Tally() {
				counts = append(counts, [2]int{int(b.Direction), b.Votes})
			}
			equal(t, "tally", counts, m.tally())
			equal(t, "players", g.Players(), len(m.credits))
			if n := len(m.credits); n > 0 {
				equal(t, "the newest credit", got(tx.CreditAt(g, n-1)), m.credits[n-1])
			}
		})
	}
}

func testFormat1GamesKeepAnything(t *testing.T, s *Store) {
	g := newGame(1, ChatGame, ann, group)
	g.Credits = []Credit{{Player: ann}, {Player: bob, Moves: 1}, {}, {Player: bob, Moves: 2}, {Player: ann, Moves: 3}, {}}
	g.Round.Votes = []Vote{{Player: bob}, {}, {Player: bob, Direction: engine.Up}, {}}
	for _, keep := range []int{6, 4, 1, 0} {
		g.Credits, g.Round.Votes = append([]Credit(nil), g.Credits[:keep]...), append([]Vote(nil), g.Round.Votes[:min(keep, 4)]...)
		update(t, s, func(tx *Tx) { must(tx.DeleteGame(1), tx.PutGame(g)) })
		view(t, s, func(tx *Tx) { equal(t, "game", wholeGame(tx, 1), g) })
		sound(t, s)
	}
	update(t, s, func(tx *Tx) {
		failsSaying(t, tx.PutCredit(got(tx.Game(1)), 1, Credit{Player: ann}), "cannot have the number")
	})
}

func testSharers(t *testing.T, s *Store) {
	const cy PlayerID = "telegram:303"
	update(t, s, func(tx *Tx) {
		g := newGame(1, ChatGame, ann, group)
		for _, movers := range [][]PlayerID{{bob, ann}, {ann}, {cy, bob}, {ann, cy}} {
			joinAndMove(tx, g, movers...)
		}
		must(tx.PutGame(g))
	})
	update(t, s, func(tx *Tx) { must(tx.ErasePlayer(cy)) })
	exported := export(t, s, bob)
	equal(t, "shared moves in an export", strings.Count(exported, `"move"`), 3)
	lacks(t, exported, string(ann), string(cy))
	update(t, s, func(tx *Tx) {
		g := got(tx.Game(1))
		got(tx.Undo(g))
		equal(t, "records after an undo", got(tx.db.Count(sharers.where("", int64(1)))), 2)

		must(tx.PutCredit(g, 2, Credit{Moves: 9}))
		equal(t, "the forgotten player's credit", got(tx.Credits(g))[2], Credit{Moves: 9})
		for _, want := range [][]int{{2, 1}, {0}, {1, 0}, nil} {
			equal(t, "sharers", got(tx.Sharers(g)), want)
			got(tx.Undo(g))
		}
		joinAndMove(tx, g, bob)
		equal(t, "the sharers of a move made anew", got(tx.Sharers(g)), []int{1})
		must(tx.PutGame(g))
	})
}

func testAVoterIsNoPlayer(t *testing.T, s *Store) {
	update(t, s, func(tx *Tx) {
		g := newGame(1, ChatGame, ann, group)
		got(tx.PutVote(g, Vote{Player: bob}))
		must(tx.PutGame(g))
		equal(t, "players", g.Players(), 1)
	})
	equal(t, "his vote in his export", strings.Count(export(t, s, bob), string(bob)), 1)
	ok(t, s.EraseGames(t.Context(), bob))
	failsWith(t, s.Export(t.Context(), io.Discard, bob), ErrNoPlayer)
}

func testDeleteGame(t *testing.T, s *Store) {
	update(t, s, func(tx *Tx) {
		must(tx.PutGame(play(tx, crowdedGame(1, 3), 70)))
		g := got(tx.Game(1))
		joinAndMove(tx, g, ann, bob)
		must(tx.PutGame(g))
	})
	update(t, s, func(tx *Tx) { must(tx.DeleteGame(1), tx.DeleteGame(2)) })
	ok(t, s.View(t.Context(), checkEmpty))
}

func testCheckRecounts(t *testing.T, s *Store) {
	update(t, s, func(tx *Tx) {
		must(tx.PutGame(crowdedGame(1, 3)), tx.PutGame(crowdedGame(2, 3)),
			credits.delete(tx, crowdKey(1, playerNumber(1))), votes.delete(tx, crowdKey(2, playerNumber(1))),
			sharers.put(tx, key{int64(3), int64(1)}, &sharersRecord{}))
	})
	equal(t, "damage", got(s.Check(t.Context())).Damaged, []string{
		"games 1: it has 2 of its 3 credits",
		"games 2: its votes do not add up to its tally",
		"sharers 3 1: it belongs to no game",
	})
	update(t, s, func(tx *Tx) { must(tx.DeleteGame(1), tx.DeleteGame(2), tx.DeleteGame(3)) })
}

func TestAPressAllocatesTheSameOnAPopularBoard(t *testing.T) {
	allocations := func(players int) float64 {
		s := open(t, newFile(t))
		update(t, s, func(tx *Tx) { must(tx.PutGame(crowdedGame(1, players))) })
		d := engine.Up
		return testing.AllocsPerRun(10, func() {
			d ^= 1
			failsWith(t, s.Update(t.Context(), func(tx *Tx) error {
				g := got(tx.Game(1))
				got(tx.PutVote(g, Vote{Player: playerNumber(1), Direction: d}))
				joinAndMove(tx, g, playerNumber(1))
				return tx.PutGame(g)
			}), nil)
		})
	}
	// The trees are deeper, and no more.
	if few, many := allocations(2), allocations(3000); many > 2*few {
		t.Errorf("a press makes %v allocations with 2 players, and %v with 3,000", few, many)
	}
}
