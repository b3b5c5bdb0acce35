package bot

import (
	"math"
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// The longest runs of typed moves.
const (
	longestRun       = 64
	longestSharedRun = 8
)

func (t *turn) pressMove(d button.Data) {
	direction, ok := typed.Direction(d.Arg)
	if !ok {
		t.tell("button.unknown")
	} else if g := t.pressedGame(d); g != nil {
		t.pressArrow(g, direction)
	}
}

// pressArrow handles an arrow on a board, be it a button or a reaction.
func (t *turn) pressArrow(g *store.Game, d engine.Direction) {
	if !t.isOpen(g) {
		return
	}
	// A board that only an interaction can reach is wherever the player presses it.
	if t.kind == chat.Pressed && t.needsInteraction(g) && t.pressed != messageOf(g, t.here) {
		t.adopt(g)
		t.redraw(g)
	}
	if _, allowed := t.makeMoves(g, []engine.Direction{d}); allowed {
		t.showMoved(g)
	}
}

func (t *turn) needsInteraction(g *store.Game) bool { return g.Post.Private || t.here.Visiting }

func (t *turn) typeMoves() {
	moves, bad := typed.Moves(t.event.Args)
	g := t.focus()
	switch {
	case bad != "":
		t.tell("move.bad", quoted(bad))
	case len(moves) == 0:
		t.tell("move.none")
	case g == nil:
		t.tell("game.none")
	case !t.isCasual(g):
	case hasEnded(g):
		t.tell("game.over")
	case len(moves) > t.longestRun(g):
		t.tell("move.too_many", words.Number("Count", t.longestRun(g)))
	default:
		if made, allowed := t.makeMoves(g, moves); !made && allowed {
			t.tell("move.blocked")
		} else if made {
			t.showMoved(g)
		}
	}
}

// showMoved answers a move or an undo with its board. What meanwhile holds is a toast if
// the redraw has to wait, and the answer to a command that must have one.
func (t *turn) showMoved(g *store.Game) {
	switch {
	case t.line == nil:
	case t.kind == chat.Pressed:
		t.meanwhile = "" // an interaction's notice would be a message
	case t.needsInteraction(g):
		t.open(g) // a command's interaction cannot reach the old message
	default:
		t.notice = t.meanwhile
	}
	t.answerWith(g)
}

func (t *turn) modeOf(g *store.Game) store.Mode {
	if g.Kind != store.ChatGame || t.here.Private {
		return store.FreeForAll
	}
	return t.here.Mode
}

func (t *turn) longestRun(g *store.Game) int {
	switch {
	case t.modeOf(g) != store.FreeForAll:
		return 1
	case slices.ContainsFunc(g.Credits, func(c store.Credit) bool { return c.Player != t.player.ID }):
		return longestSharedRun
	}
	return longestRun
}

// makeMoves plays the player's moves as the chat's mode has it, skipping blocked ones.
// It reports whether any counted, and leaves what came of them in meanwhile.
func (t *turn) makeMoves(g *store.Game, moves []engine.Direction) (made, allowed bool) {
	switch mode := t.modeOf(g); {
	case mode == store.Voting:
		return t.vote(g, moves[0]), true
	case mode == store.TakeTurns && lastMover(g) == t.player.ID && !isOver(g):
		t.tell("move.not_twice")
		return false, false
	}
	before, last := g.Position, engine.Directions
	for _, d := range moves {
		if t.step(g, d, t.player.ID) {
			last = d
		}
	}
	if last == engine.Directions {
		return false, true
	}
	t.setFocus(g)
	t.afterMoves(g, t.player.ID)

	points, score := words.Number("Points", g.Position.Score-before.Score), words.Number("Score", g.Position.Score)
	if len(moves) > 1 {
		t.meanwhile = t.say("move.run", words.Number("Count", g.Position.Moves-before.Moves), points, score)
	} else {
		t.meanwhile = t.say("move.result", words.Text("Arrow", chat.Arrow(last)), points, score)
	}
	if isOver(g) {
		t.meanwhile += " · " + t.say("board.over")
	}
	return true, true
}

// step makes one move for the players, of whom the first goes into the history. It reports
// whether the board changed. A run of steps ends with afterMoves, which saves them.
func (t *turn) step(g *store.Game, d engine.Direction, players ...store.PlayerID) bool {
	if !g.Position.Board.Slide(d, g.Rules).Moved {
		return false
	}
	made, _, err := t.tx.Play(g, store.Move{Direction: d, Mover: t.enter(g, players[0])})
	t.check(err)
	for _, id := range players {
		credit := &g.Credits[t.enter(g, id)]
		credit.Moves++
		credit.Points += made.Slide.Points
		if g.Kind != store.DuelGame { // they would tell the rival how it went, so endDuel adds them
			t.playerOf(id).Tally.Moves++
		}
		if isShared(g) {
			t.join(g.Place.Chat, id, 1, made.Slide.Points)
		}
	}
	won := g.Won == 0 && made.After.Top() >= engine.Goal
	if won {
		g.Won = g.Post.Version + 1
	}
	t.keepRecords(g, won)
	return true
}

func (t *turn) afterMoves(g *store.Game, players ...store.PlayerID) {
	g.Revision++
	g.Touched, g.Round = t.now, store.Round{}
	if isOver(g) {
		t.count(g)
	}
	for _, id := range players {
		t.savePlayer(t.playerOf(id))
	}
	t.redraw(g)
}

// enter returns a player's place in a game's credits, adding them if they are new to it.
func (t *turn) enter(g *store.Game, id store.PlayerID) int {
	if i := slices.IndexFunc(g.Credits, func(c store.Credit) bool { return c.Player == id }); i >= 0 {
		return i
	}
	if len(g.Credits) > math.MaxUint16 {
		return math.MaxUint16 // the history has no more room, so latecomers share its last credit
	}
	g.Credits = append(g.Credits, store.Credit{Player: id})
	p := t.playerOf(id)
	p.Tally.Games++
	t.savePlayer(p)
	t.join(g.Place.Chat, id, 0, 0)
	if len(g.Credits) == 2 {
		t.becomeShared(g)
	}
	return len(g.Credits) - 1
}
