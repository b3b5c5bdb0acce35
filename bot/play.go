package bot

import (
	"fmt"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

const (
	// worthAsking is the number of moves from which `new` asks first.
	worthAsking = 10
	// abandonedGame is how long a chat's game must be idle before anyone may end it.
	abandonedGame = 24 * time.Hour
)

func defaultVariant() variant { return variant{engine.DefaultSize, engine.Classic} }

func (v variant) String() string { return fmt.Sprintf("%d %s", v.size, v.rules) }

// readVariant lays what the player typed over a variant. It tells them of a word that it cannot read.
func (t *turn) readVariant(args string, v variant) (variant, bool) {
	for _, word := range typed.Words(args) {
		if size, ok := typed.Size(word); ok {
			v.size = size
		} else if rules, ok := typed.Rules(word); ok {
			v.rules = rules
		} else {
			t.tell("play.bad_option", quoted(word))
			return v, false
		}
	}
	return v, true
}

func (t *turn) play() { t.resume(store.ChatGame, t.event.Args) }

func (t *turn) solo() { t.resume(store.SoloGame, t.event.Args) }

// seatOf returns the seat that holds a game of this kind here.
func (t *turn) seatOf(kind store.Kind) *store.Seat {
	if kind == store.ChatGame {
		return t.seat(t.place, "")
	}
	return t.seat(t.place, t.player.ID)
}

// resume brings back the game in progress, or starts one.
func (t *turn) resume(kind store.Kind, args string) {
	g := t.game(t.seatOf(kind).Game)
	inProgress := g != nil && !hasEnded(g)
	usual := defaultVariant()
	if inProgress {
		usual = variantOf(g)
	}
	v, ok := t.readVariant(args, usual)
	switch {
	case !ok:
	case !inProgress, v != usual && len(g.Credits) == 0:
		t.startOver(kind, v)
	case v != usual:
		t.tell("play.in_progress", words.Text("Options", v.String()))
		t.open(g)
	default:
		t.open(g)
	}
}

// startOver puts a new game in the seat, and ends the one that was there.
func (t *turn) startOver(kind store.Kind, v variant) {
	seat := t.seatOf(kind)
	g := t.deal(kind, v, randomSeed())
	old := t.game(seat.Game)
	seat.Game = g.ID
	t.check(t.tx.PutSeat(seat))
	t.open(g)
	if old == nil {
		return
	}
	t.count(old)
	if t.here.Embedded {
		old.Post = store.Post{} // the new game has taken its message
	}
	if isOver(old) {
		old.Closed = true // its board needs no change
		t.saveGame(old)
	} else {
		t.shut(old)
	}
}

func (t *turn) typeNew() {
	g := t.focus()
	if g == nil {
		t.play()
		return
	}
	v, ok := t.readVariant(t.event.Args, variantOf(g))
	switch {
	case !ok || !t.mayEnd(g):
	case g.Position.Moves >= worthAsking && !hasEnded(g):
		t.askAbout(g, "new.ask", button.NewYes, v.String())
	default:
		t.startOver(g.Kind, v)
	}
}

func (t *turn) pressNew(g *store.Game) {
	switch {
	case !t.isOpen(g) || !t.mayEnd(g):
	case isOver(g):
		t.startOver(g.Kind, variantOf(g))
	default:
		t.askAbout(g, "new.ask", button.NewYes, variantOf(g).String())
	}
}

func (t *turn) confirmNew(g *store.Game, options string) {
	if v, ok := t.readVariant(options, variantOf(g)); ok && t.mayEnd(g) {
		t.conclude("new.done")
		t.startOver(g.Kind, v)
	}
}

// mayEnd reports whether the player may replace a game, and tells them if not.
func (t *turn) mayEnd(g *store.Game) bool {
	if !t.isCasual(g) {
		return false
	}
	id := t.player.ID
	theirs := id != "" && (g.Owner == id || len(g.Credits) == 1 && g.Credits[0].Player == id)
	may := theirs || len(g.Credits) == 0 || hasEnded(g) || t.now.Sub(g.Touched) >= abandonedGame || t.isModerator()
	if !may {
		t.tell("new.not_allowed")
	}
	return may
}

// isCasual reports whether a game is neither a daily puzzle nor a duel, and tells the player if it is.
func (t *turn) isCasual(g *store.Game) bool {
	if isContest(g) {
		t.tell("game.contest")
	}
	return !isContest(g)
}

// isOpen reports whether a game is still the one in its seat, and tells the player if not.
func (t *turn) isOpen(g *store.Game) bool {
	switch {
	case !g.Closed:
	case isContest(g):
		t.tell("game.ended")
	default:
		t.tell("game.replaced")
	}
	return !g.Closed
}
