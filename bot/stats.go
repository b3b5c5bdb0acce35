package bot

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// longestCaption is the most text that fits beside a picture and a title.
const longestCaption = 900

func (t *turn) stats() {
	p := t.player
	if target := t.event.Target; target != nil && t.site.playerID(*target) != "" {
		other := *t.playerOf(t.site.playerID(*target))
		other.Name = cmp.Or(typed.Plain(target.Name, maxNameLength), other.Name)
		p = &other
	}
	lines := t.playerStats(p)
	if !t.here.Private && t.here.Tally.Games > 0 {
		lines = append(lines, "", t.say("stats.chat"))
		lines = append(lines, t.tallyLines(t.here.Tally)...)
		if m := t.member(t.here.ID, p.ID); m != nil && m.Moves > 0 {
			lines = append(lines, t.say("board.credit", words.Text("Name", nameIn(t.voice, p)), words.Number("Count", m.Moves), words.Number("Points", m.Points)))
		}
	}
	d := draft{View: chat.View{Title: t.say("stats.title", words.Text("Name", nameIn(t.voice, p))), Text: strings.Join(lines, "\n")}}
	if len(p.RecentScores) > 0 && t.here.NoPictures == "" && utf8.RuneCountInString(d.Text) <= longestCaption {
		renderer, theme, description := t.bot.renderer, t.look().theme, t.say("stats.chart")
		d.picture = func() *chat.File {
			return &chat.File{Kind: chat.Picture, Name: "stats.png", Description: description, Data: renderer.Stats(theme, p.RecentScores, p.TopTiles)}
		}
	}
	t.post(t.to, d)
}

func (t *turn) playerStats(p *store.Player) []string {
	lines := t.tallyLines(p.Tally)
	if p.Tally.Games == 0 {
		lines = append(lines, t.say("stats.none"))
	}
	if streak := p.Daily.Streak; streak.Best > 0 {
		lines = append(lines, t.say("stats.daily", words.Number("Streak", streakOn(streak, t.today())), words.Number("Best", streak.Best)))
	}
	if d := p.Duels; d != (store.DuelTally{}) {
		lines = append(lines, t.say("stats.duels", words.Number("Won", d.Won), words.Number("Lost", d.Lost), words.Number("Drawn", d.Drawn)))
	}
	return lines
}

// tallyLines gives the totals, and then the best of each size and class.
func (t *turn) tallyLines(tally store.Tally) []string {
	var wins int64
	var bests []string
	for _, r := range tally.Records {
		line := t.say("stats.best", words.Number("Size", r.Size), words.Number("Score", r.Score), tileOf(r.Tile))
		switch r.Class {
		case store.ClassicClass:
			wins += r.Wins
		case store.CappedClass:
			line += " · " + t.say("class.capped")
		case store.AssistedClass:
			line += " · " + t.say("class.assisted")
		}
		if r.Wins > 0 {
			line += " · 🏆 " + t.voice.Figure(r.Wins)
		}
		bests = append(bests, line)
	}
	totals := t.say("stats.totals", words.Number("Games", tally.Games), words.Number("Wins", wins), words.Number("Moves", tally.Moves))
	return append([]string{totals}, bests...)
}
