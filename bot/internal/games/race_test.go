package games

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

// A race is one that a test runs, with the game of each who has joined.
type race struct {
	*world
	id    store.MatchID
	games map[store.PlayerID]store.GameID
	// wait moves the clock on.
	wait func(time.Duration)
}

func (w *world) openRace(host person, rounds int, racers ...person) *race {
	w.Helper()
	r := &race{world: w, games: map[store.PlayerID]store.GameID{}, wait: time.Sleep}
	w.does(host, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		m, refusal := contest.OpenRace(tx, a, rounds)
		r.id = cmp.Or(m, &store.Match{}).ID
		return refusal
	})
	r.join(racers...)
	return r
}

func (w *world) runningRace(rounds int, racers ...person) *race {
	w.Helper()
	r := w.openRace(racers[0], rounds, racers...)
	r.does(racers[0], r.act(contest.StartRace))
	r.until(contest.InRound)
	return r
}

func (r *race) act(do func(*ledger.Tx, ledger.Actor, *store.Match) *refuse.Refusal) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		m, refusal := contest.RaceFor(tx, a, r.id)
		if refusal != nil {
			return refusal
		}
		return do(tx, a, m)
	}
}

func (r *race) joining() action {
	return r.act(func(tx *ledger.Tx, a ledger.Actor, m *store.Match) *refuse.Refusal {
		g, refusal := contest.JoinRace(tx, a, m)
		if g != nil {
			r.games[a.Player.ID] = g.ID
		}
		return refusal
	})
}

func (r *race) join(racers ...person) {
	r.Helper()
	for _, p := range racers {
		r.does(p, r.joining())
	}
}

func (r *race) givingUp(p person) action {
	return func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		return contest.GiveUp(tx, a, tx.Game(r.games[p.id]))
	}
}

func (r *race) state() *contest.RaceState {
	return read(r.world, func(tx *ledger.Tx) *contest.RaceState { return contest.StateOf(tx, tx.Match(r.id)) })
}

// run lets time go by, with the timers run as often as a race needs to find no outage.
func (r *race) run(d time.Duration) {
	const step = 3 * time.Second
	for ; d > 0; d -= step {
		r.wait(min(d, step))
		r.must(r.RunTimers(r.Context()))
	}
}

func (r *race) until(phase contest.Phase) {
	r.Helper()
	for range 200 {
		if r.state().Phase == phase {
			return
		}
		r.run(5 * time.Second)
	}
	r.Fatalf("the race is in the phase %s, want %s", r.state().Phase, phase)
}

// drive makes random moves, and returns the best score among the games that they went through, by the test's own count.
func (r *race) drive(p person, moves int, dice *rand.Rand) (best int64) {
	r.Helper()
	directions := make([]int, moves)
	for i := range directions {
		directions[i] = dice.IntN(12)
	}
	r.does(p, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
		g := tx.Game(r.games[p.id])
		score := g.Position.Score
		best = score
		for _, n := range directions {
			made, refusal := play.Move(tx, a, g, ways(g)[n%len(ways(g))])
			if refusal != nil {
				return refusal
			}
			score += made.Points
			best = max(best, score)
			if made.Steps[0].After.Stuck(engine.Classic) {
				score = 0
			}
		}
		return nil
	})
	return best
}

