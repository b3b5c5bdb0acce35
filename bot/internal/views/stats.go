package views

import (
	"slices"
	"strings"
	"unicode/utf8"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

const (
	// longestCaption is the most text that fits beside a picture and a title.
	longestCaption = 900
	// chartedGames is how many games the chart shows. It needs at least leastCharted games.
	chartedGames, leastCharted = 20, 3
)

// Stats is a player's card, under the given name. It reads their latest games and their ranks, so call it in a view.
func Stats(s Speaker, p *store.Player, name string) chat.Draft {
	d := chat.Draft{View: chat.View{Title: s.Say("stats.title", words.Text("Name", name)), Text: s.Say("stats.none")}}
	if !p.HasPlayed() {
		return d
	}
	var wins int64
	var sizes []string
	results := ranking.Results(s.Tx, p.ID)
	for _, r := range p.Tally.Records {
		if r.Class != store.AssistedClass && r.Score > 0 {
			wins, sizes = wins+r.Wins, append(sizes, sizeLines(s, p, r, results[r.Size]))
		}
	}
	totals := s.Say("stats.totals", words.Number("Games", p.Tally.Games), words.Number("Wins", wins), words.Number("Moves", p.Tally.Moves))
	paragraphs := slices.Concat([]string{totals}, sizes, []string{lines(otherLines(s, p)...)})
	d.Text = strings.TrimSpace(strings.Join(paragraphs, "\n\n"))
	if p.ID == s.Reader.ID {
		d.Buttons = [][]chat.Button{{s.privateButton("button.history", button.Data{Action: button.OpenHistory}, LinkHistory)}}
	}
	if s.In.NoPictures == "" && utf8.RuneCountInString(d.Text) <= longestCaption {
		d.Picture = chart(s, results)
	}
	return d
}

// sizeLines give a player's bests on one size. For classic games they add the average of the given scores, and the rank.
func sizeLines(s Speaker, p *store.Player, r store.Record, scores []int64) string {
	best := s.Say("stats.best", words.Number("Size", r.Size), words.Number("Score", r.Score), tile(r.Tile))
	if r.Class == store.CappedClass {
		return best + " · " + s.Say("class.capped")
	}
	var more []string
	if n := int64(len(scores)); n > 0 {
		var sum int64
		for _, score := range scores {
			sum += score
		}
		more = append(more, s.Say("stats.average", words.Number("Score", (sum+n/2)/n)))
	}
	table := ranking.DefaultTable(s.In, r.Size)
	if entry := ranking.EntryOf(s.Tx, s.Leaderboard(table), p.ID); entry != nil {
		more = append(more, s.Say("stats.rank", words.Text("Place", s.place(*entry)), among(s, table)))
	}
	return strings.TrimSpace(lines(best, strings.Join(more, " · ")))
}

// otherLines give a player's part in this chat's shared games, and their streak, matches and skill, as far as they have any.
func otherLines(s Speaker, p *store.Player) (text []string) {
	if m := s.Tx.Member(s.In.ID, p.ID); m != nil && m.Moves > 0 {
		text = append(text, s.Say("board.credit", words.Text("Name", s.Say("kind.chat")), words.Number("Count", m.Moves), words.Number("Points", m.Points)))
	}
	if streak := p.Daily.Streak; streak.Best > 0 {
		text = append(text, s.Say("stats.daily", words.Number("Streak", ranking.StreakOn(streak, s.Tx.Today())), words.Number("Best", streak.Best)))
	}
	if p.Duels != (store.DuelTally{}) {
		text = append(text, s.Say("stats.duels", duelTally(p.Duels)...))
	}
	if p.Races.Played > 0 {
		text = append(text, s.Say("stats.races", words.Number("Played", p.Races.Played), words.Number("Won", p.Races.Won)))
	}
	if skill, reviewed := ranking.MeanSkill(p); reviewed > 0 {
		text = append(text, s.Say("stats.skill", words.Number("Skill", skill), words.Number("Count", reviewed)))
	}
	return text
}

// chart draws the latest scores on the board size with the most results. It returns nil if there are
// too few to show a trend.
func chart(s Speaker, results map[int][]int64) func() *chat.File {
	var size int
	for n := engine.MinSize; n <= engine.MaxSize; n++ {
		if len(results[n]) > len(results[size]) {
			size = n
		}
	}
	scores := slices.Clone(results[size][:min(len(results[size]), chartedGames)])
	if len(scores) < leastCharted {
		return nil
	}
	slices.Reverse(scores)
	return scoreChart(s, size, scores)
}
