package app_test

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"chat2048/bot/app"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
)

// pressInRace presses one of the race's buttons, once the page has it.
func (c *client) pressInRace(label string) app.Message {
	c.t.Helper()
	is := func(l app.Link) bool { return l.Label == label }
	c.until(func(app.Message) bool { return slices.ContainsFunc(c.race.Buttons, is) })
	return c.show(c.race.Buttons[slices.IndexFunc(c.race.Buttons, is)].Screen)
}

func (c *client) awaitPhase(phase contest.Phase) {
	c.t.Helper()
	for c.race.Phase != phase || phase == contest.InRound && c.race.Joined && c.state.Deal == "" {
		c.next()
	}
}

func TestOnePlayerRacesBotsFromHomeToThePodium(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.connect(helloOf(bo, ""))
		if m := c.visit("Race"); m.Race == nil || !m.Race.Joined || m.Race.Phase != contest.InLobby {
			w.Fatalf("Race on Home led to %+v", m)
		}
		c.pressInRace("Add a bot")
		c.pressInRace("Start")
		if c.awaitPhase(contest.InCountdown); c.state.Board.Top() != 0 || c.race.Racers[0].Board.Cells() != 0 {
			w.Errorf("tiles show before the round: %+v, %+v", c.state, c.race)
		}
		for range contest.UsualRounds {
			c.awaitPhase(contest.InRound)
			c.moveTimes(5)
			for c.race.Phase == contest.InRound {
				c.next()
			}
		}
		first := c.race
		if first.Phase != contest.Finished || first.Racers[0].Points != 6 || !first.Racers[1].You || first.Racers[1].Points != 3 {
			w.Fatalf("the race ended as %+v", first)
		}
		if w.expect(first.Text, "Rookie"); c.pressInRace("Review").Review == nil {
			w.Error("the best game has no review")
		}
		if c.pressInRace("Rematch"); c.race.ID == first.ID || !c.race.Joined || c.race.Count != 2 {
			w.Errorf("Rematch led to %+v", c.race)
		}
	})
}

func TestThePodiumTellsOfARematch(t *testing.T) {
	inWorld(t, func(w *world) {
		card := w.say(ann, group, "race 1")
		host, rival := w.open(ann, card), w.open(bo, card)
		host.pressInRace("Start")
		host.awaitPhase(contest.InRound)
		host.move()
		rival.awaitPhase(contest.Finished)
		host.awaitPhase(contest.Finished)
		host.pressInRace("Rematch")
		rival.until(func(app.Message) bool { return strings.Contains(rival.race.Text, "opened the next race") })
		if rival.pressInRace("Rematch"); rival.race.ID != host.race.ID || rival.race.Count != 2 {
			w.Errorf("Rematch led to %+v", rival.race)
		}
	})
}

func TestHomeLeadsToTheRaceThatItNamedEvenIfThatIsOver(t *testing.T) {
	inWorld(t, func(w *world) {
		onlooker := w.open(bo, w.say(bo, group, "play"))
		host := w.open(ann, w.say(ann, group, "race"))
		entries := onlooker.show(app.Screen{Name: "home"}).Home.Games
		host.pressInRace("Call off")
		entry := entries[slices.IndexFunc(entries, func(l app.Link) bool { return l.Label == "Race" })]
		if m := onlooker.show(entry.Screen); m.Race == nil || m.Race.Phase != contest.CalledOff {
			w.Errorf("the entry led to %+v", m.Race)
		}
	})
}

func TestASwipeCountsOnlyForTheBoardThatItWasMadeOn(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, group, "race"))
		c.pressInRace("Start")
		c.awaitPhase(contest.InRound)
		c.move()
		old := c.state.Deal
		w.expect(c.do(app.Action{Do: "give up", Deal: old}).Notice, "Last game")
		if c.do(app.Action{Do: c.openMove(), Deal: old}); c.state.Moves != 0 || c.state.Deal == old {
			w.Errorf("a swipe for the last game left %+v", c.state)
		}
		if c.do(app.Action{Do: c.openMove(), Deal: c.state.Deal}); c.state.Moves != 1 {
			w.Errorf("a swipe for this game left %+v", c.state)
		}
	})
}

func TestOnlyMembersWatchOrJoinARace(t *testing.T) {
	inWorld(t, func(w *world) {
		onlooker := w.open(bo, w.say(bo, group, "play"))
		card := w.say(ann, group, "race")
		w.expect(w.open(cy, card).farewell, "a chat that you are not in")
		host := w.open(ann, card)
		host.pressInRace("Start")

		stranger, named := w.connect(helloOf(cy, "")), app.Screen{Name: "race", Data: host.race.ID}
		if m := stranger.show(named); m.Race != nil || m.Notice == "" {
			w.Errorf("a stranger who names the race gets %+v", m)
		}
		if m := stranger.show(host.race.Buttons[0].Screen); m.Race != nil || m.State != nil {
			w.Errorf("a stranger who presses its button gets %+v", m)
		}

		onlooker.visit("Race")
		host.awaitPhase(contest.InRound)
		host.move()
		onlooker = w.connect(app.Hello{Ticket: onlooker.ticket})
		onlooker.until(func(app.Message) bool { return onlooker.race.Racers[0].Board == host.state.Board })
		if onlooker.race.Joined || onlooker.race.Count != 1 {
			w.Errorf("the onlooker has %+v", onlooker.race)
		}

		must(w, w.games.Update(w.Context(), func(tx *ledger.Tx) {
			games.SetMembership(tx, tx.Chat("stage:"+chattest.GroupID), "stage:2", false)
		}))
		onlooker.until(func(m app.Message) bool { return m.Notice != "" })
		host.move()
		pass(time.Second)
		for _, c := range []*client{onlooker, stranger} {
			for len(c.inbox) > 0 {
				if m := c.next(); m.Race != nil {
					w.Errorf("someone outside the group is sent %+v", m.Race)
				}
			}
		}
	})
}

func TestInACrowdARacerSeesTheLeadersAndTheirNeighbours(t *testing.T) {
	inWorld(t, func(w *world) {
		card := w.say(ann, group, "race")
		racers := []*client{w.open(ann, card)}
		for i := range 9 {
			racers = append(racers, w.open(person{ID: 10 + i, Name: "Racer"}, card))
		}
		racers[0].pressInRace("Start")
		for i, want := range map[int]string{0: "0 1 2 3 4", 3: "0 1 2 3 4", 6: "0 1 5 6 7", 9: "0 1 7 8 9"} {
			racers[i].awaitPhase(contest.InRound)
			var sides []string
			for _, r := range racers[i].race.Racers {
				sides = append(sides, strconv.Itoa(r.Side))
			}
			if got := strings.Join(sides, " "); got != want {
				w.Errorf("racer %d sees %s, not %s", i, got, want)
			}
		}
	})
}