func dice(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

func (r *race) points(period string) scores {
	all := scores{}
	for _, rank := range read(r.world, func(tx *ledger.Tx) []store.Rank {
		return ranking.Ranks(tx, ranking.RaceTable(&club, period, tx.Today()), 0, 100)
	}) {
		all[rank.Player] = rank.Score
	}
	return all
}

func TestEightPlayersRaceThreeRounds(t *testing.T) {
	inWorld(t, func(w *world) { raceOfEight(w, time.Sleep) })
}

// raceOfEight has a latecomer, a leaver, two who tie throughout, a short restart and a long one.
func raceOfEight(w *world, wait func(time.Duration)) {
	var people []person
	for i := range 8 {
		people = append(people, named(fmt.Sprint("p", i)))
	}
	late, leaver := people[7], people[6]
	r := w.openRace(people[0], 3, people[:7]...)
	r.wait = wait
	r.does(people[0], r.act(contest.StartRace))

	points, sums, bests := scores{}, scores{}, map[store.PlayerID][]int64{}
	for round, racers := range [][]person{people[:7], people, slices.Concat(people[:6], people[7:])} {
		r.until(contest.InRound)
		if round == 1 {
			spoiled := r.game(r.games[people[0].id]).Seed
			r.drive(people[0], 150, dice(99))
			wait(30 * time.Second)
			w.restart()
			r.run(time.Second)
			equal(w, "the phase after an outage", r.state().Phase, contest.InBreak)
			equal(w, "the players are told", r.state().Match.Race.Repeated, true)
			r.until(contest.InRound)
			equal(w, "the round", r.state().Round, 2)
			equal(w, "the games are new", r.game(r.games[people[0].id]).Seed != spoiled, true)
			r.run(20 * time.Second)
			r.join(late)
		}
		best := scores{}
		for _, p := range racers {
			twin := max(1, slices.IndexFunc(people, func(other person) bool { return other.id == p.id })) // p0 plays as p1 does
			best[p.id] = r.drive(p, 60+20*twin, dice(uint64(10*round+twin)))
		}
		switch round {
		case 0:
			wait(9 * time.Second)
			w.restart()
		case 1:
			r.does(leaver, r.act(contest.LeaveRace))
		}
		for _, racer := range r.state().Racers {
			equal(w, "a live best", racer.RoundBest, best[racer.Player])
		}
		for id, own := range best {
			points[id], sums[id], bests[id] = points[id]+1, sums[id]+own, append(bests[id], own)
			for _, other := range best {
				if own > other {
					points[id]++
				}
			}
		}
		r.run(time.Second)
		r.until([]contest.Phase{contest.InBreak, contest.InBreak, contest.Finished}[round])
	}

	table := r.state().Racers
	equal(w, "rows", len(table), 8)
	for i, row := range table {
		place := 1
		for other := range maps.Keys(points) {
			if cmp.Or(cmp.Compare(points[other], points[row.Player]), cmp.Compare(sums[other], sums[row.Player])) > 0 {
				place++
			}
		}
		equal(w, row.Name, []int64{int64(row.Place), row.Points, row.Best}, []int64{int64(place), points[row.Player], slices.Max(bests[row.Player])})
		equal(w, "the order", row.Place >= table[max(0, i-1)].Place, true)

		tally := store.RaceTally{Played: 1}
		if place == 1 {
			tally.Won = 1
		}
		p := w.player(named(row.Name))
		equal(w, "the tally", p.Races, tally)
		equal(w, "best scores", p.Tally.Records, nil)
		var kept []int64
		for _, g := range read(w, func(tx *ledger.Tx) []*store.Game { return ranking.LatestGames(tx, row.Player, 0, 100) }) {
			kept = slices.Insert(kept, 0, g.Position.Score)
		}
		equal(w, "the history", kept, bests[row.Player])
	}
	equal(w, "the tie", r.state().RacerOf(people[0].id).Place, r.state().RacerOf(people[1].id).Place)
	equal(w, "the week", r.points(ranking.PeriodWeek), points)
	equal(w, "all time", r.points(ranking.PeriodAll), points)
	equal(w, "the table of best games", w.top(club, 3), scores{})
}

func TestTheDeadlineDecidesBeforeAnyTimer(t *testing.T) {
	inWorld(t, func(w *world) {
		r := w.openRace(ann, 1, ann)
		id := r.games[ann.id]
		r.refuses(ann, push(id, 0), refuse.NoRound)
		r.does(ann, r.act(contest.StartRace))
		r.until(contest.InRound)
		r.run(contest.RoundLength - time.Second)
		r.does(ann, push(id, 0))
		time.Sleep(time.Until(r.state().Deadline))
		r.refuses(ann, push(id, 0), refuse.NoRound)
		r.refuses(ann, r.givingUp(ann), refuse.NoRound)
		r.refuses(bob, r.joining(), refuse.RaceGone)

		w.stayDown(time.Hour) // the round was over by then, so it stands
		r.run(time.Second)
		equal(w, "the phase", r.state().Phase, contest.Finished)
		equal(w, "a race of one counts", w.player(ann).Races, store.RaceTally{})
	})
}

func TestRacersAreDealtTheSameSeriesAndMoveWithoutTheMatch(t *testing.T) {
	inWorld(t, func(w *world) {
		r := w.runningRace(2, ann, bob)
		annGame, bobGame := r.games[ann.id], r.games[bob.id]
		first, before := w.game(annGame).Seed, r.state().Match
		r.refuses(ann, r.givingUp(ann), refuse.NothingToGiveUp)
		r.does(ann, push(annGame, 0))
		r.does(ann, r.givingUp(ann))
		w.playUntil(bob, bobGame, func(g *store.Game) bool { return g.Series.Progress.Games == 1 })
		equal(w, "the second game", w.game(annGame).Seed, w.game(bobGame).Seed)
		equal(w, "it is new", w.game(annGame).Seed != first, true)
		equal(w, "the match", r.state().Match, before)

		r.does(bob, push(bobGame, 0))
		left := w.game(bobGame).Position
		r.does(bob, r.act(contest.LeaveRace))
		r.refuses(bob, push(bobGame, 0), refuse.ContestEnded)
		r.join(bob)
		equal(w, "the game after coming back", w.game(bobGame).Position, left)
	})
}

func TestARaceTakesNoHelpAndIsNoDuel(t *testing.T) {
	inWorld(t, func(w *world) {
		r := w.runningRace(2, ann, bob)
		id := r.games[ann.id]
		r.drive(ann, 20, dice(1))
		r.refuses(ann, on(id, play.Undo, sure), refuse.NotInContest)
		r.refuses(ann, on(id, play.Hint, sure), refuse.NotInContest)
		r.refuses(ann, runOf(id, engine.Left, engine.Up), refuse.NotInContest)
		r.refuses(ann, on(id, contest.Resign, sure), refuse.DuelGone)
		r.refuses(bob, push(id, 0), refuse.NotYours)
		r.refuses(ann, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return second(contest.DuelFor(tx, a, r.id)) }, refuse.DuelGone)
		r.refuses(ann, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return second(contest.UnfinishedDuel(tx, a)) }, refuse.NoDuel)
		r.does(ann, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal {
			return second(contest.Challenge(tx, a, bob.id, 0))
		})

		r.until(contest.InBreak)
		kept := w.game(id).Series.Kept
		r.refuses(ann, on(kept, play.Review, unsure), refuse.RaceNotOver)
		r.until(contest.Finished) // nobody moves in the second round
		equal(w, "rounds scored", r.state().Match.Race.Scored, 1)
		r.does(ann, on(kept, play.Review, unsure))
		equal(w, "between the two", read(w, func(tx *ledger.Tx) store.DuelTally { return contest.HeadToHead(tx, tx.Match(r.id)) }), store.DuelTally{})
	})
}

