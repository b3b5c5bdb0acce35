package views

import (
	"fmt"
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// PageLength is how many entries one page of a leaderboard has.
const PageLength = 10

// A Page is one page of a table, counted from zero.
type Page struct {
	ranking.Table
	Number int
}

func (p Page) data(action button.Action) button.Data {
	return button.Data{Action: action, Arg: p.String(), Number: uint64(p.Number)}
}

// Leaderboard returns the leaderboard that a table means here and today.
func (s Speaker) Leaderboard(tb ranking.Table) ranking.Leaderboard { return tb.On(s.Tx.Today(), s.In) }

// entriesOn returns a page of a leaderboard, and whether another follows.
func entriesOn(s Speaker, l ranking.Leaderboard, page int) (_ []ranking.Entry, more bool) {
	entries := ranking.Entries(s.Tx, s.In, l, page*PageLength, PageLength+1)
	return entries[:min(len(entries), PageLength)], len(entries) > PageLength
}

func tableTitle(s Speaker, tb ranking.Table) string {
	if tb.Races {
		return s.Say("race.table", words.Text("Period", s.Say("period."+tb.Period)))
	}
	what := square(tb.Size)
	if tb.Daily {
		what = s.Say("period.daily")
	}
	return fmt.Sprintf("🏆 %s · %s · %s", s.Say("scope."+tb.Scope), s.Say("period."+tb.Period), what)
}

// Top shows a page of a table.
func Top(s Speaker, p Page) chat.View {
	entries, more := entriesOn(s, s.Leaderboard(p.Table), p.Number)
	var text []string
	for _, e := range entries {
		text = append(text, rankLine(s, e))
	}
	switch {
	case len(text) > 0:
	case p.Races && !s.In.IsGroup():
		text = append(text, s.Say("race.table_elsewhere"))
	case p.Races:
		text = append(text, s.Say("race.table_empty"))
	case p.Period == ranking.PeriodYesterday:
		text = append(text, s.Say("daily.nobody_did"))
	case p.Daily:
		text = append(text, s.Say("daily.nobody"))
	default:
		text = append(text, s.Say("top.empty"))
	}
	if slices.ContainsFunc(entries, func(e ranking.Entry) bool { return e.Marked }) {
		text = append(text, "", s.Say("top.marked"))
	}
	if notes := topNotes(s, p); len(notes) > 0 {
		text = append(append(text, ""), notes...)
	}
	pages := s.pageButtons(p.Number, more && (p.Number+1)*PageLength < ranking.DeepestRank, func(page int) string {
		return Page{p.Table, page}.data(button.Top).String()
	})
	periods, others := otherTables(s, p.Table)
	return chat.View{Title: tableTitle(s, p.Table), Text: lines(text...), Buttons: rows(append(pages, entriesButton(s, p, entries)...), periods, others)}
}

// topNotes give the reader's own place if it is on another page, and the chat's record for playing together.
func topNotes(s Speaker, p Page) (notes []string) {
	tb := p.Table
	// Others read this too, so it gives the reader's place only where their name may be seen.
	if own := ranking.EntryOf(s.Tx, s.Leaderboard(tb), s.Reader.ID); own != nil && (own.Place-1)/PageLength != p.Number && groups.MayName(s.Tx, own.Player, s.In) {
		notes = append(notes, s.Say("top.asker", s.name(own.Player), words.Text("Place", s.place(*own)), words.Number("Score", own.Score)))
	}
	for _, r := range s.In.Tally.Records {
		if tb.RanksGames() && tb.Scope != ranking.ScopeGlobal && tb.Period == ranking.PeriodAll && r.Size == tb.Size && r.Class == store.ClassicClass && r.Score > 0 {
			notes = append(notes, s.Say("top.together", words.Number("Score", r.Score), tile(r.Tile)))
		}
	}
	return notes
}

// otherTables has two rows of at most three buttons. The first leads to the other periods and to the
// other kind of table. The second leads to the next scope, and to the sizes on either side or to races.
func otherTables(s Speaker, shown ranking.Table) (periods, others []chat.Button) {
	to := func(label string, change func(*ranking.Table)) chat.Button {
		tb := shown
		change(&tb)
		return chat.Button{Label: label, Data: Page{Table: tb}.data(button.Top).String()}
	}
	for _, period := range shown.Periods() {
		if period != shown.Period {
			periods = append(periods, to(s.Say("period."+period), func(tb *ranking.Table) { tb.Period = period }))
		}
	}
	scopes := shown.Scopes(s.In)
	if next := scopes[(slices.Index(scopes, shown.Scope)+1)%len(scopes)]; next != shown.Scope {
		others = append(others, to(s.Say("scope."+next), func(tb *ranking.Table) { tb.Scope = next }))
	}
	home := ranking.DefaultTable(s.In, engine.DefaultSize)
	if shown.Daily && s.In.IsGroup() {
		others = append(others, to("🏁 "+s.Say("kind.race"), func(tb *ranking.Table) {
			*tb = ranking.Table{Scope: home.Scope, Period: ranking.PeriodWeek, Races: true}
		}))
	}
	if shown.Races {
		others = append(others, RaceButton(s))
	}
	if !shown.RanksGames() {
		return append(periods, to(s.Say("period.best"), func(tb *ranking.Table) { *tb = home })), others
	}
	for _, size := range []int{shown.Size - 1, shown.Size + 1} {
		if size >= engine.MinSize && size <= engine.MaxSize {
			others = append(others, to(square(size), func(tb *ranking.Table) { tb.Size = size }))
		}
	}
	return append(periods, to(s.Say("period.daily"), func(tb *ranking.Table) { tb.Scope, tb.Period, tb.Daily = home.Scope, ranking.PeriodDay, true })), others
}

func rankLine(s Speaker, e ranking.Entry) string {
	if !e.Named {
		e.Player = ""
	}
	place := s.place(e) + "."
	if medals := []string{"🥇", "🥈", "🥉"}; e.Place <= len(medals) {
		place = medals[e.Place-1]
	}
	key := "top.row"
	if e.Tile == 0 { // it adds up several games
		key = "top.row_total"
	}
	line := s.Say(key, words.Text("Place", place), s.name(e.Player), words.Number("Score", e.Score), tile(e.Tile))
	if e.Marked {
		line += " 🤖"
	}
	return line
}

func (s Speaker) place(e ranking.Entry) string {
	if e.Place > ranking.DeepestRank {
		return s.Voice.Figure(ranking.DeepestRank) + "+"
	}
	return s.Voice.Figure(int64(e.Place))
}
