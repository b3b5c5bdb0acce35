package bot_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf16"

	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
)

// card returns the race's card, and checks that it is the only message that the whole group sees.
func (w world) card() conversation.Message {
	w.T.Helper()
	var public []conversation.Message
	for _, m := range w.platform.Posts(chattest.GroupID) {
		if m.Only == "" && strings.HasPrefix(m.Title, "🏁") {
			public = append(public, m.Seen())
		}
	}
	if len(public) != 1 {
		w.T.Fatalf("the group has %d cards: %v", len(public), public)
	}
	return public[0]
}

func (w world) raceBoard(who conversation.Person) conversation.Board {
	w.T.Helper()
	return w.Board(who, "🏁", group, private)
}

// startRace returns Ann's and Bo's boards in the first round.
func (w world) startRace(rounds string) (ann, bo conversation.Board) {
	w.T.Helper()
	w.Type(w.Ann, group, "race", "rounds:"+rounds)
	w.Press(w.Ann, w.card(), "Join").Says("You are in")
	w.Press(w.Bo, w.card(), "Join").Says("You are in")
	w.Press(w.Ann, w.card(), "Start").Says("Round 1 starts within 5 s")
	w.Pass(6 * time.Second)
	return w.raceBoard(w.Ann), w.raceBoard(w.Bo)
}

func TestARaceIsOneCardAndOneBoardEach(t *testing.T) {
	onBoth(t, func(w world) {
		ann, bo := w.startRace("2")
		card := w.card()
		w.Reads(ann.Message).Says("Round 1 of 2", "left", "Place 1 of 2", "Your best 0")
		if ann.Tiles != bo.Tiles {
			w.T.Errorf("the boards differ:\n%s\n%s", ann.Text, bo.Text)
		}
		ann = w.Score(w.Ann, w.Play(w.Ann, ann, 8))
		w.Push(w.Bo, bo).Says("Place 2 of 2", fmt.Sprint("To beat: Ann — ", ann.Score))
		w.Pass(10 * time.Second)
		w.Reads(w.card()).Says("Round 1 of 2", "1:50 left", fmt.Sprint("1. Ann — ", ann.Score), "2. Bo")

		w.Pass(110 * time.Second)
		w.Reads(w.card()).Says("After round 1 of 2", "Round 2 starts within", "1. Ann — 2 pts", "2. Bo — 1 pt")
		resting := w.Again(w.Ann, ann)
		if w.Reads(resting.Message).Says("1. Ann — 2 pts"); resting.Tiles != ann.Tiles {
			w.T.Errorf("the break does not show her best game:\n%s", resting.Text)
		}
		if late := w.Push(w.Ann, ann).Omits("Moves"); w.platform.Interactive {
			late.Omits("No round")
		} else {
			late.Says("No round is running")
		}

		w.Pass(15 * time.Second)
		w.Reads(w.Again(w.Bo, bo).Message).Says("Round 2 of 2", "Moves 0")
		w.Press(w.Cy, w.card(), "Join").Says("Round 2 of 2", "of 3")
		w.Score(w.Ann, w.Again(w.Ann, ann))
		w.Pass(2 * time.Minute)
		result := w.card()
		w.Reads(result).Says("Ann wins", "🥇 Ann — 5 pts · best", "🥈 Bo — 1 pt", "3. Cy — 0 pts")
		w.Reads(w.Again(w.Bo, bo).Message).Says("Ann wins", "🥈 Bo")
		if result.ID != card.ID {
			w.T.Error("the result is another message")
		}

		w.Press(w.Ann, w.Again(w.Ann, ann).Message, "Review").Says("Skill")
		w.Type(w.Ann, private, "history").Says("2. ", "Race 3×3").Omits("3. ")
		w.Type(w.Ann, group, "stats").Says("Races 1 · Won 1")
		w.Type(w.Bo, group, "top", "period:races").Says("This week", "🥇 Ann — 4", "🥈 Bo — 1").Omits("Cy")
		w.Tap(w.Bo, group, "All time").Says("All time", "🥇 Ann — 4")
		w.Tap(w.Ann, group, "Moderate").Says("Points from races", "🥈 Bo — 1")
		w.Type(w.Bo, group, "top", "period:races", "size:4").Says("“4” does not fit")

		w.Press(w.Bo, w.Again(w.Bo, bo).Message, "Rematch").Says("You are in", "2 rounds", "Host: Bo")
		w.Press(w.Ann, result, "Rematch")
		w.Sees(w.Cy, group).Once("Host: ").Says("Ann wins")
	})
}

