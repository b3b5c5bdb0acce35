package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"chat2048/bot/app"
	"chat2048/bot/internal/conversation"
	"chat2048/engine"
	"chat2048/store"
)

func scoreOf(st app.State) string {
	score, _, _ := strings.Cut(strings.TrimPrefix(st.Status, "Score "), " ")
	return score
}

func TestAGameBegunWithButtonsEndsWithSwipes(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play 3")
		w.say(ann, group, "move ldr")
		c := w.open(ann, board)
		if c.state.Moves == 0 || c.state.Board.Size() != 3 {
			w.Fatalf("the app opened %+v", c.state)
		}
		c.finish()
		score := scoreOf(c.state)
		w.expect(strings.Join(c.state.Result.Lines, "\n"), "A personal best", "Rank 1 in this group")
		w.expect(c.state.Result.Share, score, "3×3")
		w.expect(w.newest(ann, group).Text, fmt.Sprintf("Score %s · Moves %d", score, c.state.Moves), "Game over")
		w.expect(w.say(ann, group, "top 3").Text, "Ann — "+score)
		w.expect(w.say(ann, group, "stats").Text, "best score "+score)

		best := c.state.Score
		if c.do(app.Action{Do: "new"}); c.state.Moves != 0 || c.state.Best != best || c.state.Result != nil {
			w.Errorf("the next game is %+v", c.state)
		}
	})
}

func TestEachAnswerHasItsStepAndNothingSecret(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.connect(helloOf(ann, ""))
		for range 80 { // beyond the moves that a game's record holds
			before, move := c.state.Board, c.openMove()
			steps := c.move().State.Steps
			if len(steps) != 1 || steps[0].Move != move || steps[0].By != "" {
				w.Fatalf("%s gave the steps %+v", move, steps)
			}
			d := engine.Direction(slices.Index([]string{"left", "right", "up", "down"}, move))
			if dealt := c.state.Board.At(steps[0].Cell); dealt.Value() != steps[0].Value || before.Slide(d, engine.Classic).After.With(steps[0].Cell, dealt) != c.state.Board {
				w.Fatalf("%+v does not lead from %v to %v", steps, before, c.state.Board)
			}
		}
		if c.send(app.Action{Do: "left"}); strings.Contains(strings.ToLower(string(<-c.inbox)), "seed") {
			w.Error("a state names the seed")
		}
	})
}

func TestTheChatsBoardFollowsOnlyNowAndThen(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, group, "play 6"))
		before := len(w.host.Writes())
		for range 300 {
			c.move()
			time.Sleep(200 * time.Millisecond)
		}
		if writes := len(w.host.Writes()) - before; writes < 1 || writes > 6 {
			w.Errorf("a minute of play took %d of the group's writes", writes)
		}
		w.expect(w.newest(ann, group).Text, "Moves 300")
	})
}

func circling(n int) string { return [...]string{"left", "down", "right", "up"}[n%4] }

// Inputs are sent again after a restart, on two sockets at once, and some of them are stored already.
func TestEachInputCountsOnce(t *testing.T) {
	var want app.State
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, private, "solo 6"))
		for n := range 150 {
			c.do(app.Action{Do: circling(n)})
		}
		want = c.state
	})
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, private, "solo 6"))
		sendAll := func(c *client, count int) {
			for n := range count {
				c.send(app.Action{Do: circling(n)})
			}
		}
		sendAll(c, 60)
		w.stop()
		w.start()
		second := w.connect(app.Hello{Ticket: c.ticket})
		if second.state.Done == 0 || second.state.Done > 60 {
			w.Errorf("the welcome says that %d inputs are done", second.state.Done)
		}
		sendAll(second, 100)
		third := w.connect(app.Hello{Ticket: c.ticket})
		sendAll(third, 150)
		if got := third.settle().State; got.Board != want.Board || got.Moves != want.Moves || got.Score != want.Score {
			w.Errorf("got %+v, want %+v", got, want)
		}
		if farewell := second.end(); farewell != "" {
			w.Errorf("the page's older socket was told %q", farewell)
		}
	})
}

func TestMovesBeyondThePlayersLimitWaitTheirTurn(t *testing.T) {
	inWorld(t, func(w *world) {
		c, began := w.open(ann, w.say(ann, private, "solo 6")), time.Now()
		for n := range 200 {
			c.send(app.Action{Do: circling(n)})
		}
		c.settle()
		if took := time.Since(began); took < 4*time.Second || c.state.Moves < 195 {
			w.Errorf("%d moves took %v", c.state.Moves, took)
		}
	})
}

func TestPlayersSeeEachOther(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		a, b := w.open(ann, board), w.open(bo, board)
		a.until(func(app.Message) bool { return slices.Equal(a.here, []string{"Ann", "Bo"}) })

		b.move()
		seen := a.until(func(m app.Message) bool { return m.State != nil }).State
		if seen.Board != b.state.Board || len(seen.Steps) != 1 || seen.Steps[0].By != "Bo" {
			w.Errorf("Ann saw %+v", seen)
		}
		w.say(ann, group, "move ldr")
		b.until(func(app.Message) bool { return b.state.Moves > 1 })
		if len(b.state.Steps) != b.state.Moves-1 {
			w.Errorf("Bo saw the typed moves as %+v", b.state)
		}

		b.conn.Close()
		a.until(func(app.Message) bool { return slices.Equal(a.here, []string{"Ann"}) })
	})
}

