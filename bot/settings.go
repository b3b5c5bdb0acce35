package bot

import (
	"cmp"
	"slices"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// A setting is one line of the menu. The catalog's "setting.<name>" labels it,
// "setting.<name>_about" explains it, and "choice.<choice>" labels each choice.
type setting struct {
	name    string
	choices []string
	chosen  string
	choose  func(choice string)
}

// A place in the menu is written "<whose>", "<whose>.<setting>" or, to choose, "<whose>.<setting>.<choice>".
const (
	ownSettings    = "me"
	chatSettings   = "chat"
	serverSettings = "server"
	// unset is the choice that follows the chat, the operator or the platform.
	unset = "default"
)

func preference(name string, field *string, choices []string) setting {
	return setting{name, append([]string{unset}, choices...), cmp.Or(*field, unset), func(choice string) {
		if *field = choice; choice == unset {
			*field = ""
		}
	}}
}

func toggle(name string, on bool, set func(bool)) setting {
	s := setting{name, []string{"off", "on"}, "off", func(choice string) { set(choice == "on") }}
	if on {
		s.chosen = "on"
	}
	return s
}

// following adds the choice of following the server to one of a channel's settings.
func following(s setting, isOwn bool, own *bool) setting {
	first, choose := s.choices[0], s.choose
	if s.choices = append([]string{unset}, s.choices...); !isOwn {
		s.chosen = unset
	}
	s.choose = func(choice string) {
		if *own = choice != unset; !*own {
			choice = first
		}
		choose(choice)
	}
	return s
}

func (t *turn) preferences(p *store.Preferences) []setting {
	all := []setting{
		preference("style", &p.Style, styles()[1:]),
		preference("theme", &p.Theme, themes()),
		preference("language", &p.Language, words.Languages()),
	}
	if t.platform.Controls != "" {
		all = append(all, preference("controls", &p.Controls, []string{string(chat.Buttons), string(chat.Reactions), string(chat.Both)}))
	}
	return all
}

// recordOf returns the chat or the server that a page of the menu is about.
func (t *turn) recordOf(whose string) *store.Chat {
	if whose == serverSettings {
		return t.tx.Group(t.in)
	}
	return t.in
}

func (t *turn) settingsOf(whose string) []setting {
	if p := t.actor.Player; whose == ownSettings {
		return append(t.preferences(&p.Preferences),
			toggle("public", p.Public, func(on bool) { p.Public = on }),
			toggle("reminder", p.Reminder, func(on bool) { t.tx.SetReminder(t.actor, on) }))
	}
	c := t.recordOf(whose)
	modes := []string{store.FreeForAll: "free", store.TakeTurns: "turns", store.Voting: "voting"}
	mode := setting{"mode", modes, modes[c.Mode], func(choice string) { c.Mode = store.Mode(slices.Index(modes, choice)) }}
	assistance := toggle("assistance", c.Assistance, func(on bool) { c.Assistance = on })
	summary := toggle("summary", c.Summary, func(on bool) { t.tx.SetSummary(t.actor, c, on) })
	if c != t.tx.Group(c) {
		return append(t.preferences(&c.Preferences),
			following(mode, games.HasOwnMode(c), &c.OwnMode), following(assistance, games.HasOwnAssistance(c), &c.OwnAssistance), summary)
	}
	home := setting{"home", []string{"anywhere", "here"}, "elsewhere", func(choice string) { t.tx.SetHome(t.actor, choice == "here") }}
	switch c.Home {
	case store.Place{}:
		home.chosen = "anywhere"
	case t.actor.Place():
		home.chosen = "here"
	}
	return append(t.preferences(&c.Preferences), mode, assistance, summary, home)
}

// settings opens the player's own menu, which is for their eyes only.
func (t *turn) settings() delivery.Answer {
	view := chat.View{Title: t.say("button.settings"), Text: t.say("settings.which"), Buttons: t.otherMenus("")}
	switch {
	case t.actor.Player.ID == "":
		if refusal := t.maySet(chatSettings); refusal != nil {
			return refusal
		}
		view = t.menu(chatSettings)
	case t.canReplyPrivately():
		view = t.menu(ownSettings)
	}
	return delivery.Reply{View: view, Slot: t.slot("settings")}
}

// maySet returns nil, or the answer to one who may not. It is asked at each press, since a moderator may have stopped being one.
func (t *turn) maySet(whose string) delivery.Answer {
	switch {
	case whose == ownSettings:
	case !slices.Contains(t.menus(), whose):
		return t.tell("button.unknown")
	case !t.tx.IsModerator(t.actor):
		return t.tell("settings.moderators_only")
	}
	return nil
}

// menus lists whose settings can be changed here.
func (t *turn) menus() []string {
	switch {
	case !games.IsGroup(t.in):
		return []string{ownSettings}
	case t.in.Server == "":
		return []string{ownSettings, chatSettings}
	}
	return []string{ownSettings, serverSettings, chatSettings}
}

// otherMenus has a row for each menu but the one that is shown.
func (t *turn) otherMenus(shown string) (rows [][]chat.Button) {
	for _, whose := range t.menus() {
		b := t.menuButton(t.say("settings."+whose), whose)
		if b.Style = chat.Primary; whose == ownSettings && !t.canReplyPrivately() {
			b = chat.Button{Label: b.Label, URL: t.platform.privateLink(linkSettings)}
		}
		if whose != shown && b.Data+b.URL != "" {
			rows = append(rows, []chat.Button{b})
		}
	}
	return rows
}

func (t *turn) pressSetting(d button.Data) delivery.Answer {
	whose, rest, _ := strings.Cut(d.Arg, ".")
	name, choice, _ := strings.Cut(rest, ".")
	if refusal := t.maySet(whose); refusal != nil {
		return refusal
	}
	all := t.settingsOf(whose)
	switch i := slices.IndexFunc(all, func(s setting) bool { return s.name == name }); {
	case name == "":
	case i >= 0 && choice == "":
		return delivery.Revision(t.choices(whose, all[i]))
	case i >= 0 && slices.Contains(all[i].choices, choice):
		all[i].choose(choice)
		t.applySettings(whose)
	default:
		return t.tell("button.unknown")
	}
	return delivery.Revision(t.menu(whose))
}

// applySettings saves a change, and redraws the boards here that it bears on.
func (t *turn) applySettings(whose string) {
	affected := []*store.Game{t.tx.Seated(t.actor, store.SoloGame)}
	if whose != ownSettings || t.actor.Chat.Private {
		affected = append(affected, t.tx.Seated(t.actor, store.ChatGame))
	}
	if g, _ := t.tx.InHand(t.actor); g != nil && games.TermsOf(g.Kind).Private {
		affected = append(affected, g)
	}
	for _, g := range affected {
		if g != nil && !g.Closed && g.Post.Message != "" {
			t.tx.Touch(g)
		}
	}
	if whose == ownSettings {
		t.tx.SavePlayer(t.actor.Player)
	} else {
		t.tx.SaveChat(t.recordOf(whose))
	}
	t.voice = t.look().voice
}

func (t *turn) menuButton(label string, path ...string) chat.Button {
	return chat.Button{Label: label, Data: t.own(button.Data{Action: button.Set, Arg: strings.Join(path, ".")})}
}

func (t *turn) menu(whose string) chat.View {
	lines := []string{t.say("settings." + whose + "_about"), ""}
	var buttons []chat.Button
	for _, s := range t.settingsOf(whose) {
		label := t.say("setting." + s.name)
		lines = append(lines, t.say("settings.line", words.Text("Setting", label), words.Text("Choice", t.say("choice."+s.chosen))))
		buttons = append(buttons, t.menuButton(label, whose, s.name))
	}
	rows := append(inRows(2, buttons), slices.Concat(t.otherMenus(whose)...))
	rows = slices.DeleteFunc(rows, func(row []chat.Button) bool { return len(row) == 0 })
	return chat.View{Title: t.say("settings." + whose), Text: strings.Join(lines, "\n"), Buttons: rows, Private: true}
}

func (t *turn) choices(whose string, s setting) chat.View {
	var buttons []chat.Button
	for _, choice := range s.choices {
		b := t.menuButton(t.say("choice."+choice), whose, s.name, choice)
		if choice == s.chosen {
			b.Emoji, b.Style = "✅", chat.Success
		}
		buttons = append(buttons, b)
	}
	rows := append(inRows(2, buttons), []chat.Button{t.menuButton(t.say("button.back"), whose)})
	return chat.View{Title: t.say("setting." + s.name), Text: t.say("setting." + s.name + "_about"), Buttons: rows, Private: true}
}