func TestWhoMayDoWhatToARace(t *testing.T) {
	inWorld(t, func(w *world) {
		r := w.openRace(ann, 1)
		callOff := func(sure bool) action {
			return r.act(func(tx *ledger.Tx, a ledger.Actor, m *store.Match) *refuse.Refusal {
				return contest.CallOffRace(tx, a, m, play.Consent{Given: sure})
			})
		}
		r.refuses(ann, r.act(contest.StartRace), refuse.RaceEmpty)
		r.refuses(bob.in(pub), r.joining(), refuse.RaceGone)
		r.refuses(bob.inPrivate(), r.joining(), refuse.RaceGone)
		r.join(bob)
		for _, where := range []person{bob, bob.inPrivate()} {
			r.refuses(where, r.act(contest.StartRace), refuse.MayNotStart)
			r.refuses(where, r.act(contest.AddBot), refuse.NotHost)
			r.refuses(where, callOff(sure), refuse.NotHost)
		}
		for range 3 {
			r.does(ann, r.act(contest.AddBot))
		}
		r.refuses(ann, r.act(contest.AddBot), refuse.NoMoreBots)
		r.run(2 * time.Minute)
		r.refuses(cat, r.act(contest.StartRace), refuse.MayNotStart)
		r.does(bob, r.act(contest.StartRace))
		r.refuses(ann, r.act(contest.StartRace), refuse.RaceStarted)
		r.refuses(mod, callOff(unsure), refuse.ConfirmCallOff)
		r.does(mod, callOff(sure))
		equal(w, "the phase", r.state().Phase, contest.CalledOff)
		equal(w, "the game is closed", w.game(r.games[bob.id]).Closed, true)
	})
}

