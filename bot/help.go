package bot

import (
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (t *turn) help() {
	lines := []string{t.say("help.rules"), ""}
	for _, c := range t.bot.routes.commands {
		if !c.unlisted {
			lines = append(lines, t.say("help.command", words.Text("Name", c.name), words.Text("Description", t.say("command."+c.name))))
		}
	}
	t.reply(chat.View{Title: t.say("help.title"), Text: strings.Join(append(lines, "", t.say("help.examples")), "\n"), Private: true})
}

// The first words of the payloads of links into the private chat. Links stay on messages, so these never change.
const (
	linkDaily   = "daily"
	linkDuel    = "duel"
	linkPrivacy = "privacy"
)

// start handles the command that opens a private chat, perhaps through a link.
// Anyone can type any payload, so each leads only to what is the sender's own.
func (t *turn) start() {
	if !t.here.Private {
		t.help()
		return
	}
	switch purpose, rest, _ := strings.Cut(strings.TrimSpace(t.event.Args), "-"); purpose {
	case linkDaily:
		t.followDailyLink(rest)
	case linkDuel:
		t.followDuelLink(rest)
	case linkPrivacy:
		t.privacy()
	default:
		t.reply(chat.View{Text: t.say("help.welcome")})
		t.resume(store.ChatGame, "")
	}
}

// privateLink returns a link into the private chat, or "" if the platform has none.
func (s *site) privateLink(payload ...string) string {
	if linker, ok := s.platform.(chat.PrivateLinker); ok {
		return linker.PrivateLink(strings.Join(payload, "-"))
	}
	return ""
}

// doorway returns a button to something private: a link if the platform has them, and else one with the given data.
func (s *site) doorway(label, data string, payload ...string) chat.Button {
	if url := s.privateLink(payload...); url != "" {
		return chat.Button{Label: label, URL: url}
	}
	return chat.Button{Label: label, Data: data, Style: chat.Primary}
}
