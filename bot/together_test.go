package bot_test

import (
	"context"
	"errors"
	"io"
	"strings"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/store"
)

func TestAnyoneMayEndAGameThatIsIdleForADay(t *testing.T) {
	onBoth(t, func(w world) {
		w.Play(w.Bo, w.open(w.Bo, group, "play"), 2)
		w.Type(w.Cy, group, "new").Says("or a moderator")
		w.Skip(24 * time.Hour)
		w.Type(w.Cy, group, "new").Says("Moves 0")
	})
}

func TestASharedGameHasTermsOfItsOwn(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.open(w.Bo, group, "play", ":3")
		for range 2 {
			w.Type(w.Cy, group, "hint").Says("Only those who play")
			b = w.Play(w.Bo, b, 1)
		}
		b = w.Play(w.Cy, b, 1)
		w.Type(w.Cy, group, "move", ":ldruldrul").Says("at most 8")
		for _, command := range []string{"undo", "hint", "review"} {
			w.Type(w.Cy, group, command).Says("are off")
		}
		w.SetChat("Undo and hints", "On")
		w.Type(w.Bo, group, "undo").Says("someone else's")
		w.Type(w.Cy, group, "undo").Says("Moves 2")

		b = w.Finish(w.Cy, w.Again(w.Cy, b))
		w.Sees(w.Ann, group).Says("Bo: 2 moves", "Cy: "+conversation.Figure(b.Moves-2)+" moves")
		w.Press(w.Ann, b.Message, "Review").Says("Skill", "Bo: skill ", " over 2 moves", "Cy: skill ")
		w.Type(w.Ann, group, "top", ":3").Says("Nobody is ranked")
	})
}

func TestAnonymousSendersNeverBecomePlayers(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.Play(w.Bo, w.open(w.Bo, group, "play"), 10)
		w.platform.Adjust = func(e *chat.Event) {
			e.User, e.Rights = chat.User{ID: "placeholder", Anonymous: true}, chat.RightsModerator
		}
		w.Type(w.Ann, group, "move", ":l").Says("anonymously")
		w.Type(w.Ann, group, "new").Says("End this game")
		w.platform.Adjust = nil
		w.Tap(w.Cy, group, "Yes").Says("player who asked")
		w.Tap(w.Ann, group, "Yes").Says("Moves 0")

		var export strings.Builder
		w.Must(w.Options.Store.Export(context.Background(), &export, ""))
		if strings.Contains(export.String(), "placeholder") {
			w.T.Error(export.String())
		}
	})
}

func TestRightsAreCheckedAtEachPress(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.Type(w.Ann, group, "settings")
		w.Tap(w.Ann, group, "This chat's settings")
		w.Tap(w.Ann, group, "Mode")
		w.Ann.Moderator = false
		w.Tap(w.Ann, group, "Voting").Says("Only a moderator")
		w.Type(w.Ann, group, "play").Omits("Voting")
	})
}

func TestATieGoesToTheEarliestVote(t *testing.T) {
	onBoth(t, func(w world) {
		w.SetChat("Mode", "Voting")
		b := w.open(w.Ann, group, "play", ":3")
		w.arrange(b, 0, 0, 0, 0, 2, 0, 0, 0, 0)
		w.Press(w.Bo, b.Message, "⬇")
		w.Press(w.Ann, b.Message, "⬅")
		w.Press(w.Bo, b.Message, "⬇") // the same vote again keeps its place
		w.expectMoves(w.Cy, b, 0)
		w.During(w.Cy, func() { w.Pass(11 * time.Second) }).Says("Moves 1 · ⬇")
	})
}

func TestLinksOpenOnlyWhatIsTheSendersOwn(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.StartDuel()
		w.Tap(w.Cy, group, "Open my board").Says("two other players").Omits("Moves")
		w.Type(w.Cy, private, "start", ":daily-"+chattest.GroupID).Says("send /daily there")
		w.Finish(w.Cy, w.Board(w.Cy, "Daily", private))
		w.Type(w.Ann, group, "daily").Says("Nobody here")
		w.Type(w.Cy, group, "daily").Says("🥇 Cy")
		w.Type(w.Cy, private, "start").Says("Welcome", "Moves 0")
	})
}

