package bot

import (
	"slices"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// A closer look at a leaderboard: anyone may replay an entry, and a moderator may take its player off.

// entryMark stands for a player in a button, which must not give their id away.
func (p *platform) entryMark(id store.PlayerID) string { return p.games.ShortMAC("entry", string(id)) }

func (s speaker) isGroupTable(tb games.Table) bool {
	return games.IsGroup(s.in) && tb.Scope != games.ScopeGlobal
}

// moderates reports whether the player may take others off a table.
func (t *turn) moderates(tb games.Table) bool { return t.isGroupTable(tb) && t.tx.IsModerator(t.actor) }

func (s speaker) hasUnranked(tb games.Table) bool {
	return len(s.tx.Entries(s.in, s.tx.Leaderboard(tb, s.in).Hidden(), 0, 1)) > 0
}

// repaysALook reports whether a page has an entry to replay, or anything for a moderator to do.
func (s speaker) repaysALook(tb games.Table, shown []games.Entry) bool {
	named := slices.ContainsFunc(shown, func(e games.Entry) bool { return e.Named })
	return named && !tb.Daily || s.isGroupTable(tb) && (named || s.hasUnranked(tb))
}

// lookButton leads to a page's entries. Those of a puzzle have no replay, and so are of use to a moderator alone.
func (s speaker) lookButton(tb games.Table, page int) chat.Button {
	b := chat.Button{Emoji: "🔍", Label: s.say("button.entries"), Data: tableData(button.Entries, tb, page).String()}
	if tb.Daily {
		b.Emoji, b.Label = "🛡️", s.say("button.moderate")
	}
	return b
}

func (t *turn) entryButton(action button.Action, label string, tb games.Table, page int, e games.Entry) chat.Button {
	data := tableData(action, tb, page)
	data.Asker = t.platform.entryMark(e.Player)
	return chat.Button{Label: label, Data: data.String()}
}

// listEntries offers a button for each player on a page whose name may be seen.
func (t *turn) listEntries(tb games.Table, page int, _ button.Data) delivery.Answer {
	moderator := t.moderates(tb)
	if tb.Daily && !moderator {
		return t.tell("entries.moderators_only")
	}
	return t.afterCommit(func() delivery.Answer {
		var buttons []chat.Button
		for _, e := range t.tx.Entries(t.in, t.tx.Leaderboard(tb, t.in), page*pageLength, pageLength) {
			if e.Named {
				buttons = append(buttons, t.entryButton(button.Entry, t.place(&e)+". "+t.shortName(e.Player), tb, page, e))
			}
		}
		text := t.say("entries.choose")
		if len(buttons) == 0 {
			text = t.say("entries.none")
		}
		last := []chat.Button{{Label: t.say("button.back"), Data: tableData(button.Top, tb, page).String()}}
		if moderator && t.hasUnranked(tb) {
			last = append(last, chat.Button{Emoji: "🚫", Label: t.say("button.unranked"), Data: tableData(button.Unranked, tb, 0).String()})
		}
		return delivery.Revision{Title: t.tableTitle(tb), Text: text, Buttons: append(inRows(3, buttons), last)}
	})
}

// listUnranked shows a moderator who has been taken off a table.
func (t *turn) listUnranked(tb games.Table, page int, _ button.Data) delivery.Answer {
	if !t.moderates(tb) {
		return t.tell("entries.moderators_only")
	}
	return t.afterCommit(func() delivery.Answer {
		entries := t.tx.Entries(t.in, t.tx.Leaderboard(tb, t.in).Hidden(), page*pageLength, pageLength+1)
		var buttons []chat.Button
		for _, e := range entries[:min(len(entries), pageLength)] {
			if e.Named {
				buttons = append(buttons, t.entryButton(button.Entry, t.shortName(e.Player), tb, page, e))
			}
		}
		last := append(t.pageButtons(page, len(entries) > pageLength, func(page int) string { return tableData(button.Unranked, tb, page).String() }),
			chat.Button{Label: t.say("button.back"), Data: tableData(button.Top, tb, 0).String()})
		return delivery.Revision{Title: t.tableTitle(tb), Text: t.say("entries.unranked"), Buttons: append(inRows(3, buttons), last)}
	})
}

// shortName fits a button that shares its row.
func (s speaker) shortName(id store.PlayerID) string {
	return typed.Isolate(typed.Plain(s.user(id).Name, 12))
}

// An entryHandler acts on an entry, which is hidden if its player has been taken off the table.
type entryHandler func(t *turn, tb games.Table, page int, e games.Entry, hidden bool) delivery.Answer

// onEntry makes a button of what can be done to an entry. That may have moved a little since the button was made.
func onEntry(act entryHandler) buttonHandler {
	return onTable(func(t *turn, tb games.Table, page int, d button.Data) delivery.Answer {
		board := t.tx.Leaderboard(tb, t.in)
		for _, l := range []games.Leaderboard{board, board.Hidden()} {
			near := t.tx.Entries(t.in, l, max(0, page-1)*pageLength, 3*pageLength)
			i := slices.IndexFunc(near, func(e games.Entry) bool { return e.Named && t.platform.entryMark(e.Player) == d.Asker })
			if hidden := l != board; i >= 0 && (!hidden || t.moderates(tb)) {
				return act(t, tb, page, near[i], hidden)
			}
		}
		return t.tell("entries.gone")
	})
}

func (t *turn) showEntry(tb games.Table, page int, e games.Entry, hidden bool) delivery.Answer {
	lines := []string{t.rankLine(e)}
	if hidden {
		lines = []string{t.say("entries.off", words.Text("Name", t.name(e.Player)), words.Number("Score", e.Score))}
	}
	if e.Marked {
		lines = append(lines, t.say("top.marked"))
	}
	var rows [][]chat.Button
	if !tb.Daily { // a puzzle's moves are its player's alone
		rows = append(rows, []chat.Button{t.entryButton(button.EntryReplay, "🎞️ "+t.say("button.replay"), tb, page, e)})
	}
	switch {
	case !t.moderates(tb):
	case t.tx.IsUnranked(e.Player, t.in):
		rows = append(rows, []chat.Button{t.entryButton(button.Rerank, t.say("button.rerank"), tb, page, e)})
	case hidden:
		lines = append(lines, t.say("entries.by_operator"))
	default:
		off := t.entryButton(button.Unrank, t.say("button.unrank"), tb, page, e)
		off.Style = chat.Danger
		rows = append(rows, []chat.Button{off})
	}
	back := chat.Button{Label: t.say("button.back"), Data: tableData(button.Top, tb, page).String()}
	return delivery.Revision{Title: t.tableTitle(tb), Text: strings.Join(lines, "\n"), Buttons: append(rows, []chat.Button{back})}
}

func (t *turn) replayEntry(_ games.Table, _ int, e games.Entry, _ bool) delivery.Answer {
	g, moves, r := t.tx.GameBehind(e)
	if r != nil {
		return t.refuse(r)
	}
	answer := t.replayUpTo(g, moves)
	if job, ok := answer.(delivery.Job); ok {
		job.Slot = t.slot("entry") // going through a table leaves one film in the chat, and not ten
		return job
	}
	return answer
}

// unrank makes the button that takes an entry's player off the group's tables, or the one that puts them back.
func unrank(off bool) buttonHandler {
	return onEntry(func(t *turn, tb games.Table, page int, e games.Entry, _ bool) delivery.Answer {
		if r := t.tx.Unrank(t.actor, e.Player, off); r != nil {
			return t.refuse(r)
		}
		if off {
			return t.showEntry(tb, page, e, true)
		}
		return t.turnPage(tb, 0, button.Data{})
	})
}
