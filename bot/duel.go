package bot

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// onDuel makes a button of what a duel's two players can do to it.
func onDuel(act func(*turn, *store.Duel) delivery.Answer) buttonHandler {
	return func(t *turn, data button.Data) delivery.Answer {
		d, r := t.tx.DuelFor(t.actor, store.DuelID(data.ID))
		if r != nil {
			return t.refuse(r)
		}
		return act(t, d)
	}
}

func duelData(action button.Action, d *store.Duel) button.Data {
	return button.Data{Action: action, ID: uint64(d.ID)}
}

func (t *turn) typeDuel() delivery.Answer {
	who, rest, refusal := t.target()
	if refusal != nil {
		return refusal
	}
	var size *int
	for _, word := range rest {
		if n, ok := typed.Size(word.Meaning); !ok || !once(&size, n) {
			return t.tell("duel.bad_option", quoted(word.Typed))
		}
	}
	switch unfinished, none := t.tx.UnfinishedDuel(t.actor); {
	case who != nil && who.id == "":
		return t.tell("duel.bot")
	case who != nil:
	case size == nil && none == nil:
		return t.openDuel(unfinished)
	case size == nil && !games.IsGroup(t.in):
		return t.refuse(none)
	default:
		who = &person{}
	}
	d, r := t.tx.Challenge(t.actor, who.id, or(size, 0))
	return t.showChallenge(d, r, *who)
}

func (t *turn) rematch(d *store.Duel) delivery.Answer {
	d, r := t.tx.Rematch(t.actor, d)
	return t.showChallenge(d, r, person{})
}

// showChallenge posts a duel's offer here. It takes the person who was named, since they may have no record.
func (t *turn) showChallenge(d *store.Duel, r *games.Refusal, named person) delivery.Answer {
	switch {
	case r.Is(games.DuelUnderWay):
		return t.afterNotice(t.refusal(r), t.openDuel(d))
	case r != nil:
		return t.refuse(r)
	}
	s := t.platform.speakIn(t.tx, t.in)
	name, size := words.Text("Name", s.name(d.Challenger.Player)), words.Text("Size", square(games.SizeOf(d)))
	view, decline := chat.View{Text: s.say("duel.open", name, size)}, "button.withdraw"
	if !d.Open {
		if named.id != d.Opponent.Player {
			named.User = s.user(d.Opponent.Player)
		}
		// Only the first posting notifies, or asking again would be a way to pester someone.
		view.Text, decline = s.say("duel.challenge", name, size, words.Text("Other", chat.MentionMark)), "button.decline"
		view.Mention, view.Notify = &named.User, d.Message == ""
	}
	view.Buttons = [][]chat.Button{{
		{Label: s.say("button.accept"), Data: duelData(button.Accept, d).String(), Style: chat.Success},
		{Label: s.say(decline), Data: duelData(button.Decline, d).String()},
	}}
	id, here := d.ID, t.actor.Place()
	return delivery.Reply{View: view, Slot: "challenge " + linkTo(id), Sent: func(tx *games.Tx, m chat.MessageID) {
		tx.NoteChallenge(id, here, string(m))
	}}
}

// afterNotice puts a line before a board or a reply.
func (t *turn) afterNotice(notice string, answer delivery.Answer) delivery.Answer {
	switch a := answer.(type) {
	case delivery.Board:
		a.After = delivery.Notice(notice)
		return a
	case delivery.Reply:
		a.Text = notice + "\n" + a.Text
		return a
	}
	return answer
}

// challengeLapsed takes the buttons off a challenge that nobody has answered.
func (a *announcement) challengeLapsed() *delivery.Announcement {
	d := a.tx.Duel(a.change.Duel)
	if d == nil || d.Message == "" {
		return nil
	}
	out := a.post(chat.View{Text: a.say("duel.lapsed")})
	out.Replaces = chat.MessageID(d.Message)
	return out
}

// refuseAnswer also takes the buttons off a challenge that is no longer open.
func (t *turn) refuseAnswer(r *games.Refusal) delivery.Answer {
	if r.Is(games.DuelGone) {
		return delivery.Revision{Text: t.platform.speakIn(t.tx, t.in).refusal(r)}
	}
	return t.refuse(r)
}

func (t *turn) accept(d *store.Duel) delivery.Answer {
	if r := t.tx.Accept(t.actor, d); r != nil {
		return t.refuseAnswer(r)
	}
	card := delivery.Revision(t.platform.speakIn(t.tx, t.in).duelCard(d))
	if !t.canReplyPrivately() {
		return card
	}
	g, _ := t.tx.OpenDuel(t.actor, d) // it has just been dealt
	return delivery.Board{Game: g, Anew: true, After: card}
}

// challengeAccepted tells the challenger, whom a changed message would not reach.
func (a *announcement) challengeAccepted() *delivery.Announcement {
	d := a.tx.Duel(a.change.Duel)
	if d == nil || d.State != store.DuelPlaying {
		return nil
	}
	return a.post(chat.View{
		Text:    a.say("duel.taken_up", words.Text("Name", chat.MentionMark), words.Text("Other", a.name(d.Opponent.Player))),
		Mention: new(a.user(d.Challenger.Player)),
		Buttons: a.duelCard(d).Buttons,
	})
}

// duelCard is the message from which both players open their boards.
func (s speaker) duelCard(d *store.Duel) chat.View {
	open := s.platform.privateButton(s.say("button.open_duel"), duelData(button.OpenDuel, d), linkDuel, linkTo(d.ID))
	card := chat.View{Text: s.say("duel.under_way"), Buttons: [][]chat.Button{{open}}}
	if d.Place.Chat == s.in.ID { // the names stay in the duel's own chat
		card.Title = s.duelTitle(d)
	}
	return card
}

func (t *turn) decline(d *store.Duel) delivery.Answer {
	withdrawn, r := t.tx.Decline(t.actor, d)
	if r != nil {
		return t.refuseAnswer(r)
	}
	s, key := t.platform.speakIn(t.tx, t.actor.Chat), "duel.declined"
	if withdrawn {
		key = "duel.withdrawn"
	}
	return delivery.Revision{Text: s.say(key, words.Text("Name", s.name(t.actor.Player.ID)))}
}

func (t *turn) openDuel(d *store.Duel) delivery.Answer {
	if !t.canReplyPrivately() {
		return delivery.Reply{View: t.duelCard(d), Slot: t.slot("duel")}
	}
	return t.open(t.tx.OpenDuel(t.actor, d))
}
