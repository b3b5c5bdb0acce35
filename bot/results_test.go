package bot_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"chat2048/bot"
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/conversation"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/store"
)

// trueResults holds scenarios in which the bot could say something untrue. They run on both stores.
var trueResults = map[string]func(world){
	"the moves behind an entry never change": func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, group, "solo", ":4"), 48)
		w.Press(w.Ann, b.Message, "Undo")
		w.Tap(w.Ann, group, "Yes")
		for range 43 {
			w.Press(w.Ann, b.Message, "Undo")
		}
		w.Type(w.Ann, group, "move", ":udud")
		w.Type(w.Bo, group, "top")
		w.Tap(w.Bo, group, "Look closer")
		w.Tap(w.Bo, group, "Ann").Says("Replay: 48 moves, for a score of " + conversation.Figure(b.Score))
	},
	"history leaves out a board that only others played": func(w world) {
		w.Play(w.Bo, w.Again(w.Bo, w.open(w.Ann, group, "play")), 6)
		w.Type(w.Ann, private, "history").Omits("4×4")
		w.Type(w.Bo, private, "history").Says("4×4")
	},
	"a board's first two players are not a record": func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, group, "play", ":6"), 1)
		w.Play(w.Bo, b, 1)
		w.Type(w.Ann, group, "top", ":6").Omits(": 0")
	},
	"a record is announced as it was set": func(w world) {
		w.Score(w.Cy, w.open(w.Cy, group, "solo", ":4"))
		w.Type(w.Cy, group, "new")
		alone := w.Play(w.Ann, w.open(w.Ann, group, "play", ":4"), 40)
		w.Type(w.Bo, group, "move", ":uldruldr")
		w.Pass(10 * time.Second)
		if w.Again(w.Bo, alone).Score == alone.Score {
			w.T.Fatal("the second player did not score")
		}
		w.Reads(w.Find(w.Cy, "new group record", group)).Says("Ann scored " + conversation.Figure(alone.Score) + "!")
	},
	"a score of nothing is on no table": func(w world) {
		w.arrange(w.open(w.Ann, group, "solo", ":3"), 0, 0, 2, 0, 0, 4, 0, 0, 0)
		w.Type(w.Ann, group, "move", ":l")
		w.Type(w.Ann, private, "history")
		w.Tap(w.Ann, private, "1. Share")
		w.Reads(w.Find(w.Cy, "Ann scored", group)).Says("in progress")
		w.Type(w.Ann, group, "new")
		w.Type(w.Bo, group, "top", ":3").Omits("Ann")
	},
	"an undo takes no result out of the average": func(w world) {
		w.endWith(w.Ann, 256)
		w.endWith(w.Ann, 32)
		w.Type(w.Ann, group, "undo")
		w.Type(w.Ann, group, "stats").Says("verage 288")
	},
	"a duel that was won without a move is in the stats": func(w world) {
		w.StartDuel()
		w.giveUp(w.Ann)
		w.Type(w.Bo, private, "stats").Says("Duels")
	},
	"a vote keeps an idle game from being ended": func(w world) {
		w.SetChat("Mode", "Voting")
		b := w.open(w.Ann, group, "play", ":6")
		w.Push(w.Ann, b)
		w.Push(w.Bo, b)
		w.Pass(11 * time.Second)
		w.Skip(25 * time.Hour)
		w.Push(w.Bo, w.Again(w.Bo, b))
		w.Type(w.Cy, group, "new").Says("Only the player who started")
	},
	"a double click on decline leaves who declined": func(w world) {
		w.TypeAt(w.Ann, group, "duel", w.Bo)
		challenge := w.Find(w.Bo, "challenges", group)
		w.Press(w.Bo, challenge, "Decline")
		w.Press(w.Bo, challenge, "Decline")
		w.Sees(w.Ann, group).Says("Bo declined")
	},
	"a double click on make it mine denies nothing": func(w world) {
		b := w.Play(w.Bo, w.open(w.Bo, group, "play"), 3)
		b.Buttons = append(b.Buttons, conversation.Button{Label: "mine", Data: button.Data{Action: button.MakeOwn, ID: uint64(w.gameID(b.Message))}.String()})
		w.Press(w.Bo, b.Message, "mine")
		w.Press(w.Bo, b.Message, "mine").Omits("Only someone")
	},
	"a banned player shares nothing with the group": func(w world) {
		w.endWith(w.Bo, 64)
		w.platform.Ban(w.Bo)
		w.Skip(2 * time.Hour)
		w.Type(w.Bo, private, "history")
		w.Tap(w.Bo, private, "1. Share")
		w.Pass(time.Minute)
		w.Sees(w.Cy, group).Omits("Bo scored")
		w.Sees(w.Bo, private).Says("Bo scored")
	},
	"a race that a bot wins is nobody's win": func(w world) {
		w.Type(w.Ann, group, "race", "rounds:1")
		w.Press(w.Ann, w.card(), "Join")
		w.Press(w.Bo, w.card(), "Join")
		w.Press(w.Ann, w.card(), "Add a bot")
		w.Press(w.Ann, w.card(), "Start")
		w.Pass(6 * time.Second)
		w.Push(w.Ann, w.raceBoard(w.Ann))
		w.Push(w.Bo, w.raceBoard(w.Bo))
		w.Pass(2 * time.Minute)
		w.Reads(w.card()).Says("Rookie wins")
		w.Type(w.Ann, group, "stats").Says("Races 1 · Won 0")
	},
	"undo asks at game over": func(w world) {
		b := w.Finish(w.Ann, w.open(w.Ann, private, "play", ":3"))
		w.Type(w.Ann, private, "undo").Says("Take the move back?")
		w.Press(w.Ann, b.Message, "Undo")
		w.Reads(w.Again(w.Ann, b).Message).Says("Game over").Omits("assisted")
		w.Tap(w.Ann, private, "Yes")
		w.Reads(w.Again(w.Ann, b).Message).Says("assisted").Omits("Game over")
	},
	"help that does not ask says what it did": func(w world) {
		for _, command := range []string{"undo", "hint", "review"} {
			w.Play(w.Ann, w.open(w.Ann, private, "new"), 3)
			w.Type(w.Ann, private, command).Says("now marked as assisted")
			w.Type(w.Ann, private, command).Omits("now marked as assisted")
		}
	},
	"an assisted game sets no best": func(w world) {
		w.endWith(w.Ann, 256)
		b := w.Play(w.Ann, w.open(w.Ann, group, "solo", ":3"), 1)
		w.Type(w.Ann, group, "undo")
		w.Reads(w.Finish(w.Ann, w.Again(w.Ann, b)).Message).Omits("personal best", "to beat")
	},
	"a pair's record goes by results": func(w world) {
		w.Type(w.Ann, group, "duel")
		open := w.Find(w.Bo, "whoever accepts", group)
		w.Pass(time.Second)
		w.TypeAt(w.Bo, group, "duel", w.Ann)
		w.Press(w.Ann, w.Find(w.Ann, "Bo challenges", group), "Accept")
		w.giveUp(w.Ann)
		w.Press(w.Bo, open, "Accept")
		w.giveUp(w.Bo)
		w.Reads(w.Find(w.Cy, "Between them", group)).Says("Ann 1, Bo 1")
	},
	"a rematch leaves the other's challenge standing": func(w world) {
		w.StartDuel()
		w.giveUp(w.Ann)
		result := w.Find(w.Ann, "wins!", group)
		w.platform.Adjust = func(e *chat.Event) { e.Args = "4" }
		w.TypeAt(w.Bo, group, "duel", w.Ann)
		w.platform.Adjust = nil
		w.Press(w.Ann, result, "Rematch").Says("still open", "Bo challenges", "4×4")
	},
	"final standings stay as they were": func(w world) {
		w.Finish(w.Ann, w.OpenDaily(w.Ann))
		w.Finish(w.Bo, w.OpenDaily(w.Bo))
		w.CrossMidnight()
		w.Pass(15 * time.Minute)
		final := w.Find(w.Cy, "These standings are final", group)
		today := w.Finish(w.Ann, w.OpenDaily(w.Ann))
		w.Finish(w.Bo, w.OpenDaily(w.Bo))
		w.Type(w.Ann, group, "top", ":daily")
		w.takeOff("Bo")
		if now := w.Find(w.Cy, "These standings are final", group); now.Text != final.Text {
			w.T.Errorf("the card changed from\n%s\nto\n%s", final.Text, now.Text)
		}
		w.Must(w.Bot.Forget(w.T.Context(), "stage:2"))
		w.Pass(time.Minute)
		w.Reads(w.Find(w.Cy, "These standings are final", group)).Says("Ann", "🔥 1", "streak: 1 day").Omits("Bo", "🔥 2")
		w.Reads(today.Message).Says("Streak 2")
	},
	"voting is taking part": func(w world) {
		w.SetChat("Mode", "Voting")
		b := w.open(w.Ann, group, "play", ":6")
		w.Press(w.Bo, b.Message, "⬅")
		w.Press(w.Bo, b.Message, "➡")
		w.Type(w.Cy, group, "new").Says("Only the player who started")
		w.Type(w.Cy, group, "play", ":3").Says("already in progress")
		b = w.Board(w.Cy, "", group)
		w.Press(w.Cy, b.Message, "⬆")
		w.Press(w.Cy, b.Message, "⬇")
		w.Pass(11 * time.Second)
		b = w.Again(w.Bo, b)
		w.Reads(b.Message).Says("Moves 1")
		makeOwn := conversation.Button{Label: "mine", Data: button.Data{Action: button.MakeOwn, ID: uint64(w.gameID(b.Message))}.String()}
		b.Buttons = append(b.Buttons, makeOwn)
		w.Press(w.Bo, b.Message, "mine").Omits("your own game now")
		w.Type(w.Bo, group, "new").Says("Only the player who started")
		w.Type(w.Bo, group, "undo").Says("are off")
	},
	"a new ending can be shared": func(w world) {
		b := w.endWith(w.Ann, 64)
		w.Press(w.Ann, b.Message, "Share").Says("Ann scored")
		w.Press(w.Ann, b.Message, "Share").Says("shared already")
		w.Type(w.Ann, group, "undo")
		w.Type(w.Ann, group, "move", ":l")
		w.Press(w.Ann, w.Again(w.Ann, b).Message, "Share").Says("Ann scored").Omits("shared already")
	},
	"a daily that was shared in private can be shared in a group": func(w world) {
		w.Press(w.Ann, w.Finish(w.Ann, w.open(w.Ann, private, "daily")).Message, "Share")
		w.Press(w.Ann, w.OpenDaily(w.Ann).Message, "Share").Omits("shared already")
		w.Sees(w.Cy, group).Says("Ann scored")
	},
	"a double click on yes denies nothing": func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, private, "play"), 12)
		w.Type(w.Ann, private, "undo")
		question := w.Find(w.Ann, "Take the move back?", private)
		w.Press(w.Ann, question, "Yes").Says("Move taken back")
		w.Press(w.Ann, question, "Yes").Omits("nothing was", "Nothing was")
		w.Press(w.Ann, question, "Cancel").Omits("nothing was", "Nothing was")
		w.Reads(w.Again(w.Ann, b).Message).Says("Moves 11")
	},
	"a deleted player's challenge did not run out of time": func(w world) {
		w.TypeAt(w.Ann, group, "duel", w.Bo)
		w.Must(w.Bot.Forget(w.T.Context(), "stage:1"))
		w.Pass(10 * time.Second)
		w.Sees(w.Bo, group).Says("called off").Omits("in time")
	},
	"the others are told who ended their game": func(w world) {
		b := w.Play(w.Cy, w.Play(w.Bo, w.open(w.Bo, group, "play"), 3), 2)
		w.Type(w.Ann, group, "new")
		w.Pass(10 * time.Second)
		w.Sees(w.Cy, group).Says("Ann ended the game at a score of "+conversation.Figure(b.Score), "Bo: 3 moves", "Cy: 2 moves", "Moves 0")
	},
	"asking about privacy stores nothing": func(w world) {
		w.open(w.Bo, private, "play")
		w.Must(w.Bot.Forget(w.T.Context(), "stage:2"))
		for _, who := range []conversation.Person{w.Ann, w.Bo} {
			for _, command := range []string{"privacy", "help", "top", "stats"} {
				w.Type(who, private, command)
			}
			w.Tap(who, private, "Send my data").Says("keeps nothing about you")
		}
		var all strings.Builder
		w.Must(w.Options.Store.Export(w.T.Context(), &all, ""))
		w.Reads(conversation.Message{Text: all.String()}).Omits("stage:")
	},
	"who has left is off the tables until they are back": func(w world) {
		w.endWith(w.Bo, 64)
		w.platform.Leave(w.Bo)
		expectOnTable := func(want bool) {
			w.T.Helper()
			w.Skip(25 * time.Hour)
			w.Type(w.Ann, group, "help") // the bot looks members up after a command
			w.Pass(time.Minute)
			if heard := w.Type(w.Ann, group, "top", ":3"); strings.Contains(heard.Text, "Bo") != want {
				w.T.Errorf("want Bo on the table: %t; heard:\n%s", want, heard.Text)
			}
		}
		expectOnTable(false)
		w.platform.ComeBack(w.Bo)
		expectOnTable(true)
		w.platform.FailMembership(errors.New("no answer"))
		expectOnTable(true)
	},
	"a banned player's daily stays off the card": func(w world) {
		w.Finish(w.Bo, w.OpenDaily(w.Bo))
		w.platform.Ban(w.Bo)
		w.CrossMidnight()
		w.Finish(w.Bo, w.open(w.Bo, private, "daily"))
		w.Type(w.Ann, group, "daily")
		w.Reads(w.Find(w.Cy, "Ends within 24", group)).Omits("Bo")
		w.Type(w.Bo, group, "help")
		w.Pass(time.Minute)
		w.Reads(w.Find(w.Cy, "Ends within 24", group)).Says("Bo")
	},
}

