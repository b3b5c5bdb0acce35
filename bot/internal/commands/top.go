package commands

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/views"
	"chat2048/engine"
	"chat2048/store"
)

// These words choose the tables of the daily puzzle and of races.
const (
	dailyTable = "daily"
	raceTable  = "races"
)

// readTable reads a choice among a chat's leaderboards. bad is the first word that is unknown or
// conflicts with the other words.
func readTable(t *turn, in *store.Chat, args string) (tb ranking.Table, bad string) {
	all := t.vocabulary.Words(args)
	tb = ranking.DefaultTable(in, engine.DefaultSize)
	says := func(meaning string) bool {
		return slices.ContainsFunc(all, func(w typed.Word) bool { return w.Meaning == meaning })
	}
	switch {
	case says(raceTable):
		tb.Races, tb.Period = true, ranking.PeriodWeek
	case says(dailyTable), says(ranking.PeriodYesterday):
		tb.Daily, tb.Period = true, ranking.PeriodDay
	}
	var size option[int]
	var scope, period option[string]
	for _, word := range all {
		n, isSize := typed.Size(word.Meaning)
		switch {
		case word.Meaning == raceTable, word.Meaning == dailyTable && tb.Daily:
		case word.Meaning == ranking.ScopeGlobal && tb.Races:
			return tb, word.Typed
		case isSize && tb.RanksGames() && size.set(n):
		case slices.Contains(ranking.Scopes(), word.Meaning) && scope.set(word.Meaning):
		case slices.Contains(tb.Periods(), word.Meaning) && period.set(word.Meaning):
		default:
			return tb, word.Typed
		}
	}
	tb.Scope, tb.Period, tb.Size = scope.or(tb.Scope), period.or(tb.Period), size.or(tb.Size)
	// A Telegram group has no server, and only games are ranked by channel. The nearest scope is
	// shown instead, and its title says which.
	if scopes := tb.Scopes(in); !slices.Contains(scopes, tb.Scope) {
		tb.Scope = scopes[0]
	}
	return tb, ""
}

func top(t *turn) delivery.Answer {
	tb, bad := readTable(t, t.In, t.event.Args)
	switch {
	case bad != "" && tb.Races:
		return t.tell("race.bad_table", views.Word(bad))
	case bad != "":
		return t.tell("top.bad_option", views.Word(bad))
	}
	return t.afterCommit(func() delivery.Answer { return reply(views.Top(t.Speaker, views.Page{Table: tb}), "top") })
}

// onPage returns the handler of a button that acts on a page of a leaderboard. Anyone who sees it may press it.
func onPage(act func(*turn, views.Page) delivery.Answer) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		tb, bad := readTable(t, t.In, d.Arg)
		if bad != "" {
			return t.tell("button.unknown")
		}
		return act(t, pageOf(tb, d))
	}
}

func pageOf(tb ranking.Table, d button.Data) views.Page {
	return views.Page{Table: tb, Number: int(min(d.Number, ranking.DeepestRank/views.PageLength-1))}
}

func turnPage(t *turn, p views.Page) delivery.Answer {
	return t.afterCommit(func() delivery.Answer { return delivery.Edit(views.Top(t.Speaker, p)) })
}
