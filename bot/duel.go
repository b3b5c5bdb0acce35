package bot

import (
	"cmp"
	"strconv"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

const (
	// duelLife is how long a challenge stands, and then how long the players have.
	duelLife = 24 * time.Hour
	// openChallenges bounds the duels that one player has started and that have not ended.
	openChallenges = 5
)

// sides returns a player's side of a duel and the other one, or nil for an onlooker.
func sides(d *store.Duel, id store.PlayerID) (own, other *store.Side) {
	switch id {
	case "":
	case d.Challenger.Player:
		return &d.Challenger, &d.Opponent
	case d.Opponent.Player:
		return &d.Opponent, &d.Challenger
	}
	return nil, nil
}

func (l *ledger) openDuels(id store.PlayerID) (duels []*store.Duel) {
	ids, err := l.tx.OpenDuels(id)
	l.checkRead(err)
	for _, id := range ids {
		if d := l.duel(id); d != nil {
			duels = append(duels, d)
		}
	}
	return duels
}

// saveDuel also keeps the duel's timer.
func (l *ledger) saveDuel(d *store.Duel) {
	l.check(l.tx.PutDuel(d))
	if d.State == store.DuelOffered || d.State == store.DuelPlaying {
		l.check(l.tx.SetTimer(store.Timer{Kind: store.DuelTimer, Subject: subject(d.ID), Due: d.Expires, Place: d.Place}))
	} else {
		l.check(l.tx.CancelTimer(store.DuelTimer, subject(d.ID)))
	}
}

// onDuel makes a button of what a duel's two players can do to it.
func onDuel(act func(*turn, *store.Duel)) buttonHandler {
	return func(t *turn, data button.Data) {
		d := t.duel(store.DuelID(data.ID))
		if d == nil || d.Place.Chat != t.here.ID && !t.here.Private {
			t.tell("duel.gone")
		} else if own, _ := sides(d, t.player.ID); own == nil {
			t.tell("duel.not_yours")
		} else {
			act(t, d)
		}
	}
}

func (t *turn) typeDuel() {
	switch target := t.event.Target; {
	case target == nil:
		t.resumeDuel()
	case target.Bot || target.Anonymous:
		t.tell("duel.bot")
	case t.site.playerID(*target) == t.player.ID:
		t.tell("duel.self")
	case t.here.Private:
		t.tell("duel.private")
	default:
		t.challenge(t.site.playerID(*target), typed.Plain(target.Name, maxNameLength))
	}
}

// resumeDuel brings back a board that the player has yet to finish.
func (t *turn) resumeDuel() {
	for _, d := range t.openDuels(t.player.ID) {
		if own, _ := sides(d, t.player.ID); d.State == store.DuelPlaying && !own.Done {
			t.openDuel(d)
			return
		}
	}
	t.tell("duel.how")
}

// challenge offers a duel here, or shows again the offer that stands between the two.
func (t *turn) challenge(opponent store.PlayerID, name string) {
	started := 0
	for _, d := range t.openDuels(t.player.ID) {
		switch _, other := sides(d, t.player.ID); {
		case other.Player != opponent:
		case d.State == store.DuelOffered && d.Place.Chat == t.here.ID:
			if d.Opponent.Player != opponent {
				name = ""
			}
			t.postChallenge(d, name) // its first message may be far up, or deleted
			return
		default:
			t.tell("duel.exists")
			return
		}
		if d.Challenger.Player == t.player.ID {
			started++
		}
	}
	if started >= openChallenges {
		t.tell("duel.too_many")
		return
	}
	d := &store.Duel{
		ID: store.DuelID(newID(t.now)), Place: t.place, Expires: t.now.Add(duelLife),
		Challenger: store.Side{Player: t.player.ID}, Opponent: store.Side{Player: opponent},
	}
	for t.duel(d.ID) != nil {
		d.ID++
	}
	t.savePlayer(t.player)
	t.saveDuel(d)
	t.postChallenge(d, name)
}

// postChallenge posts a duel's offer here. It takes the opponent's name, since they may have no record.
func (t *turn) postChallenge(d *store.Duel, opponent string) {
	v := t.site.chatVoice(t.here)
	t.reply(chat.View{
		Text: v.Say("duel.challenge", words.Text("Name", nameIn(v, t.knownPlayer(d.Challenger.Player))),
			words.Text("Other", cmp.Or(opponent, nameIn(v, t.knownPlayer(d.Opponent.Player))))),
		Buttons: [][]chat.Button{{
			{Label: v.Say("button.accept"), Data: duelData(button.Accept, d), Style: chat.Success},
			{Label: v.Say("button.decline"), Data: duelData(button.Decline, d)},
		}},
	})
}

func duelData(action button.Action, d *store.Duel) string {
	return button.Data{Action: action, ID: uint64(d.ID)}.String()
}

// isOffered reports whether a challenge still waits for its answer, and tells the player if not.
func (t *turn) isOffered(d *store.Duel) bool {
	switch {
	case d.State == store.DuelPlaying:
		t.tell("duel.accepted")
	case d.State != store.DuelOffered || !t.now.Before(d.Expires):
		t.tell("duel.gone")
	default:
		return true
	}
	return false
}

func (t *turn) accept(d *store.Duel) {
	if !t.isOffered(d) {
		return
	}
	if d.Opponent.Player != t.player.ID {
		t.tell("duel.own_challenge")
		return
	}
	seed := randomSeed()
	for _, side := range []*store.Side{&d.Challenger, &d.Opponent} {
		g := t.deal(store.DuelGame, contestVariant(), seed)
		g.Owner, g.Duel, side.Game = side.Player, d.ID, g.ID
		t.saveGame(g)
		t.join(d.Place.Chat, side.Player, 0, 0)
	}
	d.State, d.Expires = store.DuelPlaying, t.now.Add(duelLife)
	t.savePlayer(t.player)
	t.saveDuel(d)
	t.revise(t.duelCard(t.site.chatVoice(t.here), d))
	if t.canWhisper() {
		t.openDuel(d)
	}
}

// duelCard is the message from which both players open their boards.
func (t *turn) duelCard(v words.Voice, d *store.Duel) chat.View {
	door := t.site.doorway(v.Say("button.open_duel"), duelData(button.OpenDuel, d), linkDuel, subject(d.ID))
	card := chat.View{Text: v.Say("duel.under_way"), Buttons: [][]chat.Button{{door}}}
	if d.Place.Chat == t.here.ID { // the names stay in the duel's own chat
		card.Title = t.duelTitle(v, d)
	}
	return card
}

// decline turns a challenge down, or withdraws it if the player made it.
func (t *turn) decline(d *store.Duel) {
	if !t.isOffered(d) {
		return
	}
	d.State = store.DuelDropped
	t.saveDuel(d)
	v, key := t.site.chatVoice(t.here), "duel.declined"
	if d.Challenger.Player == t.player.ID {
		key = "duel.withdrawn"
	}
	t.revise(chat.View{Text: v.Say(key, words.Text("Name", nameIn(v, t.player)))})
}

func (t *turn) followDuelLink(payload string) {
	id, _ := strconv.ParseUint(payload, 10, 63) // zero is no duel
	onDuel((*turn).openDuel)(t, button.Data{ID: id})
}

func (t *turn) openDuel(d *store.Duel) {
	own, _ := sides(d, t.player.ID)
	switch g := t.game(own.Game); {
	case g == nil:
		t.tell("duel.gone")
	case t.canWhisper():
		t.open(g)
	default:
		t.reply(t.duelCard(t.voice, d))
	}
}

func (t *turn) rematch(d *store.Duel) {
	switch _, other := sides(d, t.player.ID); {
	case d.State != store.DuelFinished || other.Player == "":
		t.tell("duel.gone")
	case t.here.Private:
		t.tell("duel.private")
	default:
		t.challenge(other.Player, "")
	}
}
