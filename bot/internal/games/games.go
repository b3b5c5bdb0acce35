// Package games decides who may do what to which game, and what it counts for. It has no words and no messages.
//
// The rules are functions that take a transaction, in the packages below. Each imports only those before it:
//
//	refuse   the reasons for turning an action down
//	ledger   the transaction, its changes, jobs and timers
//	groups   a group's settings and members
//	ranking  best scores, leaderboards and streaks
//	play     seats, moves, help and voting
//	contest  the daily puzzle, duels and races
//
// This package connects them, and has the few rules that reach across all of them.
package games

import (
	"log/slog"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/singleflight"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

// A Service is a ledger that knows all the rules. It is safe for concurrent use.
type Service struct {
	*ledger.Ledger
	onLaunch  atomic.Pointer[func(store.PlayerID)]
	store     *store.Store
	deletions singleflight.Group
	onSignOut atomic.Pointer[func(store.PlayerID)]
	// Advisor chooses the moves of a race's bots. Set it before the timers run.
	Advisor contest.Advisor

	mu    sync.Mutex
	feeds map[store.MatchID]*raceFeed
}

// New returns the service for a store. The log and the sources may be nil.
func New(s *store.Store, boards ledger.Boards, log *slog.Logger, sources *ledger.Sources) *Service {
	service := &Service{store: s, feeds: map[store.MatchID]*raceFeed{}}
	service.Ledger = ledger.New(ledger.Options{
		Store: s, Log: log, Sources: sources, Boards: boards, Finish: finish,
		Timers: map[store.TimerKind]ledger.TimerRule{
			store.JobTimer:      ledger.JobTimer(),
			store.RoundTimer:    play.RoundTimer(),
			store.MatchTimer:    contest.MatchTimer(),
			store.SummaryTimer:  contest.SummaryTimer(),
			store.ReminderTimer: contest.ReminderTimer(),
			store.CardTimer:     contest.CardTimer(),
			store.RaceTimer:     contest.RaceTimer(func(b engine.Board) []engine.Direction { return service.Advisor(b) }),
		},
	})
	return service
}

// finish counts the result of a game that has ended, as its terms say.
func finish(tx *ledger.Tx, g *store.Game) {
	switch terms := g.Terms(); {
	case terms.Ranked:
		ranking.Finish(tx, g)
	case terms.Daily:
		contest.FinishDaily(tx, g)
	case terms.Timed:
		contest.DealNext(tx, g)
	case terms.InMatch:
		contest.FinishSide(tx, g)
	}
}

// Unrank takes a player off the leaderboards of the actor's group, or puts them back.
func Unrank(tx *ledger.Tx, a ledger.Actor, player store.PlayerID, off bool) *refuse.Refusal {
	switch {
	case !a.Chat.IsGroup():
		return refuse.Invalid.Always()
	case !tx.IsModerator(a):
		return refuse.NotModerator.Always()
	}
	ranking.SetUnranked(tx, player, a.Chat.GroupID(), off)
	contest.RefreshCardsOf(tx, player, tx.Today())
	return nil
}

// UnrankEverywhere takes a player off every leaderboard, or puts them back, and returns how many entries it moved.
func UnrankEverywhere(tx *ledger.Tx, player store.PlayerID, off bool) (moved int) {
	contest.RefreshCardsOf(tx, player, tx.Today())
	return ranking.SetUnranked(tx, player, "", off)
}

// CompleteFairnessCheck stores the verdict on a game's first `moves` moves. The job stays pending if
// more moves have been ranked since.
func CompleteFairnessCheck(tx *ledger.Tx, job ledger.Job, moves int, followsCoach bool) {
	if g := tx.Game(job.Game); g != nil && followsCoach && g.Players() > 0 {
		ranking.Mark(tx, g)
		contest.RefreshCardsOf(tx, g.Credits[0].Player, tx.Today())
	}
	if ranking.MovesToCheck(tx, job.Game) <= moves {
		tx.Complete(job)
	}
}
