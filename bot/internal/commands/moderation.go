package commands

import (
	"cmp"
	"context"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/views"
)

// moderate handles every button of moderation. Its answer is for the moderator alone. A press on a
// public message is answered with a new private message, or with a link to the private chat.
func moderate(t *turn, d button.Data) delivery.Answer {
	table, address, named := strings.Cut(d.Arg, "@")
	group := t.In
	if named {
		group = t.Tx.Chat(t.ChatID(address))
	}
	if group == nil || !group.IsGroup() || named != t.In.Private {
		return t.tell("button.unknown")
	}
	tb, bad := readTable(t, group, table)
	if bad != "" || tb.Scope == ranking.ScopeGlobal {
		return t.tell("button.unknown")
	}
	m := moderation{Speaker: t.Speaker, page: pageOf(tb, d), data: d, inGroup: !named}
	m.In = group
	switch {
	case named:
		return moderateFromAfar(t, m)
	case !t.Tx.IsModerator(t.actor):
		return t.tell("entries.moderators_only")
	}
	view := m.apply(t.actor)
	switch {
	case !t.canReplyPrivately():
		return t.inPrivate(views.ModerationLink(t.Speaker, tb)...)
	case d.ID == 0:
		return reply(view, t.slot("moderation"))
	}
	return delivery.Edit(view)
}

// A moderation is one press by a moderator. Its speaker is in the group.
type moderation struct {
	views.Speaker
	page views.Page
	data button.Data
	// inGroup says that the press was in the group, and not in the private chat.
	inGroup bool
}

// apply takes a player off the group's tables or puts them back, if the press asks for that, and returns what to show.
func (m moderation) apply(moderator ledger.Actor) chat.View {
	switch m.data.Action {
	case button.Unrank:
		if e := findEntry(m.Speaker, m.page, m.data.Asker); e != nil {
			games.Unrank(m.Tx, moderator, e.Player, true)
		}
		return views.UnrankedList(m.Speaker, views.Page{Table: m.page.Table}, m.inGroup)
	case button.Rerank:
		for _, id := range ranking.UnrankedIn(m.Tx, m.In.GroupID()) {
			if m.EntryMark(id) == m.data.Asker {
				games.Unrank(m.Tx, moderator, id, false)
			}
		}
		return views.Moderation(m.Speaker, views.Page{Table: m.page.Table}, m.inGroup)
	case button.Unranked:
		return views.UnrankedList(m.Speaker, m.page, m.inGroup)
	}
	return views.Moderation(m.Speaker, m.page, m.inGroup)
}

// moderateFromAfar moderates a group from the private chat. An event there does not tell the
// player's rights in the group, so the platform is asked first, each time.
func moderateFromAfar(t *turn, m moderation) delivery.Answer {
	id, group, refusal := t.actor.Player.ID, *m.In, chat.View{Text: t.Say("entries.moderators_only")}
	task := delivery.Task{Private: true, Slot: t.slot("moderation"), Work: func(ctx context.Context) (view chat.View, err error) {
		lookup, ok := m.Adapter.(chat.ModeratorLookup)
		if ok {
			ok, err = lookup.IsModerator(ctx, chat.Place{Chat: group.Address}, m.UserID(id))
		}
		if !ok || err != nil {
			return refusal, err
		}
		err = t.games.Update(ctx, func(tx *ledger.Tx) {
			m.Tx, m.In = tx, cmp.Or(tx.Chat(group.ID), &group)
			view = m.apply(ledger.Actor{Player: tx.Player(id), Chat: m.In, Rights: ledger.RightsModerator})
		})
		return view, err
	}}
	if m.data.ID != 0 {
		task.Concludes = task.Slot
	}
	return task
}

// followModerationLink opens the moderation of the table and the group that a link names.
func followModerationLink(t *turn, payload string) delivery.Answer {
	table, address, _ := strings.Cut(payload, "-")
	return moderate(t, button.Data{Action: button.Moderate, Arg: strings.ReplaceAll(table, "_", " ") + "@" + address})
}
