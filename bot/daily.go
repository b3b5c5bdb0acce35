package bot

import (
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (t *turn) daily() delivery.Answer {
	if t.tx.Enrol(t.actor); !t.canReplyPrivately() {
		return t.afterCommit(func() delivery.Answer { return delivery.Reply{View: t.standings(t.tx.Today())} })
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

// pressDaily opens today's puzzle, or the player's earlier attempt.
func (t *turn) pressDaily(d button.Data) delivery.Answer {
	switch {
	case d.ID == 0:
		return t.daily()
	case !t.canReplyPrivately():
		return t.tell("game.gone")
	}
	return t.open(t.tx.EarlierDaily(t.actor, store.GameID(d.ID)))
}

// playDaily is the button with which anyone in a group opens their own attempt.
func (s speaker) playDaily(c *store.Chat) [][]chat.Button {
	if c.Private {
		return nil
	}
	_, address, _ := strings.Cut(string(c.ID), ":")
	return [][]chat.Button{{s.platform.privateButton(s.say("button.daily"), button.Data{Action: button.Daily}, linkDaily, address)}}
}

// followDailyLink opens the puzzle for someone who comes from a group's button.
func (t *turn) followDailyLink(address string) delivery.Answer {
	enrolled := address == "" || t.tx.EnrolFromAfar(t.actor, t.platform.chatID(address))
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
		return []string{v.dailyResult(g)}
	case g.Day < v.tx.Today():
		return []string{v.say("daily.late")}
	}
	return []string{v.say("daily.terms")}
}

func (s speaker) dailyResult(g *store.Game) string {
	streak := words.Number("Streak", games.StreakOn(s.tx.Player(g.Owner).Daily.Streak, s.tx.Today()))
	switch entry := s.tx.EntryOf(games.Standings(g.Day, nil), g.Owner); {
	case entry != nil:
		return s.say("daily.ranked", words.Text("Place", s.place(entry)), streak)
	case games.FinishedInTime(g): // so long ago that the standings are gone
		return s.say("daily.streak", streak)
	}
	return s.say("daily.unranked", streak)
}

func (v *boardView) dailyButtons() (rows [][]chat.Button) {
	g := v.game
	if v.ended {
		share := v.button("📣", "button.share", button.Share)
		share.Style = chat.Success
		rows = [][]chat.Button{{share, v.button("🏆", "button.standings", button.Standings)}, v.studyRow()}
	} else {
		rows = v.arrows(filler("left"), filler("right"))
	}
	// The earlier attempt can be finished or studied, but its private board may be long gone.
	if daily := v.tx.Player(g.Owner).Daily; daily.Game == g.ID && daily.Earlier != 0 && (v.ended || g.Position.Moves == 0) {
		rows = append(rows, []chat.Button{{
			Emoji: "📅", Label: v.say("button.earlier"), Data: button.Data{Action: button.Daily, ID: uint64(daily.Earlier)}.String(),
		}})
	}
	return rows
}
