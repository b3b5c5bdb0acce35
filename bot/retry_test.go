package bot_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

// namedMistakes returns the number, the move played and the better move of each mistake in a review.
func namedMistakes(w world, review conversation.Message) [][]string {
	w.T.Helper()
	found := regexp.MustCompile(`Move (\d+): played (.)\x{fe0f}?, better was (.)`).FindAllStringSubmatch(review.Text, -1)
	if len(found) == 0 {
		w.T.Fatalf("no mistake in:\n%s", review.Text)
	}
	return found
}

// reviewedGame has Ann finish a 3×3 game and review it.
func reviewedGame(w world, in conversation.Room) (conversation.Board, conversation.Message) {
	w.T.Helper()
	b := w.Finish(w.Ann, w.open(w.Ann, in, "solo", "size:3"))
	w.Type(w.Ann, in, "review")
	return b, w.Find(w.Ann, "Review of", in)
}

func TestEachMistakeCanBeTriedAgainAcrossARestart(t *testing.T) {
	onBoth(t, func(w world) {
		b, review := reviewedGame(w, private)
		stats := w.Type(w.Ann, private, "stats").Text
		w.Press(w.Ann, review, "Try again")
		mistakes := namedMistakes(w, review)
		for i, m := range mistakes {
			title, played, better := "Move "+m[1]+" again", m[2], m[3]
			w.Reads(w.Find(w.Ann, title, private)).Says(played, "Find a better move").Omits(better)
			w.Restart()
			w.Press(w.Ann, w.Find(w.Ann, title, private), played).Says("is the move that was played")
			heard := w.Press(w.Ann, w.Find(w.Ann, title, private), better).Says("is the best move")
			w.Sees(w.Ann, private).Once(" again\n")
			if i == len(mistakes)-1 {
				heard.Says("That was the last mistake")
			} else {
				w.Press(w.Ann, w.Find(w.Ann, title, private), "Next mistake")
			}
		}
		if w.Again(w.Ann, b).Text != b.Text || w.Type(w.Ann, private, "stats").Text != stats {
			w.T.Error("trying again changed the game or the record")
		}
	}, realCoach)
}

func TestARetryIsOfTheGameAsItWasReviewed(t *testing.T) {
	onBoth(t, func(w world) {
		b, review := reviewedGame(w, private)
		button, _ := review.Button("Try again")
		press := func(who conversation.Person, data string) conversation.Heard {
			w.Type(who, private, "help")
			on := w.Find(who, "", private)
			on.Buttons = []conversation.Button{{Data: data}}
			return w.Press(who, on, "")
		}
		press(w.Bo, button.Data).Omits("Find a better move")
		fields := strings.Split(button.Data, ":")
		with := func(moves string) string { return strings.Join(append(fields[:3:3], moves, fields[4]), ":") }
		for _, moves := range []string{"", "0-", "2-1-", "1-2-3-4-", "1-sideways", "zzzzzzzz-", "--1-"} {
			press(w.Ann, with(moves)).Says("button").Omits("Find a better move")
		}
		for _, moves := range []string{"1-", "zzz-"} {
			press(w.Ann, with(moves)).Says("The game has changed")
		}

		mistakes := namedMistakes(w, review)
		last, _ := strconv.Atoi(mistakes[len(mistakes)-1][1])
		w.Type(w.Ann, private, "undo")
		w.Tap(w.Ann, private, "Yes")
		for range b.Moves - last {
			w.Type(w.Ann, private, "undo")
		}
		w.Press(w.Ann, review, "Try again").Says("The game has changed")
	}, realCoach)
}

func TestARetryGivesNoUnmarkedHelp(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, private, "solo", "size:3"), 3)
		daily := w.Play(w.Ann, w.OpenDaily(w.Ann), 3)
		for want, b := range map[string]conversation.Board{"The game has changed": b, "day is over": daily} {
			b.Buttons = []conversation.Button{{Data: "1:try:" + strconv.FormatUint(uint64(w.gameID(b.Message)), 36) + ":1-left"}}
			w.Press(w.Ann, b.Message, "").Says(want)
		}
	}, realCoach)
}

func TestARetryInAGroupObeysItsPlayerAlone(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		_, review := reviewedGame(w, group)
		w.Press(w.Ann, review, "Try again")
		w.Press(w.Bo, w.Find(w.Bo, "Find a better move", group), namedMistakes(w, review)[0][3]).Omits("best move")
		w.Sees(w.Ann, group).Says("Find a better move")
	}, realCoach)
}

func TestAReviewNamesAHabit(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		_, review := reviewedGame(w, private)
		w.Reads(review).Omits("A habit")
		for range 4 {
			_, review = reviewedGame(w, private)
		}
		w.Reads(review).Says("A habit", "of the last 5 reviewed games: risking the end")
	}, realCoach)
}
