package conversation

import (
	"bytes"
	"image/gif"
	"image/png"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"chat2048/engine"
)

// Run plays every scenario through a platform. It calls newDriver inside each scenario's synctest bubble.
// After a restart the scenarios ask for their boards again, because the local page forgets its messages.
func Run(t *testing.T, newDriver func(*testing.T) Driver) {
	for name, scenario := range map[string]func(*World){
		"daily": daily, "daily after midnight": lateDaily, "duel": duel, "duel cut short": duelCutShort,
		"modes": modes, "leaderboards": leaderboards, "settings": settings, "coach": coach, "privacy": privacy,
		"first minute": firstMinute, "card": card, "open challenge": openChallenge, "showing": showing, "moderation": moderation,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) { scenario(New(t, newDriver(t))) })
		})
	}
}

// Figure formats a number as the bot does in English.
func Figure(n int) string { return message.NewPrinter(language.English).Sprintf("%d", n) }

// SetChat changes one of the group's settings, as the moderator.
func (w *World) SetChat(setting, choice string) Heard {
	w.T.Helper()
	return w.set("This chat's settings", setting, choice)
}

// SetServer changes a setting of the server that the group is on, as the moderator.
func (w *World) SetServer(setting, choice string) Heard {
	w.T.Helper()
	return w.set("This server's settings", setting, choice)
}

func (w *World) set(menu, setting, choice string) Heard {
	w.T.Helper()
	w.Type(w.Ann, Group, "settings")
	w.Tap(w.Ann, Group, menu)
	w.Tap(w.Ann, Group, setting)
	return w.Tap(w.Ann, Group, choice)
}

// OpenDaily asks for the day's puzzle in the group, and follows the link if there is one.
func (w *World) OpenDaily(who Person) Board {
	w.T.Helper()
	if heard := w.Type(who, Group, "daily"); !strings.Contains(heard.Text, "Moves") {
		w.Tap(who, Group, "Play today's puzzle")
	}
	return w.Board(who, "Daily puzzle "+time.Now().UTC().Format(time.DateOnly), Group, Private)
}

// OpenDuel brings up a player's board in the duel that they have yet to finish.
func (w *World) OpenDuel(who Person) Board {
	w.T.Helper()
	if heard := w.Type(who, Group, "duel"); !strings.Contains(heard.Text, "Moves") {
		w.Tap(who, Group, "Open my board")
	}
	return w.Board(who, " vs ", Group, Private)
}

// StartDuel has Ann challenge Bo, who accepts.
func (w *World) StartDuel() {
	w.T.Helper()
	w.TypeAt(w.Ann, Group, "duel", w.Bo).Says("challenges " + w.Bo.Name)
	w.Tap(w.Bo, Group, "Accept").Says("The duel is on")
}

func daily(w *World) {
	w.SetChat("Daily summary", "On")
	ann, bo := w.OpenDaily(w.Ann), w.OpenDaily(w.Bo)
	if ann.Tiles != bo.Tiles || ann.Tiles.Size() != 3 {
		w.T.Fatalf("want one 3×3 game for both:\n%s\n%s", ann.Text, bo.Text)
	}
	w.Sees(w.Cy, Group).Omits("Moves")
	w.Type(w.Ann, ann.Room, "move", "moves:ldru").Says("buttons alone")
	ann = w.Play(w.Ann, ann, 5)

	w.Restart()
	if again := w.OpenDaily(w.Ann); again.Tiles != ann.Tiles {
		w.T.Fatalf("the attempt did not come back:\n%s", again.Text)
	} else {
		ann = w.Finish(w.Ann, again)
	}
	Heard{w.T, ann.Text}.Says("Rank 1", "Streak 1")
	w.Type(w.Ann, ann.Room, "review").Says("when its day is over")
	w.Press(w.Ann, ann.Message, "Share")
	w.Sees(w.Cy, Group).Says(w.Ann.Name + " scored " + Figure(ann.Score)).Omits("Moves")
	if again := w.OpenDaily(w.Ann); again.Moves != ann.Moves {
		w.T.Fatalf("a second attempt:\n%s", again.Text)
	}

	w.During(w.Cy, func() {
		w.CrossMidnight()
		w.Pass(10 * time.Minute)
	}).Says("🥇 "+w.Ann.Name, "streak: 1 day")
	today := w.Finish(w.Ann, w.OpenDaily(w.Ann))
	Heard{w.T, today.Text}.Says("Streak 2")
	w.Press(w.Ann, today.Message, "Previous puzzle")
	w.Press(w.Ann, w.Find(w.Ann, "Final rank", today.Room), "Review").Says("Review of", "Skill")
}

