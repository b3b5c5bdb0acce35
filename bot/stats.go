package bot

import (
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
	who, rest, refusal := t.target()
	own := t.actor.Player
	switch {
	case refusal != nil:
		return refusal
	case len(rest) > 0:
		return t.tell("stats.bad_option", quoted(rest[0].Typed))
	case who != nil && who.id == "" && t.event.Source == "": // a reply to the bot, as groups need, names nobody
		return t.tell("stats.bot")
	case who != nil && who.id != "" && who.id != own.ID:
		if !t.tx.MayName(who.id, t.in) {
			return t.tell("stats.hidden", words.Text("Name", typed.Isolate(who.Name)))
		}
		return t.statsOf(t.tx.Player(who.id), typed.Isolate(who.Name))
	case t.tx.MayName(own.ID, t.in) || own.Tally.Games == 0:
		return t.statsOf(own, t.name(own.ID))
	case !t.canReplyPrivately():
		return t.inPrivate(linkStats)
	}
	reply := t.statsOf(own, t.name(own.ID))
	reply.Private = true
	return reply
}

func (t *turn) statsOf(p *store.Player, name string) delivery.Reply {
	lines := t.playerStats(p)
	if !t.actor.Chat.Private && t.actor.Chat.Tally.Games > 0 {
		lines = append(lines, "", t.say("stats.chat"))
		lines = append(lines, t.tallyLines(t.actor.Chat.Tally)...)
		if m := t.tx.Member(t.actor.Chat.ID, p.ID); m != nil && m.Moves > 0 {
			lines = append(lines, t.say("board.credit", words.Text("Name", name), words.Number("Count", m.Moves), words.Number("Points", m.Points)))
		}
	}
	d := delivery.Reply{View: chat.View{Title: t.say("stats.title", words.Text("Name", name)), Text: strings.Join(lines, "\n")}, Slot: "stats " + string(p.ID)}
	description := t.say("stats.chart")
	caption := d.Text + "\n\n" + description
	if len(p.RecentScores) > 0 && t.actor.Chat.NoPictures == "" && utf8.RuneCountInString(caption) <= longestCaption {
		renderer, theme := t.platform.renderer, t.look().theme
		d.Text = caption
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
	if skill, reviewed := games.MeanSkill(p); reviewed > 0 {
		lines = append(lines, t.say("stats.skill", words.Number("Skill", skill), words.Number("Count", reviewed)))
	}
	if streak := p.Daily.Streak; streak.Best > 0 {
		lines = append(lines, t.say("stats.daily", words.Number("Streak", games.StreakOn(streak, t.tx.Today())), words.Number("Best", streak.Best)))
	}
	if scores := t.dailyScores(p); scores != "" {
		lines = append(lines, t.say("stats.dailies", words.Text("Scores", scores)))
	}
	if d := p.Duels; d != (store.DuelTally{}) {
		lines = append(lines, t.say("stats.duels", words.Number("Won", d.Won), words.Number("Lost", d.Lost), words.Number("Drawn", d.Drawn)))
	}
	return lines
}

// dailyScores lists a player's latest results in the daily puzzle, oldest first.
func (t *turn) dailyScores(p *store.Player) string {
	var scores []string
	for _, r := range p.Daily.Results {
		scores = append(scores, t.voice.Figure(r.Score))
	}
	return strings.Join(scores, " · ")
}

// tallyLines gives the totals, and then the best of each size and class.
func (t *turn) tallyLines(tally store.Tally) []string {
	var bests []string
	for _, r := range tally.Records {
		line := t.say("stats.best", words.Number("Size", r.Size), words.Number("Score", r.Score), tileOf(r.Tile))
		switch r.Class {
		case store.ClassicClass:
		case store.CappedClass:
			line += " · " + t.say("class.capped")
		case store.AssistedClass:
			line += " · " + t.say("class.assisted")
		}
		if r.Wins > 0 {
			line += " · " + t.say("stats.wins", words.Number("Wins", r.Wins))
		}
		bests = append(bests, line)
	}
	totals := t.say("stats.totals", words.Number("Games", tally.Games), words.Number("Moves", tally.Moves))
	return append([]string{totals}, bests...)
}
