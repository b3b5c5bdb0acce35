package bot

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

const (
	pageLength = 10
	// deepestRank is the last place that is counted, so that no page or rank costs more as players come.
	deepestRank = 1000
)

// The scopes and periods, as players type them and as the names of leaderboards hold them.
const (
	scopeChat   = "chat"
	scopeServer = "server"
	scopeGlobal = "global"
	periodDay   = "day"
	periodWeek  = "week"
	periodAll   = "all"
)

func scopes() []string  { return []string{scopeChat, scopeServer, scopeGlobal} }
func periods() []string { return []string{periodDay, periodWeek, periodAll} }

// scopesOf leaves out the server for a chat that has none.
func scopesOf(c *store.Chat) []string {
	return slices.DeleteFunc(scopes(), func(scope string) bool { return scope == scopeServer && c.Server == "" })
}

// A table is a choice of leaderboard.
type table struct {
	scope, period string
	size          int
}

func (tb table) String() string { return fmt.Sprintf("%s %s %d", tb.scope, tb.period, tb.size) }

// leaderboard returns the table's name in the store at this time, and when it stops mattering.
func (tb table) leaderboard(c *store.Chat, now time.Time) (name string, expires time.Time) {
	where, when := tb.scope, tb.period
	switch tb.scope {
	case scopeChat:
		where += "=" + string(c.ID)
	case scopeServer:
		platform, _, _ := strings.Cut(string(c.ID), ":")
		where += "=" + platform + ":" + c.Server
	}
	switch today := dayOf(now); tb.period {
	case periodDay:
		when, expires = now.Format(time.DateOnly), startOf(today+1)
	case periodWeek:
		year, week := now.ISOWeek()
		sinceMonday := store.Day(now.Weekday()+6) % 7
		when, expires = fmt.Sprintf("%d-W%02d", year, week), startOf(today-sinceMonday+7)
	}
	return fmt.Sprintf("top/%d/%s/%s", tb.size, when, where), expires
}

// rank enters an ended game on every leaderboard that it belongs on.
func (t *turn) rank(g *store.Game, player store.PlayerID) {
	c := t.chat(g.Place.Chat)
	if c == nil {
		return
	}
	for _, scope := range scopesOf(c) {
		if scope == scopeChat && c.Embedded {
			continue // nobody can ask for it
		}
		for _, period := range periods() {
			name, expires := table{scope, period, g.Position.Board.Size()}.leaderboard(c, t.now)
			t.enterRank(name, g, player, expires)
		}
	}
}

func (t *turn) enterRank(leaderboard string, g *store.Game, player store.PlayerID, expires time.Time) {
	t.check(t.tx.PutRank(store.Rank{
		Leaderboard: leaderboard, Player: player, Score: g.Position.Score, Tile: g.Position.Board.Top(), At: g.Touched, Expires: expires,
	}))
}

func (t *turn) readTable(args string) (table, bool) {
	tb := table{scopeChat, periodAll, engine.DefaultSize}
	if t.here.Private {
		tb.scope = scopeGlobal
	}
	for _, word := range typed.Words(args) {
		if size, ok := typed.Size(word); ok {
			tb.size = size
		} else if lower := strings.ToLower(word); slices.Contains(scopes(), lower) {
			tb.scope = lower
		} else if slices.Contains(periods(), lower) {
			tb.period = lower
		} else {
			t.tell("top.bad_option", quoted(word))
			return tb, false
		}
	}
	if !slices.Contains(scopesOf(t.here), tb.scope) {
		tb.scope = scopeChat
	}
	return tb, true
}

func (t *turn) top() {
	if tb, ok := t.readTable(t.event.Args); ok {
		t.sequel = func() { t.reply(t.topPage(tb, 0)) }
	}
}

func (t *turn) pressTop(d button.Data) {
	if tb, ok := t.readTable(d.Arg); ok {
		t.sequel = func() { t.revise(t.topPage(tb, int(min(d.Number, deepestRank/pageLength-1)))) }
	}
}

func (t *turn) topPage(tb table, page int) chat.View {
	name, _ := tb.leaderboard(t.here, t.now)
	lines, more := t.rankLines(t.voice, t.here, name, page*pageLength)
	if len(lines) == 0 {
		lines = append(lines, t.say("top.empty"))
	}
	if own, place := t.rankOf(name, t.player.ID); own != nil {
		lines = append(lines, "", t.say("top.yours", words.Text("Place", placeIn(t.voice, place)), words.Number("Score", own.Score)))
	}
	for _, r := range t.here.Tally.Records {
		if tb == (table{scopeChat, periodAll, r.Size}) && r.Class == store.ClassicClass {
			lines = append(lines, t.say("top.together", words.Number("Score", r.Score), tileOf(r.Tile)))
		}
	}
	return chat.View{
		Title:   fmt.Sprintf("🏆 %s · %s · %s", t.say("scope."+tb.scope), t.say("period."+tb.period), square(tb.size)),
		Text:    strings.Join(lines, "\n"),
		Buttons: t.topButtons(tb, page, more),
	}
}

// topButtons turn the pages, and lead to each other scope, period and size.
func (t *turn) topButtons(shown table, page int, more bool) [][]chat.Button {
	const pageRow, scopeRow, periodRow, sizeRow = 0, 1, 2, 3
	rows := make([][]chat.Button, sizeRow+1)
	add := func(row int, label string, tb table, page int) {
		if row == pageRow || tb != shown {
			data := button.Data{Action: button.Top, Arg: tb.String(), Number: uint64(page)}
			rows[row] = append(rows[row], chat.Button{Label: label, Data: t.own(data)})
		}
	}
	if page > 0 {
		add(pageRow, t.say("button.previous"), shown, page-1)
	}
	if more && (page+1)*pageLength < deepestRank {
		add(pageRow, t.say("button.next"), shown, page+1)
	}
	for _, scope := range scopesOf(t.here) {
		add(scopeRow, t.say("scope."+scope), table{scope, shown.period, shown.size}, 0)
	}
	for _, period := range periods() {
		add(periodRow, t.say("period."+period), table{shown.scope, period, shown.size}, 0)
	}
	for size := engine.MinSize; size <= engine.MaxSize; size++ {
		add(sizeRow, square(size), table{shown.scope, shown.period, size}, 0)
	}
	return slices.DeleteFunc(rows, func(row []chat.Button) bool { return len(row) == 0 })
}

func square(size int) string { return fmt.Sprintf("%d×%d", size, size) }

// rankLines writes one page of a leaderboard as it may be shown in a chat, and reports whether another follows.
func (t *turn) rankLines(v words.Voice, in *store.Chat, leaderboard string, offset int) (lines []string, more bool) {
	ranks, err := t.tx.Ranks(leaderboard, offset, pageLength+1)
	t.checkRead(err)
	for i, r := range ranks[:min(len(ranks), pageLength)] {
		p := t.knownPlayer(r.Player)
		if p != nil && !p.Public && p.ID != t.player.ID && t.member(in.ID, p.ID) == nil {
			p = nil
		}
		place := v.Figure(int64(offset+i+1)) + "."
		if medals := []string{"🥇", "🥈", "🥉"}; offset+i < len(medals) {
			place = medals[offset+i]
		}
		lines = append(lines, v.Say("top.row", words.Text("Place", place), words.Text("Name", nameIn(v, p)),
			words.Number("Score", r.Score), tileOf(r.Tile)))
	}
	return lines, len(ranks) > pageLength
}

func placeIn(v words.Voice, place int) string {
	if place > deepestRank {
		return v.Figure(deepestRank) + "+"
	}
	return v.Figure(int64(place))
}