func TestBotsRaceAndEnterNoRecord(t *testing.T) {
	inWorld(t, func(w *world) {
		w.Advisor = func(b engine.Board) []engine.Direction { return ways(&store.Game{Position: store.Position{Board: b}}) }
		r := w.openRace(ann, 1, ann, bob)
		r.does(ann, r.act(contest.AddBot))
		r.does(ann, r.act(contest.StartRace))
		r.until(contest.InRound)
		equal(w, "the bot's first board", r.state().Racers[2].Position, w.game(r.games[ann.id]).Position)
		r.drive(ann, 12, dice(1))
		r.does(bob, push(r.games[bob.id], 0))
		r.until(contest.Finished)
		equal(w, "the winner's level", r.state().Racers[0].Bot, 1)
		equal(w, "the table", r.points(ranking.PeriodAll), scores{ann.id: 2, bob.id: 1})
		equal(w, "the best person's tally", w.player(ann).Races, store.RaceTally{Played: 1})
	})
}

func TestARacerIsExportedAndForgottenInMidRace(t *testing.T) {
	inWorld(t, func(w *world) {
		r := w.runningRace(2, ann, bob, cat)
		for _, phase := range []contest.Phase{contest.InBreak, contest.InRound} {
			r.until(contest.InRound)
			for i, p := range []person{ann, bob, cat} {
				r.drive(p, 100, dice(uint64(i)))
			}
			r.until(phase)
		}
		var export strings.Builder
		w.must(w.Export(w.Context(), &export, ann.id))
		for text, want := range map[string]bool{`"race"`: true, `"results"`: true, "test:bob": false, "seed": false} {
			equal(w, "the export has "+text, strings.Contains(export.String(), text), want)
		}
		w.must(w.Forget(w.Context(), ann.id))
		equal(w, "the store names her", strings.Contains(w.everything(), "test:ann"), false)
		r.until(contest.Finished)
		equal(w, "the store names her", strings.Contains(w.everything(), "test:ann"), false)
		equal(w, "players on the table", len(r.points(ranking.PeriodAll)), 2)
	})
}

func TestPointsAddUpAndTheChampionIsPostedOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.as(mod, func(tx *ledger.Tx, a ledger.Actor) { contest.SetSummary(tx, a, a.Chat, true) })
		var r *race
		for range 2 {
			r = w.runningRace(1, ann, bob)
			r.drive(ann, 30, dice(1))
			r.does(bob, push(r.games[bob.id], 0))
			r.until(contest.Finished)
		}
		monday := w.today()
		equal(w, "the week", r.points(ranking.PeriodWeek), scores{ann.id: 4, bob.id: 2})
		for _, off := range []bool{true, false} {
			w.does(mod, func(tx *ledger.Tx, a ledger.Actor) *refuse.Refusal { return Unrank(tx, a, ann.id, off) })
			equal(w, "she is off the table", r.points(ranking.PeriodAll)[ann.id] == 0, off)
		}
		w.pass(6 * dayLength)
		w.expectJobs(ledger.PostChampion)
		w.pass(15 * time.Hour)
		w.expectJobs(ledger.PostChampion, ledger.Job{Day: monday, Place: ann.place()})
		equal(w, "the new week", r.points(ranking.PeriodWeek), scores{})
		w.started(ledger.PostChampion)
		w.pass(8 * dayLength)
		equal(w, "further champions", w.started(ledger.PostChampion), nil)
	})
}

func TestFollowersShareOneReadOfARace(t *testing.T) {
	inWorld(t, func(w *world) {
		r := w.runningRace(1, ann, bob)
		var latest [2]*contest.RaceState
		for i := range latest {
			defer w.FollowRace(r.id, func(s *contest.RaceState) { latest[i] = s })()
		}
		settle := func() *contest.RaceState {
			time.Sleep(3 * feedPause)
			synctest.Wait()
			equal(w, "both have the same state", latest[0] == latest[1], true)
			return latest[0]
		}
		equal(w, "racers", len(settle().Racers), 2)
		best := r.drive(bob, 20, dice(1))
		leader := settle().Racers[0]
		equal(w, "the leader", []any{leader.Name, leader.RoundBest, leader.Position}, []any{"bob", best, w.game(r.games[bob.id]).Position})
		r.join(cat)
		equal(w, "racers", len(settle().Racers), 3)
	})
}
