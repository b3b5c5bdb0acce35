package views

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// These views look closer at a leaderboard: anyone may replay an entry, and a moderator may take its player off.

// EntryMark stands for a player in a button, which must not give their id away.
func (p *Platform) EntryMark(id store.PlayerID) string { return p.Ledger.ShortMAC("entry", string(id)) }

// IsGroupTable reports whether a table is one that the chat's moderators may take players off.
func IsGroupTable(s Speaker, tb ranking.Table) bool {
	return s.In.IsGroup() && tb.Scope != ranking.ScopeGlobal
}

func unrankedOn(s Speaker, p Page) ([]ranking.Entry, bool) {
	l := s.Leaderboard(p.Table)
	l.Hidden = true
	return entriesOn(s, l, p.Number)
}

func hasUnranked(s Speaker, tb ranking.Table) bool {
	entries, _ := unrankedOn(s, Page{Table: tb})
	return len(entries) > 0
}

// entriesButton leads to a page's entries, if one can be replayed or there is anything for a moderator to do.
func entriesButton(s Speaker, p Page, shown []ranking.Entry) []chat.Button {
	named := slices.ContainsFunc(shown, func(e ranking.Entry) bool { return e.Named })
	switch moderated := IsGroupTable(s, p.Table) && (named || hasUnranked(s, p.Table)); {
	case p.Daily && moderated: // a puzzle's entries have no replay
		return []chat.Button{s.button("🛡️", "button.moderate", p.data(button.Entries))}
	case !p.Daily && (named || moderated):
		return []chat.Button{s.button("🔍", "button.entries", p.data(button.Entries))}
	}
	return nil
}

func entryButton(s Speaker, action button.Action, label string, p Page, e ranking.Entry) chat.Button {
	data := p.data(action)
	data.Asker = s.EntryMark(e.Player)
	return chat.Button{Label: label, Data: data.String()}
}

// shortName fits a button that shares its row.
func shortName(s Speaker, id store.PlayerID) string {
	return typed.Isolate(typed.Plain(s.User(id).Name, 12))
}

// EntryList offers a button for each player on a page whose name may be seen.
func EntryList(s Speaker, p Page, moderator bool) chat.View {
	var buttons []chat.Button
	entries, _ := entriesOn(s, s.Leaderboard(p.Table), p.Number)
	for _, e := range entries {
		if e.Named {
			buttons = append(buttons, entryButton(s, button.Entry, s.place(e)+". "+shortName(s, e.Player), p, e))
		}
	}
	text := s.Say("entries.choose")
	if len(buttons) == 0 {
		text = s.Say("entries.none")
	}
	last := []chat.Button{s.button("", "button.back", p.data(button.Top))}
	if moderator && hasUnranked(s, p.Table) {
		last = append(last, s.button("🚫", "button.unranked", Page{Table: p.Table}.data(button.Unranked)))
	}
	return chat.View{Title: tableTitle(s, p.Table), Text: text, Buttons: append(inRows(3, buttons), last)}
}

// UnrankedList shows a moderator who has been taken off a table.
func UnrankedList(s Speaker, p Page) chat.View {
	var buttons []chat.Button
	entries, more := unrankedOn(s, p)
	for _, e := range entries {
		if e.Named {
			buttons = append(buttons, entryButton(s, button.Entry, shortName(s, e.Player), p, e))
		}
	}
	last := append(s.pageButtons(p.Number, more, func(page int) string { return Page{p.Table, page}.data(button.Unranked).String() }),
		s.button("", "button.back", Page{Table: p.Table}.data(button.Top)))
	return chat.View{Title: tableTitle(s, p.Table), Text: s.Say("entries.unranked"), Buttons: append(inRows(3, buttons), last)}
}

// Entry shows one entry, with what the reader can do to it. hidden says that its player has been taken off the table.
func Entry(s Speaker, p Page, e ranking.Entry, hidden, moderator bool) chat.View {
	text := []string{rankLine(s, e)}
	if hidden {
		text = []string{s.Say("entries.off", s.name(e.Player), words.Number("Score", e.Score))}
	}
	if e.Marked {
		text = append(text, s.Say("top.marked"))
	}
	var buttons []chat.Button
	if !p.Daily { // a puzzle's moves are its player's alone
		buttons = append(buttons, entryButton(s, button.EntryReplay, "🎞️ "+s.Say("button.replay"), p, e))
	}
	switch {
	case !moderator:
	case ranking.IsUnranked(s.Tx, e.Player, s.In.GroupID()):
		buttons = append(buttons, entryButton(s, button.Rerank, s.Say("button.rerank"), p, e))
	case hidden:
		text = append(text, s.Say("entries.by_operator"))
	default:
		buttons = append(buttons, styled(chat.Danger, entryButton(s, button.Unrank, s.Say("button.unrank"), p, e)))
	}
	buttons = append(buttons, s.button("", "button.back", p.data(button.Top)))
	return chat.View{Title: tableTitle(s, p.Table), Text: lines(text...), Buttons: inRows(1, buttons)}
}
