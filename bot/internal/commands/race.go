package commands

import (
	"strconv"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func roundsOption() chat.Option {
	o := chat.Option{Name: "rounds", Kind: chat.NumberOption}
	for n := 1; n <= contest.MostRounds; n++ {
		o.Choices = append(o.Choices, strconv.Itoa(n))
	}
	return o
}

// typeRace opens a race. Its card is posted by a job, so the command's own answer is at most a notice.
func typeRace(t *turn) delivery.Answer {
	var rounds option[int]
	for _, word := range t.vocabulary.Words(t.event.Args) {
		unit := strings.TrimLeft(word.Meaning, "0123456789") // Chinese puts no space after a number
		n, _ := strconv.Atoi(strings.TrimSuffix(word.Meaning, unit))
		isNumber := (unit == "" || t.vocabulary[unit] == "rounds") && n >= 1 && n <= contest.MostRounds
		if word.Meaning != "rounds" && (!isNumber || !rounds.set(n)) {
			return t.tell("race.bad_option", views.Word(word.Typed))
		}
	}
	existed := contest.RaceIn(t.Tx, t.actor.Place()) != nil
	switch m, r := contest.OpenRace(t.Tx, t.actor, rounds.or(contest.UsualRounds)); {
	case r != nil:
		return t.refuse(r)
	case t.event.Responder == nil && rounds.or(m.Race.Rounds) == m.Race.Rounds:
		return nil
	case existed:
		return t.tell("race.exists")
	}
	return t.tell("race.opened")
}

// onRace returns the handler of a button that acts on the race which its data names.
func onRace(act func(*turn, *store.Match) delivery.Answer) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		m, r := contest.RaceFor(t.Tx, t.actor, store.MatchID(d.ID))
		if r != nil {
			return t.refuse(r)
		}
		return act(t, m)
	}
}

// pressedBoard returns the player's game in a race if they pressed a button of its board, and else nil.
func pressedBoard(t *turn, m *store.Match) *store.Game {
	if side := m.SideOf(t.actor.Player.ID); side != nil {
		if g := t.Tx.Game(side.Game); g != nil && delivery.Shows(t.event.Message, g, t.In) {
			return g
		}
	}
	return nil
}

// raceButton returns the handler for a race action that needs no answer, since the card and the boards show its result.
func raceButton(act func(*ledger.Tx, ledger.Actor, *store.Match) *refuse.Refusal) buttonHandler {
	return onRace(func(t *turn, m *store.Match) delivery.Answer {
		g := pressedBoard(t, m)
		switch r := act(t.Tx, t.actor, m); {
		case r != nil:
			return t.refuse(r)
		case g != nil:
			return delivery.Board{Game: g}
		}
		return nil
	})
}

// pressJoin joins a race in its own chat, or with its signature from the private chat.
func pressJoin(t *turn, d button.Data) delivery.Answer {
	if m := t.Tx.Match(store.MatchID(d.ID)); m != nil && t.In.Private && d.Arg == t.RaceSignature(m.ID) {
		return asMember(joinRace)(t, m)
	}
	return onRace(asMember(joinRace))(t, d)
}

// asMember returns a handler that acts only for a member of the race's group.
func asMember(act func(*turn, *store.Match) delivery.Answer) func(*turn, *store.Match) delivery.Answer {
	return func(t *turn, m *store.Match) delivery.Answer {
		if r := contest.MustBeInGroupOf(t.Tx, t.actor, m, t.memberCheck()); r != nil {
			return t.refuse(r)
		}
		return act(t, m)
	}
}

func canShowBoard(t *turn) bool { return t.actor.InApp || t.canReplyPrivately() }

func joinRace(t *turn, m *store.Match) delivery.Answer {
	if !canShowBoard(t) {
		return t.inPrivate(views.LinkRace, ledger.FormatID(m.ID), t.RaceSignature(m.ID))
	}
	onBoard := pressedBoard(t, m) != nil
	g, r := contest.JoinRace(t.Tx, t.actor, m)
	if r != nil {
		return t.refuse(r)
	}
	return delivery.Board{Game: g, Repost: !onBoard}
}

// followRaceLink joins a race from the private chat.
func followRaceLink(t *turn, link string) delivery.Answer {
	id, signature, _ := strings.Cut(link, "-")
	return pressJoin(t, button.Data{ID: uint64(ledger.ParseID[store.MatchID](id)), Arg: signature})
}

// raceAgain opens a new race like the old one. The player also joins it, if their board can be shown here.
func raceAgain(t *turn, old *store.Match) delivery.Answer {
	m, r := contest.RaceAgain(t.Tx, t.actor, old)
	switch {
	case r != nil:
		return t.refuse(r)
	case !canShowBoard(t):
		return t.tell("race.opened")
	}
	return joinRace(t, m)
}

func callOff(c play.Consent) buttonHandler {
	return onRace(func(t *turn, m *store.Match) delivery.Answer {
		switch r := contest.CallOffRace(t.Tx, t.actor, m, c); {
		case r == nil && c.Given:
			return t.conclude("race.called_off")
		case r == nil:
			return nil
		case r.Question:
			yes := button.Data{Action: button.CallOffYes, ID: uint64(m.ID)}
			return reply(t.Confirmation(t.Refusal(r), t.Say("call_off.ask_yes"), yes), t.slot("question"))
		default:
			return t.refuse(r)
		}
	})
}

func giveUp(t *turn, g *store.Game) delivery.Answer {
	r := contest.GiveUp(t.Tx, t.actor, g)
	if r != nil && !g.Terms().Timed {
		return t.refuse(r)
	}
	return raceBoard(t, g, r)
}

// raceBoard answers a press on a racer's board with that board, even if the press was refused. Players are
// still pressing when a round ends, and on Discord a notice for each press would push the board off the screen.
func raceBoard(t *turn, g *store.Game, r *refuse.Refusal) delivery.Answer {
	board := delivery.Board{Game: g}
	if r != nil {
		board.InterimNotice = t.Refusal(r)
	}
	return board
}

func raceCard(p *views.Platform, tx *ledger.Tx, job ledger.Job) *delivery.Announcement {
	find := func(tx *ledger.Tx) (*store.Card, func()) {
		m := tx.Match(job.Match)
		if m == nil {
			return nil, nil
		}
		return &m.Race.Card, func() { tx.Check(tx.DB.PutMatch(m)) }
	}
	return delivery.Card(tx, job, find, func(in *store.Chat) (chat.View, words.Voice) {
		s := p.SpeakIn(tx, in)
		return views.RaceCard(s, tx.Match(job.Match)), s.Voice
	})
}