// giveUp has a player resign their duel.
func (w world) giveUp(who conversation.Person) {
	w.T.Helper()
	b := w.OpenDuel(who)
	w.Press(who, b.Message, "Resign")
	w.Tap(who, b.Room, "Yes")
	w.Pass(10 * time.Second)
}

func TestResultsAreTrue(t *testing.T) {
	for name, scenario := range trueResults {
		t.Run(name, func(t *testing.T) { onBoth(t, scenario) })
	}
}

func TestAnEmbeddedBoardAsksInAToastBeforeAnUndo(t *testing.T) {
	s := chattest.New(false)
	onPlatform(t, s, func(w world) {
		s.Adjust = func(e *chat.Event) { e.Chat = chat.Chat{ID: chattest.GroupID, Embedded: true} }
		_, offer := s.Core().Offer(chattest.User(w.Ann))
		s.Place(chattest.Posted{ID: "inline", Place: chat.Place{Chat: chattest.GroupID}, View: offer})
		b := w.Finish(w.Ann, w.Board(w.Ann, "", group))
		w.Press(w.Ann, b.Message, "Undo").Says("Press Undo again")
		w.Press(w.Ann, b.Message, "Undo").Omits("Moves")
		w.Pass(2 * time.Second)
		w.Press(w.Ann, b.Message, "Undo").Says("assisted", "Moves")
	})
}

