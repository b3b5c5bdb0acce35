package coach

import (
	"context"

	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/engine/solver"
)

// RetryTitle names the mistake that a player is trying again, by the number of its move.
func RetryTitle(v words.Voice, move int) string {
	return v.Say("retry.title", words.Number("Move", move))
}

// RetryPrompt asks for a better move than the one that was played.
func RetryPrompt(v words.Voice, played engine.Direction) string {
	return v.Say("retry.prompt", arrow("Arrow", played))
}

// A Verdict is what the coach says of a second try.
type Verdict struct {
	Text string
	// Solved says that the move is no mistake.
	Solved bool
}

// Retry judges another move in a turn that was a mistake. It changes no record. Run it in Hints.
func (c *Coach) Retry(ctx context.Context, v words.Voice, r engine.Rules, turn solver.Turn, tried engine.Direction) (Verdict, error) {
	a, err := c.Solver.Retry(ctx, r, turn, tried)
	if err != nil {
		return Verdict{}, err
	}
	key := [...]string{
		solver.Blocked: "retry.blocked", solver.Repeated: "retry.repeated", solver.NoBetter: "retry.no_better",
		solver.Improved: "retry.improved", solver.Sound: "retry.sound", solver.Best: "retry.best",
	}[a.Grade]
	reason := flaw(v, a.Flaw, a.Tried, a.Best)
	if a.Grade >= solver.Improved {
		reason = flaw(v, a.Flaw, a.Played, a.Tried)
	}
	if reason == "" && a.Grade != solver.Blocked {
		reason = v.Say("retry.deep")
	}
	text := lines(v.Say(key, arrow("Arrow", tried), arrow("Played", a.Played), arrow("Best", a.Best)), reason)
	return Verdict{Text: text, Solved: a.Grade >= solver.Sound}, nil
}
