package bot

import (
	"cmp"
	"strings"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// cardLength is how many players a day's standings name.
const cardLength = 20

// standings shows how a day's puzzle has gone in the chat's group, or, in a private chat, for all players.
func (s speaker) standings(day store.Day) chat.View {
	var lines []string
	board := games.Standings(day, s.in)
	entries := s.tx.Entries(s.in, board, 0, cardLength+1)
	for _, e := range entries[:min(len(entries), cardLength)] {
		line := s.rankLine(e)
		if streak := games.StreakOn(s.tx.Player(e.Player).Daily.Streak, s.tx.Today()); streak > 0 && e.Named {
			line += " · 🔥 " + s.voice.Figure(int64(streak))
		}
		lines = append(lines, line)
	}
	switch {
	case len(entries) > cardLength:
		lines = append(lines, s.say("daily.more"))
	case !s.tx.IsKept(board):
		lines = []string{s.say("daily.not_kept")}
	case len(entries) == 0 && day < s.tx.Today():
		lines = append(lines, s.say("daily.nobody_did"))
	case len(entries) == 0:
		lines = append(lines, s.say("daily.terms"), s.say("daily.nobody"))
	}
	lines = append(lines, "")
	if streak := games.StreakOn(s.tx.Group(s.in).Streak, s.tx.Today()); streak > 0 {
		lines = append(lines, s.say("daily.group_streak", words.Number("Count", streak)))
	}
	view := chat.View{Title: s.say("daily.title", dateOf(day)), Text: strings.Join(append(lines, s.timeLeft(day)), "\n")}
	if games.IsGroup(s.in) {
		view.Buttons = [][]chat.Button{{s.dailyButton()}}
	}
	return view
}

// timeLeft gives a bound, which stays true however long the message stands that day.
func (s speaker) timeLeft(day store.Day) string {
	left := s.tx.EndOf(day).Sub(s.tx.Now)
	if left <= 0 {
		return s.say("daily.over")
	}
	return s.say("daily.time_left", words.Number("Count", int((left+time.Hour-1)/time.Hour)))
}

// pressStandings is for the day of the pressed board. A button that names none is for today.
func (t *turn) pressStandings(d button.Data) delivery.Answer {
	if !t.canReplyPrivately() {
		return t.tell("button.unknown")
	}
	return t.afterCommit(func() delivery.Answer {
		today := t.tx.Today()
		view := t.groupOfDaily().standings(cmp.Or(store.Day(min(d.Number, uint64(today))), today))
		view.Private, view.Buttons = true, nil
		return delivery.Reply{View: view, Slot: t.slot("standings")}
	})
}

// groupOfDaily speaks of the group that the player came from, if they play the puzzle in their private chat.
func (t *turn) groupOfDaily() speaker {
	s := t.speaker
	if origin := t.tx.Chat(t.actor.Player.Daily.Origin.Chat); t.in.Private && origin != nil {
		s.in = origin
	}
	return s
}

func (a *announcement) summary() *delivery.Announcement { return a.post(a.standings(a.change.Day)) }

// card keeps a group's card for a day up to date, and brings it down when that was asked for.
func (a *announcement) card() *delivery.Announcement {
	stored := games.CardOf(a.in, a.change.Day)
	if stored == nil {
		return nil
	}
	card, change := *stored, a.change
	place := cmp.Or(card.Down, card.Place)
	in := a.tx.Chat(place.Chat)
	if in == nil || card.Message == "" && card.Down.Chat == "" {
		return nil
	}
	s := a.platform.speakIn(a.tx, in)
	out := &delivery.Announcement{
		Draft: delivery.Draft{View: s.standings(card.Day)}, To: delivery.To(in, place.Topic), Voice: s.voice,
		Written: func(tx *games.Tx, m chat.MessageID) { tx.CardWritten(change, card, string(m)) },
	}
	if card.Down.Chat == "" {
		out.Replaces = chat.MessageID(card.Message)
	} else if old := a.tx.Chat(card.Place.Chat); old != nil {
		out.Retires, out.RetiresIn = chat.MessageID(card.Message), delivery.To(old, card.Place.Topic)
	}
	return out
}