func TestAVoteShowsItsTallyAndCountdown(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		w.changeGroup(func(c *store.Chat) { c.Mode = store.Voting })
		a, b := w.open(ann, board), w.open(bo, board)
		move := a.openMove()
		a.move()
		pass(3 * time.Second)
		v := b.until(func(app.Message) bool { return b.state.Vote != nil }).State.Vote
		if v.Tally[move] != 1 || v.Mine != "" || v.Left != 10000 || *b.state.Ahead != 0 {
			w.Errorf("Bo saw the vote %+v", v)
		}
		if v = b.move().State.Vote; v.Tally[move] != 2 || v.Mine != move || v.Left > 7000 || b.state.Moves != 0 {
			w.Errorf("after his own it is %+v", v)
		}
		if a.until(func(app.Message) bool { return a.state.Moves == 1 }); a.state.Vote != nil || a.state.Steps[0].Move != move {
			w.Errorf("the round ended in %+v", a.state)
		}
	})
}

func TestTurnsAreTaken(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		w.changeGroup(func(c *store.Chat) { c.Mode = store.TakeTurns })
		c := w.open(bo, board)
		c.move()
		if w.expect(c.move().Notice, "someone else's turn"); c.state.Moves != 1 || *c.state.Ahead != 0 {
			w.Errorf("the state is %+v", c.state)
		}
	})
}

func TestWhatCostsSomethingIsAskedAboutFirst(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.connect(helloOf(ann, ""))
		c.moveTimes(12)
		stale := c.do(app.Action{Do: "undo"}).Question
		if stale == nil || stale.Yes != "Yes, undo" || c.state.Moves != 12 {
			w.Fatalf("undo asked %+v, at move %d", stale, c.state.Moves)
		}
		end := c.do(app.Action{Do: "new", Size: 5}).Question
		c.move()
		w.expect(c.do(stale.Action).Notice, "lapsed")

		c.send(c.do(app.Action{Do: "hint"}).Question.Action)
		hint := c.until(func(m app.Message) bool { return m.Hint != nil }).Hint
		if w.expect(c.state.Status, "assisted"); hint.Revision != c.state.Revision || c.do(app.Action{Do: hint.Move}).State.Moves != 14 {
			w.Errorf("the hint is %+v", hint)
		}
		if m := c.do(app.Action{Do: "undo"}); m.Question != nil || c.state.Moves != 13 {
			w.Errorf("undo in an assisted game gave %+v", m)
		}
		if c.do(end.Action); c.state.Moves != 0 || c.state.Board.Size() != 5 {
			w.Errorf("the new game is %+v", c.state)
		}
	})
}

func TestOnlyAModeratorEndsOthersGame(t *testing.T) {
	inWorld(t, func(w *world) {
		dee := person{ID: 4, Name: "Dee"}
		board := w.say(bo, group, "play")
		b, d, a := w.open(bo, board), w.open(dee, board), w.open(ann, board)
		b.move()
		old := b.state.Game
		w.expect(d.do(app.Action{Do: "new"}).Notice, "Only the player who started")
		a.do(app.Action{Do: "new"})

		b.until(func(app.Message) bool { return b.state.Game == a.state.Game && b.state.Game != old })
		if w.expect(b.do(app.Action{Do: b.openMove(), Game: old}).Notice, "A new game"); b.state.Moves != 0 {
			w.Error("a move meant for the old game drove the new one")
		}
		a.move()
		b.until(func(app.Message) bool { return b.state.Moves == 1 })
	})
}

func TestThePageFollowsANewGameFromTheChat(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, group, "solo"))
		w.say(ann, group, "new 5")
		c.until(func(app.Message) bool { return c.state.Board.Size() == 5 })
		if again := w.connect(app.Hello{Ticket: c.ticket}); again.state.Game != c.state.Game {
			w.Errorf("the ticket leads to %+v", again.state)
		}
	})
}

func TestThePageFollowsAGameThatIsMadeOwnAndCarriedOn(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, group, "play"))
		c.move()
		press := func(label string) {
			board := w.newest(ann, group)
			w.host.Press(ann, board, w.button(board, label))
		}
		press("More")
		pass(time.Second)
		press("👤")
		c.until(func(app.Message) bool { return c.state.Title == "Ann's game" })
		w.say(ann, group, "new 5")
		c.until(func(app.Message) bool { return c.state.Board.Size() == 5 })
		c.move()

		press("More")
		pass(time.Second)
		press("⚡")
		pass(20 * time.Second)
		c.do(app.Action{Do: "new", Size: 6})
		if c.move(); c.state.Board.Size() != 6 || c.state.Moves != 1 {
			w.Errorf("the state is %+v", c.state)
		}
		w.expect(w.newest(ann, private).Text, "Moves 1")
	})
}