func lateDaily(w *World) {
	w.Play(w.Bo, w.OpenDaily(w.Bo), 3)
	w.CrossMidnight()
	today := w.OpenDaily(w.Bo)
	w.Press(w.Bo, today.Message, "Previous puzzle").Says("not ranked")
	late := w.Finish(w.Bo, w.Board(w.Bo, "not ranked", today.Room))
	Heard{w.T, late.Text}.Says("Not ranked", "Streak 1")
	Heard{w.T, w.Finish(w.Bo, w.OpenDaily(w.Bo)).Text}.Says("Rank 1", "Streak 2")
}

func duel(w *World) {
	w.TypeAt(w.Ann, Group, "duel", w.Ann).Says("yourself")
	w.TypeAt(w.Ann, Group, "duel", w.Bo)
	challenge := w.Find(w.Bo, "challenges", Group)
	w.Press(w.Cy, challenge, "Accept").Says("two other players")
	w.Press(w.Ann, challenge, "Accept").Says("your own challenge")
	w.Press(w.Bo, challenge, "Accept").Says("The duel is on")

	ann := w.Finish(w.Ann, w.OpenDuel(w.Ann))
	w.Sees(w.Cy, Group).Omits("Moves", "draw", "wins!")
	w.Restart()
	// The same moves on the same tiles make a draw.
	if bo := w.Finish(w.Bo, w.OpenDuel(w.Bo)); bo.Tiles != ann.Tiles {
		w.T.Fatalf("the games differ:\n%s\n%s", ann.Text, bo.Text)
	}
	w.Sees(w.Cy, Group).Says("It is a draw", w.Bo.Name+": "+Figure(ann.Score))
	w.Tap(w.Bo, Group, "Rematch").Says(w.Bo.Name + " challenges " + w.Ann.Name)
	w.Tap(w.Ann, Group, "Decline").Says("declined")
	w.TypeAt(w.Cy, Group, "stats", w.Ann).Says("won 0 · lost 0 · drawn 1")
}

func duelCutShort(w *World) {
	w.StartDuel()
	ann := w.OpenDuel(w.Ann)
	w.Press(w.Ann, ann.Message, "Resign")
	w.Sees(w.Ann, ann.Room).Says("Resign this duel?")
	bo := w.Score(w.Bo, w.OpenDuel(w.Bo))
	w.Press(w.Bo, bo.Message, "Resign")
	w.Tap(w.Bo, bo.Room, "Yes")
	w.Sees(w.Cy, Group).Says(w.Ann.Name+" wins!", "(resigned)")
	w.Sees(w.Ann, ann.Room).Omits("Resign this duel?")

	w.StartDuel()
	w.Score(w.Bo, w.OpenDuel(w.Bo))
	w.During(w.Cy, func() { w.Skip(24 * time.Hour) }).Says(w.Bo.Name+" wins!", "(unfinished)")
	w.Type(w.Bo, Group, "stats").Says("won 1 · lost 1 · drawn 0")
}

func modes(w *World) {
	w.Type(w.Bo, Group, "play", "size:6") // roomy enough to leave a choice of moves to vote on
	b := w.Play(w.Cy, w.Play(w.Bo, w.Board(w.Bo, "", Group), 2), 1)
	w.Type(w.Bo, Group, "settings")
	w.Tap(w.Bo, Group, "This chat's settings").Says("Only a moderator")

	w.SetChat("Mode", "Take turns").Says("nobody moves twice")
	w.Push(w.Cy, b).Says("someone else's turn")
	w.Type(w.Bo, Group, "move", "moves:ld").Says("1 move at a time")
	b = w.Play(w.Bo, b, 1)

	w.SetChat("Mode", "Voting")
	var legal []engine.Direction
	for d := range engine.Directions {
		if b.Tiles.Slide(d, engine.Classic).Moved {
			legal = append(legal, d)
		}
	}
	first, second := legal[0], legal[1]
	w.Press(w.Ann, b.Message, Arrow(first))
	w.Press(w.Bo, b.Message, Arrow(first)).Says(Arrow(first) + "\ufe0f 2")
	w.Press(w.Bo, b.Message, Arrow(second))
	w.Type(w.Cy, Group, "move", "moves:"+second.String()).Says(Arrow(second) + "\ufe0f 2")
	w.Restart()
	w.Pass(10 * time.Second)
	w.Type(w.Cy, Group, "play").Says("Moves 5 · " + Arrow(second))

	w.Type(w.Cy, Group, "new").Says("or a moderator")
	w.Type(w.Ann, Group, "new").Says("Moves 0")
	w.Type(w.Bo, Group, "stats").Says("Together: 4 moves")
}

