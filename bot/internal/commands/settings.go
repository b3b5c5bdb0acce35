package commands

import (
	"cmp"
	"slices"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// unset is the choice that follows the chat, the operator or the platform.
const unset = "default"

func preference(name string, field *string, choices []string) views.Setting {
	return views.Setting{Name: name, Choices: append([]string{unset}, choices...), Chosen: cmp.Or(*field, unset), Choose: func(choice string) {
		*field = choice
		if choice == unset {
			*field = ""
		}
	}}
}

func toggle(name string, on bool, set func(bool)) views.Setting {
	s := views.Setting{Name: name, Choices: []string{"off", "on"}, Chosen: "off", Choose: func(choice string) { set(choice == "on") }}
	if on {
		s.Chosen = "on"
	}
	return s
}

// inheritable adds the choice of following the server to a channel's setting. Making a choice sets
// *own to whether the channel overrides the server.
func inheritable(s views.Setting, isOwn bool, own *bool) views.Setting {
	first, choose := s.Choices[0], s.Choose
	s.Choices = append([]string{unset}, s.Choices...)
	if !isOwn {
		s.Chosen = unset
	}
	s.Choose = func(choice string) {
		*own = choice != unset
		if choice == unset {
			choice = first
		}
		choose(choice)
	}
	return s
}

func preferences(t *turn, p *store.Preferences) []views.Setting {
	all := []views.Setting{
		preference("style", &p.Style, views.Styles()[1:]),
		preference("theme", &p.Theme, views.Themes()),
		preference("language", &p.Language, words.Languages()),
	}
	if t.Controls != "" {
		all = append(all, preference("controls", &p.Controls, []string{string(chat.Buttons), string(chat.Reactions), string(chat.Both)}))
	}
	return all
}

// chatOf returns the chat or the server that a menu is about.
func chatOf(t *turn, menu string) *store.Chat {
	if menu == views.ServerMenu {
		return t.Tx.Group(t.In)
	}
	return t.In
}

func settingsOf(t *turn, menu string) []views.Setting {
	if p := t.actor.Player; menu == views.OwnMenu {
		return append(preferences(t, &p.Preferences),
			toggle("public", p.Public, func(on bool) { p.Public = on }),
			toggle("reminder", p.Reminder, func(on bool) { contest.SetReminder(t.Tx, t.actor, on) }))
	}
	c := chatOf(t, menu)
	modes := []string{store.FreeForAll: "free", store.TakeTurns: "turns", store.Voting: "voting"}
	mode := views.Setting{Name: "mode", Choices: modes, Chosen: modes[c.Mode], Choose: func(choice string) { c.Mode = store.Mode(slices.Index(modes, choice)) }}
	assistance := toggle("assistance", c.Assistance, func(on bool) { c.Assistance = on })
	summary := toggle("summary", c.Summary, func(on bool) { contest.SetSummary(t.Tx, t.actor, c, on) })
	if c != t.Tx.Group(c) {
		return append(preferences(t, &c.Preferences),
			inheritable(mode, groups.HasOwnMode(c), &c.OwnMode), inheritable(assistance, groups.HasOwnAssistance(c), &c.OwnAssistance), summary)
	}
	home := views.Setting{Name: "home", Choices: []string{"anywhere", "here"}, Chosen: "elsewhere", Choose: func(choice string) {
		contest.SetHome(t.Tx, t.actor, choice == "here")
	}}
	switch c.Home {
	case store.Place{}:
		home.Chosen = "anywhere"
	case t.actor.Place():
		home.Chosen = "here"
	}
	return append(preferences(t, &c.Preferences), mode, assistance, summary, home)
}

func menuView(t *turn, menu string) chat.View {
	return views.Menu(t.Speaker, menu, settingsOf(t, menu), t.canReplyPrivately())
}

// settings opens the player's own menu if that can be done in private, and else asks which menu they want.
func settings(t *turn) delivery.Answer {
	view := views.MenuList(t.Speaker)
	switch {
	case t.actor.Player.ID == "":
		if refusal := refuseMenu(t, views.ChatMenu); refusal != nil {
			return refusal
		}
		view = menuView(t, views.ChatMenu)
	case t.canReplyPrivately():
		view = menuView(t, views.OwnMenu)
	}
	return reply(view, t.slot("settings"))
}

// refuseMenu returns nil if the player may use a menu. It is called at each press, since a moderator
// may have lost their rights.
func refuseMenu(t *turn, menu string) delivery.Answer {
	switch {
	case menu == views.OwnMenu:
	case !slices.Contains(views.MenusIn(t.In), menu):
		return t.tell("button.unknown")
	case !t.Tx.IsModerator(t.actor):
		return t.tell("settings.moderators_only")
	}
	return nil
}

func pressSetting(t *turn, d button.Data) delivery.Answer {
	menu, rest, _ := strings.Cut(d.Arg, ".")
	name, choice, _ := strings.Cut(rest, ".")
	if refusal := refuseMenu(t, menu); refusal != nil {
		return refusal
	}
	all := settingsOf(t, menu)
	switch i := slices.IndexFunc(all, func(s views.Setting) bool { return s.Name == name }); {
	case name == "":
	case i >= 0 && choice == "":
		return delivery.Edit(views.Choices(t.Speaker, menu, all[i]))
	case i >= 0 && slices.Contains(all[i].Choices, choice):
		all[i].Choose(choice)
		saveSettings(t, menu)
	default:
		return t.tell("button.unknown")
	}
	return delivery.Edit(menuView(t, menu))
}

// saveSettings saves a change, and redraws the boards here that it affects.
func saveSettings(t *turn, menu string) {
	affected := []*store.Game{play.Seated(t.Tx, t.actor, store.SoloGame)}
	if menu != views.OwnMenu || t.In.Private {
		affected = append(affected, play.Seated(t.Tx, t.actor, store.ChatGame))
	}
	if g, _ := play.Focused(t.Tx, t.actor); g != nil && !g.Terms().Seated {
		affected = append(affected, g)
	}
	for _, g := range affected {
		if g != nil && !g.Closed && g.Post.Message != "" {
			t.Tx.Touch(g)
		}
	}
	if menu == views.OwnMenu {
		t.Tx.SavePlayer(t.actor.Player)
	} else {
		t.Tx.SaveChat(chatOf(t, menu))
	}
	t.Speaker = t.SpeakTo(t.Tx, t.actor.Player, t.In) // the language may have changed
}
