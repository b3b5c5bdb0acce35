// Package coach runs the solver for players, and puts what it finds into words. Hints and reviews are
// asked for by a player. Ratings of the daily puzzle and fairness checks are jobs that run in the background.
package coach

import (
	"context"
	"errors"
	"log/slog"
	"runtime"
	"slices"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/quota"
	"chat2048/bot/internal/workers"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// A Solver is what the coach needs of a [solver.Solver]. Tests that are not about the coach pass a quick one.
type Solver interface {
	Rank(context.Context, engine.Board, engine.Rules, solver.Budget) ([]solver.Choice, error)
	Hint(context.Context, engine.Board, engine.Rules) (solver.Hint, error)
	Study(ctx context.Context, r engine.Rules, turns []solver.Turn, last engine.Board) (solver.Report, error)
	Retry(ctx context.Context, r engine.Rules, turn solver.Turn, tried engine.Direction) (solver.Attempt, error)
	Play(context.Context, engine.Game, solver.Player) (engine.Game, []engine.Direction, error)
	Agreement(context.Context, engine.Rules, []solver.Turn) (agreed, choices int, err error)
}

// A Coach is safe for concurrent use.
type Coach struct {
	Solver Solver
	// Hints and Studies limit the work that players ask for. Hints have a pool of their own, so that
	// they never wait behind the reviews, replays and exports in Studies.
	Hints, Studies *quota.Pool

	ledger *ledger.Ledger
	log    *slog.Logger
	// Ratings have a queue of their own, since a player is waiting for each.
	ratings, checks *lanes.Lanes[store.GameID, ledger.Job]
	puzzleScore     scoreCache
}

// Workers is the size of each pool. It leaves most of the cores to presses.
func Workers() int { return max(1, runtime.GOMAXPROCS(0)/4) }

// New returns a coach whose background jobs run in a group of workers.
func New(s Solver, l *ledger.Ledger, group *workers.Group, log *slog.Logger) *Coach {
	c := &Coach{
		Solver: s, ledger: l, log: log,
		Hints:   quota.NewPool(Workers(), 32, quota.NewAllowance(time.Second, 10)),
		Studies: quota.NewPool(Workers(), 16, quota.NewAllowance(10*time.Second, 6)),
	}
	c.ratings, c.checks = c.newQueue(group, Workers(), c.rate), c.newQueue(group, 1, c.checkFairness)
	return c
}

func (c *Coach) newQueue(group *workers.Group, size int, do func(context.Context, ledger.Job) error) *lanes.Lanes[store.GameID, ledger.Job] {
	return lanes.New[store.GameID](group, lanes.Limits{PerLane: 1, Total: 16384, Workers: size}, func(ctx context.Context, one []ledger.Job) {
		if err := do(ctx, one[0]); err != nil && ctx.Err() == nil {
			c.log.Warn("a job of the coach has to wait", "kind", one[0].Kind, "game", one[0].Game, "error", err)
		}
	})
}

// Depth counts the ratings and the fairness checks that wait or are under way.
func (c *Coach) Depth() (ratings, checks int) { return c.ratings.Depth(), c.checks.Depth() }

// Queue starts a job of the kind [ledger.RateDaily] or [ledger.CheckFairness]. One that finds no room comes again.
func (c *Coach) Queue(job ledger.Job) {
	if job.Kind == ledger.RateDaily {
		c.ratings.Push(job.Game, job)
	} else {
		c.checks.Push(job.Game, job)
	}
}

// A Recording is a game with its moves from the start. Reading a long one takes a while, so it is not done in an update.
type Recording struct {
	Game    *store.Game
	Opening engine.Game
	Moves   []store.Move
	// Played is when the game last changed, in the bot's time zone.
	Played time.Time
}

// ReadRecording reads a game with its moves up to the given one. It fails the transaction if the game is gone.
func ReadRecording(tx *ledger.Tx, id store.GameID, upTo int) Recording {
	return readRecording(tx, id, upTo, tx.DB.History)
}

// ReadRanked is ReadRecording for the moves behind a leaderboard's entry, which no undo changes.
func ReadRanked(tx *ledger.Tx, id store.GameID, upTo int) Recording {
	return readRecording(tx, id, upTo, tx.DB.OriginalHistory)
}

func readRecording(tx *ledger.Tx, id store.GameID, upTo int, history func(*store.Game) ([]store.Move, error)) Recording {
	g := tx.Game(id)
	if g == nil {
		tx.Check(errors.New("the game is gone"))
		return Recording{Game: &store.Game{}}
	}
	moves, err := history(g)
	tx.Check(err)
	opening, err := engine.New(g.Size(), g.Rules, g.Seed)
	tx.Check(err)
	return Recording{Game: g, Opening: opening, Moves: moves[:min(len(moves), upTo)], Played: tx.Local(g.Started)}
}

// Turns returns the game as the solver may see it: boards and moves, and no seed.
func (r Recording) Turns() (turns []solver.Turn, last engine.Board) {
	turns, g := make([]solver.Turn, len(r.Moves)), r.Opening
	for i, m := range r.Moves {
		turns[i] = solver.Turn{Board: g.Board, Played: m.Direction}
		g, _, _ = g.Play(m.Direction)
	}
	return turns, g.Board
}

// End returns the game after the recording's last move.
func (r Recording) End() engine.Game {
	g := r.Opening
	for _, m := range r.Moves {
		g, _, _ = g.Play(m.Direction)
	}
	return g
}

func (c *Coach) study(ctx context.Context, r Recording) (solver.Report, error) {
	turns, last := r.Turns()
	return c.Solver.Study(ctx, r.Game.Rules, turns, last)
}

// A Review is the report on a game.
type Review struct {
	solver.Report
	// Reviewed holds the latest reviewed games of the player who asked, for [Habit]. It is
	// empty unless this game is one of them, so a review tells nothing of anyone else's games.
	Reviewed []store.Skill
}

// Review judges a recording's moves, and keeps the skill and the kinds of mistake in its player's record. Run it in Studies.
func (c *Coach) Review(ctx context.Context, r Recording, asker store.PlayerID) (Review, error) {
	report, err := c.study(ctx, r)
	if err != nil {
		return Review{}, err
	}
	review := Review{Report: report}
	err = c.ledger.Update(ctx, func(tx *ledger.Tx) {
		ranking.KeepSkill(tx, len(r.Moves), skillOf(r.Game.ID, report))
		if own := tx.Player(asker).RecentSkills; slices.ContainsFunc(own, func(s store.Skill) bool { return s.Game == r.Game.ID }) {
			review.Reviewed = own
		}
	})
	if err != nil {
		c.log.Warn("a review's skill was not kept", "game", r.Game.ID, "error", err)
	}
	return review, nil
}