// stuckSolver rates no game until it is released.
type stuckSolver struct {
	coach.Solver
	released chan struct{}
}

func (s stuckSolver) Study(ctx context.Context, r engine.Rules, turns []solver.Turn, last engine.Board) (solver.Report, error) {
	select {
	case <-s.released:
		return s.Solver.Study(ctx, r, turns, last)
	case <-ctx.Done():
		return solver.Report{}, ctx.Err()
	}
}

func TestARatingThatWaitsIsCountedAndLeftAloneAndOutlastsAStop(t *testing.T) {
	registry := prometheus.NewRegistry()
	var stuck stuckSolver
	onPlatform(t, chattest.New(false), func(w world) {
		b := w.Finish(w.Ann, w.open(w.Ann, private, "daily"))
		timers := func() (all []store.Timer) {
			w.Must(w.Options.Store.View(t.Context(), func(tx *store.Tx) (err error) {
				all, err = tx.Timers(store.JobTimer, "", 10)
				return err
			}))
			return all
		}
		before := timers()
		w.Pass(5 * time.Minute)
		if after := timers(); len(before) != 1 || !slices.Equal(before, after) {
			t.Errorf("the jobs were %v, and are %v", before, after)
		}
		scrape(w, registry).Says(`queue_depth{queue="ratings"} 1`)

		w.Stop()
		close(stuck.released)
		w.Options.Metrics = nil
		w.Start()
		w.Reads(w.Again(w.Ann, b).Message).Says("Skill")
	}, func(o *bot.Options) {
		stuck = stuckSolver{o.Solver, make(chan struct{})}
		o.Solver, o.Metrics = stuck, registry
	})
}

