package bot_test

import (
	"bytes"
	"regexp"
	"testing"

	"chat2048/bot"
	"chat2048/bot/internal/conversation"
)

// skillIn returns the words that give the skill in a text.
func skillIn(t *testing.T, text string) string {
	t.Helper()
	found := regexp.MustCompile(`(Skill \d\d?) · Luck \d\d?\b`).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("no skill and luck in:\n%s", text)
	}
	return found[1]
}

func realCoach(o *bot.Options) { o.Solver = nil }

func TestAReviewTeachesAndCountsOnceInStats(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, private, "solo", "size:3")
		b := w.Finish(w.Ann, w.Board(w.Ann, "", private))
		w.Type(w.Ann, private, "stats").Says("average").Omits("Skill")
		for range 2 {
			w.Press(w.Ann, b.Message, "Review").Says("Review of "+conversation.Figure(b.Moves), "better was", "the rest of the game", "Skill rates the moves", "· 3×3 · Score "+conversation.Figure(b.Score))
		}
		skill := skillIn(w.T, w.Find(w.Ann, "Review of", private).Text)
		w.Type(w.Ann, private, "stats").Says(skill + " in 1 reviewed game")

		w.Type(w.Ann, private, "privacy")
		w.Tap(w.Ann, private, "Send my data")
		if export := w.Find(w.Ann, "everything that the bot keeps", private).File; !bytes.Contains(export, []byte("recent_skills")) {
			w.T.Errorf("the export has no skills:\n%s", export)
		}
	}, realCoach)
}

func TestAnAssistedGameAddsNoSkill(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, private, "solo", "size:3")
		w.Type(w.Ann, private, "hint").Says("Best move")
		b := w.Finish(w.Ann, w.Board(w.Ann, "", private))
		w.Press(w.Ann, b.Message, "Review").Says("Skill")
		w.Type(w.Ann, private, "stats").Omits("Skill")
	}, realCoach)
}

func TestAFinishedDailyIsRatedAndShowsNoMove(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Again(w.Ann, w.Finish(w.Ann, w.OpenDaily(w.Ann)))
		skill := skillIn(w.T, b.Text)
		if !regexp.MustCompile(`The coach scored \d,\d{3} on the same tiles`).MatchString(b.Text) {
			w.T.Errorf("no score of the coach's in:\n%s", b.Text)
		}
		w.Sees(w.Ann, b.Room).Omits("better was")
		w.Sees(w.Cy, group).Omits("Skill")
		w.Type(w.Ann, private, "stats").Says(skill + " in 1 reviewed game")

		w.CrossMidnight()
		today := w.OpenDaily(w.Ann)
		w.Press(w.Ann, today.Message, "Previous puzzle").Says(skill)
		w.Press(w.Ann, w.Find(w.Ann, skill, today.Room), "Review").Says("Review of", skill+" · ")
		w.Type(w.Ann, private, "stats").Says(skill + " in 1 reviewed game")
	}, realCoach)
}

func TestAReviewThatWasAskedAboutOutlastsTheNextQuestion(t *testing.T) {
	onBoth(t, func(w world) {
		w.Play(w.Ann, w.open(w.Ann, private, "play"), 10)
		w.Type(w.Ann, private, "review")
		w.Tap(w.Ann, private, "Yes").Says("Skill")
		w.Type(w.Ann, private, "new").Says("End this game")
		w.Sees(w.Ann, private).Says("Skill")
	}, realCoach)
}
