package bot

import (
	"cmp"
	"strconv"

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
	target := t.event.Target
	switch {
	case target == nil:
		d, r := t.tx.UnfinishedDuel(t.actor)
		if r != nil {
			return t.refuse(r)
		}
		return t.openDuel(d)
	case target.Bot || target.Anonymous:
		return t.tell("duel.bot")
	}
	d, r := t.tx.Challenge(t.actor, t.platform.playerID(*target))
	var name string
	if r == nil && d.Opponent.Player == t.platform.playerID(*target) {
		name = typed.Plain(cmp.Or(target.Nickname, target.Name), maxNameLength)
	}
	return t.showChallenge(d, r, name)
}

func (t *turn) rematch(d *store.Duel) delivery.Answer {
	d, r := t.tx.Rematch(t.actor, d)
	return t.showChallenge(d, r, "")
}

// showChallenge posts a duel's offer here. It takes the opponent's name, since they may have no record.
func (t *turn) showChallenge(d *store.Duel, r *games.Refusal, opponent string) delivery.Answer {
	if r != nil {
		return t.refuse(r)
	}
	s := t.platform.speakIn(t.tx, t.actor.Chat)
	return delivery.Reply{View: chat.View{
		Text: s.say("duel.challenge", words.Text("Name", s.name(d.Challenger.Player)), words.Text("Other", cmp.Or(opponent, s.name(d.Opponent.Player)))),
		Buttons: [][]chat.Button{{
			{Label: s.say("button.accept"), Data: duelData(button.Accept, d).String(), Style: chat.Success},
			{Label: s.say("button.decline"), Data: duelData(button.Decline, d).String()},
		}},
	}}
}

func (t *turn) accept(d *store.Duel) delivery.Answer {
	if r := t.tx.Accept(t.actor, d); r != nil {
		return t.refuse(r)
	}
	card := delivery.Revision(t.platform.speakIn(t.tx, t.actor.Chat).duelCard(d, t.actor.Chat))
	if !t.canReplyPrivately() {
		return card
	}
	g, _ := t.tx.OpenDuel(t.actor, d) // it has just been dealt
	return delivery.Board{Game: g, Anew: true, After: card}
}

// duelCard is the message from which both players open their boards.
func (s speaker) duelCard(d *store.Duel, in *store.Chat) chat.View {
	open := s.platform.privateButton(s.say("button.open_duel"), duelData(button.OpenDuel, d), linkDuel, strconv.FormatUint(uint64(d.ID), 10))
	card := chat.View{Text: s.say("duel.under_way"), Buttons: [][]chat.Button{{open}}}
	if d.Place.Chat == in.ID { // the names stay in the duel's own chat
		card.Title = s.duelTitle(d)
	}
	return card
}

func (t *turn) decline(d *store.Duel) delivery.Answer {
	withdrawn, r := t.tx.Decline(t.actor, d)
	if r != nil {
		return t.refuse(r)
	}
	s, key := t.platform.speakIn(t.tx, t.actor.Chat), "duel.declined"
	if withdrawn {
		key = "duel.withdrawn"
	}
	return delivery.Revision{Text: s.say(key, words.Text("Name", s.name(t.actor.Player.ID)))}
}

func (t *turn) openDuel(d *store.Duel) delivery.Answer {
	if !t.canReplyPrivately() {
		return delivery.Reply{View: t.duelCard(d, t.actor.Chat)}
	}
	return t.open(t.tx.OpenDuel(t.actor, d))
}