func TestTheNextGameOfARaceComesByItselfOrWithATap(t *testing.T) {
	onBoth(t, func(w world) {
		ann, bo := w.startRace("1")
		for !strings.Contains(ann.Text, "Last game") {
			w.Push(w.Ann, ann)
			ann = w.Again(w.Ann, ann)
		}
		w.Reads(ann.Message).Says("Score 0 · Moves 0").Omits("Your best 0", "Game over")
		bo = w.Score(w.Bo, bo)
		w.Press(w.Bo, bo.Message, "Give up").Says(fmt.Sprint("Last game ", bo.Score), fmt.Sprint("Your best ", bo.Score))
		w.Press(w.Bo, bo.Message, "Give up") // a double tap
		if next := w.Again(w.Bo, bo); next.Tiles != ann.Tiles {
			w.T.Errorf("the second games differ:\n%s\n%s", ann.Text, next.Text)
		}
		for _, command := range [][]string{{"undo"}, {"hint"}, {"new"}, {"move", "moves:ldru"}} {
			w.Type(w.Bo, bo.Room, command[0], command[1:]...).Says("buttons alone")
		}
	})
}

func TestOnePersonRacesBotsFromTheirBoard(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Bo, group, "help")
		w.Tap(w.Bo, group, "Race")
		w.Press(w.Bo, w.card(), "Join")
		board := w.raceBoard(w.Bo)
		for _, name := range []string{"Rookie", "Regular", "Ace"} {
			w.Press(w.Bo, w.Again(w.Bo, board).Message, "Add a bot").Says("🤖 " + name)
		}
		w.Press(w.Bo, w.Again(w.Bo, board).Message, "Start")
		w.Pass(time.Minute)
		w.Reads(w.Again(w.Bo, board).Message).Says("Place 4 of 4", "To beat: 🤖")
		w.Push(w.Bo, w.Again(w.Bo, board))
		w.Pass(4 * time.Minute) // he does not move in the second round
		w.Reads(w.card()).Says("🥇 🤖", "4. Bo — 1 pt")
		w.Type(w.Bo, group, "top", "period:races").Says("Nobody has points")
		w.Press(w.Bo, w.Again(w.Bo, board).Message, "Rematch").Says("🤖 Rookie, 🤖 Regular, 🤖 Ace")
	})
}

func TestARaceIsLeftAndCalledOff(t *testing.T) {
	onBoth(t, func(w world) {
		ann, bo := w.startRace("3")
		bo = w.Score(w.Bo, bo)
		w.Press(w.Cy, w.card(), "Leave").Says("not in this race")
		w.Press(w.Bo, w.card(), "Leave").Says("You have left", "1. Bo 🚪")
		w.Press(w.Bo, w.Again(w.Bo, bo).Message, "Join").Omits("🚪")
		w.Play(w.Bo, w.Again(w.Bo, bo), 1)

		w.Press(w.Bo, w.card(), "Call off").Says("Only the race's host")
		w.Press(w.Ann, w.card(), "Call off").Says("for everyone?")
		w.Tap(w.Ann, group, "Yes")
		w.Reads(w.card()).Says("called off")
		w.Reads(w.Again(w.Ann, ann).Message).Says("called off")
	})
}

func TestARaceThatNobodyPlaysCloses(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, group, "race")
		card := w.card()
		w.Skip(11 * time.Minute)
		w.Reads(w.card()).Says("has closed")
		w.Press(w.Bo, card, "Join").Says("no longer open")
		w.platform.Delete(card.ID)

		ann, _ := w.startRace("3")
		w.Pass(2 * time.Minute)
		w.Reads(w.card()).Says("has closed")
		w.Reads(w.Again(w.Ann, ann).Message).Says("has closed")
	})
}

