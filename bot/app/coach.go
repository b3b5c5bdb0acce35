package app

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strings"

	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/quota"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// The coach works in a goroutine of its own, so that no move waits for it.

func (s *session) advise(ctx context.Context, v words.Voice, g *store.Game) message {
	var best solver.Hint
	err := s.bot.Coach.Hints.Do(ctx, s.player, func() (err error) {
		best, err = s.bot.Coach.Solver.Hint(ctx, g.Position.Board, g.Rules)
		return err
	})
	if err != nil {
		return excuse(v, err)
	}
	return message{Hint: &hint{Move: best.Choices[0].Direction.String(), Text: coach.Hint(v, best), Game: formatID(g.ID), Revision: g.Revision}}
}

func (s *session) study(ctx context.Context, v words.Voice, g *store.Game) message {
	var recording coach.Recording
	var report coach.Review
	err := s.bot.Coach.Studies.Do(ctx, s.player, func() error {
		err := s.bot.Games.View(ctx, func(tx *ledger.Tx) { recording = coach.ReadRecording(tx, g.ID, g.Position.Moves) })
		if err != nil || recording.Game.Revision != g.Revision { // an undo has opened the game again
			return cmp.Or(err, quota.ErrBusy)
		}
		report, err = s.bot.Coach.Review(ctx, recording, s.player)
		return err
	})
	if err != nil {
		return excuse(v, err)
	}
	game := recording.Opening
	r := &review{Game: formatID(g.ID), Revision: g.Revision, Opening: game.Board, Capped: g.Rules == engine.Capped}
	r.Summary = strings.TrimSpace(coach.Summary(v, report.Report) + "\n" + coach.Habit(v, report.Reviewed))
	for _, strength := range report.Strength {
		r.Strength = append(r.Strength, int(math.Round(100*strength)))
	}
	for i, m := range recording.Moves {
		var made engine.Step
		game, made, _ = game.Play(m.Direction)
		r.Moves = append(r.Moves, reviewed{step: stepOf(made), Best: report.Verdicts[i].Best.String()})
	}
	for _, m := range report.Mistakes {
		r.Moves[m.Move-1].Mistake = coach.Mistake(v, report.Report, m)
		r.Moves[m.Move-1].Prompt = coach.RetryTitle(v, m.Move) + "\n" + coach.RetryPrompt(v, m.Played)
	}
	return message{Review: r}
}

// judge says how another move would have done at one of a game's turns.
func (s *session) judge(ctx context.Context, v words.Voice, g *store.Game, move int, tried engine.Direction) *verdict {
	var judged coach.Verdict
	err := s.bot.Coach.Hints.Do(ctx, s.player, func() error {
		var recording coach.Recording
		err := s.bot.Games.View(ctx, func(tx *ledger.Tx) { recording = coach.ReadRecording(tx, g.ID, move) })
		if err != nil || recording.Game.Revision != g.Revision { // an undo has opened the game again
			return cmp.Or(err, quota.ErrBusy)
		}
		turns, _ := recording.Turns()
		judged, err = s.bot.Coach.Retry(ctx, v, g.Rules, turns[move-1], tried)
		return err
	})
	if err != nil {
		return &verdict{Text: excuse(v, err).Notice}
	}
	return &verdict{Text: judged.Text, Solved: judged.Solved}
}

func excuse(v words.Voice, err error) message {
	if errors.Is(err, quota.ErrBusy) {
		return message{Notice: v.Say("job.busy")}
	}
	return message{Notice: v.Say("error.internal")}
}
