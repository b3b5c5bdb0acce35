package discord_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"chat2048/bot/discord"
	"chat2048/bot/internal/conversation"
	"chat2048/engine"
	"chat2048/engine/solver"
	fake "chat2048/internal/discordtest"
)

// pipeTheCoach plays a solo game with the moves that `chat2048 solve` would give, and ends it.
func pipeTheCoach(w *conversation.World, who conversation.Person, moves int) conversation.Board {
	coach := solver.New()
	w.Type(who, group, "solo")
	b := w.Board(who, "Moves 0", group)
	for range moves {
		choices, err := coach.Rank(w.T.Context(), b.Tiles, engine.Classic, solver.PlayBudget)
		w.Must(err)
		w.Press(who, b.Message, conversation.Arrow(choices[0].Direction))
		b = w.Again(who, b)
	}
	w.Type(who, group, "new")
	w.Tap(who, group, "Yes")
	return b
}

func TestAWeekInAServer(t *testing.T) {
	withBot(t, discord.Options{}, func(t *testing.T, d *driver, w *conversation.World) {
		home, games, talk := lounge, fake.Channel{ID: "110", Server: "1", Permissions: fake.Usual}, fake.Channel{ID: "111", Server: "1", Permissions: fake.Usual}
		haunts := map[conversation.Person]fake.Channel{w.Ann: home, w.Bo: games, w.Cy: talk}
		w.Skip(48 * time.Hour) // to a Monday
		w.SetServer("Home", "Here")

		totals := map[conversation.Person]int{}
		// day has some players finish the puzzle, each in their own channel, and returns the card.
		day := func(players ...conversation.Person) conversation.Heard {
			for _, who := range players {
				d.group = haunts[who]
				totals[who] += w.Finish(who, w.OpenDaily(who)).Score
				w.Restart()
			}
			w.Pass(10 * time.Second)
			d.group = home
			title := "Daily puzzle " + time.Now().UTC().Format(time.DateOnly)
			w.Sees(conversation.Person{ID: 9}, group).Once(title)
			return w.Reads(w.Find(conversation.Person{ID: 9}, title, group))
		}
		expectStreaks := func(card conversation.Heard, ofGroup int, streaks map[conversation.Person]int) {
			t.Helper()
			card.Says(fmt.Sprintf("This group's streak: %d day", ofGroup))
			for who := range haunts {
				_, rest, named := strings.Cut(card.Text, who.Name+" — ")
				line, _, _ := strings.Cut(rest, "\n")
				if want, on := streaks[who]; named != on || on && !strings.HasSuffix(line, fmt.Sprint("🔥 ", want)) {
					t.Fatalf("want %s's streak to be %d on:\n%s", who.Name, want, card.Text)
				}
			}
		}
		type streaks = map[conversation.Person]int

		expectStreaks(day(w.Ann, w.Bo, w.Cy), 1, streaks{w.Ann: 1, w.Bo: 1, w.Cy: 1})
		d.group = games
		w.Type(w.Bo, group, "solo")
		honest := w.Finish(w.Bo, w.Board(w.Bo, "Bo's game", group))

		w.CrossMidnight()
		expectStreaks(day(w.Ann, w.Bo, w.Cy), 2, streaks{w.Ann: 2, w.Bo: 2, w.Cy: 2})
		d.group = talk
		piped := pipeTheCoach(w, w.Cy, 180)
		w.Pass(time.Minute)
		d.group = home
		w.Sees(w.Ann, group).Once("A new group record on 4×4: Cy")
		w.Type(w.Ann, group, "top").Says("This server", "🥇 Cy — "+conversation.Figure(piped.Score), "too closely for a person", "🥈 Bo").Once(") 🤖")

		w.CrossMidnight() // Bo misses Wednesday.
		expectStreaks(day(w.Ann, w.Cy), 3, streaks{w.Ann: 3, w.Cy: 3})
		w.Type(w.Ann, group, "top")
		for _, label := range []string{"Look closer", "1. Cy", "Moderate", "🚫 Cy"} {
			w.Tap(w.Ann, group, label)
			w.Pass(5 * time.Second)
		}
		expectStreaks(day(), 3, streaks{w.Ann: 3})

		w.CrossMidnight()
		expectStreaks(day(w.Ann, w.Bo, w.Cy), 4, streaks{w.Ann: 4, w.Bo: 1})
		w.CrossMidnight() // Nobody plays on Friday.
		w.CrossMidnight()
		expectStreaks(day(w.Ann, w.Bo), 1, streaks{w.Ann: 1, w.Bo: 1})
		w.CrossMidnight()
		expectStreaks(day(w.Bo, w.Ann, w.Cy), 2, streaks{w.Ann: 2, w.Bo: 2})

		for _, d.group = range []fake.Channel{games, talk} {
			w.Sees(conversation.Person{ID: 9}, group).Omits("Daily puzzle", "group record")
			w.Type(w.Bo, group, "top").Says("🥇 Bo — "+conversation.Figure(honest.Score)).Omits("Cy", "🥈")
			w.Type(w.Bo, group, "top", "period:daily").Says("🥇 Bo", "🥈 Ann").Omits("Cy")
			w.Tap(w.Bo, group, "This week").Says("🥇 Ann — "+conversation.Figure(totals[w.Ann]), "🥈 Bo — "+conversation.Figure(totals[w.Bo])).Omits("Cy")
			w.Type(w.Bo, group, "top", "scope:global").Says("🥇 Cy", "🤖")
		}
		w.Type(w.Ann, group, "stats").Says("Daily streak 2 · Longest 4")
	})
}
