package commands

import (
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// stats shows a player's statistics. Everyone in the chat sees them, unless the player's name may not be shown there.
func stats(t *turn) delivery.Answer {
	who, rest, refusal := readTarget(t)
	own := t.actor.Player
	switch {
	case refusal != nil:
		return refusal
	case len(rest) > 0:
		return t.tell("stats.bad_option", views.Word(rest[0].Typed))
	case who != nil && who.id == "" && t.event.Source == "":
		// The target is no player. A typed command, which has a Source, may merely be replying to the
		// bot, so it goes on to the sender's own stats.
		return t.tell("stats.bot")
	case who != nil && who.id != "" && who.id != own.ID:
		if !groups.MayName(t.Tx, who.id, t.In) {
			return t.tell("stats.hidden", words.Text("Name", typed.Isolate(who.Name)))
		}
		return statsOf(t, who.id, typed.Isolate(who.Name), false)
	case groups.MayName(t.Tx, own.ID, t.In) || !own.HasPlayed():
		return statsOf(t, own.ID, t.NameOf(own.ID), false)
	case !t.canReplyPrivately():
		return t.inPrivate(views.LinkStats)
	}
	return statsOf(t, own.ID, t.NameOf(own.ID), true)
}

func statsOf(t *turn, id store.PlayerID, name string, private bool) delivery.Answer {
	return t.afterCommit(func() delivery.Answer {
		answer := delivery.Reply{Draft: views.Stats(t.Speaker, t.Tx.Player(id), name), Slot: "stats " + string(id)}
		answer.Private = private
		return answer
	})
}
