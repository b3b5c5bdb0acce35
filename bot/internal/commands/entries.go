package commands

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/views"
)

// These handlers look closer at a leaderboard: anyone may replay an entry, and a moderator may take its player off.

// moderates reports whether the player may take others off a table.
func moderates(t *turn, p views.Page) bool {
	return views.IsGroupTable(t.Speaker, p.Table) && t.Tx.IsModerator(t.actor)
}

func listEntries(t *turn, p views.Page) delivery.Answer {
	moderator := moderates(t, p)
	if p.Daily && !moderator {
		return t.tell("entries.moderators_only")
	}
	return t.afterCommit(func() delivery.Answer { return delivery.Edit(views.EntryList(t.Speaker, p, moderator)) })
}

func listUnranked(t *turn, p views.Page) delivery.Answer {
	if !moderates(t, p) {
		return t.tell("entries.moderators_only")
	}
	return t.afterCommit(func() delivery.Answer { return delivery.Edit(views.UnrankedList(t.Speaker, p)) })
}

// onEntry makes a button that acts on an entry, which is hidden if its player has been taken off the table.
// The entry may have moved since the button was made, so the pages next to its own are searched too.
func onEntry(act func(t *turn, p views.Page, e ranking.Entry, hidden bool) delivery.Answer) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		return onPage(func(t *turn, p views.Page) delivery.Answer {
			l := t.Leaderboard(p.Table)
			for _, l.Hidden = range []bool{false, true} {
				near := ranking.Entries(t.Tx, t.In, l, max(0, p.Number-1)*views.PageLength, 3*views.PageLength)
				i := slices.IndexFunc(near, func(e ranking.Entry) bool { return e.Named && t.EntryMark(e.Player) == d.Asker })
				if i >= 0 && (!l.Hidden || moderates(t, p)) {
					return act(t, p, near[i], l.Hidden)
				}
			}
			return t.tell("entries.gone")
		})(t, d)
	}
}

func showEntry(t *turn, p views.Page, e ranking.Entry, hidden bool) delivery.Answer {
	return delivery.Edit(views.Entry(t.Speaker, p, e, hidden, moderates(t, p)))
}

// replayEntry uses one slot for all entries, so that going through a table leaves one replay in the chat.
func replayEntry(t *turn, _ views.Page, e ranking.Entry, _ bool) delivery.Answer {
	g, moves, r := ranking.GameBehind(t.Tx, e)
	if r != nil {
		return t.refuse(r)
	}
	return replayUpTo(t, g, moves, t.slot("entry"))
}

// unrank makes the button that takes an entry's player off the group's tables, or the one that puts them back.
func unrank(off bool) buttonHandler {
	return onEntry(func(t *turn, p views.Page, e ranking.Entry, _ bool) delivery.Answer {
		if r := games.Unrank(t.Tx, t.actor, e.Player, off); r != nil {
			return t.refuse(r)
		}
		if off {
			return showEntry(t, p, e, true)
		}
		return turnPage(t, views.Page{Table: p.Table})
	})
}
