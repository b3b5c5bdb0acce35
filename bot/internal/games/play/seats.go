package play

import (
	"cmp"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// A place has one seat for its communal game, and one for each player's solo game.

const (
	// worthAsking is how many moves a game needs before the bot asks for consent to end it or mark it as assisted.
	worthAsking = 10
	// abandonedAfter is how long a communal game must be idle before anyone may end it.
	abandonedAfter = 24 * time.Hour
)

// seatAt returns a player's seat in a place, or an empty seat if none is stored.
func seatAt(tx *ledger.Tx, place store.Place, player store.PlayerID) *store.Seat {
	seat, err := tx.DB.Seat(place, player)
	tx.CheckRead(err)
	return cmp.Or(seat, &store.Seat{Place: place, Player: player})
}

func seatFor(tx *ledger.Tx, a ledger.Actor, kind store.Kind) *store.Seat {
	if kind.Terms().Communal {
		return seatAt(tx, a.Place(), "")
	}
	return seatAt(tx, a.Place(), a.Player.ID)
}

func fillSeat(tx *ledger.Tx, seat *store.Seat, id store.GameID) {
	seat.Game = id
	tx.Check(tx.DB.PutSeat(seat))
}

// seatGame puts a game in the actor's seat for its kind, and opens it.
func seatGame(tx *ledger.Tx, a ledger.Actor, g *store.Game) *store.Game {
	fillSeat(tx, seatFor(tx, a, g.Kind), g.ID)
	return Open(tx, a, g)
}

// Seated returns the chat's game in the actor's place, or their solo game there, or nil.
func Seated(tx *ledger.Tx, a ledger.Actor, kind store.Kind) *store.Game {
	return tx.Game(seatFor(tx, a, kind).Game)
}

// A Choice is what a player asks of a game. It takes the default variant, and overrides what the player named.
type Choice func(byDefault Variant) Variant

// NoChoice is the choice of a player who names nothing.
func NoChoice(v Variant) Variant { return v }

// Resume opens the chat's game or the actor's solo game, and starts one if none is in progress. A game that
// has been played stays even if another variant is chosen, so wanted may differ from the game's variant.
func Resume(tx *ledger.Tx, a ledger.Actor, kind store.Kind, choose Choice) (g *store.Game, wanted Variant) {
	g = Seated(tx, a, kind)
	if g == nil || g.HasEnded() {
		wanted = choose(defaultVariant())
		return replace(tx, a, g, kind, wanted), wanted
	}
	wanted = choose(VariantOf(g))
	if wanted != VariantOf(g) && isUntouched(g) {
		return replace(tx, a, g, kind, wanted), wanted
	}
	return Open(tx, a, g), wanted
}

// mayEnd says whether the actor may end a game for a new one.
func mayEnd(tx *ledger.Tx, a ledger.Actor, g *store.Game) *refuse.Refusal {
	if r := cmp.Or(MayPlay(a, g), refuse.NotInContest.If(!g.Terms().Restartable)); r != nil {
		return r
	}
	id := a.Player.ID
	isAbandoned := tx.Now.Sub(g.Touched).Abs() >= abandonedAfter && !g.HasRound()
	may := id != "" && g.Owner == id || isUntouchedByOthers(g, id) || g.HasEnded() || isAbandoned || tx.IsModerator(a)
	return refuse.MayNotEnd.If(!may)
}

// StartOver ends a game, and returns the one that takes its seat.
func StartOver(tx *ledger.Tx, a ledger.Actor, g *store.Game, v Variant, c Consent) (*store.Game, *refuse.Refusal) {
	if r := cmp.Or(c.CoversGame(g), MustBeOpen(g), mayEnd(tx, a, g), refuse.ConfirmNew.AskIf(isCostlyToEnd(g) && !c.Given)); r != nil {
		return nil, r
	}
	return replace(tx, a, g, g.Kind, v), nil
}

func isCostlyToEnd(g *store.Game) bool {
	return g != nil && g.Position.Moves >= worthAsking && !g.HasEnded()
}

// replace deals a game in place of an old one, which may be nil.
func replace(tx *ledger.Tx, a ledger.Actor, old *store.Game, kind store.Kind, v Variant) *store.Game {
	g := Deal(tx, a, kind, v, tx.NewSeed())
	if old == nil || Seated(tx, a, kind) == old {
		seatGame(tx, a, g)
	} else {
		// The old game moved here from a group, and still has its seat there. The new game takes over that seat.
		g.Home = old.Home
		if home := seatAt(tx, store.Place{Chat: old.Home}, a.Player.ID); home.Game == old.ID {
			fillSeat(tx, home, g.ID)
		}
		Open(tx, a, g)
	}
	if old != nil && !old.Closed {
		closeReplaced(tx, a, old, g)
	}
	return g
}

// closeReplaced ends a game whose seat the next game has taken. A game that nobody has moved in is deleted.
func closeReplaced(tx *ledger.Tx, a ledger.Actor, old, next *store.Game) {
	if !old.IsOver() && old.Position.Moves > 0 && !isUntouchedByOthers(old, a.Player.ID) {
		old.ReplacedBy, next.Replaces = next.ID, old.ID // so that the others are told what became of their game
	}
	tx.Boards().HandOver(old, next, a.Chat)
	if a.InApp {
		tx.TouchAs(a, next, ledger.GameChanged) // no answer in the chat will show the new game
	}
	countResult(tx, old)
	switch {
	case old.Players() == 0:
		tx.DeleteGame(old.ID)
	case old.IsOver():
		old.Closed = true // its board already shows the end
		tx.SaveGame(old)
	default:
		Close(tx, old)
	}
	tx.Report(ledger.Actor{}, old, ledger.GameReplaced)
}
