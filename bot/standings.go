package bot

import (
	"math/rand/v2"
	"strings"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// standings shows how a day's puzzle went in a group, or, in a private chat, in the whole installation.
func (t *turn) standings(v words.Voice, s *site, c *store.Chat, day store.Day) chat.View {
	group := c.ID
	if c.Private {
		group = ""
	}
	lines, _ := t.rankLines(v, c, dailyBoard(day, group), 0)
	if len(lines) == 0 {
		lines = append(lines, v.Say("daily.nobody"))
	}
	if streak := streakOn(c.Streak, t.today()); streak > 0 {
		lines = append(lines, "", v.Say("daily.group_streak", words.Number("Count", streak)))
	}
	return chat.View{Title: v.Say("daily.title", dateOf(day)), Text: strings.Join(lines, "\n"), Buttons: s.playDaily(v, c)}
}

// playDaily is the button with which anyone in a group opens their own attempt.
func (s *site) playDaily(v words.Voice, c *store.Chat) [][]chat.Button {
	if c.Private {
		return nil
	}
	return [][]chat.Button{{s.doorway(v.Say("button.daily"), button.Data{Action: button.Daily}.String(), s.bot.dailyLink(c)...)}}
}

func (t *turn) pressStandings(button.Data) {
	t.sequel = func() {
		view := t.standings(t.voice, t.site, t.here, t.today())
		view.Private, view.Buttons = true, nil
		t.reply(view)
	}
}

// share posts a result that shows no tile's place and no move. From a private chat it goes,
// once, to the group in which the puzzle was asked for; after that, there, to be passed on.
func (t *turn) share(g *store.Game) {
	if g.Kind != store.DailyGame || !g.Counted {
		t.tell("button.unknown")
		return
	}
	place := t.place
	if origin := t.player.Daily.Origin; t.here.Private && !g.Shared {
		if c := t.chat(origin.Chat); c != nil && !t.site.destination(c, "").shut {
			place, g.Shared = origin, true
			t.saveGame(g)
			t.tell("daily.shared")
		}
	}
	t.announce(place, func(v words.Voice, s *site) chat.View {
		top := g.Position.Board.Top()
		result := v.Say("daily.result", words.Text("Name", nameIn(v, t.player)), words.Number("Score", g.Position.Score), tileOf(top))
		return chat.View{
			Title:   v.Say("daily.title", dateOf(g.Day)),
			Text:    strings.Join([]string{result, ladder(top), t.dailyResult(v, g)}, "\n"),
			Buttons: s.playDaily(v, t.chat(place.Chat)),
		}
	})
}

// ladder shows how far up the tiles a game got, with a square for each from 4 to 1024.
func ladder(top engine.Tile) string {
	var squares strings.Builder
	for i, square := range []string{"🟨", "🟨", "🟧", "🟧", "🟥", "🟥", "🟪", "🟪", "🟦"} {
		if int(top) < i+2 {
			square = "⬜"
		}
		squares.WriteString(square)
	}
	return squares.String()
}

// summarySpread is the time after midnight over which the groups' summaries are spread,
// since Telegram allows a broadcast only about 30 messages a second.
const summarySpread = 10 * time.Minute

// scheduleSummary sets or cancels a group's timer for the coming midnight.
func (t *turn) scheduleSummary(c *store.Chat) {
	if !c.Summary {
		t.check(t.tx.CancelTimer(store.SummaryTimer, string(c.ID)))
		return
	}
	due := startOf(t.today() + 1).Add(rand.N(summarySpread))
	t.check(t.tx.SetTimer(store.Timer{
		Kind: store.SummaryTimer, Subject: string(c.ID), Due: due, Place: store.Place{Chat: c.ID, Topic: c.SummaryTopic},
	}))
}

// postSummary posts yesterday's standings. A day on which nobody played passes in silence.
func (t *turn) postSummary(c *store.Chat) {
	if c == nil || !c.Summary {
		return
	}
	t.scheduleSummary(c)
	yesterday := t.today() - 1
	ranks, err := t.tx.Ranks(dailyBoard(yesterday, c.ID), 0, 1)
	if t.checkRead(err); len(ranks) > 0 {
		t.announce(store.Place{Chat: c.ID, Topic: c.SummaryTopic}, func(v words.Voice, s *site) chat.View {
			return t.standings(v, s, c, yesterday)
		})
	}
}