func TestASecondRaceBringsBackTheCard(t *testing.T) {
	onBoth(t, func(w world) {
		for _, bad := range []string{"0", "6", "soon", "2 3"} {
			w.Type(w.Ann, group, "race", "rounds:"+bad).Says("from 1 to 5")
		}
		w.Type(w.Ann, group, "race", "rounds:２ rounds").Says("2 rounds")
		first := w.card()
		w.Type(w.Bo, group, "race", "rounds:2轮").Says("2 rounds", "Host: Ann")
		if w.card().ID == first.ID {
			w.T.Error("the card was not posted again")
		}
		w.Type(w.Bo, group, "race", "rounds:5").Says("a race here already")
	})
}

func TestADeletedCardComesBackWithTheResult(t *testing.T) {
	onBoth(t, func(w world) {
		ann, _ := w.startRace("1")
		w.Score(w.Ann, ann)
		w.platform.Delete(w.card().ID)
		w.Pass(2 * time.Minute)
		w.Restart()
		w.Reads(w.card()).Says("Ann wins")
	})
}

func TestAnOutageHasTheRoundPlayedAgain(t *testing.T) {
	onBoth(t, func(w world) {
		ann, _ := w.startRace("1")
		ann = w.Score(w.Ann, ann)
		w.Restart()
		ann = w.Play(w.Ann, ann, 1)

		w.Stop()
		w.Pass(12 * time.Second)
		w.Start()
		w.Reads(w.card()).Says("The bot was down", "Round 1 starts")
		w.Push(w.Ann, ann) // Discord's board waits for a press
		w.Reads(w.Again(w.Ann, ann).Message).Says("The bot was down")
		w.Pass(11 * time.Second)
		w.Reads(w.Again(w.Ann, ann).Message).Says("Round 1 of 1", "Moves 0", "Your best 0")
	})
}

func TestShortOutagesOfARoundAddUp(t *testing.T) {
	onBoth(t, func(w world) {
		w.startRace("1")
		for range 2 {
			w.Reads(w.card()).Omits("The bot was down")
			w.Stop()
			w.Pass(8 * time.Second)
			w.Start()
		}
		w.Reads(w.card()).Says("The bot was down", "Round 1 starts")
		w.Pass(20 * time.Second)
		w.Reads(w.card()).Says("The bot was down", "left")
	})
}

func TestNoMoveIsMadeOnTilesThatTheBoardCouldNotShow(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.Type(w.Ann, group, "race", "rounds:1")
		w.Press(w.Ann, w.card(), "Join")
		board := w.raceBoard(w.Ann)
		w.Restart() // the bot forgets the interaction that reaches her board
		w.Press(w.Ann, w.card(), "Start")
		w.Pass(7 * time.Second)
		w.Press(w.Ann, board.Message, "⬅").Says("Round 1 of 1", "Moves 0")
		w.Push(w.Ann, w.Again(w.Ann, board)).Says("Moves 1")
	})
}

func TestPointsStandWhenAnIdlePlayerLeaves(t *testing.T) {
	onBoth(t, func(w world) {
		ann, _ := w.startRace("2")
		w.Score(w.Ann, ann)
		w.Pass(2 * time.Minute)
		w.Press(w.Bo, w.card(), "Leave")
		w.Pass(5 * time.Second)
		w.Reads(w.card()).Says("Ann — 2 pts", "Bo 🚪")
	})
}

func TestOneBoardServesARacerWhoLeavesAndComesBack(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, group, "race")
		w.Press(w.Bo, w.card(), "Join")
		board := w.raceBoard(w.Bo)
		w.Press(w.Bo, board.Message, "Leave")
		w.Reads(w.card()).Omits("Bo")
		w.Press(w.Bo, w.Again(w.Bo, board).Message, "Join")
		w.Reads(w.Again(w.Bo, board).Message).Says("You are in")
	})
}

