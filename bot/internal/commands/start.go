package commands

import (
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/views"
	"chat2048/store"
)

// start handles the command that opens a private chat, perhaps through a link. Anyone can type any
// payload, so a payload must give the sender nothing that they may not have.
func start(t *turn) delivery.Answer {
	if !t.In.Private {
		return greet(t)
	}
	payload := strings.TrimSpace(t.event.Args)
	purpose, rest, _ := strings.Cut(payload, "-")
	named := button.Data{ID: uint64(ledger.ParseID[store.GameID](rest))}
	switch purpose {
	case views.LinkDaily:
		return followDailyLink(t, rest, false)
	case views.LinkCard:
		address, signed := t.ReadInvitation(rest)
		return followDailyLink(t, address, signed)
	case views.LinkSolo:
		return t.open(play.GoPrivate(t.Tx, t.actor, store.GameID(named.ID)))
	case views.LinkHistory:
		return history(t)
	case views.LinkModerate:
		return followModerationLink(t, rest)
	case views.LinkSettings:
		return settings(t)
	case views.LinkDuel:
		return onDuel(openDuel)(t, named)
	case views.LinkRace:
		return followRaceLink(t, rest)
	case views.LinkPrivacy:
		return privacy(t)
	case views.LinkReview:
		return onStudied(withoutConsent(review))(t, named)
	case views.LinkReplay:
		return onStudied(replay)(t, named)
	case views.LinkStats:
		return statsOf(t, t.actor.Player.ID, t.NameOf(t.actor.Player.ID), false)
	case views.LinkSwipe:
		return followSwipeLink(t, rest)
	}
	g, _ := play.Resume(t.Tx, t.actor, store.ChatGame, play.NoChoice)
	return delivery.Board{Game: g, Repost: true, Preface: reply(views.Welcome(t.Speaker, payload), t.slot("help"))}
}

// greet answers `start` in a group, which also comes when the bot is added by a link.
func greet(t *turn) delivery.Answer {
	if !groups.Greet(t.Tx, t.In) && !t.canReplyPrivately() {
		return nil
	}
	return reply(views.Hello(t.Speaker), "help")
}

func help(t *turn) delivery.Answer { return reply(views.Help(t.Speaker), t.commonSlot("help")) }

func listCommands(t *turn) delivery.Answer {
	var names []string
	for _, c := range t.commands {
		if !c.unlisted {
			names = append(names, c.name)
		}
	}
	return delivery.Edit(views.CommandList(t.Speaker, names))
}
