package views

import (
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// cardLength is how many players a day's standings name.
const cardLength = 20

// DailyButton lets anyone in the chat open their own attempt, and enters them in its standings.
func DailyButton(s Speaker) chat.Button {
	data := button.Data{Action: button.Daily}
	b := styled(chat.Primary, s.button("", "button.daily", data))
	if s.In.IsGroup() {
		b = s.privateButton("button.daily", data, LinkCard, s.Invitation(s.addressOf(s.In)))
	}
	b.Emoji = "📅"
	return b
}

func dailyButtonInGroup(s Speaker) [][]chat.Button {
	if !s.In.IsGroup() {
		return nil
	}
	return [][]chat.Button{{DailyButton(s)}}
}

func dailyTitle(b board) string { return b.Say("daily.title", date(b.game.Day)) }

// dailyLines say what the puzzle's terms are, or give its result.
func dailyLines(b board) []string {
	switch g := b.game; {
	case b.ended:
		return append([]string{dailyResult(b.Speaker, g)}, coach.Daily(b.Voice, g.Rating)...)
	case g.Day >= b.Tx.Today() && g.Position.Moves == 0:
		return []string{b.Say("daily.terms")}
	case g.Day >= b.Tx.Today():
		return nil
	case contest.KeepsStreak(b.Tx, g):
		return []string{b.Say("daily.late")}
	}
	return []string{b.Say("daily.too_late")}
}

// dailyResult gives an attempt's rank among all players. While that can still change, it also gives the time.
func dailyResult(s Speaker, g *store.Game) string {
	streak := words.Number("Streak", ranking.StreakOn(s.Tx.Player(g.Owner).Daily.Streak, s.Tx.DayOf(g.Touched)))
	switch entry := ranking.EntryOf(s.Tx, ranking.Standings(g.Day, nil), g.Owner); {
	case entry != nil && g.Day < s.Tx.Today():
		return s.Say("daily.ranked", words.Text("Place", s.place(*entry)), streak)
	case entry != nil:
		return s.Say("daily.ranked_so_far", words.Text("Place", s.place(*entry)), s.time("15:04 MST"), streak)
	case contest.FinishedInTime(s.Tx, g): // so long ago that the standings are gone
		return s.Say("daily.streak", streak)
	}
	return s.Say("daily.unranked", streak)
}

func dailyButtons(b board) (row, rest []chat.Button) {
	g, owner := b.game, b.Tx.Player(b.game.Owner)
	rest = []chat.Button{b.button("🏆", "button.standings", button.Data{Action: button.Standings, Number: uint64(g.Day)})}
	// The earlier attempt can be finished or studied, but its private board may be long gone.
	if earlier := owner.Daily.Earlier; owner.Daily.Game == g.ID && earlier != 0 {
		rest = append(rest, b.button("📅", "button.earlier", button.Data{Action: button.Daily, ID: uint64(earlier)}))
	}
	if !b.ended {
		return swipeButton(b), append(rest, settingsButton(b))
	}
	if !owner.Reminder {
		rest = append(rest, b.button("🔔", "button.remind", button.Data{Action: button.Remind, Number: 1}))
	}
	if g.Day < b.Tx.Today() {
		rest = append(rest, studyButtons(b)...)
	}
	// The board is not redrawn at midnight, so this button must be right on its own day and on any later one.
	next := b.button("📅", "button.next_puzzle", button.Data{Action: button.Daily, Number: uint64(g.Day)})
	return []chat.Button{styled(chat.Success, shareButton(b)), next}, rest
}

// Standings shows how a day's puzzle has gone in the chat's group. In a private chat it shows all players.
func Standings(s Speaker, day store.Day) chat.View {
	var text []string
	leaderboard := ranking.Standings(day, s.In)
	entries := ranking.Entries(s.Tx, s.In, leaderboard, 0, cardLength+1)
	for _, e := range entries[:min(len(entries), cardLength)] {
		line := rankLine(s, e)
		if streak := ranking.StreakOn(s.Tx.Player(e.Player).Daily.Streak, day); streak > 0 && e.Named {
			line += " · 🔥 " + s.Voice.Figure(int64(streak))
		}
		text = append(text, line)
	}
	switch {
	case len(entries) > cardLength:
		text = append(text, s.Say("daily.more"))
	case !ranking.IsKept(s.Tx, leaderboard):
		text = []string{s.Say("daily.not_kept")}
	case len(entries) == 0 && day < s.Tx.Today():
		text = append(text, s.Say("daily.nobody_did"))
	case len(entries) == 0:
		text = append(text, s.Say("daily.terms"), s.Say("daily.nobody"))
	}
	text = append(text, "")
	if streak := ranking.StreakOn(s.Tx.Group(s.In).Streak, day); streak > 0 {
		text = append(text, s.Say("daily.group_streak", words.Number("Count", streak)))
	}
	return chat.View{Title: s.Say("daily.title", date(day)), Text: lines(append(text, timeLeft(s, day))...), Buttons: dailyButtonInGroup(s)}
}

// timeLeft says within how many hours a day ends. That is an upper bound, so it stays true as the message ages.
func timeLeft(s Speaker, day store.Day) string {
	if day < s.Tx.Today() {
		return s.Say("daily.over")
	}
	return s.Say("daily.time_left", hoursLeft(s, day))
}

func hoursLeft(s Speaker, day store.Day) words.Arg {
	return words.Number("Count", int((s.Tx.EndOf(day).Sub(s.Tx.Now)+time.Hour-1)/time.Hour))
}

// NextPuzzle says when tomorrow's puzzle opens.
func NextPuzzle(s Speaker) string { return s.Say("daily.next", hoursLeft(s, s.Tx.Today())) }

// Reminder tells the reader that their streak is about to end.
func Reminder(s Speaker) chat.View {
	return chat.View{
		Text:    lines(s.Say("reminder.text", words.Number("Count", s.Reader.Daily.Streak.Length)), timeLeft(s, s.Tx.Today())),
		Buttons: [][]chat.Button{{DailyButton(s)}, {s.button("🔕", "button.no_reminders", button.Data{Action: button.Remind})}},
		Notify:  true,
	}
}