func TestABannedPlayerSetsNoRecordFromThePrivateChat(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.endWith(w.Ann, 4)
		w.Press(w.Bo, w.Play(w.Bo, w.open(w.Bo, group, "solo", ":3"), 1).Message, "Go on in private")
		w.platform.Ban(w.Bo)
		w.Skip(2 * time.Hour)
		w.Finish(w.Bo, w.open(w.Bo, private, "new"))
		w.Pass(time.Minute)
		w.Sees(w.Cy, group).Omits("record")
	})
}

func TestAGroupThatPlaysInPrivateChatsIsActive(t *testing.T) {
	for name, play := range map[string]func(world){
		"daily": func(w world) { w.OpenDaily(w.Ann) },
		"duel":  func(w world) { w.StartDuel() },
		"race":  func(w world) { w.startRace("1") },
	} {
		t.Run(name, func(t *testing.T) {
			onPlatform(t, chattest.New(false), func(w world) {
				play(w)
				registry := prometheus.NewRegistry()
				w.Options.Metrics = registry
				w.Restart()
				scrape(w, registry).Says(`chat2048_active_groups{within="day"} 1`)
			})
		})
	}
}

func TestASharedBoardIsNotSharedInAnotherGroup(t *testing.T) {
	onPlatform(t, chattest.New(true), func(w world) {
		w.goTo("north", "lounge")
		w.Play(w.Bo, w.Play(w.Ann, w.open(w.Ann, group, "play"), 1), 6)
		w.goTo("south", "hall")
		w.Type(w.Ann, group, "history")
		w.Tap(w.Ann, group, "Share")
		w.Sees(w.Cy, group).Omits("Bo")
	})
}

func TestStandingsAreForTheGroupsMembers(t *testing.T) {
	t.Run("one who left", func(t *testing.T) {
		onPlatform(t, chattest.New(false), func(w world) {
			w.Finish(w.Cy, w.OpenDaily(w.Cy))
			w.platform.Leave(w.Cy)
			w.CrossMidnight()
			w.Finish(w.Bo, w.OpenDaily(w.Bo))
			w.Press(w.Cy, w.open(w.Cy, private, "daily").Message, "Standings").Omits("Bo")
		})
	})
	t.Run("one who was passed the link", func(t *testing.T) {
		onPlatform(t, chattest.New(false), func(w world) {
			w.platform.Ban(w.Cy)
			w.Finish(w.Bo, w.OpenDaily(w.Bo))
			w.Press(w.Cy, w.Find(w.Bo, "Ends within", group), "Play today's puzzle")
			b := w.Finish(w.Cy, w.Board(w.Cy, "", private))
			w.Pass(time.Minute)
			w.Sees(w.Ann, group).Omits("Cy")
			w.Press(w.Cy, b.Message, "Standings").Omits("Bo")
		})
	})
}
