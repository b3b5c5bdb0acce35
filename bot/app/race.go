package app

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// How a session shows the race that its pass names. A racer's own board is a game like any other, so a swipe never waits for the race.

// While a round runs, a page gets only a few boards, with short names. That bounds its traffic whatever the number of racers.
const (
	boardsForRacer    = 5
	boardsForOnlooker = 8
	shortName         = 12
)

// A follower is one session on a race's feed.
type follower struct {
	id   store.MatchID
	stop func()
	// newest is all that the feed's goroutine touches.
	newest atomic.Pointer[contest.RaceState]
	// sent is what the page has, as of that version of the match. It is nil until the player's access has been checked.
	sent    *race
	version uint64
	// names has those of the sides that were shown at that version. Making one safe to show costs more than the rest of its row.
	names map[int]string
}

// follow puts the session on the feed of a race, or of none.
func (s *session) follow(id store.MatchID) {
	if s.follower != nil && s.follower.id != id {
		s.follower.stop()
		s.follower = nil
	}
	if s.follower == nil && id != 0 {
		f := &follower{id: id}
		f.stop = s.bot.Games.FollowRace(id, func(state *contest.RaceState) {
			f.newest.Store(state)
			nudge(s.raced)
		})
		s.follower = f
	}
}

// openRace makes a race the session's. With no name it is that of the player's Home. If there is none, they open one and join it.
func (s *session) openRace(ctx context.Context, name string) (message, error) {
	id, excuse := store.MatchID(parseID(name)), ""
	if name == "" {
		err := s.bot.Games.Update(ctx, s.atHome(func(p player) {
			m, r := contest.FindOrHostRace(p.Tx, p.actor)
			excuse = ""
			if r != nil {
				excuse = p.Refusal(r)
			} else {
				id = m.ID
			}
		}))
		if err != nil || excuse != "" {
			return message{Notice: excuse}, err
		}
	}
	return s.read(ctx, s.shown.pass.Watching(id), nil, nil)
}

// addRace adds the session's race to a message, if the player may see it, and else takes them off it. It reads the state if that is nil.
func (s *session) addRace(ctx context.Context, m message, state *contest.RaceState) (message, error) {
	f, pass := s.follower, s.shown.pass
	var shown race
	var excuse string
	var own store.GameID
	err := s.bot.Games.View(ctx, func(tx *ledger.Tx) {
		p, match, r, err := findRace(s.bot, tx, pass)
		switch {
		case err != nil:
			tx.Check(err)
		case r != nil:
			excuse = p.Refusal(r)
		default:
			if state == nil {
				state = contest.StateOf(tx, match)
			}
			shown, own = raceOf(p, state), cmp.Or(match.SideOf(s.player), &store.Side{}).Game
		}
	})
	switch {
	case err != nil:
		return m, err
	case excuse != "":
		m.Notice = excuse
		return s.readInstead(ctx, m, pass.Watching(0))
	case own != 0 && own != pass.Game: // they may have joined in the chat
		pass.Game = own
		return s.readInstead(ctx, m, pass)
	}
	f.sent, f.version, f.names = &shown, state.Match.Race.Card.Version, map[int]string{}
	shown.Racers, shown.Left = f.racersOf(state, s.player, s.shown.voice), millisecondsLeft(state, s.bot.Games.Now())
	m.Race = f.sent
	return m, nil
}

// readInstead is read in place of a message that was not sent. It keeps what the session takes the page to know by now.
func (s *session) readInstead(ctx context.Context, unsent message, pass swipe.Pass) (message, error) {
	m, err := s.read(ctx, pass, nil, nil)
	m.Look, m.Notice = cmp.Or(m.Look, unsent.Look), cmp.Or(m.Notice, unsent.Notice)
	return m, err
}

