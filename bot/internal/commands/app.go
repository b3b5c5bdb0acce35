package commands

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
)

// The app's screens are the answers to the chat's own commands and buttons.

// WorksInApp reports whether the app offers a button. Buttons that moderate, or answer with a file, are left to the chat.
func WorksInApp(action button.Action) bool {
	return ActsOnRace(action) || slices.Contains([]button.Action{
		button.Play, button.Solo, button.Daily, button.Rematch,
		button.Standings, button.Top, button.OpenHistory, button.History, button.Settings, button.Set,
	}, action)
}

// ActsOnRace reports whether a button is one of the app's that name a race.
func ActsOnRace(action button.Action) bool {
	return slices.Contains([]button.Action{
		button.JoinRace, button.StartRace, button.AddBot, button.LeaveRace, button.CallOff, button.RaceAgain,
	}, action)
}

// HandleInApp runs a command for a player in the app, or presses a button if command is empty. It also
// returns their language.
func (h *Handler) HandleInApp(tx *ledger.Tx, a ledger.Actor, command, data string) (delivery.Answer, words.Voice) {
	t := &turn{Speaker: h.platform.SpeakTo(tx, a.Player, a.Chat), Handler: h, event: chat.Event{Command: command, Data: data}, actor: a}
	switch pressed, _ := button.Parse(data); {
	case command == "stats":
		return runCommand(t), t.Voice
	case command != "", !WorksInApp(pressed.Action):
		return t.tell("error.unreadable"), t.Voice
	case pressed.Action == button.Standings:
		return withButton(pressButton(t), views.LeaderboardsButton(t.Speaker)), t.Voice
	case pressed.Action == button.Rematch:
		return acceptIfOffered(t, pressButton(t)), t.Voice
	}
	return pressButton(t), t.Voice
}

// acceptIfOffered starts the duel if the answer to Rematch is the rival's own challenge, since the app has no button to accept it.
func acceptIfOffered(t *turn, answer delivery.Answer) delivery.Answer {
	offer, _ := answer.(delivery.Reply)
	if m := t.Tx.Match(offer.Match); m != nil && m.Sides[0].Player != t.actor.Player.ID {
		return accept(t, m)
	}
	return answer
}

// withButton adds a row to a reply.
func withButton(answer delivery.Answer, b chat.Button) delivery.Answer {
	switch a := answer.(type) {
	case delivery.AfterCommit:
		return delivery.AfterCommit(func(tx *ledger.Tx) delivery.Answer { return withButton(a(tx), b) })
	case delivery.Reply:
		a.Buttons = append(a.Buttons, []chat.Button{b})
		return a
	}
	return answer
}
