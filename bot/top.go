package bot

import (
	"fmt"
	"slices"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

const pageLength = 10

// readTable reads a choice of leaderboard, or returns a word that is none.
func (t *turn) readTable(args string) (tb games.Table, bad string) {
	var size *int
	var scope, period *string
	for _, word := range t.platform.vocabulary.Words(args) {
		n, isSize := typed.Size(word.Meaning)
		switch {
		case isSize && once(&size, n):
		case slices.Contains(games.Scopes(), word.Meaning) && once(&scope, word.Meaning):
		case slices.Contains(games.Periods(), word.Meaning) && once(&period, word.Meaning):
		default:
			return tb, word.Typed
		}
	}
	tb = games.HomeTable(t.in, or(size, engine.DefaultSize))
	tb.Scope, tb.Period = or(scope, tb.Scope), or(period, tb.Period)
	if !slices.Contains(games.ScopesOf(t.in), tb.Scope) {
		tb.Scope = games.ScopeChat
	}
	return tb, ""
}

func (t *turn) top() delivery.Answer {
	tb, bad := t.readTable(t.event.Args)
	if bad != "" {
		return t.tell("top.bad_option", quoted(bad))
	}
	return t.afterCommit(func() delivery.Answer { return delivery.Reply{View: t.topPage(tb, 0)} })
}

func (t *turn) pressTop(d button.Data) delivery.Answer {
	tb, bad := t.readTable(d.Arg)
	if bad != "" {
		return t.tell("top.bad_option", quoted(bad))
	}
	page := int(min(d.Number, games.DeepestRank/pageLength-1))
	return t.afterCommit(func() delivery.Answer { return delivery.Revision(t.topPage(tb, page)) })
}

func (t *turn) topPage(tb games.Table, page int) chat.View {
	board := t.tx.Leaderboard(tb, t.actor.Chat)
	entries := t.tx.Entries(t.in, board, page*pageLength, pageLength+1)
	lines := t.rankLines(entries[:min(len(entries), pageLength)])
	if len(lines) == 0 {
		lines = append(lines, t.say("top.empty"))
	}
	if own := t.tx.EntryOf(board, t.actor.Player.ID); own != nil {
		lines = append(lines, "", t.say("top.yours", words.Text("Place", t.place(own)), words.Number("Score", own.Score)))
	}
	for _, r := range t.actor.Chat.Tally.Records {
		if tb == (games.Table{Scope: games.ScopeChat, Period: games.PeriodAll, Size: r.Size}) && r.Class == store.ClassicClass {
			lines = append(lines, t.say("top.together", words.Number("Score", r.Score), tileOf(r.Tile)))
		}
	}
	return chat.View{
		Title:   fmt.Sprintf("🏆 %s · %s · %s", t.say("scope."+tb.Scope), t.say("period."+tb.Period), square(tb.Size)),
		Text:    strings.Join(lines, "\n"),
		Buttons: t.topButtons(tb, page, len(entries) > pageLength),
	}
}

// topButtons turn the pages, and lead to each other scope, period and size.
func (t *turn) topButtons(shown games.Table, page int, more bool) [][]chat.Button {
	const pageRow, scopeRow, periodRow, sizeRow = 0, 1, 2, 3
	rows := make([][]chat.Button, sizeRow+1)
	add := func(row int, label string, tb games.Table, page int) {
		if row == pageRow || tb != shown {
			data := button.Data{Action: button.Top, Arg: tb.String(), Number: uint64(page)}
			rows[row] = append(rows[row], chat.Button{Label: label, Data: t.own(data)})
		}
	}
	if page > 0 {
		add(pageRow, t.say("button.previous"), shown, page-1)
	}
	if more && (page+1)*pageLength < games.DeepestRank {
		add(pageRow, t.say("button.next"), shown, page+1)
	}
	for _, scope := range games.ScopesOf(t.actor.Chat) {
		add(scopeRow, t.say("scope."+scope), games.Table{Scope: scope, Period: shown.Period, Size: shown.Size}, 0)
	}
	for _, period := range games.Periods() {
		add(periodRow, t.say("period."+period), games.Table{Scope: shown.Scope, Period: period, Size: shown.Size}, 0)
	}
	for size := engine.MinSize; size <= engine.MaxSize; size++ {
		add(sizeRow, square(size), games.Table{Scope: shown.Scope, Period: shown.Period, Size: size}, 0)
	}
	return slices.DeleteFunc(rows, func(row []chat.Button) bool { return len(row) == 0 })
}

func square(size int) string { return fmt.Sprintf("%d×%d", size, size) }

func (s speaker) rankLines(entries []games.Entry) (lines []string) {
	for _, e := range entries {
		if !e.Named {
			e.Player = ""
		}
		place := s.place(&e) + "."
		if medals := []string{"🥇", "🥈", "🥉"}; e.Place <= len(medals) {
			place = medals[e.Place-1]
		}
		lines = append(lines, s.say("top.row", words.Text("Place", place), words.Text("Name", s.name(e.Player)),
			words.Number("Score", e.Score), tileOf(e.Tile)))
	}
	return lines
}

func (s speaker) place(e *games.Entry) string {
	if e.Place > games.DeepestRank {
		return s.voice.Figure(games.DeepestRank) + "+"
	}
	return s.voice.Figure(int64(e.Place))
}