// findRace returns a pass's race, if it is that of the player's Home or they have a side in it, and they are still in its group.
func findRace(bot swipe.Bot, tx *ledger.Tx, pass swipe.Pass) (player, *store.Match, *refuse.Refusal, error) {
	place := pass.Home
	if m := tx.Match(pass.Race); m != nil && m.SideOf(pass.Player) != nil && tx.Chat(m.Place.Chat) != nil {
		place = m.Place
	}
	p, err := playerAt(bot, tx, pass, place)
	if err != nil {
		return p, nil, nil, err
	}
	m, r := contest.RaceFor(tx, p.actor, pass.Race)
	return p, m, r, nil
}

// tellRace sends what the feed has read. Moves alone cost no further read. Any other change, of which
// a round has one every ten seconds, has the player's access checked again.
func (s *session) tellRace(ctx context.Context) error {
	f := s.follower
	if f == nil || f.newest.Load() == nil {
		return nil
	}
	state := f.newest.Load()
	switch version := state.Match.Race.Card.Version; {
	case f.sent == nil || version > f.version:
		m, err := s.addRace(ctx, message{}, state)
		if err == nil {
			s.page.write(m)
		}
		return err
	case version == f.version:
		if racers := f.racersOf(state, s.player, s.shown.voice); !slices.Equal(racers, f.sent.Racers) {
			f.sent.Racers, f.sent.Left = racers, millisecondsLeft(state, s.bot.Games.Now())
			s.page.write(message{Race: f.sent})
		}
	}
	return nil
}

func millisecondsLeft(state *contest.RaceState, now time.Time) int64 {
	return max(0, state.Deadline.Sub(now).Milliseconds())
}

// raceOf returns all of a race that no move changes.
func raceOf(p player, state *contest.RaceState) race {
	screen, own := views.RaceScreen(p.Speaker, state), state.RacerOf(p.actor.Player.ID)
	r := race{
		ID: formatID(store.GameID(state.Match.ID)), Phase: state.Phase, Title: screen.Title, Text: screen.Text,
		Length: contest.RoundLength.Milliseconds(), Count: len(state.Racers), Joined: own != nil && !own.Left,
	}
	for _, b := range slices.Concat(screen.Buttons...) {
		r.Buttons = append(r.Buttons, linkOf(views.Shortcut{Button: b}))
	}
	return r
}

// racersOf returns the rows that a player is shown: everyone, or in a round the leaders and the player's neighbours.
func (f *follower) racersOf(state *contest.RaceState, id store.PlayerID, voice words.Voice) []racer {
	chosen, nameLimit := state.Racers, views.MaxNameLength
	if state.Phase == contest.InRound {
		chosen, nameLimit = leadersAndNeighbours(chosen, id), shortName
	}
	rows := make([]racer, len(chosen))
	for i, r := range chosen {
		if f.names[r.Side] == "" {
			f.names[r.Side] = views.RacerName(voice, r, nameLimit)
		}
		rows[i] = racer{
			Side: r.Side, Name: f.names[r.Side], Place: r.Place, You: r.Player == id, Gone: r.Left,
			Board: r.Position.Board, Best: r.RoundBest, Points: r.Points,
		}
		if state.Phase == contest.Finished {
			rows[i].Best = r.Best
		}
	}
	return rows
}

func leadersAndNeighbours(all []contest.Racer, id store.PlayerID) []contest.Racer {
	const around = 3 // the player, and one on each side
	own := slices.IndexFunc(all, func(r contest.Racer) bool { return r.Player == id && !r.Left })
	if own < 0 {
		return all[:min(len(all), boardsForOnlooker)]
	}
	end := min(len(all), max(own+2, boardsForRacer))
	if end <= boardsForRacer {
		return all[:end]
	}
	return slices.Concat(all[:boardsForRacer-around], all[end-around:end])
}

// dealOf names the game of its series that a racer's record holds. It is empty outside a round, and for any other kind of game.
func dealOf(g *store.Game) string {
	if g.Series.Deal == 0 {
		return ""
	}
	return strconv.Itoa(g.Series.Deal) + "." + strconv.Itoa(g.Series.Progress.Games)
}
