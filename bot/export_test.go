package bot

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing/synctest"

	"chat2048/bot/internal/coaching"
	"chat2048/bot/internal/quota"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// OccupyStudies keeps every worker of the pool for reviews busy until release is called.
func OccupyStudies(b *Bot) (release func()) {
	released := make(chan struct{})
	for i := range poolWorkers() {
		b.workers.Go(func(ctx context.Context) {
			_ = b.tools.studies.Do(ctx, store.PlayerID(strconv.Itoa(i)), func() error { <-released; return nil })
		})
	}
	synctest.Wait()
	return func() { close(released) }
}

// Held counts what the bot keeps in memory for games and players.
func Held(b *Bot) int {
	_, _, kept := b.platforms.all[0].courier.Depth()
	return kept + b.intake.lanes.Depth()
}

// FillPools keeps every worker of both pools searching, with more work waiting, until stop is called.
func FillPools(b *Bot) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var s story
	s.opening, _ = engine.New(engine.DefaultSize, engine.Classic, engine.Seed{})
	for g := s.opening; len(s.moves) < 1000; {
		choices, _ := b.tools.solver.Rank(ctx, g.Board, g.Rules, solver.PlayBudget/10)
		g, _, _ = g.Play(choices[0].Direction)
		s.moves = append(s.moves, store.Move{Direction: choices[0].Direction})
	}
	turns, last := coaching.Turns(s.opening, s.moves)
	var players atomic.Int64
	var searching sync.WaitGroup
	for pool, search := range map[*quota.Pool]func() error{
		b.tools.hints: func() error {
			_, err := b.tools.solver.Rank(ctx, turns[900].Board, engine.Classic, solver.HintBudget)
			return err
		},
		b.tools.studies: func() error { _, err := b.tools.solver.Study(ctx, engine.Classic, turns, last); return err },
	} {
		for range 2 * poolWorkers() {
			searching.Go(func() {
				for ctx.Err() == nil {
					_ = pool.Do(ctx, store.PlayerID(strconv.FormatInt(players.Add(1), 10)), search)
				}
			})
		}
	}
	return func() {
		cancel()
		searching.Wait()
	}
}
