package app

import (
	"context"
	"strconv"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/views"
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

func passOf(a ledger.Actor, g *store.Game) swipe.Pass {
	return swipe.Pass{Player: a.Player.ID, Place: a.Place(), Kind: g.Kind, Game: g.ID}
}

// find returns the session's player and game, and a speaker for them. The app is one player's, so even
// a chat's game is in their language. If there is no game, it fails the transaction with what the page is to be told.
func (s *session) find(tx *ledger.Tx) (views.Speaker, ledger.Actor, *store.Game) {
	t := s.shown.Pass
	if g := tx.Game(t.Game); g != nil && g.Owner == t.Player {
		t.Place, t.Kind = g.Place, g.Kind // its owner may have taken it elsewhere, or made it their own
	}
	a := ledger.Actor{Player: tx.Player(t.Player), Chat: tx.Chat(t.Place.Chat), Topic: t.Place.Topic, InApp: true}
	platform := s.bot.PlatformOf(t.Place.Chat)
	if a.Chat == nil || platform == nil {
		tx.Check(chat.ErrUnproven)
		return views.Speaker{}, a, nil
	}
	speaker := platform.SpeakTo(tx, a.Player, a.Chat)
	s.voice, s.theme = speaker.Voice, speaker.Preferences().Theme
	g, r := play.Current(tx, a, t.Kind, t.Game)
	if r != nil {
		tx.Check(&swipe.Denial{Text: speaker.Refusal(r)})
	}
	return speaker, a, g
}

// read returns the next state to send, and takes it for shown. It uses the records of a commit,
// and the steps that the session made in it, if it has them.
func (s *session) read(ctx context.Context, committed *ledger.Records, made []engine.Step) (next *state, err error) {
	for next == nil && err == nil {
		err = s.bot.Games.ViewFrom(ctx, committed, func(tx *ledger.Tx) {
			if committed == nil && s.intent.Game != 0 {
				tx.Expect(s.intent)
			}
			switch speaker, a, g := s.find(tx); {
			case g == nil:
			case g.ID != s.shown.Game: // it is read again, once no change can be missed
				s.shown, committed = shown{Pass: passOf(a, g)}, nil
				s.watch(g.ID)
			default:
				next = s.stateOf(speaker, a, g)
				next.Steps = s.stepsTo(speaker, a, g, made)
				s.shown = shown{passOf(a, g), g.Post.Version, new(g.Position)}
				s.intent = ledger.Intent{
					Place: a.Place(), Server: a.Chat.Server, Private: a.Chat.Private, Player: a.Player.ID, Game: g.ID, Key: s.ticket.counter(),
				}
			}
		})
	}
	return next, err
}

func (s *session) stateOf(speaker views.Speaker, a ledger.Actor, g *store.Game) *state {
	tx, caption := speaker.Tx, views.CaptionOf(speaker, g)
	st := &state{
		Done: s.done, Game: nameOf(g.ID), Revision: g.Revision,
		Board: g.Position.Board, Score: g.Position.Score, Moves: g.Position.Moves,
		Capped: g.Rules == engine.Capped, Won: g.HasWon(), Best: ranking.ScoreToBeat(a, g),
		Title: caption.Title, Status: caption.Status, Notes: caption.Lines,
		Assist: play.AllowsHelp(tx, g, a.Chat), Renew: g.Terms().Restartable,
		Vote: voteIn(tx, a, g),
	}
	switch play.ModeOf(tx, g, a.Chat) {
	case store.FreeForAll:
	case store.Voting:
		st.Ahead = new(0)
	case store.TakeTurns:
		st.Ahead = new(1)
		if play.LastMover(tx, g) == a.Player.ID {
			st.Ahead = new(0)
		}
	}
	if g.HasEnded() {
		st.Notes, st.Result = nil, &result{Lines: caption.Lines, Share: caption.Boast, Reviewable: play.MayReplay(tx, a, g) == nil}
	}
	return st
}

// stepsTo returns the moves since the position that was shown. Most often those are just the session's own.
func (s *session) stepsTo(speaker views.Speaker, a ledger.Actor, g *store.Game, made []engine.Step) (steps []step) {
	if s.shown.position == nil || g.Position.Moves <= s.shown.position.Moves {
		return nil
	}
	if fresh := g.Position.Moves - s.shown.position.Moves; fresh != len(made) {
		made = newestSteps(g, fresh)
	}
	for _, m := range made {
		steps = append(steps, stepOf(m))
	}
	if mover := play.LastMover(speaker.Tx, g); mover != a.Player.ID && play.ModeOf(speaker.Tx, g, a.Chat) != store.Voting {
		steps[len(steps)-1].By = speaker.NameOf(mover)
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
func voteIn(tx *ledger.Tx, a ledger.Actor, g *store.Game) *vote {
	counts := g.Tally()
	if len(counts) == 0 {
		return nil
	}
	v := &vote{Tally: map[string]int{}, Left: max(0, g.Round.Ends.Sub(tx.Now).Milliseconds())}
	for _, c := range counts {
		v.Tally[c.Direction.String()] = c.Votes
	}
	if own := play.VoteOf(tx, a, g); own != nil {
		v.Mine = own.Direction.String()
	}
	return v
}
