package app

import (
	"context"
	"strconv"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/swipe"
	"chat2048/engine"
	"chat2048/store"
)

// shown is what a session has sent of its game.
type shown struct {
	// Pass names the game, with its kind and place as they were last seen.
	swipe.Pass
	version uint64
	// position is nil until the page has had one.
	position *store.Position
}

// nameOf writes an id as text, since a script's numbers cannot hold it.
func nameOf(id store.GameID) string { return strconv.FormatUint(uint64(id), 36) }

func passOf(a games.Actor, g *store.Game) swipe.Pass {
	return swipe.Pass{Player: a.Player.ID, Place: a.Place(), Kind: g.Kind, Game: g.ID}
}

// find returns the session's player and game, and brings its look up to date.
// If there is no game, it fails the transaction with what the page is to be told.
func (s *session) find(tx *games.Tx) (games.Actor, *store.Game) {
	t := s.shown.Pass
	if g := tx.Game(t.Game); g != nil && g.Owner == t.Player {
		t.Place, t.Kind = g.Place, g.Kind // its owner may have taken it elsewhere, or made it their own
	}
	a := games.Actor{Player: tx.Player(t.Player), Chat: tx.Chat(t.Place.Chat), Topic: t.Place.Topic, Live: true}
	served := a.Chat != nil
	if served {
		s.look, served = s.bot.LookOf(tx, a)
	}
	if !served {
		tx.Fail(chat.ErrUnproven)
		return a, nil
	}
	g, r := tx.Following(a, t.Kind, t.Game)
	if r != nil {
		tx.Fail(&swipe.Denial{Text: s.bot.Explain(tx, a, s.look.Voice, r)})
	}
	return a, g
}

// read returns the next state to send, and takes it for shown. It uses the records of a commit,
// and the steps that the session made in it, if it has them.
func (s *session) read(ctx context.Context, committed *games.Records, made []engine.Step) (next *state, err error) {
	for next == nil && err == nil {
		err = s.bot.Games.ViewFrom(ctx, committed, func(tx *games.Tx) {
			if committed == nil && s.intent.Game != 0 {
				tx.Expect(s.intent)
			}
			switch a, g := s.find(tx); {
			case g == nil:
			case g.ID != s.shown.Game: // it is read again, once no change can be missed
				s.shown, committed = shown{Pass: passOf(a, g)}, nil
				s.watch(g.ID)
			default:
				next = s.stateOf(tx, a, g)
				next.Steps = s.stepsTo(tx, a, g, made)
				s.shown = shown{passOf(a, g), g.Post.Version, new(g.Position)}
				s.intent = games.Intent{
					Place: a.Place(), Server: a.Chat.Server, Private: a.Chat.Private, Player: a.Player.ID, Game: g.ID, Key: s.ticket.counter(),
				}
			}
		})
	}
	return next, err
}

func (s *session) stateOf(tx *games.Tx, a games.Actor, g *store.Game) *state {
	caption := s.bot.Describe(tx, a, s.look.Voice, g)
	st := &state{
		Done: s.done, Game: nameOf(g.ID), Revision: g.Revision,
		Board: g.Position.Board, Score: g.Position.Score, Moves: g.Position.Moves,
		Capped: g.Rules == engine.Capped, Won: g.Won > 0, Best: tx.Best(a, g),
		Title: caption.Title, Status: caption.Status, Notes: caption.Lines,
		Assist: tx.AllowsHelp(g, a.Chat), Renew: games.TermsOf(g.Kind).Assistable,
		Vote: voteIn(tx, a, g),
	}
	switch tx.ModeOf(g, a.Chat) {
	case store.FreeForAll:
	case store.Voting:
		st.Ahead = new(0)
	case store.TakeTurns:
		if st.Ahead = new(1); tx.LastMover(g) == a.Player.ID {
			st.Ahead = new(0)
		}
	}
	if games.HasEnded(g) {
		st.Notes, st.Result = nil, &result{Lines: caption.Lines, Share: caption.Boast, Reviewable: tx.MayReplay(a, g) == nil}
	}
	return st
}

// stepsTo returns the moves since the position that was shown. Most often those are just the session's own.
func (s *session) stepsTo(tx *games.Tx, a games.Actor, g *store.Game, made []engine.Step) (steps []step) {
	if s.shown.position == nil || g.Position.Moves <= s.shown.position.Moves {
		return nil
	}
	if fresh := g.Position.Moves - s.shown.position.Moves; fresh != len(made) {
		made = newestSteps(g, fresh)
	}
	for _, m := range made {
		steps = append(steps, stepOf(m))
	}
	if mover := tx.LastMover(g); mover != a.Player.ID && tx.ModeOf(g, a.Chat) != store.Voting {
		steps[len(steps)-1].By = s.bot.Name(tx, a, s.look.Voice, mover)
	}
	return steps
}

// newestSteps returns up to n, as far back as the game's record has them.
func newestSteps(g *store.Game, n int) []engine.Step {
	game, moves := g.At(g.Recent.Start), g.Recent.Directions
	if n == 1 {
		game, moves = g.At(g.Previous), moves[len(moves)-1:]
	}
	steps := make([]engine.Step, len(moves))
	for i, d := range moves {
		game, steps[i], _ = game.Play(d)
	}
	return steps[max(0, len(steps)-n):]
}

// voteIn returns nil unless a round is open.
func voteIn(tx *games.Tx, a games.Actor, g *store.Game) *vote {
	counts := g.Tally()
	if len(counts) == 0 {
		return nil
	}
	v := &vote{Tally: map[string]int{}, Left: max(0, g.Round.Ends.Sub(tx.Now).Milliseconds())}
	for _, c := range counts {
		v.Tally[c.Direction.String()] = c.Votes
	}
	if d, ok := tx.VoteOf(a, g); ok {
		v.Mine = d.String()
	}
	return v
}
