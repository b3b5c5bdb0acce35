package bot

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// longestCaption is the most text that fits beside a picture and a title.
const longestCaption = 900

func (t *turn) stats() delivery.Answer {
	p, name := t.actor.Player, t.name(t.actor.Player.ID)
	if target := t.event.Target; target != nil && t.platform.playerID(*target) != "" {
		p = t.tx.Player(t.platform.playerID(*target))
		name = cmp.Or(typed.Plain(cmp.Or(target.Nickname, target.Name), maxNameLength), t.name(p.ID))
	}
	lines := t.playerStats(p)
	if !t.actor.Chat.Private && t.actor.Chat.Tally.Games > 0 {
		lines = append(lines, "", t.say("stats.chat"))
		lines = append(lines, t.tallyLines(t.actor.Chat.Tally)...)
		if m := t.tx.Member(t.actor.Chat.ID, p.ID); m != nil && m.Moves > 0 {
			lines = append(lines, t.say("board.credit", words.Text("Name", name), words.Number("Count", m.Moves), words.Number("Points", m.Points)))
		}
	}
	d := delivery.Reply{View: chat.View{Title: t.say("stats.title", words.Text("Name", name)), Text: strings.Join(lines, "\n")}}
	if len(p.RecentScores) > 0 && t.actor.Chat.NoPictures == "" && utf8.RuneCountInString(d.Text) <= longestCaption {
		renderer, theme, description := t.platform.renderer, t.look().theme, t.say("stats.chart")
		d.Picture = func() *chat.File {
			return &chat.File{Kind: chat.Picture, Name: "stats.png", Description: description, Data: renderer.Stats(theme, p.RecentScores, p.TopTiles)}
		}
	}
	return d
}

func (t *turn) playerStats(p *store.Player) []string {
	lines := t.tallyLines(p.Tally)
	if p.Tally.Games == 0 {
		lines = append(lines, t.say("stats.none"))
	}
	if streak := p.Daily.Streak; streak.Best > 0 {
		lines = append(lines, t.say("stats.daily", words.Number("Streak", games.StreakOn(streak, t.tx.Today())), words.Number("Best", streak.Best)))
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