func leaderboards(w *World) {
	w.Type(w.Ann, Group, "solo", "size:3")
	ann := w.Finish(w.Ann, w.Board(w.Ann, "", Group))
	w.Type(w.Bo, Private, "play", "size:3")
	w.Finish(w.Bo, w.Board(w.Bo, "", Private))
	w.Restart()

	w.Type(w.Ann, Group, "top", "size:3").Says("🥇 " + w.Ann.Name + " — " + Figure(ann.Score)).Omits("🥈")
	w.Type(w.Ann, Group, "top", "scope:global", "size:3").Says("🥈", "A player").Omits(w.Bo.Name)
	w.Type(w.Bo, Private, "settings")
	w.Tap(w.Bo, Private, "Public name")
	w.Tap(w.Bo, Private, "On")
	w.Tap(w.Ann, Group, "Today").Says("Today", w.Bo.Name)

	w.CrossMidnight()
	w.Type(w.Ann, Group, "top", "period:day", "size:3").Says("Nobody is ranked")
	w.Tap(w.Ann, Group, "This week").Says(w.Ann.Name)
}

func settings(w *World) {
	w.Type(w.Bo, Private, "play")
	w.Play(w.Bo, w.Board(w.Bo, "", Private), 2)
	w.Type(w.Bo, Private, "settings")
	choose := func(setting, choice string) Message {
		w.Tap(w.Bo, Private, setting)
		w.Tap(w.Bo, Private, choice)
		return w.Find(w.Bo, "Moves 2", Private)
	}
	_, err := png.Decode(bytes.NewReader(choose("Style", "Picture").File))
	w.Must(err)
	_, err = gif.DecodeAll(bytes.NewReader(choose("Style", "Animated").File))
	w.Must(err)
	if m := choose("Style", "Text"); m.File != nil {
		w.T.Fatal("the picture stayed")
	}
	w.Tap(w.Bo, Private, "Language")
	w.Tap(w.Bo, Private, "Русский")

	w.Restart()
	w.Type(w.Bo, Private, "play").Omits("Score").Says("2")
	w.Type(w.Bo, Group, "play").Says("Score 0")
}

func coach(w *World) {
	w.Type(w.Ann, Private, "play", "size:6")
	b := w.Play(w.Ann, w.Board(w.Ann, "", Private), 10)
	w.Press(w.Ann, b.Message, "Hint").Says("marks this game as assisted")
	w.Tap(w.Ann, Private, "Yes").Says("Best move", "· assisted")
	w.Type(w.Ann, Private, "hint").Says("Best move", "hardly differ")
	for b.Moves < 1000 {
		w.Type(w.Ann, Private, "move", "moves:"+strings.Repeat("ldru", 16))
		next := w.Board(w.Ann, "", Private)
		if next.Moves == b.Moves {
			w.T.Fatalf("the moves were not made:\n%s", next.Text)
		}
		b = next
	}
	w.Type(w.Ann, Private, "review").Says("Review of "+Figure(b.Moves)+" moves", "Skill", "Luck", "Skill rates")
	_, err := png.Decode(bytes.NewReader(w.Find(w.Ann, "Skill", Private).File))
	w.Must(err)
	w.Type(w.Ann, Private, "replay")
	_, err = gif.DecodeConfig(bytes.NewReader(w.Find(w.Ann, "Replay:", Private).File))
	w.Must(err)
}

func privacy(w *World) {
	w.StartDuel()
	daily := w.Play(w.Bo, w.OpenDaily(w.Bo), 4)
	w.Type(w.Bo, Private, "privacy").Says("7 days")
	w.Tap(w.Bo, Private, "Send my data")
	export := Heard{w.T, string(w.Find(w.Bo, "everything that the bot keeps", Private).File)}
	export.Says(w.Bo.Name, strconv.Itoa(daily.Moves)).Omits("seed", w.Ann.Name)

	w.Tap(w.Bo, Private, "Delete my data").Says("cannot be undone")
	w.Tap(w.Bo, Private, "Yes").Says("has been deleted")
	w.Sees(w.Cy, Group).Says(w.Ann.Name+" wins!", "A player: 0 (resigned)")
	w.Restart()
	w.Type(w.Bo, Private, "stats").Says("No games yet")
	w.Type(w.Bo, Private, "daily").Says("had today's attempt")
	w.CrossMidnight()
	w.Type(w.Bo, Private, "daily").Says("Moves 0")
}
