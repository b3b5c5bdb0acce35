package commands

import (
	"cmp"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/views"
	"chat2048/store"
)

func typeDaily(t *turn) delivery.Answer {
	contest.JoinStandings(t.Tx, t.actor)
	cardIsHere := t.In.IsGroup() && contest.AskForCard(t.Tx, t.actor)
	if cardIsHere && !t.canReplyPrivately() {
		return nil // the card's button leads to the private chat
	}
	return openDaily(t)
}

// pressDaily opens today's puzzle or the player's earlier attempt, or says when the next puzzle comes.
func pressDaily(t *turn, d button.Data) delivery.Answer {
	switch {
	case d.Number == uint64(t.Tx.Today()):
		return delivery.Notice(views.NextPuzzle(t.Speaker))
	case d.ID == 0:
		contest.JoinStandings(t.Tx, t.actor)
		return openDaily(t)
	case !t.canReplyPrivately():
		return t.tell("game.gone")
	}
	return t.open(contest.EarlierDaily(t.Tx, t.actor, store.GameID(d.ID)))
}

func openDaily(t *turn) delivery.Answer {
	if !t.canReplyPrivately() {
		return reply(views.OpenPrivately(t.Speaker, views.DailyButton(t.Speaker)), "daily")
	}
	return t.open(contest.Daily(t.Tx, t.actor))
}

// followDailyLink opens the puzzle for someone who comes from the group with this address, and enters them in its standings.
func followDailyLink(t *turn, address string, signed bool) delivery.Answer {
	joined := address == "" || contest.JoinStandingsByLink(t.Tx, t.actor, t.ChatID(address), signed, t.memberCheck())
	g, r := contest.Daily(t.Tx, t.actor)
	if r == nil && !joined {
		return delivery.Board{Game: g, Repost: true, Preface: t.tell("daily.join")}
	}
	return t.open(g, r)
}

// standings shows the standings of the day that the button names, or of today if it names no day. In
// the private chat, it shows the standings of the group that the player came from.
func standings(t *turn, d button.Data) delivery.Answer {
	if !t.canReplyPrivately() {
		return t.tell("button.unknown")
	}
	return t.afterCommit(func() delivery.Answer {
		s, today := t.Speaker, t.Tx.Today()
		if origin := t.Tx.Chat(t.actor.Player.Daily.Origin.Chat); t.In.Private && origin != nil && !groups.HasLeft(t.Tx, origin, t.actor.Player.ID) {
			s.In = origin
		}
		view := views.Standings(s, cmp.Or(store.Day(min(d.Number, uint64(today))), today))
		view.Private, view.Buttons = true, nil
		return reply(view, t.slot("standings"))
	})
}

func setReminder(t *turn, d button.Data) delivery.Answer {
	contest.SetReminder(t.Tx, t.actor, d.Number > 0)
	if d.Number > 0 {
		return t.tell("reminder.on")
	}
	return t.tell("reminder.off")
}