func TestADailyPuzzleKeepsItsTerms(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, private, "daily"))
		if c.move(); c.state.Assist || c.state.Renew {
			w.Errorf("the puzzle offers help: %+v", c.state)
		}
		for _, refused := range []string{"undo", "hint", "new"} {
			if m := c.do(app.Action{Do: refused, Sure: &c.state.Revision}); m.Notice == "" || c.state.Moves != 1 {
				w.Errorf("%s gave %+v", refused, m)
			}
		}
		c.finish()
		w.expect(strings.Join(c.state.Result.Lines, "\n"), "Rank 1")
		w.expect(c.state.Result.Share, "Daily puzzle", scoreOf(c.state))
		if w.expect(c.do(app.Action{Do: "review"}).Notice, "when its day is over"); c.state.Result.Reviewable {
			w.Error("today's puzzle offers a review")
		}
	})
}

func TestAFinishedGameCanBeSteppedThrough(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, private, "solo 3"))
		c.move()
		if m := c.do(app.Action{Do: "review"}); m.Notice == "" {
			w.Errorf("in mid-game it gave %+v", m)
		}
		c.finish()
		c.send(app.Action{Do: "review"})
		r := c.until(func(m app.Message) bool { return m.Review != nil }).Review
		w.expect(r.Summary, "Skill ", "Luck ")
		mistakes := 0
		for i, m := range r.Moves {
			if m.Mistake != "" {
				w.expect(m.Mistake, fmt.Sprintf("Move %d:", i+1))
				if mistakes++; m.Best == m.Move {
					w.Errorf("the coach would have made the mistake %+v too", m)
				}
			}
		}
		if !c.state.Result.Reviewable || len(r.Moves) != c.state.Moves || mistakes == 0 {
			w.Errorf("%d moves have %d reviewed, and %d mistakes", c.state.Moves, len(r.Moves), mistakes)
		}
	})
}

func TestAMistakeCanBeTriedAgain(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, private, "solo 3"))
		c.move()
		early := app.Screen{Name: "attempt", Game: c.state.Game, Revision: c.state.Revision, Move: 1, Data: "left"}
		w.expect(c.show(early).Verdict.Text, "This game can be reviewed once it has ended")
		c.finish()
		r := c.show(app.Screen{Name: "review", Game: c.state.Game}).Review
		if len(r.Strength) != len(r.Moves)+1 || r.Strength[0] < 90 || r.Strength[len(r.Moves)] != 0 {
			w.Errorf("%d moves have the strength %v", len(r.Moves), r.Strength)
		}
		try := func(move int, direction string, revision uint64) string {
			return c.show(app.Screen{Name: "attempt", Game: r.Game, Revision: revision, Move: move, Data: direction}).Verdict.Text
		}
		for i, m := range r.Moves {
			if m.Mistake != "" {
				w.expect(m.Prompt, "Find a better move")
				w.expect(try(i+1, m.Move, r.Revision), "the move that was played")
				w.expect(try(i+1, m.Best, r.Revision), "the best move")
			}
		}
		w.expect(try(1, "left", r.Revision-1), "The game has changed")
		unreadable := try(1, "sideways", r.Revision)
		if strings.Contains(unreadable, "move") || try(0, "left", r.Revision) != unreadable || try(len(r.Moves)+1, "left", r.Revision) != unreadable {
			w.Errorf("a move that cannot be gave %q", unreadable)
		}
	})
}

func TestWhatWasSentBeforeThePageClosedIsPlayed(t *testing.T) {
	inWorld(t, func(w *world) {
		c := w.open(ann, w.say(ann, private, "solo 6"))
		for n := range 10 {
			c.send(app.Action{Do: circling(n)})
		}
		c.conn.Close()
		pass(time.Second)
		if again := w.connect(app.Hello{Ticket: c.ticket}); again.state.Done != 10 {
			w.Errorf("%d inputs were played", again.state.Done)
		}
	})
}

func TestADuelIsPlayedToItsResult(t *testing.T) {
	inWorld(t, func(w *world) {
		w.host.Type(ann, group, conversation.Command{Name: "duel", Target: &bo})
		challenge := w.newest(bo, group)
		w.host.Press(bo, challenge, w.button(challenge, "Accept"))
		pass(20 * time.Second)
		for _, who := range []person{ann, bo} {
			c := w.open(who, w.say(who, private, "duel"))
			w.expect(c.state.Title, "Ann vs Bo")
			c.finish()
		}
		w.expect(w.newest(ann, group).Text, "draw")
	})
}

func TestThePageHasThePlayersLanguageAndTheme(t *testing.T) {
	inWorld(t, func(w *world) {
		board := w.say(ann, group, "play")
		if c := w.open(bo, board); c.theme != "" || c.words["app.score"] != "Score" {
			w.Errorf("with no choice: %q, %q", c.theme, c.words["app.score"])
		}
		w.changePlayer("stage:2", func(p *store.Player) { p.Preferences = store.Preferences{Language: "ru", Theme: "colorblind"} })
		c := w.open(bo, board)
		w.expect(c.theme+c.words["button.undo"]+c.state.Status, "colorblind", "Отмен", "Счёт 0")
	})
}
