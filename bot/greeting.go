package bot

import (
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
)

// firstButtons lead to each way of playing that the chat has.
func (s speaker) firstButtons() [][]chat.Button {
	play := chat.Button{Emoji: "🎮", Label: s.say("button.play"), Data: button.Data{Action: button.Play}.String(), Style: chat.Primary}
	row := []chat.Button{play}
	if games.IsGroup(s.in) {
		play.Emoji, play.Label = "👥", s.say("button.play_together")
		row = []chat.Button{play, {Emoji: "👤", Label: s.say("button.play_solo"), Data: button.Data{Action: button.Solo}.String(), Style: chat.Primary}}
	}
	return [][]chat.Button{row, {s.dailyButton()}}
}

func (s speaker) hello() chat.View {
	return chat.View{Text: s.say("help.hello"), Buttons: s.firstButtons()}
}

func (a *announcement) greeting() *delivery.Announcement { return a.post(a.hello()) }

// greet answers `start` in a group, which also comes when the bot is added by a link.
func (t *turn) greet() delivery.Answer {
	if !t.tx.Greet(t.in) && !t.canReplyPrivately() {
		return nil
	}
	return delivery.Reply{View: t.hello(), Slot: "help"}
}

func (t *turn) help() delivery.Answer {
	commands := chat.Button{Label: t.say("button.commands"), Data: button.Data{Action: button.Commands}.String()}
	view := chat.View{Title: t.say("help.title"), Text: t.say("help.rules"), Buttons: append(t.firstButtons(), []chat.Button{commands}), Private: true}
	return delivery.Reply{View: view, Slot: t.commonSlot("help")}
}

func (t *turn) listCommands() delivery.Answer {
	var lines []string
	for _, c := range t.platform.routes.commands {
		if !c.unlisted {
			lines = append(lines, t.say("help.command", words.Text("Name", c.name), words.Text("Description", t.say("command."+c.name))))
		}
	}
	return delivery.Revision{Title: t.say("help.title"), Text: strings.Join(append(lines, "", t.say("help.examples")), "\n"), Buttons: t.firstButtons()}
}
