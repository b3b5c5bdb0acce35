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

// dailyTable is the word that chooses the daily puzzle's tables.
const dailyTable = "daily"

// readTable reads a choice of leaderboard, or returns a word that is none, or does not go with the others.
func (t *turn) readTable(args string) (tb games.Table, bad string) {
	all := t.platform.vocabulary.Words(args)
	tb = games.HomeTable(t.in, engine.DefaultSize)
	if slices.ContainsFunc(all, func(w typed.Word) bool { return w.Meaning == dailyTable || w.Meaning == games.PeriodYesterday }) {
		tb.Daily, tb.Period = true, games.PeriodDay
	}
	var size *int
	var scope, period *string
	for _, word := range all {
		n, isSize := typed.Size(word.Meaning)
		switch {
		case word.Meaning == dailyTable:
		case isSize && !tb.Daily && once(&size, n):
		case slices.Contains(games.Scopes(), word.Meaning) && once(&scope, word.Meaning):
		case slices.Contains(tb.Periods(), word.Meaning) && once(&period, word.Meaning):
		default:
			return tb, word.Typed
		}
	}
	// A group that is no server is its own, and the daily has no table for a channel. The title says which is shown.
	if scopes := tb.Scopes(t.in); scope != nil && !slices.Contains(scopes, *scope) {
		scope = &scopes[0]
	}
	tb.Scope, tb.Period, tb.Size = or(scope, tb.Scope), or(period, tb.Period), or(size, tb.Size)
	return tb, ""
}

func (t *turn) top() delivery.Answer {
	tb, bad := t.readTable(t.event.Args)
	if bad != "" {
		return t.tell("top.bad_option", quoted(bad))
	}
	return t.afterCommit(func() delivery.Answer { return delivery.Reply{View: t.topPage(tb, 0), Slot: "top"} })
}

// A tableHandler acts on one page of a leaderboard.
type tableHandler func(t *turn, tb games.Table, page int, d button.Data) delivery.Answer

// onTable makes a button of a leaderboard, which anyone who sees it may press.
func onTable(act tableHandler) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		tb, bad := t.readTable(d.Arg)
		if bad != "" {
			return t.tell("button.unknown")
		}
		return act(t, tb, int(min(d.Number, games.DeepestRank/pageLength-1)), d)
	}
}

func tableData(action button.Action, tb games.Table, page int) button.Data {
	return button.Data{Action: action, Arg: tb.String(), Number: uint64(page)}
}

func (t *turn) turnPage(tb games.Table, page int, _ button.Data) delivery.Answer {
	return t.afterCommit(func() delivery.Answer { return delivery.Revision(t.topPage(tb, page)) })
}

func (s speaker) tableTitle(tb games.Table) string {
	what := square(tb.Size)
	if tb.Daily {
		what = s.say("period.daily")
	}
	return fmt.Sprintf("🏆 %s · %s · %s", s.say("scope."+tb.Scope), s.say("period."+tb.Period), what)
}

func (t *turn) topPage(tb games.Table, page int) chat.View {
	board := t.tx.Leaderboard(tb, t.in)
	entries := t.tx.Entries(t.in, board, page*pageLength, pageLength+1)
	shown := entries[:min(len(entries), pageLength)]
	var lines []string
	for _, e := range shown {
		lines = append(lines, t.rankLine(e))
	}
	switch {
	case len(lines) > 0:
	case tb.Period == games.PeriodYesterday:
		lines = append(lines, t.say("daily.nobody_did"))
	case tb.Daily:
		lines = append(lines, t.say("daily.nobody"))
	default:
		lines = append(lines, t.say("top.empty"))
	}
	if slices.ContainsFunc(shown, func(e games.Entry) bool { return e.Marked }) {
		lines = append(lines, "", t.say("top.marked"))
	}
	var notes []string
	// Others read this too, so it places the asker only where their name may be seen.
	if own := t.tx.EntryOf(board, t.actor.Player.ID); own != nil && t.tx.MayName(own.Player, t.in) {
		notes = append(notes, t.say("top.asker", words.Text("Name", t.name(own.Player)), words.Text("Place", t.place(own)), words.Number("Score", own.Score)))
	}
	for _, r := range t.in.Tally.Records {
		if tb.Scope != games.ScopeGlobal && tb.Period == games.PeriodAll && r.Size == tb.Size && r.Class == store.ClassicClass {
			notes = append(notes, t.say("top.together", words.Number("Score", r.Score), tileOf(r.Tile)))
		}
	}
	if len(notes) > 0 {
		lines = append(append(lines, ""), notes...)
	}
	view := chat.View{Title: t.tableTitle(tb), Text: strings.Join(lines, "\n"), Buttons: t.topButtons(tb, page, len(entries) > pageLength)}
	if t.repaysALook(tb, shown) {
		view.Buttons = append(view.Buttons, []chat.Button{t.lookButton(tb, page)})
	}
	return view
}

// topButtons turn the pages, and lead to each other scope, period and size.
func (t *turn) topButtons(shown games.Table, page int, more bool) [][]chat.Button {
	pages := t.pageButtons(page, more && (page+1)*pageLength < games.DeepestRank, func(page int) string {
		return tableData(button.Top, shown, page).String()
	})
	var scopes, periods, sizes []chat.Button
	add := func(row *[]chat.Button, label string, change func(*games.Table)) {
		tb := shown
		if change(&tb); tb != shown {
			*row = append(*row, chat.Button{Label: label, Data: tableData(button.Top, tb, 0).String()})
		}
	}
	for _, scope := range shown.Scopes(t.in) {
		add(&scopes, t.say("scope."+scope), func(tb *games.Table) { tb.Scope = scope })
	}
	for _, period := range shown.Periods() {
		add(&periods, t.say("period."+period), func(tb *games.Table) { tb.Period = period })
	}
	if shown.Daily {
		add(&periods, t.say("period.best"), func(tb *games.Table) { *tb = games.HomeTable(t.in, engine.DefaultSize) })
	} else {
		add(&periods, t.say("period.daily"), func(tb *games.Table) {
			tb.Scope, tb.Period, tb.Daily = games.HomeTable(t.in, 0).Scope, games.PeriodDay, true
		})
		for size := engine.MinSize; size <= engine.MaxSize; size++ {
			add(&sizes, square(size), func(tb *games.Table) { tb.Size = size })
		}
	}
	return slices.DeleteFunc([][]chat.Button{pages, scopes, periods, sizes}, func(row []chat.Button) bool { return len(row) == 0 })
}

func square(size int) string { return fmt.Sprintf("%d×%d", size, size) }

func (s speaker) rankLine(e games.Entry) string {
	if !e.Named {
		e.Player = ""
	}
	place := s.place(&e) + "."
	if medals := []string{"🥇", "🥈", "🥉"}; e.Place <= len(medals) {
		place = medals[e.Place-1]
	}
	key := "top.row"
	if e.Tile == 0 { // it adds up several games
		key = "top.row_total"
	}
	line := s.say(key, words.Text("Place", place), words.Text("Name", s.name(e.Player)), words.Number("Score", e.Score), tileOf(e.Tile))
	if e.Marked {
		line += " 🤖"
	}
	return line
}

func (s speaker) place(e *games.Entry) string {
	if e.Place > games.DeepestRank {
		return s.voice.Figure(games.DeepestRank) + "+"
	}
	return s.voice.Figure(int64(e.Place))
}
