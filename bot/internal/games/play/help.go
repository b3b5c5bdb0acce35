package play

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// AllowsHelp reports whether a game's players may undo and have hints, in its chat.
func AllowsHelp(tx *ledger.Tx, g *store.Game, c *store.Chat) bool {
	return g.Terms().Assistable && (!hasSeveralPlayers(g) || groups.SettingsOf(tx, c).Assistance)
}

// mayHaveHelp allows help only to a game's own players, since help marks the game as assisted.
func mayHaveHelp(tx *ledger.Tx, a ledger.Actor, g *store.Game) *refuse.Refusal {
	id := a.Player.ID
	return cmp.Or(
		MustBePerson(a), MayPlay(a, g), refuse.NotInContest.If(!g.Terms().Assistable), MustBeOpen(g),
		refuse.HelpIsOff.If(!AllowsHelp(tx, g, a.Chat)),
		refuse.Bystander.If(!tx.HasMovedIn(g, id) && !hasVotedLately(g, id) && (!isUntouched(g) || g.Owner != id)),
	)
}

// needsConsent reports whether the player must be asked before help marks a game as assisted.
func needsConsent(g *store.Game, c Consent) bool {
	return !c.Given && !g.Assisted && g.Position.Moves >= worthAsking
}

func markAssisted(tx *ledger.Tx, a ledger.Actor, g *store.Game) {
	if !g.Assisted {
		ranking.KeepEarned(tx, g)
		g.Assisted = true
		tx.TouchAs(a, g, ledger.GameChanged)
	}
}

// Undo takes back the newest move, if it is the actor's, and marks the game as assisted.
// A move that was voted for belongs to everyone who voted for it.
func Undo(tx *ledger.Tx, a ledger.Actor, g *store.Game, c Consent) *refuse.Refusal {
	sharers, err := tx.DB.Sharers(g)
	tx.CheckRead(err)
	_, own := creditOf(tx, g, a.Player.ID)
	if r := cmp.Or(
		c.coversPosition(g), mayHaveHelp(tx, a, g),
		refuse.NothingToUndo.If(g.Position.Moves == 0),
		refuse.RoundOpen.If(g.HasRound()),
		refuse.NotYourMove.If(!slices.Contains(sharers, own)),
		refuse.ConfirmUndo.AskIf(needsConsent(g, c)),
	); r != nil {
		return r
	}
	markAssisted(tx, a, g)
	takeCreditBack(tx, g, sharers)
	_, err = tx.DB.Undo(g)
	tx.Check(err)
	setFocus(tx, a, g)
	saveMoves(tx, a, g)
	return nil
}

// Hint allows the actor to be told the best move, and marks the game as assisted.
func Hint(tx *ledger.Tx, a ledger.Actor, g *store.Game, c Consent) *refuse.Refusal {
	r := cmp.Or(
		c.coversPosition(g), refuse.NotInContest.If(!g.Terms().Assistable), MustBeOpen(g), refuse.GameOver.If(g.IsOver()),
		mayHaveHelp(tx, a, g), refuse.ConfirmHint.AskIf(needsConsent(g, c)),
	)
	if r == nil {
		markAssisted(tx, a, g)
	}
	return r
}

// Review allows the actor to see the coach's review of a game. A game in progress is marked as assisted.
func Review(tx *ledger.Tx, a ledger.Actor, g *store.Game, c Consent) *refuse.Refusal {
	// MayReplay lets a contest's game through only once it no longer counts, so such a game is not marked as assisted.
	if r := cmp.Or(MayReplay(tx, a, g), c.coversPosition(g)); r != nil || g.HasEnded() || !g.Terms().Assistable {
		return r
	}
	r := cmp.Or(mayHaveHelp(tx, a, g), refuse.ConfirmReview.AskIf(needsConsent(g, c)))
	if r == nil {
		markAssisted(tx, a, g)
	}
	return r
}

// Retry allows the actor to try a mistake of a game again. It changes nothing: a game in
// progress must have been marked as assisted already, as its review does.
func Retry(tx *ledger.Tx, a ledger.Actor, g *store.Game) *refuse.Refusal {
	if r := MayReplay(tx, a, g); r != nil || g.HasEnded() || !g.Terms().Assistable {
		return r
	}
	return cmp.Or(mayHaveHelp(tx, a, g), refuse.NotReviewed.If(!g.Assisted))
}

// GameToStudy returns a game that the actor names, if they may play it where they are or have played it anywhere.
func GameToStudy(tx *ledger.Tx, a ledger.Actor, id store.GameID) (*store.Game, *refuse.Refusal) {
	if g := tx.Game(id); g != nil && tookPart(tx, a, g) {
		return g, nil
	}
	return GameFor(tx, a, id)
}

func tookPart(tx *ledger.Tx, a ledger.Actor, g *store.Game) bool {
	return a.Player.ID != "" && (g.Owner == a.Player.ID || tx.HasMovedIn(g, a.Player.ID))
}

// MayReplay says whether the actor may see a game's moves now. A contest's moves stay hidden while
// anyone could still copy them.
func MayReplay(tx *ledger.Tx, a ledger.Actor, g *store.Game) *refuse.Refusal {
	if r := MayPlay(a, g); r != nil && !tookPart(tx, a, g) {
		return r
	}
	return cmp.Or(
		refuse.DayNotOver.If(g.Terms().Daily && g.Day >= tx.Today()),
		refuse.RaceNotOver.If(g.Terms().Timed && cmp.Or(tx.Match(g.Match), &store.Match{State: store.MatchFinished}).IsLive()),
		refuse.MatchNotOver.If(g.Terms().InMatch && !g.Closed),
		refuse.NothingToStudy.If(g.Position.Moves == 0),
	)
}

// IsSecretIn reports whether a game must be hidden from the others in a chat: it is private, or was played in another chat.
func IsSecretIn(g *store.Game, c *store.Chat) bool {
	return !c.Private && (g.Terms().Private || g.Place.Chat != c.ID)
}
