package bot

import (
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// standings shows how a day's puzzle went in the viewer's group, or, in a private chat, for all players.
func (s speaker) standings(day store.Day) chat.View {
	c := s.in
	lines := s.rankLines(s.tx.Entries(c, games.Standings(day, c), 0, pageLength))
	if len(lines) == 0 {
		lines = append(lines, s.say("daily.nobody"))
	}
	if streak := games.StreakOn(c.Streak, s.tx.Today()); streak > 0 {
		lines = append(lines, "", s.say("daily.group_streak", words.Number("Count", streak)))
	}
	return chat.View{Title: s.say("daily.title", dateOf(day)), Text: strings.Join(lines, "\n"), Buttons: s.playDaily(c)}
}

func (t *turn) pressStandings(button.Data) delivery.Answer {
	return t.afterCommit(func() delivery.Answer {
		view := t.standings(t.tx.Today())
		view.Private, view.Buttons = true, nil
		return delivery.Reply{View: view}
	})
}

func (a *announcement) summary() *delivery.Announcement {
	return a.post(a.standings(a.change.Day))
}

func (t *turn) share(g *store.Game) delivery.Answer {
	switch place, r := t.tx.Share(t.actor, g); {
	case r != nil:
		return t.refuse(r)
	case place != t.actor.Place():
		return t.tell("daily.shared")
	}
	return nil
}

// sharedResult shows no tile's place and no move.
func (a *announcement) sharedResult() *delivery.Announcement {
	g := a.tx.Game(a.change.Game)
	if g == nil {
		return nil
	}
	top := g.Position.Board.Top()
	result := a.say("daily.result", words.Text("Name", a.name(g.Owner)), words.Number("Score", g.Position.Score), tileOf(top))
	return a.post(chat.View{
		Title:   a.say("daily.title", dateOf(g.Day)),
		Text:    strings.Join([]string{result, ladder(top), a.dailyResult(g)}, "\n"),
		Buttons: a.playDaily(a.in),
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
