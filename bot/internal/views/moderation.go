package views

import (
	"cmp"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ranking"
)

// Moderation happens in a message that only the moderator sees. On Telegram that is in their private
// chat, so its buttons name the group. The speaker of these views is in that group.

// moderationData marks a button as being on such a message, and adds the group's address to its table.
func moderationData(s Speaker, p Page, action button.Action, inGroup bool) button.Data {
	d := p.data(action)
	d.ID = 1
	if !inGroup {
		d.Arg += "@" + s.addressOf(s.In)
	}
	return d
}

// moderateButton opens moderation, if the table is the group's own.
func moderateButton(s Speaker, p Page) []chat.Button {
	if !s.In.IsGroup() || p.Scope == ranking.ScopeGlobal {
		return nil
	}
	b := s.privateButton("button.moderate", p.data(button.Moderate), ModerationLink(s, p.Table)...)
	b.Emoji, b.Style = "🛡️", chat.Plain
	return []chat.Button{b}
}

// ModerationLink is the payload of the link that opens the moderation of a table in the private chat.
func ModerationLink(s Speaker, tb ranking.Table) []string {
	return []string{LinkModerate, strings.ReplaceAll(tb.String(), " ", "_"), s.addressOf(s.In)}
}

// Moderation shows a page of a table, with a button for each player that takes them off the group's tables.
func Moderation(s Speaker, p Page, inGroup bool) chat.View {
	var text []string
	var buttons []chat.Button
	entries, more := entriesOn(s, s.Leaderboard(p.Table), p.Number)
	for _, e := range entries {
		text = append(text, rankLine(s, e))
		buttons = append(buttons, playerButton(s, "🚫 ", e.Player, moderationData(s, p, button.Unrank, inGroup)))
	}
	if len(entries) > 0 {
		text = append(text, "", s.Say("moderate.choose"))
	}
	last := s.pageButtons(p.Number, more, func(page int) string {
		return moderationData(s, Page{p.Table, page}, button.Moderate, inGroup).String()
	})
	last = append(last, s.button("", "button.unranked", moderationData(s, Page{Table: p.Table}, button.Unranked, inGroup)))
	return chat.View{Title: tableTitle(s, p.Table), Text: cmp.Or(lines(text...), s.Say("moderate.empty")), Buttons: append(inRows(3, buttons), last), Private: true}
}

// UnrankedList shows a page of everyone who has been taken off the group's tables, with a button to
// put each of them back.
func UnrankedList(s Speaker, p Page, inGroup bool) chat.View {
	all := ranking.UnrankedIn(s.Tx, s.In.GroupID())
	var text []string
	var buttons []chat.Button
	for _, id := range all[min(len(all), p.Number*PageLength):min(len(all), (p.Number+1)*PageLength)] {
		text = append(text, s.NameOf(id))
		buttons = append(buttons, playerButton(s, "↩️ ", id, moderationData(s, p, button.Rerank, inGroup)))
	}
	if len(text) > 0 {
		text = append(text, "", s.Say("moderate.unranked"))
	}
	last := s.pageButtons(p.Number, len(all) > (p.Number+1)*PageLength, func(page int) string {
		return moderationData(s, Page{p.Table, page}, button.Unranked, inGroup).String()
	})
	last = append(last, s.button("", "button.back", moderationData(s, Page{Table: p.Table}, button.Moderate, inGroup)))
	return chat.View{Title: s.Say("button.unranked"), Text: cmp.Or(lines(text...), s.Say("moderate.nobody_off")), Buttons: append(inRows(3, buttons), last), Private: true}
}
