package commands

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// onDuel returns the handler of a button that acts on the duel which its data names.
func onDuel(act func(*turn, *store.Match) delivery.Answer) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		m, r := contest.DuelFor(t.Tx, t.actor, store.MatchID(d.ID))
		if r != nil {
			return t.refuse(r)
		}
		return act(t, m)
	}
}

// typeDuel challenges the player whom the command names. With no argument it opens the player's
// unfinished duel if they have one, and else challenges whoever accepts first.
func typeDuel(t *turn) delivery.Answer {
	who, rest, refusal := readTarget(t)
	if refusal != nil {
		return refusal
	}
	var size option[int]
	for _, word := range rest {
		if n, ok := typed.Size(word.Meaning); !ok || !size.set(n) {
			return t.tell("duel.bad_option", views.Word(word.Typed))
		}
	}
	switch unfinished, none := contest.UnfinishedDuel(t.Tx, t.actor); {
	case who != nil && who.id == "":
		return t.tell("duel.bot")
	case who != nil:
	case !size.given && none == nil:
		return openDuel(t, unfinished)
	case !size.given && !t.In.IsGroup():
		return t.refuse(none)
	default:
		who = &person{}
	}
	m, r := contest.Challenge(t.Tx, t.actor, who.id, size.value)
	return showChallenge(t, m, r, *who)
}

func rematch(t *turn, m *store.Match) delivery.Answer {
	m, r := contest.Rematch(t.Tx, t.actor, m)
	return showChallenge(t, m, r, person{})
}

// showChallenge posts a challenge here. It takes the person who was named, since they may have no record.
func showChallenge(t *turn, m *store.Match, r *refuse.Refusal, named person) delivery.Answer {
	switch {
	case r.Is(refuse.DuelUnderWay):
		return withNotice(t.Refusal(r), openDuel(t, m))
	case r != nil && !r.Is(refuse.AlreadyChallenged):
		return t.refuse(r)
	}
	s := t.everyone()
	if opponent := m.Sides[1].Player; named.id != opponent {
		named.User = s.User(opponent)
	}
	answer := matchReply(t, m, views.Challenge(s, m, named.User))
	if r != nil {
		return withNotice(s.Refusal(r), answer)
	}
	return answer
}

// matchReply answers with a message that takes the place of the match's previous message.
func matchReply(t *turn, m *store.Match, v chat.View) delivery.Reply {
	answer := reply(v, "")
	if m.Place.Chat == t.In.ID {
		answer.Match = m.ID
	}
	if answer.Match == 0 || t.In.Visiting { // where the bot may not post, only a slot can remove a message
		answer.Slot = "match " + ledger.FormatID(m.ID)
	}
	return answer
}

// withNotice puts a line before a board or a reply.
func withNotice(notice string, answer delivery.Answer) delivery.Answer {
	switch a := answer.(type) {
	case delivery.Board:
		a.Preface = delivery.Notice(notice)
		return a
	case delivery.Reply:
		a.Text = notice + "\n" + a.Text
		return a
	}
	return answer
}

// refuseAnswer refuses to accept or decline a challenge. If the challenge is no longer open, its buttons are taken off,
// unless the message already says who declined it.
func refuseAnswer(t *turn, r *refuse.Refusal) delivery.Answer {
	if r.Is(refuse.DuelGone) && !t.Tx.Remembers(answeredKey(t)) {
		return delivery.Edit{Text: t.everyone().Refusal(r)}
	}
	return t.refuse(r)
}

func accept(t *turn, m *store.Match) delivery.Answer {
	if r := contest.Accept(t.Tx, t.actor, m); r != nil {
		return refuseAnswer(t, r)
	}
	var underWay delivery.Answer
	if !t.In.CanPost() || m.Message != string(t.event.Message) { // otherwise the announcement is about to replace the challenge
		underWay = delivery.Edit(views.DuelUnderWay(t.everyone(), m))
	}
	if !t.canReplyPrivately() {
		return underWay
	}
	g, _ := contest.OpenSide(t.Tx, t.actor, m) // it has just been dealt
	return delivery.Board{Game: g, Repost: true, Preface: underWay}
}

func decline(t *turn, m *store.Match) delivery.Answer {
	withdrawn, r := contest.Decline(t.Tx, t.actor, m)
	if r != nil {
		return refuseAnswer(t, r)
	}
	markAnswered(t)
	s, key := t.everyone(), "duel.declined"
	if withdrawn {
		key = "duel.withdrawn"
	}
	return delivery.Edit{Text: s.Say(key, words.Text("Name", s.NameOf(t.actor.Player.ID)))}
}

func openDuel(t *turn, m *store.Match) delivery.Answer {
	if !t.canReplyPrivately() {
		return matchReply(t, m, views.DuelUnderWay(t.Speaker, m))
	}
	return t.open(contest.OpenSide(t.Tx, t.actor, m))
}

func resign(t *turn, g *store.Game, c play.Consent) delivery.Answer {
	if r := contest.Resign(t.Tx, t.actor, g, c); r != nil {
		return askOrRefuse(t, r, g, c, button.Data{Action: button.ResignYes})
	}
	return t.conclude("resign.done")
}
