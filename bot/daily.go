package bot

import (
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coaching"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (t *turn) typeDaily() delivery.Answer {
	t.tx.Enrol(t.actor)
	// Where the board cannot open in private, the card's button leads there.
	if cardIsHere := games.IsGroup(t.in) && t.tx.AskForCard(t.actor); cardIsHere && !t.canReplyPrivately() {
		return nil
	}
	return t.openDaily()
}

// pressDaily opens today's puzzle, or the player's earlier attempt.
func (t *turn) pressDaily(d button.Data) delivery.Answer {
	switch {
	case d.ID == 0:
		t.tx.Enrol(t.actor)
		return t.openDaily()
	case !t.canReplyPrivately():
		return t.tell("game.gone")
	}
	return t.open(t.tx.EarlierDaily(t.actor, store.GameID(d.ID)))
}

func (t *turn) openDaily() delivery.Answer {
	if !t.canReplyPrivately() {
		return delivery.Reply{View: chat.View{Text: t.say("private.open"), Buttons: [][]chat.Button{{t.dailyButton()}}}, Slot: "daily"}
	}
	return t.open(t.tx.Daily(t.actor))
}

// open answers with a game in a new message, or with why there is none.
func (t *turn) open(g *store.Game, r *games.Refusal) delivery.Answer {
	if r != nil {
		return t.refuse(r)
	}
	return delivery.Board{Game: g, Anew: true}
}

// dailyButton lets anyone in the chat open their own attempt, and enters them in its standings.
func (s speaker) dailyButton() chat.Button {
	b := chat.Button{Label: s.say("button.daily"), Data: button.Data{Action: button.Daily}.String(), Style: chat.Primary}
	if games.IsGroup(s.in) {
		_, address, _ := strings.Cut(string(s.in.ID), ":")
		b = s.platform.privateButton(b.Label, button.Data{Action: button.Daily}, linkCard, s.platform.invitation(address)+address)
	}
	b.Emoji = "📅"
	return b
}

// invitation proves that a link came from a group's own button, and was not made up from its id.
func (p *platform) invitation(address string) string {
	return p.games.ShortMAC("invitation", p.Qualify(address))
}

func (t *turn) followCardLink(payload string) delivery.Answer {
	proof := len(t.platform.invitation(""))
	address := payload[min(proof, len(payload)):]
	return t.followDailyLink(address, payload == t.platform.invitation(address)+address)
}

// followDailyLink opens the puzzle for someone who comes from a group's button.
func (t *turn) followDailyLink(address string, invited bool) delivery.Answer {
	enrolled := address == "" || t.tx.EnrolFromAfar(t.actor, t.platform.chatID(address), invited)
	g, r := t.tx.Daily(t.actor)
	if r == nil && !enrolled {
		return delivery.Board{Game: g, Anew: true, After: t.tell("daily.join")}
	}
	return t.open(g, r)
}

func (v *boardView) dailyTitle() string { return v.say("daily.title", dateOf(v.game.Day)) }

// dailyLines says what the puzzle's terms are, or what came of it.
func (v *boardView) dailyLines() []string {
	switch g := v.game; {
	case v.ended:
		return append([]string{v.dailyResult(g)}, coaching.Daily(v.voice, g.Rating)...)
	case g.Day >= v.tx.Today():
		return []string{v.say("daily.terms")}
	case v.tx.KeepsStreak(g):
		return []string{v.say("daily.late")}
	}
	return []string{v.say("daily.too_late")}
}

// dailyResult gives the rank among all players, and says when that was unless the day is over.
func (s speaker) dailyResult(g *store.Game) string {
	streak := words.Number("Streak", games.StreakOn(s.tx.Player(g.Owner).Daily.Streak, s.tx.Today()))
	switch entry := s.tx.EntryOf(games.Standings(g.Day, nil), g.Owner); {
	case entry != nil && g.Day < s.tx.Today():
		return s.say("daily.ranked", words.Text("Place", s.place(entry)), streak)
	case entry != nil:
		return s.say("daily.ranked_so_far", words.Text("Place", s.place(entry)), s.timeNow("15:04 MST"), streak)
	case s.tx.FinishedInTime(g): // so long ago that the standings are gone
		return s.say("daily.streak", streak)
	}
	return s.say("daily.unranked", streak)
}

func (v *boardView) dailyButtons() [][]chat.Button {
	g, owner := v.game, v.tx.Player(v.game.Owner)
	first := []chat.Button{{Emoji: "🏆", Label: v.say("button.standings"), Data: button.Data{Action: button.Standings, Number: uint64(g.Day)}.String()}}
	second := []chat.Button{v.button("⚙️", "button.settings", button.Settings)}
	if v.ended {
		share := v.button("📣", "button.share", button.Share)
		share.Style = chat.Success
		first, second = append(first, share), v.studyRow()
		if !owner.Reminder {
			first = append(first, v.reminderButton(true))
		}
	}
	// The earlier attempt can be finished or studied, but its private board may be long gone.
	if earlier := owner.Daily.Earlier; owner.Daily.Game == g.ID && earlier != 0 && (v.ended || g.Position.Moves == 0) {
		second = append(second, chat.Button{Emoji: "📅", Label: v.say("button.earlier"), Data: button.Data{Action: button.Daily, ID: uint64(earlier)}.String()})
	}
	return [][]chat.Button{append(first, v.swipeButton()...), second}
}
