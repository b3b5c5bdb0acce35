package bot

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func (s speaker) reminderButton(on bool) chat.Button {
	if on {
		return chat.Button{Emoji: "🔔", Label: s.say("button.remind"), Data: button.Data{Action: button.Remind, Number: 1}.String()}
	}
	return chat.Button{Emoji: "🔕", Label: s.say("button.no_reminders"), Data: button.Data{Action: button.Remind}.String()}
}

func (t *turn) pressRemind(d button.Data) delivery.Answer {
	if t.tx.SetReminder(t.actor, d.Number > 0); d.Number > 0 {
		return t.tell("reminder.on")
	}
	return t.tell("reminder.off")
}

// reminder is the one message that goes to a player and not to a chat.
func (p *platform) reminder(tx *games.Tx, id store.PlayerID) *delivery.Announcement {
	player := tx.Player(id)
	if !tx.NeedsReminder(player) {
		return nil
	}
	s := p.speakTo(tx, player, &store.Chat{Private: true})
	view := chat.View{
		Text:    s.say("reminder.text", words.Number("Count", player.Daily.Streak.Length)) + "\n" + s.timeLeft(tx.Today()),
		Buttons: [][]chat.Button{{s.dailyButton()}, {s.reminderButton(false)}},
		Notify:  true,
	}
	return &delivery.Announcement{Draft: delivery.Draft{View: view}, ToUser: p.userID(id), Voice: s.voice}
}