func TestDuelsAreForTwoPeople(t *testing.T) {
	onBoth(t, func(w world) {
		w.TypeAt(w.Ann, group, "duel", w.Bo)
		challenge := w.Find(w.Bo, "challenges", group)
		w.TypeAt(w.Bo, group, "duel", w.Ann).Says("Ann challenges Bo")
		w.Tap(w.Bo, group, "Accept")
		w.TypeAt(w.Bo, group, "duel", w.Ann).Says("already have a duel")
		w.Press(w.Bo, challenge, "Accept").Says("already been accepted")
		b := w.Score(w.Bo, w.OpenDuel(w.Bo))
		w.Type(w.Bo, b.Room, "replay").Says("over for both")
		w.TypeAt(w.Ann, group, "stats", w.Bo).Says("Moves 0").Omits("best score")

		w.TypeAt(w.Ann, group, "duel", w.Cy)
		challenge = w.Find(w.Cy, "challenges Cy", group)
		w.During(w.Cy, func() { w.Skip(24 * time.Hour) }).Says("not accepted in time")
		if lapsed := w.Find(w.Cy, "not accepted in time", group); lapsed.ID != challenge.ID || len(lapsed.Buttons) > 0 {
			w.T.Errorf("the challenge became %+v", lapsed)
		}
		w.Press(w.Cy, challenge, "Accept").Says("no longer open")
		w.platform.Adjust = func(e *chat.Event) { e.Target.Bot = true }
		w.TypeAt(w.Ann, group, "duel", w.Cy).Says("not a bot")
	})
}

func TestTopHasPagesAndStopsCountingAtAThousand(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.Finish(w.Ann, w.open(w.Ann, private, "play", ":3"))
		w.Must(w.Options.Store.Update(context.Background(), func(tx *store.Tx) (err error) {
			for i := 0; i < 1200 && err == nil; i++ {
				err = tx.PutRank(store.Rank{Leaderboard: "top/3/all/global", Player: store.PlayerID("stage:x" + conversation.Figure(i)), Score: int64(90000 - i)})
			}
			return err
		}))
		w.Type(w.Ann, private, "top", ":3").Says("10. A player — 89,991", "Ann: rank 1,000+")
		w.Tap(w.Ann, private, "Next").Says("11. A player", "20. A player").Omits("🥇")
		w.Tap(w.Ann, private, "Previous").Says("🥇")
	})
}

func TestForgettingLeavesNoTrace(t *testing.T) {
	onBoth(t, func(w world) {
		w.Finish(w.Bo, w.open(w.Bo, private, "play", ":3"))
		w.Finish(w.Bo, w.OpenDaily(w.Bo))
		b := w.Play(w.Ann, w.Play(w.Bo, w.open(w.Bo, group, "play"), 2), 1)
		w.StartDuel()
		w.Must(w.Bot.Forget(context.Background(), "stage:2"))
		w.Pass(10 * time.Second)

		var export strings.Builder
		w.Must(w.Options.Store.Export(context.Background(), &export, ""))
		for _, trace := range []string{"stage:2", "private2", `"Bo"`} {
			if strings.Contains(export.String(), trace) {
				w.T.Errorf("%s is still in:\n%s", trace, &export)
			}
		}
		w.Play(w.Ann, b, 1)
		if err := w.Bot.Forget(context.Background(), "stage:2"); !errors.Is(err, store.ErrNoPlayer) {
			w.T.Errorf("forgetting again: %v", err)
		}
	})
}

func TestForgedDataCannotReachAnotherPlayersGame(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		anns := w.Play(w.Ann, w.open(w.Ann, group, "play"), 2)
		w.platform.Adjust = func(e *chat.Event) { e.Chat.Topic = "7" }
		w.Press(w.Bo, w.Play(w.Bo, w.open(w.Bo, group, "play"), 10).Message, "New game")
		question := w.Find(w.Bo, "End this game", group)

		w.platform.Adjust = func(e *chat.Event) { e.Message, e.Absent = chat.MessageID(anns.ID), true }
		w.Press(w.Bo, question, "Cancel")
		w.platform.Adjust = nil // and so from the topic of Ann's game
		w.Press(w.Bo, question, "Yes")
		w.Play(w.Ann, w.Again(w.Ann, anns), 1)
	})
}

func TestSomeoneWhoWasOnlyChallengedCanBeForgotten(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.TypeAt(w.Ann, group, "duel", w.Bo)
		w.Tap(w.Bo, group, "Decline")
		w.Must(w.Bot.Forget(context.Background(), "stage:2"))
		if err := w.Options.Store.Export(context.Background(), io.Discard, "stage:2"); !errors.Is(err, store.ErrNoPlayer) {
			t.Errorf("something is left: %v", err)
		}
	})
}
