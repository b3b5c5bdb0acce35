package bot_test

import (
	"strings"
	"testing"
	"time"

	"chat2048/bot"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

func TestAFinishedDailySpeaksOfItsOwnDay(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Finish(w.Ann, w.OpenDaily(w.Ann))
		w.Reads(b.Message).Says("Rank 1 among all players, as of 00:00 UTC")
		w.CrossMidnight()
		today := w.Finish(w.Bo, w.OpenDaily(w.Bo))
		w.Press(w.Ann, b.Message, "Standings").Says("2000-01-01", "🥇 Ann", "final").Omits("Bo")
		w.Type(w.Bo, private, "history").Says("Daily 3×3 — " + conversation.Figure(today.Score))
		w.Press(w.Ann, w.OpenDaily(w.Ann).Message, "Previous puzzle").Says("Final rank 1")
	})
}

func TestAnOldAttemptPromisesNoStreak(t *testing.T) {
	onBoth(t, func(w world) {
		w.Play(w.Ann, w.open(w.Ann, private, "daily"), 2)
		w.Skip(5 * 24 * time.Hour)
		w.Press(w.Ann, w.open(w.Ann, private, "daily").Message, "Previous puzzle").Says("adds nothing to your streak")
		w.Reads(w.Finish(w.Ann, w.Board(w.Ann, "2000-01-01", private)).Message).Says("Streak 0")
	})
}

func TestADailyIsSharedOnce(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Finish(w.Ann, w.OpenDaily(w.Ann))
		w.Press(w.Ann, b.Message, "Share")
		w.Restart()
		w.Press(w.Ann, b.Message, "Share").Says("shared already")
		w.Sees(w.Bo, group).Once("Ann scored")
	})
}

func TestTheCardKeepsTimeAndEndsWithItsDay(t *testing.T) {
	onBoth(t, func(w world) {
		w.OpenDaily(w.Ann)
		w.Sees(w.Bo, group).Says("One attempt", "Nobody here has finished it yet", "within 24 hours")
		w.Skip(5*time.Hour + 30*time.Minute)
		w.Sees(w.Bo, group).Says("within 19 hours")
		w.Skip(19 * time.Hour)
		w.Sees(w.Bo, group).Once("Daily puzzle").Says("Nobody here finished it.", "final")
	})
}

func TestTheCardsLinkCannotBeMadeUp(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.Type(w.Ann, group, "daily")
		link, _ := w.Find(w.Ann, "Ends within", group).Button("Play today's puzzle")
		_, payload, _ := strings.Cut(link.URL, ":")
		w.Type(w.Cy, private, "start", ":card-"+chattest.GroupID)
		for _, forged := range []string{"card-AAAAAAAA", "daily-"} {
			w.Type(w.Cy, private, "start", ":"+forged+chattest.GroupID).Says("send /daily there")
		}
		w.Finish(w.Cy, w.Board(w.Cy, "", private))
		w.Sees(w.Ann, group).Omits("Cy")
		w.During(w.Ann, func() { w.Type(w.Cy, private, "start", ":"+payload) }).Says("🥇 Cy")
	})
}

func TestAModeratorCanTakeAPlayerOffTheCard(t *testing.T) {
	onBoth(t, func(w world) {
		w.Finish(w.Bo, w.OpenDaily(w.Bo))
		w.Type(w.Cy, group, "top", ":daily")
		w.Tap(w.Cy, group, "Moderate").Says("Only a moderator")
		w.takeOff("Bo")
		w.Reads(w.Find(w.Cy, "Ends within", group)).Omits("Bo")
		w.Press(w.Ann, w.Find(w.Ann, "put them back", group, private), "Bo")
		w.Reads(w.Find(w.Cy, "Ends within", group)).Says("🥇 Bo")
	})
}

func TestADeletedPlayerLeavesTheCard(t *testing.T) {
	onBoth(t, func(w world) {
		w.Finish(w.Bo, w.OpenDaily(w.Bo))
		w.Sees(w.Ann, group).Says("🥇 Bo")
		w.Must(w.Bot.Forget(w.T.Context(), "stage:2"))
		w.Pass(10 * time.Second)
		w.Sees(w.Ann, group).Omits("Bo")
	})
}

func TestTheDayTurnsInTheOperatorsZone(t *testing.T) {
	onBoth(t, func(w world) {
		w.Reads(w.Finish(w.Ann, w.open(w.Ann, private, "daily")).Message).Says("2000-01-01", "as of 09:00 JST")
		w.Skip(15 * time.Hour)
		w.Reads(w.Finish(w.Ann, w.open(w.Ann, private, "daily")).Message).Says("2000-01-02", "Streak 2")

		w.Options.TimeZone = time.UTC // where it is still the first
		w.Restart()
		w.Type(w.Ann, private, "daily").Says("Game over")
		w.Skip(34 * time.Hour)
		w.Reads(w.Finish(w.Ann, w.open(w.Ann, private, "daily")).Message).Says("2000-01-03", "Streak 3")
	}, func(o *bot.Options) { o.TimeZone = time.FixedZone("JST", 9*60*60) })
}

func TestAReminderComesOnceAndOnlyWhenAStreakIsAboutToEnd(t *testing.T) {
	onBoth(t, func(w world) {
		const reminder = "ends unless you finish"
		w.setOwn(w.Ann, "Reminder", "On")
		w.Finish(w.Ann, w.OpenDaily(w.Ann))
		w.Skip(22 * time.Hour)
		w.Sees(w.Ann, private).Omits(reminder)
		w.Skip(24 * time.Hour)
		w.Restart()
		w.Sees(w.Ann, private).Once(reminder)
		w.Sees(w.Ann, group).Omits(reminder)

		m := w.Find(w.Ann, reminder, private)
		if !w.post(w.Ann, m).Notify {
			w.T.Error("the reminder is silent")
		}
		w.Press(w.Ann, m, "Play today's puzzle")
		w.Finish(w.Ann, w.Board(w.Ann, "2000-01-02", private))
		w.Press(w.Ann, m, "No more reminders")
		w.Skip(24 * time.Hour)
		w.Sees(w.Ann, private).Once(reminder)
	})
}

// takeOff has Ann take a player off the tables, from the one that is on show in the group.
func (w world) takeOff(name string) {
	w.Tap(w.Ann, group, "Moderate")
	w.Press(w.Ann, w.Find(w.Ann, "take them off", group, private), name)
}
