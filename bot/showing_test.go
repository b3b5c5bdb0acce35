package bot_test

import (
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

// endWith plays a solo game in which two such tiles merge, and then nothing more can.
func (w world) endWith(who conversation.Person, tile int64) conversation.Board {
	w.T.Helper()
	b := w.open(who, group, "solo", ":3")
	w.arrange(b, tile, tile, 16, 16, 8, 16, 8, 16, 8)
	w.Type(who, group, "move", ":l").Says("Game over")
	return w.Again(who, b)
}

func TestGameOverComparesAndARecordIsAnnouncedOnce(t *testing.T) {
	onBoth(t, func(w world) {
		w.Reads(w.endWith(w.Ann, 64).Message).Says("A personal best", "Rank 1 in this group")
		w.Reads(w.endWith(w.Bo, 32).Message).Says("A personal best", "Rank 2 in this group")
		w.Reads(w.endWith(w.Ann, 32).Message).Says("to beat is still 128").Omits("personal best", "Rank")
		w.Sees(w.Cy, group).Omits("record")
		w.endWith(w.Bo, 128)
		w.Restart()
		w.Tap(w.Bo, group, "New game")
		w.Sees(w.Cy, group).Once("A new group record on 3×3: Bo scored 256!")
	})
}

func TestAFirst2048IsAnnouncedOnceAndCountsForItsSize(t *testing.T) {
	onBoth(t, func(w world) {
		w.endWith(w.Bo, 1024)
		w.endWith(w.Bo, 1024)
		w.Sees(w.Cy, group).Once("Bo has reached 2048 on 3×3 for the first time")
		w.Play(w.Bo, w.open(w.Bo, group, "solo", ":6"), 1)
		w.Type(w.Bo, group, "stats").Says("3×3: best score 2,048, best tile 2048", "Wins 2").Once("Wins")
	})
}

func TestAResultCanBeSharedWhereTheBotIsOnlyAVisitor(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.platform.Group = chat.Chat{ID: chattest.GroupID, Server: "north", Visiting: true}
		w.Press(w.Bo, w.Finish(w.Bo, w.OpenDaily(w.Bo)).Message, "Share")
		w.Press(w.Bo, w.Finish(w.Bo, w.open(w.Bo, group, "solo", ":3")).Message, "Share")
		w.Sees(w.Cy, group).Says("🔥 Streak 1", "on 3×3")
		for _, write := range w.platform.Writes() {
			if !write.Interaction {
				t.Errorf("a write went through the chat: %+v", write)
			}
		}
	})
}

func TestHistoryHasPagesAndMarksNoRunningGame(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, private, "history").Says("No games yet")
		for range 5 {
			w.Type(w.Ann, private, "new")
			w.Play(w.Ann, w.Board(w.Ann, "Moves 0", private), 1)
		}
		w.Type(w.Ann, private, "history").Says("1. ", "4. ").Once("in progress").Omits("5. ")
		if _, offered := w.Find(w.Ann, "latest games", private).Button("1. Review"); offered {
			w.T.Error("a review would mark the running game")
		}
		w.Tap(w.Ann, private, "Next").Says("5. ").Omits("4. ")
		w.Tap(w.Ann, private, "5. Replay").Says("Replay: 1 move")
	})
}

func TestWhatAGameHasEarnedIsRankedBeforeItIsSharedOrEnds(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Score(w.Bo, w.open(w.Bo, group, "play"))
		w.Play(w.Cy, b, 1)
		w.Type(w.Ann, group, "top").Says("🥇 Bo — " + conversation.Figure(b.Score) + " ").Omits("Cy")

		w.arrange(w.open(w.Ann, group, "solo", ":3"), 128, 128, 0, 0, 0, 0, 0, 0, 0)
		w.Type(w.Ann, group, "move", ":l")
		w.Type(w.Ann, group, "top", ":3 today").Says("🥇 Ann — 256")
		w.Skip(72 * time.Hour)
		w.Type(w.Ann, group, "new").Says("Moves 0")
		w.Type(w.Ann, group, "top", ":3 today").Says("Nobody is ranked")
	})
}

func TestDeletingOnesDataDoesNotPutOneBackOnTheTables(t *testing.T) {
	onBoth(t, func(w world) {
		w.endWith(w.Bo, 64)
		_, err := w.Bot.Unrank(w.T.Context(), "stage:2", true)
		w.Must(err)
		w.Must(w.Bot.Forget(w.T.Context(), "stage:2"))
		w.Reads(w.endWith(w.Bo, 64).Message).Omits("Rank")
		w.Type(w.Ann, group, "top", ":3 global").Says("Nobody is ranked")
		w.Type(w.Ann, group, "top", ":3").Says("Nobody is ranked")
		w.Tap(w.Ann, group, "Moderate")
		w.Press(w.Ann, w.Find(w.Ann, "Nobody is on", group, private), "Taken off").Says("Nobody has been taken off") // only the operator can undo it
	})
}

func TestARoundClosesOnceItsRegularsHaveVoted(t *testing.T) {
	onBoth(t, func(w world) {
		w.SetChat("Mode", "Voting")
		b := w.open(w.Ann, group, "play", ":6")
		w.Push(w.Ann, b)
		w.Push(w.Bo, b)
		w.Pass(11 * time.Second)
		b = w.Again(w.Ann, b)
		w.Push(w.Ann, b).Says("Moves 1", "up to 10 seconds")
		w.Push(w.Bo, b).Says("Moves 2")
	})
}
