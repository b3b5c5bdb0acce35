package app

import (
	"cmp"
	"strconv"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// A sight is a snapshot of everything that one player is shown of their game, read in one transaction.
type sight struct {
	// err says that the player is no longer signed in. Then nothing else is set.
	err error
	// pass names the game, with its kind and place as they are now. Its Game is zero if there is none.
	pass  swipe.Pass
	voice words.Voice
	theme string
	// excuse tells the player why their game is no longer available.
	excuse string

	game *store.Game
	// state lacks what depends on the session: Done and Steps.
	state state
	// mover names who made the newest move, if that was someone else.
	mover string
	// self is the player as the others at the board see them. It is zero if there can be no others.
	self guest
	// intent names the records that a move will read, so that they can be prefetched.
	intent ledger.Intent
}

// formatID writes an id as text, since JavaScript's numbers cannot hold it.
func formatID(id store.GameID) string { return strconv.FormatUint(uint64(id), 36) }

// parseID is the inverse of formatID. It returns zero for invalid text.
func parseID(name string) store.GameID {
	if id, err := strconv.ParseUint(name, 36, 63); err == nil {
		return store.GameID(id)
	}
	return 0
}

func intentOf(in *store.Chat, place store.Place, player store.PlayerID, game store.GameID) ledger.Intent {
	return ledger.Intent{Place: place, Server: in.Server, Private: in.Private, Player: player, Game: game}
}

// A player is the holder of a pass, in a transaction. Only they see the page, so it uses their
// language even for a chat's game.
type player struct {
	views.Speaker
	actor ledger.Actor
}

func playerAt(bot swipe.Bot, tx *ledger.Tx, pass swipe.Pass, place store.Place) (player, error) {
	a, err := pass.ActorAt(tx, place)
	platform := bot.PlatformOf(place.Chat)
	if err != nil || platform == nil {
		return player{}, cmp.Or(err, chat.ErrUnproven)
	}
	return player{platform.SpeakTo(tx, a.Player, a.Chat), a}, nil
}

// find returns a pass's player, acting in the game's place, and the pass's game or the game that has replaced it. If the
// game is gone, the refusal says why. If the pass names no game, both the game and the refusal are nil.
func find(bot swipe.Bot, tx *ledger.Tx, pass swipe.Pass) (player, *store.Game, *refuse.Refusal, error) {
	if g := tx.Game(pass.Game); g != nil && g.Owner == pass.Player {
		pass = pass.For(g) // its owner may have taken it elsewhere, or made it their own
	}
	p, err := playerAt(bot, tx, pass, pass.Place)
	if err != nil || pass.Game == 0 {
		return p, nil, nil, err
	}
	g, r := play.Current(tx, p.actor, pass.Kind, pass.Game)
	return p, g, r, nil
}

// A reader computes the sights of one game, in one transaction.
type reader struct {
	bot swipe.Bot
	tx  *ledger.Tx
	// captions, if set, caches captions between sights. A caption is the same for everyone who reads one language, and a
	// finished game's caption is costly because it reads leaderboards.
	captions map[captionKey]views.Caption
}

type captionKey struct {
	game     store.GameID
	language string
}

func (r reader) sightOf(pass swipe.Pass) sight {
	p, g, refusal, err := find(r.bot, r.tx, pass)
	if err != nil {
		return sight{err: err}
	}
	seen := sight{pass: pass.For(g), voice: p.Voice, theme: p.Preferences().Theme, game: g}
	if refusal != nil {
		seen.excuse = p.Refusal(refusal)
	}
	if g == nil {
		return seen
	}
	seen.state, seen.intent = r.stateOf(p, g, pass.Home), intentOf(p.In, g.Place, pass.Player, g.ID)
	if g.Terms().Communal && !p.In.Private {
		seen.self = guest{ID: pass.Player, Name: p.NameOf(pass.Player)}
		if mover := play.LastMover(r.tx, g); mover != pass.Player && play.ModeOf(r.tx, g, p.In) != store.Voting {
			seen.mover = p.NameOf(mover)
		}
	}
	return seen
}

func (r reader) stateOf(p player, g *store.Game, home store.Place) state {
	g = contest.AsShown(r.tx, g)
	tx, a, key := r.tx, p.actor, captionKey{g.ID, p.Voice.Language()}
	caption, known := r.captions[key]
	if !known {
		caption = views.CaptionOf(p.Speaker, g)
	}
	if r.captions != nil {
		r.captions[key] = caption
	}
	st := state{
		Game: formatID(g.ID), Revision: g.Revision, Deal: dealOf(g),
		Board: g.Position.Board, Score: g.Position.Score, Moves: g.Position.Moves,
		Capped: g.Rules == engine.Capped, Won: g.HasWon(), Best: ranking.ScoreToBeat(a, g),
		Title: caption.Title, Status: caption.Status, Notes: caption.Lines,
		Assist: play.AllowsHelp(tx, g, a.Chat), Renew: g.Terms().Restartable,
		Vote: voteIn(tx, a, g),
	}
	switch play.ModeOf(tx, g, a.Chat) {
	case store.FreeForAll: // the page may play ahead freely
	case store.Voting:
		st.Ahead = new(0)
	case store.TakeTurns:
		st.Ahead = new(1)
		if play.LastMover(tx, g) == a.Player.ID {
			st.Ahead = new(0)
		}
	}
	if g.HasEnded() && !g.Terms().Timed { // a race shows its own result
		st.Notes, st.Result = nil, &result{Lines: caption.Lines, Share: caption.Boast, Reviewable: play.MayReplay(tx, a, g) == nil}
		if !st.Renew {
			st.Result.Next = new(linkOf(views.Shortcut{Button: views.NextStep(p.Speaker, g, cmp.Or(tx.Chat(home.Chat), a.Chat))}))
		}
	}
	return st
}

// stepsSince returns the steps of the sight's game after the given number of moves. Most often those are just the
// session's own steps, which the caller passes as made.
func (seen sight) stepsSince(moves int, made []engine.Step) (steps []step) {
	fresh := seen.game.Position.Moves - moves
	if fresh <= 0 {
		return nil
	}
	if fresh != len(made) {
		made = newestSteps(seen.game, fresh)
	}
	for _, m := range made {
		steps = append(steps, stepOf(m))
	}
	steps[len(steps)-1].By = seen.mover
	return steps
}

// newestSteps returns the game's last n steps, or fewer if its record does not go back that far.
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

// voteIn returns the state of the game's vote, or nil if no round of voting is open.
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
