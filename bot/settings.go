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
	if t.platform.Controls != "" {
		all = append(all, preference("controls", &p.Controls, []string{string(chat.Buttons), string(chat.Reactions), string(chat.Both)}))
	}
	return all
}

func (t *turn) settingsOf(whose string) []setting {
	if whose == ownSettings {
		return append(t.preferences(&t.actor.Player.Preferences), toggle("public", &t.actor.Player.Public))
	}
	c := t.actor.Chat
	modes := []string{store.FreeForAll: "free", store.TakeTurns: "turns", store.Voting: "voting"}
	mode := setting{"mode", modes, modes[c.Mode], func(choice string) { c.Mode = store.Mode(slices.Index(modes, choice)) }}
	summary := toggle("summary", &c.Summary)
	switchSummary := summary.choose
	summary.choose = func(choice string) {
		switchSummary(choice)
		c.SummaryTopic = t.actor.Topic
		t.tx.ScheduleSummary(c)
	}
	return append(t.preferences(&c.Preferences), mode, toggle("assistance", &c.Assistance), summary)
}

func (t *turn) settings() delivery.Answer {
	whose := ownSettings
	if t.actor.Player.ID == "" {
		whose = chatSettings
	}
	if refusal := t.maySet(whose); refusal != nil {
		return refusal
	}
	return delivery.Reply{View: t.menu(whose)}
}

// maySet returns nil, or the answer to one who may not. It is asked at each press, since a moderator may have stopped being one.
func (t *turn) maySet(whose string) delivery.Answer {
	switch {
	case whose == ownSettings:
	case whose != chatSettings || t.actor.Chat.Private || t.actor.Chat.Embedded:
		return t.tell("button.unknown")
	case !t.tx.IsModerator(t.actor):
		return t.tell("settings.moderators_only")
	}
	return nil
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
	if whose == chatSettings || t.actor.Chat.Private {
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
	if whose == chatSettings {
		t.tx.SaveChat(t.actor.Chat)
	} else {
		t.tx.SavePlayer(t.actor.Player)
		t.voice = t.look().voice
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
	if other := map[string]string{ownSettings: chatSettings, chatSettings: ownSettings}[whose]; !t.actor.Chat.Private {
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
