package games

import (
	"cmp"

	"chat2048/engine"
	"chat2048/store"
)

// The longest runs of moves.
const (
	longestRun       = 64
	longestSharedRun = 8
)

// A Result is what came of a move, or of a run of them.
type Result struct {
	// Steps are the moves that were made, and Points is what they scored.
	Steps  []engine.Step
	Points int64
	// Voted says that a vote was cast in place of a move.
	Voted bool
}

// ModeOf returns how the players of a game in a chat share it.
func (tx *Tx) ModeOf(g *store.Game, c *store.Chat) store.Mode {
	if !TermsOf(g.Kind).Communal || c.Private {
		return store.FreeForAll
	}
	return tx.Settings(c).Mode
}

// Move makes one move, or votes for it. In a game that is over, every move is [Blocked].
func (tx *Tx) Move(a Actor, g *store.Game, d engine.Direction) (Result, *Refusal) {
	if r := cmp.Or(isPerson(a), mayPlay(a, g), isOpen(g)); r != nil {
		return Result{}, r
	}
	return tx.play(a, g, d)
}

// Run makes several moves, of which there is at least one, and skips those that are blocked.
func (tx *Tx) Run(a Actor, g *store.Game, moves []engine.Direction) (Result, *Refusal) {
	if r := cmp.Or(isPerson(a), mayPlay(a, g), takesHelp(g), refuseIf(HasEnded(g), GameOver)); r != nil {
		return Result{}, r
	}
	if limit := tx.longestRunOf(a, g); len(moves) > limit {
		return Result{}, &Refusal{Reason: RunTooLong, Limit: limit}
	}
	return tx.play(a, g, moves...)
}

func (tx *Tx) longestRunOf(a Actor, g *store.Game) int {
	switch {
	case tx.ModeOf(g, a.Chat) != store.FreeForAll:
		return 1
	case g.Players() > 0 && OnlyPlayer(g) != a.Player.ID:
		return longestSharedRun
	}
	return longestRun
}

func (tx *Tx) play(a Actor, g *store.Game, moves ...engine.Direction) (made Result, _ *Refusal) {
	switch mode := tx.ModeOf(g, a.Chat); {
	case mode == store.Voting:
		return tx.vote(a, g, moves[0])
	case mode == store.TakeTurns && tx.LastMover(g) == a.Player.ID && !IsOver(g):
		return Result{}, refuse(NotYourTurn)
	}
	for _, d := range moves {
		if step, moved := tx.step(g, d, a.Player.ID); moved {
			made.Steps, made.Points = append(made.Steps, step), made.Points+step.Slide.Points
		}
	}
	if len(made.Steps) == 0 {
		return Result{}, refuse(Blocked)
	}
	tx.takeInHand(a, g)
	tx.afterMoves(a, g)
	return made, nil
}

// step makes one move for the players, of whom the first goes into the history. It reports
// whether the board changed. A run of steps ends with afterMoves.
func (tx *Tx) step(g *store.Game, d engine.Direction, players ...store.PlayerID) (engine.Step, bool) {
	if !g.Position.Board.Slide(d, g.Rules).Moved {
		return engine.Step{}, false
	}
	numbers := make([]int, len(players))
	for i, id := range players {
		numbers[i] = tx.enter(g, id)
	}
	step, _, err := tx.db.Play(g, store.Move{Direction: d, Mover: asMover(numbers[0])})
	if tx.check(err); len(numbers) > 1 || numbers[0] != asMover(numbers[0]) {
		tx.check(tx.db.PutSharers(g, numbers))
	}
	for _, id := range players {
		c, number := tx.creditOf(g, id)
		tx.credit(g, c, number, 1, step.Slide.Points)
	}
	won := g.Won == 0 && step.After.Top() >= engine.Goal
	if won {
		g.Won = g.Post.Version + 1
	}
	g.Touched = tx.Now
	tx.keepRecords(g, won)
	if top := step.After.Top(); top >= firstMilestone && top > step.Before.Top() {
		tx.rank(g)
	}
	return step, true
}

func (tx *Tx) afterMoves(by Actor, g *store.Game) {
	g.Revision++
	g.Touched = tx.Now
	tx.check(tx.db.EndRound(g))
	tx.touch(by, g, GameMoved)
	if IsOver(g) {
		tx.noteGame(Actor{}, g, GameEnded)
		tx.count(g)
	}
}
