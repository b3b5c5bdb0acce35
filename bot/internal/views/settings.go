package views

import (
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// The menus of settings, by whose they are. A button's argument is "<menu>", "<menu>.<setting>" or "<menu>.<setting>.<choice>".
const (
	OwnMenu    = "me"
	ChatMenu   = "chat"
	ServerMenu = "server"
)

// A Setting is one line of a menu. In the catalog, "setting.<name>" labels it,
// "setting.<name>_about" explains it, and "choice.<choice>" labels each choice.
type Setting struct {
	Name    string
	Choices []string
	Chosen  string
	// Choose changes the setting. No view calls it.
	Choose func(choice string)
}

// MenusIn lists the menus that a chat has.
func MenusIn(c *store.Chat) []string {
	switch {
	case !c.IsGroup():
		return []string{OwnMenu}
	case c.Server == "":
		return []string{OwnMenu, ChatMenu}
	}
	return []string{OwnMenu, ServerMenu, ChatMenu}
}

func menuButton(s Speaker, key string, path ...string) chat.Button {
	return chat.Button{Label: s.Say(key), Data: s.forReader(button.Data{Action: button.Set, Arg: strings.Join(path, ".")})}
}

// otherMenus has a button for each menu except the one shown. Unless the message is private, the
// reader's own menu opens by a link.
func otherMenus(s Speaker, shown string, private bool) (buttons []chat.Button) {
	for _, menu := range MenusIn(s.In) {
		b := styled(chat.Primary, menuButton(s, "settings."+menu, menu))
		if menu == OwnMenu && !private {
			b = chat.Button{Label: b.Label, URL: s.PrivateLink(LinkSettings)}
		}
		if menu != shown && b.Data+b.URL != "" {
			buttons = append(buttons, b)
		}
	}
	return buttons
}

// MenuList asks which menu to open, in a message that everyone in the chat sees.
func MenuList(s Speaker) chat.View {
	return chat.View{Title: s.Say("button.settings"), Text: s.Say("settings.which"), Buttons: inRows(1, otherMenus(s, "", false))}
}

// Menu shows a menu's settings. private says that only the reader will see the message.
func Menu(s Speaker, menu string, settings []Setting, private bool) chat.View {
	text := []string{s.Say("settings." + menu + "_about"), ""}
	var buttons []chat.Button
	for _, setting := range settings {
		b := menuButton(s, "setting."+setting.Name, menu, setting.Name)
		text = append(text, s.Say("settings.line", words.Text("Setting", b.Label), words.Text("Choice", s.Say("choice."+setting.Chosen))))
		b.Line = len(text)
		buttons = append(buttons, b)
	}
	return chat.View{Title: s.Say("settings." + menu), Text: lines(text...), Buttons: rows(append(inRows(2, buttons), otherMenus(s, menu, private))...), Private: true}
}

// Choices shows what one setting can be set to.
func Choices(s Speaker, menu string, setting Setting) chat.View {
	var buttons []chat.Button
	for _, choice := range setting.Choices {
		b := menuButton(s, "choice."+choice, menu, setting.Name, choice)
		if choice == setting.Chosen {
			b.Emoji, b.Style = "✅", chat.Success
		}
		buttons = append(buttons, b)
	}
	back := []chat.Button{menuButton(s, "button.back", menu)}
	return chat.View{Title: s.Say("setting." + setting.Name), Text: s.Say("setting." + setting.Name + "_about"), Buttons: append(inRows(2, buttons), back), Private: true}
}
