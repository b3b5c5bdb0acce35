package bot

import (
	"crypto/rand"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
	"chat2048/store"
)

// A variant is what a player chooses about a game.
type variant struct {
	size  int
	rules engine.Rules
}

func variantOf(g *store.Game) variant { return variant{g.Position.Board.Size(), g.Rules} }

func isOver(g *store.Game) bool { return g.Position.Board.Stuck(g.Rules) }

// hasEnded reports whether a game takes no more moves, unless one is taken back.
func hasEnded(g *store.Game) bool { return g.Closed || isOver(g) }

func isShared(g *store.Game) bool { return len(g.Credits) > 1 }

func isContest(g *store.Game) bool { return g.Kind == store.DailyGame || g.Kind == store.DuelGame }

// lastMover is empty if no move was made, or its player is forgotten.
func lastMover(g *store.Game) store.PlayerID {
	if m, ok := g.LastMove(); ok && m.Mover < len(g.Credits) {
		return g.Credits[m.Mover].Player
	}
	return ""
}

func randomSeed() (seed engine.Seed) {
	_, _ = rand.Read(seed[:]) // it never fails
	return seed
}

// deal returns a new game in this place, which is not yet stored.
func (t *turn) deal(kind store.Kind, v variant, seed engine.Seed) *store.Game {
	id := store.GameID(newID(t.now))
	for t.game(id) != nil {
		id++
	}
	g, err := dealt(id, v, seed)
	t.check(err)
	g.Kind, g.Place, g.Owner, g.Started, g.Touched = kind, t.place, t.player.ID, t.now, t.now
	return g
}

func dealt(id store.GameID, v variant, seed engine.Seed) (*store.Game, error) {
	opening, err := engine.New(v.size, v.rules, seed)
	start := store.PositionOf(opening)
	return &store.Game{ID: id, Rules: v.rules, Seed: seed, Position: start, Recent: store.Segment{Start: start}}, err
}

// redraw saves a game that looks different now, and has its board follow.
func (t *turn) redraw(g *store.Game) {
	g.Post.Version++
	g.Post.Stalled = false
	t.saveGame(g)
	t.addBoard(boardRef{t.bot.siteOf(g.Place.Chat), g.ID})
}

// answerWith makes a game's board the answer to the event.
func (t *turn) answerWith(g *store.Game) {
	t.answer = g.ID
	t.addBoard(boardRef{t.site, g.ID})
}

// open shows a game in a new message at the bottom of this place, in place of its old one.
func (t *turn) open(g *store.Game) {
	post := &g.Post
	if g.Place != t.place || post.Private {
		post.Retired = "" // it is out of reach from here
	} else if post.Message != "" {
		post.Retired = post.Message
	}
	g.Place, post.Message, post.Picture = t.place, "", false
	post.Private = isContest(g) && !t.here.Private
	if t.here.Embedded {
		t.adopt(g)
	}
	t.savePlayer(t.player)
	t.setFocus(g)
	t.redraw(g)
	t.answerWith(g)
	if t.line != nil && t.kind == chat.Typed {
		t.meanwhile = t.say("board.coming")
	}
}

// adopt takes the pressed message for the one that shows a game.
func (t *turn) adopt(g *store.Game) {
	g.Post.Message, g.Post.Address = string(t.pressed), t.event.Chat.ID
}

func (t *turn) setFocus(g *store.Game) {
	if t.player.ID == "" {
		return
	}
	if seat := t.seat(t.place, t.player.ID); seat.Focus != g.ID {
		seat.Focus = g.ID
		t.check(t.tx.PutSeat(seat))
	}
}

// focus returns the game that the player last opened or moved here, or else the chat's game, or nil.
func (t *turn) focus() *store.Game {
	g := t.game(t.seat(t.place, t.player.ID).Focus)
	if g == nil || g.Closed && g.Kind == store.ChatGame {
		return t.game(t.seat(t.place, "").Game)
	}
	return g
}

// gameShownIn returns the game in a message, if that is one which this player may play here.
func (t *turn) gameShownIn(m chat.MessageID) *store.Game {
	if t.player.ID == "" || m == "" {
		return nil
	}
	for _, owner := range []store.PlayerID{"", t.player.ID} {
		if g := t.game(t.seat(t.place, owner).Game); g != nil && (messageOf(g, t.here) == m || g.Post.Retired == string(m)) {
			return g
		}
	}
	return nil
}

// shut ends a game before it is over, and takes the buttons off its board.
func (t *turn) shut(g *store.Game) {
	g.Closed, g.Round = true, store.Round{}
	if g.Post.Message == "" {
		t.saveGame(g)
	} else {
		t.redraw(g)
	}
}
