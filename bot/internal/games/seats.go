package games

import (
	"cmp"
	"time"

	"chat2048/store"
)

// A place has a seat for its communal game, and one for each player's own.

const (
	// worthAsking is the number of moves from which a game is not spoilt without a question.
	worthAsking = 10
	// abandonedGame is how long a communal game must be idle before anyone may end it.
	abandonedGame = 24 * time.Hour
)

// seat returns an empty seat if there is none.
func (tx *Tx) seat(place store.Place, player store.PlayerID) *store.Seat {
	seat, err := tx.db.Seat(place, player)
	if tx.checkRead(err); seat == nil {
		return &store.Seat{Place: place, Player: player}
	}
	return seat
}

func (tx *Tx) seatFor(a Actor, kind store.Kind) *store.Seat {
	if TermsOf(kind).Communal {
		return tx.seat(a.Place(), "")
	}
	return tx.seat(a.Place(), a.Player.ID)
}

// Seated returns the game in the actor's place that is the chat's, or is their solo game, or nil.
func (tx *Tx) Seated(a Actor, kind store.Kind) *store.Game { return tx.Game(tx.seatFor(a, kind).Game) }

// InHand returns the game that the actor last opened or moved in their place, or else the chat's game.
func (tx *Tx) InHand(a Actor) (*store.Game, *Refusal) {
	g := tx.focus(a)
	if g != nil && g.Closed && TermsOf(g.Kind).Assistable {
		g = tx.Seated(a, g.Kind)
	}
	if g == nil {
		g = tx.Seated(a, store.ChatGame)
	}
	return g, refuseIf(g == nil, NoGame)
}

// focus returns the game that the actor last opened or moved in their place, if they may still play it.
func (tx *Tx) focus(a Actor) *store.Game {
	if g := tx.Game(tx.seat(a.Place(), a.Player.ID).Focus); g != nil && mayPlay(a, g) == nil {
		return g
	}
	return nil
}

// open stores the actor as a player, with a game in hand.
func (tx *Tx) open(a Actor, g *store.Game) *store.Game {
	tx.SavePlayer(a.Player)
	tx.takeInHand(a, g)
	return g
}

func (tx *Tx) takeInHand(a Actor, g *store.Game) {
	if a.Player.ID == "" {
		return
	}
	if seat := tx.seat(a.Place(), a.Player.ID); seat.Focus != g.ID {
		seat.Focus = g.ID
		tx.check(tx.db.PutSeat(seat))
	}
}

// A Choice is what a player asks of a game. It changes the usual variant as they said.
type Choice func(usual Variant) Variant

// Usual is the choice of one who says nothing.
func Usual(v Variant) Variant { return v }

// Resume opens the chat's game or the actor's solo game, and starts one if none is in progress.
// A game that has been played stays even if another variant is chosen, so wanted may not be the game's.
func (tx *Tx) Resume(a Actor, kind store.Kind, choose Choice) (g *store.Game, wanted Variant) {
	g = tx.Seated(a, kind)
	if g == nil || HasEnded(g) {
		wanted = choose(defaultVariant())
		return tx.replace(a, g, kind, wanted), wanted
	}
	if wanted = choose(VariantOf(g)); wanted != VariantOf(g) && g.Players() == 0 {
		return tx.replace(a, g, kind, wanted), wanted
	}
	return tx.open(a, g), wanted
}

// mayEnd says whether the actor may end a game for a new one.
func (tx *Tx) mayEnd(a Actor, g *store.Game) *Refusal {
	if r := cmp.Or(mayPlay(a, g), takesHelp(g)); r != nil {
		return r
	}
	id := a.Player.ID
	theirs := id != "" && (g.Owner == id || OnlyPlayer(g) == id)
	may := theirs || g.Players() == 0 || HasEnded(g) || tx.Now.Sub(g.Touched).Abs() >= abandonedGame || tx.IsModerator(a)
	return refuseIf(!may, MayNotEnd)
}

// StartOver ends a game, and returns the one that takes its seat.
func (tx *Tx) StartOver(a Actor, g *store.Game, v Variant, sure bool) (*store.Game, *Refusal) {
	if r := cmp.Or(isOpen(g), tx.mayEnd(a, g), refuseIf(isCostly(g) && !sure, Unconfirmed)); r != nil {
		return nil, r
	}
	return tx.replace(a, g, g.Kind, v), nil
}

// isCostly reports whether ending a game would lose enough to ask first.
func isCostly(g *store.Game) bool { return g != nil && g.Position.Moves >= worthAsking && !HasEnded(g) }

// replace deals a game in place of another, if there is one.
func (tx *Tx) replace(a Actor, old *store.Game, kind store.Kind, v Variant) *store.Game {
	g := tx.deal(a, kind, v, tx.service.sources.seed())
	if old == nil || tx.Seated(a, kind) == old {
		tx.seatGame(a, g)
	} else { // it was carried here from a group, whose seat it keeps
		g.Home = old.Home
		if home := tx.seat(store.Place{Chat: old.Home}, a.Player.ID); home.Game == old.ID {
			tx.fill(home, g.ID)
		}
		tx.open(a, g)
	}
	if old != nil && !old.Closed {
		tx.makeWay(a, old, g)
	}
	return g
}

// makeWay ends a game whose seat another has taken.
func (tx *Tx) makeWay(a Actor, old, g *store.Game) {
	defer tx.noteGame(Actor{}, old, GameReplaced)
	if handOverBoard(old, g, a.Chat); a.Live {
		tx.touch(a, g, GameChanged) // no answer will show it in the chat
	}
	if tx.deleteUnplayed(old) {
		return
	}
	if tx.count(old); IsOver(old) {
		old.Closed = true // its board needs no change
		tx.SaveGame(old)
	} else {
		tx.cutShort(old)
	}
}

// handOverBoard has a game's board take the place of an old one that has not been played to its end, where the bot can remove that.
func handOverBoard(old, g *store.Game, in *store.Chat) {
	switch {
	case in.Embedded: // the chat is that one message
		g.Post, old.Post = store.Post{Message: old.Post.Message, Address: old.Post.Address}, store.Post{}
	case old.Place.Chat != in.ID: // it is out of the new board's reach, and is drawn as ended
	case old.Players() == 0, !IsOver(old) && !in.Visiting:
		if g.Post.Message == "" || g.Post.Address == old.Post.Address { // a game that is made own has its board already
			g.Post.Retired, g.Post.Address = cmp.Or(old.Post.Message, old.Post.Retired, g.Post.Retired), old.Post.Address
		}
		old.Post = store.Post{Version: old.Post.Version, Shown: old.Post.Version}
	}
}

func (tx *Tx) fill(seat *store.Seat, id store.GameID) {
	seat.Game = id
	tx.check(tx.db.PutSeat(seat))
}

func (tx *Tx) seatGame(a Actor, g *store.Game) *store.Game {
	tx.fill(tx.seatFor(a, g.Kind), g.ID)
	return tx.open(a, g)
}
