package bot

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing/synctest"

	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/quota"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// OccupyStudies keeps every worker of the pool for reviews busy until release is called.
func OccupyStudies(b *Bot) (release func()) {
	released := make(chan struct{})
	for i := range coach.Workers() {
		b.workers.Go(func(ctx context.Context) {
			_ = b.coach.Studies.Do(ctx, store.PlayerID(strconv.Itoa(i)), func() error { <-released; return nil })
		})
	}
	synctest.Wait()
	return func() { close(released) }
}

// Held counts what the bot keeps in memory for games and players.
func Held(b *Bot) int {
	_, _, kept := b.platforms[0].courier.Depth()
	return kept + b.intake.lanes.Depth()
}

// FillPools keeps every worker of both pools searching, with more work waiting, until stop is called.
func FillPools(b *Bot) (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	search := solver.New()
	var s coach.Recording
	s.Opening, _ = engine.New(engine.DefaultSize, engine.Classic, engine.Seed{})
	for g := s.Opening; len(s.Moves) < 1000; {
		choices, _ := search.Rank(ctx, g.Board, g.Rules, solver.PlayBudget/10)
		g, _, _ = g.Play(choices[0].Direction)
		s.Moves = append(s.Moves, store.Move{Direction: choices[0].Direction})
	}
	turns, last := s.Turns()
	var players atomic.Int64
	var searching sync.WaitGroup
	for pool, work := range map[*quota.Pool]func() error{
		b.coach.Hints: func() error {
			_, err := search.Rank(ctx, turns[900].Board, engine.Classic, solver.HintBudget)
			return err
		},
		b.coach.Studies: func() error { _, err := search.Study(ctx, engine.Classic, turns, last); return err },
	} {
		for range 2 * coach.Workers() {
			searching.Go(func() {
				for ctx.Err() == nil {
					_ = pool.Do(ctx, store.PlayerID(strconv.FormatInt(players.Add(1), 10)), work)
				}
			})
		}
	}
	return func() {
		cancel()
		searching.Wait()
	}
}