func TestARaceEndsOnItsBestGameAndLeavesOtherGamesAlone(t *testing.T) {
	onBoth(t, func(w world) {
		ann, bo := w.startRace("2")
		best := w.Play(w.Ann, ann, 8)
		w.Score(w.Bo, bo)
		w.Press(w.Bo, w.card(), "Leave")
		w.open(w.Bo, bo.Room, "solo")
		w.Pass(2*time.Minute + 16*time.Second)
		w.Type(w.Bo, bo.Room, "move", ":ld").Omits("buttons alone")
		w.Push(w.Ann, w.Again(w.Ann, ann))
		w.Pass(2 * time.Minute)
		if last := w.Again(w.Ann, ann); last.Tiles != best.Tiles {
			w.T.Errorf("the race ends on\n%s\nand her best game was\n%s", last.Text, best.Text)
		}
		w.Press(w.Ann, w.Again(w.Ann, ann).Message, "Review").Says(fmt.Sprint("core ", best.Score))
		w.Type(w.Ann, private, "top", "period:races").Says("Each group has its own")
	})
}

func TestFiftyLongNamesFitTheCardAndTheRateLimit(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, group, "race", "rounds:1")
		racer := func(i int) conversation.Person {
			return conversation.Person{ID: 100 + i, Name: fmt.Sprint("🤖", i, strings.Repeat("😀", 40))}
		}
		for i := range 50 {
			w.Press(racer(i), w.card(), "Join")
		}
		w.Press(w.Bo, w.card(), "Join").Says("full")
		w.Press(w.Ann, w.card(), "Start")
		w.Pass(7 * time.Second)
		for i := range 50 {
			w.Play(racer(i), w.raceBoard(racer(i)), 2)
		}
		w.Pass(2 * time.Minute)
		card := w.card()
		w.Reads(card).Says("49😀").Omits("🤖")
		if units := len(utf16.Encode([]rune(card.Text))); units > 4096 || strings.Count(card.Text, " · best") != 50 {
			w.T.Errorf("the card has %d units:\n%s", units, card.Text)
		}
		var times []time.Time
		for _, write := range w.platform.Writes() {
			if write.Place.Chat == chattest.GroupID && !write.Interaction && write.Kind != "lookup" && write.Kind != "membership" {
				times = append(times, write.At)
			}
		}
		for i := 20; i < len(times); i++ {
			if times[i].Sub(times[i-20]) < time.Minute {
				w.T.Fatalf("more than 20 writes in the minute before %v", times[i])
			}
		}
	}, paced)
}

func TestARaceLinkServesOnlyTheGroupsMembers(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.Type(w.Ann, group, "race")
		w.platform.Ban(w.Cy)
		w.Press(w.Cy, w.card(), "Join").Says("Only the members").Omits("Ann")
		join, _ := w.card().Button("Join")
		link := strings.TrimPrefix(join.URL, "start:")
		w.Type(w.Bo, private, "start", "payload:"+link[:len(link)-8]).Says("no longer open")
		w.platform.FailMembership(errors.New("no answer"))
		w.Press(w.Bo, w.card(), "Join").Says("You are in")
	})
}

func TestARacerWhoLeavesTheGroupLeavesItsRace(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		ann, bo := w.startRace("1")
		w.platform.Leave(w.Bo)
		w.Pass(time.Second)
		w.Push(w.Ann, ann)
		w.Reads(w.Again(w.Bo, bo).Message).Says("You have left the race")
		w.Pass(2 * time.Minute)
		w.Reads(w.card()).Says("Ann wins").Omits("Bo")
	})
}

func TestARaceIsRunInAPrivateChat(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Bo, private, "race", "rounds:1")
		for _, label := range []string{"Join", "Add a bot", "Start"} {
			w.Tap(w.Bo, private, label)
		}
		w.Pass(6 * time.Second)
		w.Play(w.Bo, w.raceBoard(w.Bo), 2)
		w.Pass(2 * time.Minute)
		w.Sees(w.Bo, private).Says("🤖 Rookie wins")
	})
}

func TestLastWeeksChampionIsPosted(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, group, "settings")
		for _, label := range []string{"This chat", "Daily summary", "On"} {
			w.Tap(w.Ann, group, label)
		}
		ann, bo := w.startRace("1")
		w.Score(w.Ann, w.Play(w.Ann, ann, 8))
		w.Push(w.Bo, bo)
		w.Pass(2 * time.Minute)
		w.Skip(2*24*time.Hour + time.Hour) // the clock began on a Saturday
		w.Skip(24 * time.Hour)
		w.Sees(w.Cy, group).Once("Last week's race champion\n\n🥇 Ann — 2")
	})
}
