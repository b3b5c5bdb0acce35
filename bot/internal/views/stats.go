package views

import (
	"strings"
	"unicode/utf8"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// longestCaption is the most text that fits beside a picture and a title.
const longestCaption = 900

// Stats shows a player's statistics under the given name, and in a group those of its shared games.
func Stats(s Speaker, p *store.Player, name string) chat.Draft {
	text := playerStats(s, p)
	if !s.In.Private && s.In.Tally.Games > 0 {
		text = append(append(text, "", s.Say("stats.chat")), tallyLines(s, s.In.Tally)...)
		if m := s.Tx.Member(s.In.ID, p.ID); m != nil && m.Moves > 0 {
			text = append(text, s.Say("board.credit", words.Text("Name", name), words.Number("Count", m.Moves), words.Number("Points", m.Points)))
		}
	}
	d := chat.Draft{View: chat.View{Title: s.Say("stats.title", words.Text("Name", name)), Text: lines(text...)}}
	description, theme := s.Say("stats.chart"), s.Theme()
	caption := lines(d.Text, "", description)
	if len(p.RecentScores) > 0 && s.In.NoPictures == "" && utf8.RuneCountInString(caption) <= longestCaption {
		d.Text = caption
		d.Picture = func() *chat.File {
			return &chat.File{Kind: chat.Picture, Name: "stats.png", Description: description, Data: s.Renderer.Stats(theme, p.RecentScores, p.TopTiles)}
		}
	}
	return d
}

func playerStats(s Speaker, p *store.Player) []string {
	text := tallyLines(s, p.Tally)
	if p.Tally.Games == 0 {
		text = append(text, s.Say("stats.none"))
	}
	if skill, reviewed := ranking.MeanSkill(p); reviewed > 0 {
		text = append(text, s.Say("stats.skill", words.Number("Skill", skill), words.Number("Count", reviewed)))
	}
	if streak := p.Daily.Streak; streak.Best > 0 {
		text = append(text, s.Say("stats.daily", words.Number("Streak", ranking.StreakOn(streak, s.Tx.Today())), words.Number("Best", streak.Best)))
	}
	var dailies []string
	for _, r := range p.Daily.Results {
		dailies = append(dailies, s.Voice.Figure(r.Score))
	}
	if len(dailies) > 0 {
		text = append(text, s.Say("stats.dailies", words.Text("Scores", strings.Join(dailies, " · "))))
	}
	if p.Duels != (store.DuelTally{}) {
		text = append(text, s.Say("stats.duels", duelTally(p.Duels)...))
	}
	return text
}

// tallyLines give the totals, and then the best of each size and class.
func tallyLines(s Speaker, tally store.Tally) []string {
	text := []string{s.Say("stats.totals", words.Number("Games", tally.Games), words.Number("Moves", tally.Moves))}
	for _, r := range tally.Records {
		line := s.Say("stats.best", words.Number("Size", r.Size), words.Number("Score", r.Score), tile(r.Tile))
		switch r.Class {
		case store.CappedClass:
			line += " · " + s.Say("class.capped")
		case store.AssistedClass:
			line += " · " + s.Say("class.assisted")
		}
		if r.Wins > 0 {
			line += " · " + s.Say("stats.wins", words.Number("Wins", r.Wins))
		}
		text = append(text, line)
	}
	return text
}
