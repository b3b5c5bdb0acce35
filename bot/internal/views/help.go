package views

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
)

// waysToPlay has a button for each way of playing that the chat has.
func waysToPlay(s Speaker) [][]chat.Button {
	start := func(emoji, key string, action button.Action) chat.Button {
		return styled(chat.Primary, s.button(emoji, key, button.Data{Action: action}))
	}
	if s.In.IsGroup() {
		return [][]chat.Button{{start("👥", "button.play_together", button.Play), start("👤", "button.play_solo", button.Solo)}, {DailyButton(s), RaceButton(s)}}
	}
	return [][]chat.Button{{start("🎮", "button.play", button.Play), RaceButton(s)}, {DailyButton(s)}}
}

// Hello introduces the bot to a group.
func Hello(s Speaker) chat.View { return chat.View{Text: s.Say("help.hello"), Buttons: waysToPlay(s)} }

// Welcome greets a player in their private chat. It names the payload of a link that led nowhere, if there was one.
func Welcome(s Speaker, payload string) chat.View {
	view := chat.View{Text: s.Say("help.welcome"), Buttons: [][]chat.Button{{DailyButton(s)}}}
	if payload != "" {
		view.Text = lines(s.Say("help.unknown_link", Word(payload)), view.Text)
	}
	return view
}

// Help explains the game.
func Help(s Speaker) chat.View {
	commands := []chat.Button{s.button("", "button.commands", button.Data{Action: button.Commands})}
	return chat.View{Title: s.Say("help.title"), Text: s.Say("help.rules"), Buttons: append(waysToPlay(s), commands), Private: true}
}

// CommandList describes the commands with these names.
func CommandList(s Speaker, names []string) chat.View {
	var text []string
	for _, name := range names {
		text = append(text, s.Say("help.command", words.Text("Name", name), words.Text("Description", s.Say("command."+name))))
	}
	return chat.View{Title: s.Say("help.title"), Text: lines(append(text, "", s.Say("help.examples"))...), Buttons: waysToPlay(s)}
}

// Privacy says what is kept, and for how many days backups last. A private message has the buttons to
// export and delete the reader's data. Any other message has a link to the private chat instead.
func Privacy(s Speaker, backupDays int, private bool) chat.View {
	backups := s.Say("privacy.operator_backups")
	if backupDays > 0 {
		backups = s.Say("privacy.backups", words.Number("Count", backupDays))
	}
	view := chat.View{Title: s.Say("privacy.title"), Text: lines(s.Say("privacy.kept"), "", backups), Private: true}
	if private {
		view.Buttons = [][]chat.Button{{
			{Emoji: "📦", Label: s.Say("button.export"), Data: s.forReader(button.Data{Action: button.Export})},
			{Emoji: "🗑️", Label: s.Say("button.forget"), Data: s.forReader(button.Data{Action: button.Forget}), Style: chat.Danger},
		}}
	} else if url := s.PrivateLink(LinkPrivacy); url != "" {
		view.Buttons = [][]chat.Button{{{Label: s.Say("button.my_data"), URL: url}}}
	}
	return view
}
