package bot

import (
	"cmp"
	"slices"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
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
	ownSettings  = "me"
	chatSettings = "chat"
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

func toggle(name string, field *bool) setting {
	s := setting{name, []string{"off", "on"}, "off", func(choice string) { *field = choice == "on" }}
	if *field {
		s.chosen = "on"
	}
	return s
}

func (t *turn) preferences(p *store.Preferences) []setting {
	all := []setting{
		preference("style", &p.Style, styles()[1:]),
		preference("theme", &p.Theme, themes()),
		preference("language", &p.Language, words.Languages()),
	}
	if t.site.Controls != "" {
		all = append(all, preference("controls", &p.Controls, []string{string(chat.Buttons), string(chat.Reactions), string(chat.Both)}))
	}
	return all
}

func (t *turn) settingsOf(whose string) []setting {
	if whose == ownSettings {
		return append(t.preferences(&t.player.Preferences), toggle("public", &t.player.Public))
	}
	c := t.here
	modes := []string{store.FreeForAll: "free", store.TakeTurns: "turns", store.Voting: "voting"}
	mode := setting{"mode", modes, modes[c.Mode], func(choice string) { c.Mode = store.Mode(slices.Index(modes, choice)) }}
	summary := toggle("summary", &c.Summary)
	switchSummary := summary.choose
	summary.choose = func(choice string) {
		switchSummary(choice)
		c.SummaryTopic = t.place.Topic
		t.scheduleSummary(c)
	}
	return append(t.preferences(&c.Preferences), mode, toggle("assistance", &c.Assistance), summary)
}

func (t *turn) settings() {
	whose := ownSettings
	if t.player.ID == "" {
		whose = chatSettings
	}
	if t.maySet(whose) {
		t.reply(t.menu(whose))
	}
}

// maySet is asked at each press, since a moderator may have stopped being one.
func (t *turn) maySet(whose string) bool {
	switch {
	case whose == ownSettings:
		return true
	case whose != chatSettings || t.here.Private || t.here.Embedded:
		t.tell("button.unknown")
	case !t.isModerator():
		t.tell("settings.moderators_only")
	default:
		return true
	}
	return false
}

func (t *turn) pressSetting(d button.Data) {
	whose, rest, _ := strings.Cut(d.Arg, ".")
	name, choice, _ := strings.Cut(rest, ".")
	if !t.maySet(whose) {
		return
	}
	all := t.settingsOf(whose)
	switch i := slices.IndexFunc(all, func(s setting) bool { return s.name == name }); {
	case name == "":
		t.revise(t.menu(whose))
	case i >= 0 && choice == "":
		t.revise(t.choices(whose, all[i]))
	case i >= 0 && slices.Contains(all[i].choices, choice):
		all[i].choose(choice)
		t.applySettings(whose)
		t.revise(t.menu(whose))
	default:
		t.tell("button.unknown")
	}
}

// applySettings saves a change, and redraws the boards here that it bears on.
func (t *turn) applySettings(whose string) {
	var games []store.GameID
	if whose == chatSettings || t.here.Private {
		games = append(games, t.seat(t.place, "").Game)
	}
	if whose == chatSettings {
		t.saveChat(t.here)
	} else {
		t.savePlayer(t.player)
		t.voice = t.look().voice
	}
	seat := t.seat(t.place, t.player.ID)
	if g := t.game(seat.Focus); g != nil && isContest(g) {
		games = append(games, g.ID)
	}
	for _, id := range append(games, seat.Game) {
		if g := t.game(id); g != nil && !g.Closed && g.Post.Message != "" {
			t.redraw(g)
		}
	}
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
	rows := inRows(2, buttons)
	if other := map[string]string{ownSettings: chatSettings, chatSettings: ownSettings}[whose]; !t.here.Private {
		switchOver := t.menuButton(t.say("settings."+other), other)
		switchOver.Style = chat.Primary
		rows = append(rows, []chat.Button{switchOver})
	}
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
