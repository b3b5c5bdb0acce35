package play

import (
	"cmp"
	"math"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

// The most moves in one run: alone, and in a game that others play too.
const (
	longestRun       = 64
	longestSharedRun = 8
)

// A Result is the outcome of a move, or of a run of moves.
type Result struct {
	// Steps are the moves that were made, and Points is what they scored.
	Steps  []engine.Step
	Points int64
	// Voted says that a vote was cast in place of a move.
	Voted bool
}

// ModeOf returns how the players of a game in a chat share it.
func ModeOf(tx *ledger.Tx, g *store.Game, c *store.Chat) store.Mode {
	if !g.Terms().Communal || c.Private {
		return store.FreeForAll
	}
	return groups.SettingsOf(tx, c).Mode
}

// Move makes one move, or votes for it. In a game that is over, every move is [refuse.Blocked].
func Move(tx *ledger.Tx, a ledger.Actor, g *store.Game, d engine.Direction) (Result, *refuse.Refusal) {
	if r := cmp.Or(MustBePerson(a), MayPlay(a, g), MustBeOpen(g), MustBeInTime(tx, g)); r != nil {
		return Result{}, r
	}
	return makeMoves(tx, a, g, d)
}

// Run makes one or more typed moves, and skips those that are blocked.
func Run(tx *ledger.Tx, a ledger.Actor, g *store.Game, moves []engine.Direction) (Result, *refuse.Refusal) {
	if r := cmp.Or(MustBePerson(a), MayPlay(a, g), refuse.NotInContest.If(!g.Terms().Runs), refuse.GameOver.If(g.HasEnded())); r != nil {
		return Result{}, r
	}
	limit := longestRun
	switch {
	case ModeOf(tx, g, a.Chat) != store.FreeForAll:
		limit = 1
	case !isUntouchedByOthers(g, a.Player.ID):
		limit = longestSharedRun
	}
	if len(moves) > limit {
		return Result{}, &refuse.Refusal{Reason: refuse.RunTooLong, Limit: limit}
	}
	return makeMoves(tx, a, g, moves...)
}

func makeMoves(tx *ledger.Tx, a ledger.Actor, g *store.Game, moves ...engine.Direction) (made Result, _ *refuse.Refusal) {
	// A player who has left a group can still have its game open in the app, or in their private chat.
	if a.InApp && a.Chat.IsGroup() {
		groups.CheckMember(tx, a.Chat, a.Player.ID)
	} else if home := tx.Chat(g.Home); home != nil {
		groups.CheckMember(tx, home, a.Player.ID)
	}
	switch mode := ModeOf(tx, g, a.Chat); {
	case mode == store.Voting:
		return vote(tx, a, g, moves[0])
	case mode == store.TakeTurns && LastMover(tx, g) == a.Player.ID && !g.IsOver():
		return Result{}, refuse.NotYourTurn.Always()
	}
	for _, d := range moves {
		if step, moved := slide(tx, g, d, a.Player.ID); moved {
			made.Steps, made.Points = append(made.Steps, step), made.Points+step.Slide.Points
		}
	}
	if len(made.Steps) == 0 {
		return Result{}, refuse.Blocked.Always()
	}
	setFocus(tx, a, g)
	saveMoves(tx, a, g)
	return made, nil
}

// slide makes one move and credits it to all the players. The history names only the first player. It
// reports whether the board changed. The caller ends a series of slides with saveMoves.
func slide(tx *ledger.Tx, g *store.Game, d engine.Direction, players ...store.PlayerID) (engine.Step, bool) {
	if !g.Position.Board.Slide(d, g.Rules).Moved {
		return engine.Step{}, false
	}
	numbers := make([]int, len(players))
	for i, id := range players {
		numbers[i] = joinGame(tx, g, id)
	}
	mover := min(numbers[0], math.MaxUint16) // the history stores a mover in 16 bits
	step, _, err := tx.DB.Play(g, store.Move{Direction: d, Mover: mover})
	tx.Check(err)
	if len(numbers) > 1 || mover != numbers[0] {
		tx.Check(tx.DB.PutSharers(g, numbers))
	}
	for _, id := range players {
		c, number := creditOf(tx, g, id)
		addCredit(tx, g, c, number, 1, step.Slide.Points)
	}
	LastMover(tx, g) // this caches the mover with the commit, so that the redraw need not read the credit
	won := !g.HasWon() && step.After.Top() >= engine.Goal
	if won {
		g.WinningMove = g.Position.Moves
		tx.Boards().Celebrate(g)
	}
	g.Touched = tx.Now
	ranking.CountMove(tx, g, won)
	return step, true
}

// saveMoves saves a game whose position has changed, and counts its result if it is over.
func saveMoves(tx *ledger.Tx, by ledger.Actor, g *store.Game) {
	g.Revision++
	g.Touched, g.SharedIn = tx.Now, nil
	tx.Check(tx.DB.EndRound(g))
	tx.TouchAs(by, g, ledger.GameMoved)
	if g.IsOver() {
		countResult(tx, g)
	}
}
