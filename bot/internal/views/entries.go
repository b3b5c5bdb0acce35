package views

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/typed"
	"chat2048/store"
)

// EntryMark returns a hash that stands for a player in a button, which must not give their id away.
func (p *Platform) EntryMark(id store.PlayerID) string { return p.Ledger.ShortMAC("entry", string(id)) }

// entriesButton leads to the replays of a page's entries. On a table without replays, it leads to moderation.
func entriesButton(s Speaker, p Page, shown []ranking.Entry) []chat.Button {
	if !p.RanksGames() || !slices.ContainsFunc(shown, func(e ranking.Entry) bool { return e.Named }) {
		return moderateButton(s, p)
	}
	return []chat.Button{s.button("🔍", "button.entries", p.data(button.Entries))}
}

// playerButton returns a button about one player, narrow enough for three to share a row.
func playerButton(s Speaker, prefix string, id store.PlayerID, data button.Data) chat.Button {
	data.Asker = s.EntryMark(id)
	return chat.Button{Label: prefix + typed.Isolate(typed.Plain(s.User(id).Name, 12)), Data: data.String()}
}

// EntryList offers the replay of each entry on a page whose player's name may be seen.
func EntryList(s Speaker, p Page) chat.View {
	var buttons []chat.Button
	entries, _ := entriesOn(s, s.Leaderboard(p.Table), p.Number)
	for _, e := range entries {
		if e.Named {
			buttons = append(buttons, playerButton(s, s.place(e)+". ", e.Player, p.data(button.EntryReplay)))
		}
	}
	text := s.Say("entries.choose")
	if len(buttons) == 0 {
		text = s.Say("entries.none")
	}
	last := append([]chat.Button{s.button("", "button.back", p.data(button.Top))}, moderateButton(s, p)...)
	return chat.View{Title: tableTitle(s, p.Table), Text: text, Buttons: append(inRows(3, buttons), last)}
}
