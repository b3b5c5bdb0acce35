package bot

import (
	"context"

	"chat2048/bot/internal/games"
)

// check compares a game that has been ranked with the coach's play, in the background.
func (f *follower) check(ctx context.Context, changes []games.Change) {
	c := changes[0] // its lane holds one
	var moves int
	var told story
	err := f.games.View(ctx, func(tx *games.Tx) {
		if moves = tx.ToCheck(c.Game); moves > 0 {
			told = readStory(tx, c.Game, moves)
		}
	})
	var follows bool
	if err == nil && moves > 0 {
		follows, err = followsCoach(ctx, f.solver, told)
	}
	if err == nil {
		err = f.games.Update(ctx, func(tx *games.Tx) { tx.Checked(c, moves, follows) })
	}
	if err != nil && ctx.Err() == nil {
		f.log.Warn("a game's check has to wait", "game", c.Game, "error", err)
	}
}
