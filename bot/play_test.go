package bot_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/conversation"
	"chat2048/bot/internal/stage"
	"chat2048/engine"
	"chat2048/store"
)

// open types a command and returns the newest board.
func (w world) open(who conversation.Person, in conversation.Room, command string, options ...string) conversation.Board {
	w.T.Helper()
	w.Type(who, in, command, options...)
	return w.Board(who, "", in)
}

func (w world) gameID(m conversation.Message) store.GameID {
	w.T.Helper()
	for _, b := range m.Buttons {
		if d, err := button.Parse(b.Data); err == nil && d.ID != 0 {
			return store.GameID(d.ID)
		}
	}
	w.T.Fatalf("no game in %v", m.Buttons)
	return 0
}

// arrange puts tiles on a board's game, to reach a position that would take long to play to.
func (w world) arrange(b conversation.Board, values ...int64) {
	w.T.Helper()
	tiles, err := engine.BoardOf(values...)
	w.Must(err)
	w.Must(w.Options.Store.Update(context.Background(), func(tx *store.Tx) error {
		g, err := tx.Game(w.gameID(b.Message))
		if err != nil {
			return err
		}
		g.Position.Board, g.Recent.Start.Board = tiles, tiles
		return tx.PutGame(g)
	}))
}

func (w world) expectMoves(who conversation.Person, b conversation.Board, want int) {
	w.T.Helper()
	if got := w.Again(who, b); got.Moves != want {
		w.T.Fatalf("want %d moves on:\n%s", want, got.Text)
	}
}

func TestPlayBringsTheGameBackAndRetiresItsOldMessage(t *testing.T) {
	onBoth(t, func(w world) {
		old := w.Play(w.Ann, w.open(w.Ann, group, "play", ":CAPPED", ":5x5"), 3)
		w.Type(w.Bo, group, "play", ":3").Says("already in progress", "/new 3 capped")
		b := w.Board(w.Bo, "capped", group)
		if b.ID == old.ID || b.Tiles != old.Tiles || b.Tiles.Size() != 5 || len(w.Again(w.Ann, old).Buttons) > 0 {
			w.T.Fatalf("the chat holds:\n%s", w.Sees(w.Ann, group).Text)
		}
		w.Push(w.Ann, old) // an outdated picture of the same game
		w.expectMoves(w.Ann, b, 4)
	})
}

func TestBadInputChangesNothing(t *testing.T) {
	onBoth(t, func(w world) {
		w.Type(w.Ann, private, "undo").Says("no game here")
		b := w.Play(w.Ann, w.open(w.Ann, private, "play"), 2)
		w.Type(w.Ann, private, "dance").Says("no command “dance”")
		w.Type(w.Ann, private, "new", ":99").Says("“99” is not an option")
		w.Type(w.Ann, private, "top", ":year").Says("“year” is not an option")
		w.Type(w.Ann, private, "move").Says("which moves")
		w.Type(w.Ann, private, "move", ":left sideways").Says("“sideways” is not a move")
		w.Type(w.Ann, private, "move", ":"+strings.Repeat("ldru", 17)).Says("at most 64")
		for _, data := range []string{"", "1:fly", "1:m:1:left", "1:m:1:north", "1:set::chat.mode.voting", "1:erase!", "1:accept:1", "1:deal:1:left"} {
			forged := conversation.Message{ID: b.ID, Room: private, Buttons: []conversation.Button{{Label: "x", Data: data}}}
			if w.Press(w.Ann, forged, "x").Text == "" {
				w.T.Errorf("%q got no notice", data)
			}
		}
		elsewhere := b
		elsewhere.Room = group
		w.Push(w.Ann, elsewhere).Says("another chat")

		nameless := w.stage.Event(chat.Pressed, w.Ann, private)
		nameless.User = chat.User{}
		w.Must(<-w.stage.Submit(nameless))
		w.Pass(time.Second)
		w.expectMoves(w.Ann, b, 2)
	})
}

func TestABlockedMoveIsAnsweredQuietly(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.open(w.Ann, private, "play", ":3")
		w.arrange(b, 2, 0, 0, 4, 0, 0, 0, 0, 0)
		writes := len(w.stage.Writes())
		if heard := w.Press(w.Ann, b.Message, "⬅"); heard.Text != "" || len(w.stage.Writes()) != writes {
			w.T.Errorf("heard %q", heard.Text)
		}
	})
}

func TestTheWinIsCelebratedOnce(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.open(w.Ann, private, "play", ":3")
		w.arrange(b, 1024, 1024, 0, 0, 0, 0, 0, 0, 0)
		w.Type(w.Ann, private, "move", ":ldr").Says("🎉 2048!")
		w.Push(w.Ann, w.Again(w.Ann, b)).Says("🏆").Omits("🎉")
		for range 4 {
			w.Type(w.Ann, private, "undo")
		}
		w.Press(w.Ann, b.Message, "⬅").Omits("🎉")
		w.Type(w.Ann, private, "stats").Says("Games 1 · Wins 1", "best tile 2048 · 🏆 1")
	})
}

func TestNewAsksFirstAndItsYesLapses(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Play(w.Bo, w.open(w.Bo, group, "play"), 10)
		w.Type(w.Bo, group, "new", ":5").Says("End this game")
		question := w.Find(w.Bo, "End this game", group)
		w.Press(w.Ann, question, "Yes").Says("player who asked")
		b = w.Play(w.Bo, b, 1)
		w.Press(w.Bo, question, "Yes").Says("lapsed")

		w.Press(w.Bo, b.Message, "New game")
		w.Tap(w.Bo, group, "Cancel").Says("Nothing was changed")
		w.Type(w.Bo, group, "new", ":5")
		w.Tap(w.Bo, group, "Yes").Says("Moves 0", "ended for a new one")
		fresh := w.Board(w.Bo, "Moves 0", group)
		w.Push(w.Bo, b).Says("replaced by a newer one")
		if w.expectMoves(w.Bo, fresh, 0); fresh.Tiles.Size() != 5 {
			w.T.Errorf("want 5×5:\n%s", fresh.Text)
		}
		w.Type(w.Bo, group, "top").Says("🥇 Bo")
	})
}

func TestAnyoneMayEndAGameThatIsIdleForADay(t *testing.T) {
	onBoth(t, func(w world) {
		w.Play(w.Bo, w.open(w.Bo, group, "play"), 2)
		w.Type(w.Cy, group, "new").Says("or a moderator")
		w.Skip(24 * time.Hour)
		w.Type(w.Cy, group, "new").Says("Moves 0")
	})
}

func TestUndoCannotRerollATile(t *testing.T) {
	onBoth(t, func(w world) {
		start := w.open(w.Ann, private, "play")
		played := w.Play(w.Ann, start, 2)
		w.Press(w.Ann, played.Message, "Undo").Says("marks this game as assisted")
		w.expectMoves(w.Ann, played, 2)
		w.Tap(w.Ann, private, "Yes").Says("Moves 1", "· assisted")
		w.Press(w.Ann, played.Message, "Undo").Says("Moves 0")
		w.Type(w.Ann, private, "undo").Says("no move to take back")
		if again := w.Play(w.Ann, w.Again(w.Ann, start), 2); again.Tiles != played.Tiles {
			w.T.Errorf("other tiles came:\n%s\n%s", played.Text, again.Text)
		}
	})
}

func TestRecordsKeepWhatWasEarnedAndNeverMix(t *testing.T) {
	onBoth(t, func(w world) {
		honest := w.Play(w.Ann, w.open(w.Ann, private, "play", ":3"), 10)
		w.Type(w.Ann, private, "hint")
		helped := w.Finish(w.Ann, w.Again(w.Ann, honest))
		w.Finish(w.Ann, w.open(w.Ann, private, "play", ":3 capped"))
		stats := w.Type(w.Ann, private, "stats").Says("Games 2", "· capped", "· assisted")
		stats.Says("best score "+conversation.Figure(honest.Score)+",", "best score "+conversation.Figure(helped.Score)+",")
		w.Type(w.Ann, private, "top", ":3").Says("Nobody is ranked")
	})
}

func TestASharedGameHasTermsOfItsOwn(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Play(w.Bo, w.open(w.Bo, group, "play", ":3"), 2)
		w.Type(w.Cy, group, "hint").Says("are off")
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
		w.Press(w.Ann, b.Message, "Review").Says("Accuracy", "Bo: ", "% over 2 moves", "Cy: ")
		w.Type(w.Ann, group, "top", ":3").Says("Nobody is ranked")
	})
}

func TestCommandsActOnTheGameLastInHand(t *testing.T) {
	onBoth(t, func(w world) {
		shared, own := w.open(w.Ann, group, "play"), w.open(w.Ann, group, "solo")
		w.Push(w.Bo, own).Says("belongs to Ann")
		w.Type(w.Ann, group, "move", ":ldru").Says("Ann's game")
		w.expectMoves(w.Ann, shared, 0)
		w.Play(w.Ann, shared, 1)
		w.Type(w.Ann, group, "undo").Says("Moves 0").Omits("Ann's game")
	})
}

func TestEachTopicHasItsOwnGame(t *testing.T) {
	onBoth(t, func(w world) {
		general := w.Play(w.Ann, w.open(w.Ann, group, "play"), 1)
		w.stage.Adjust = func(e *chat.Event) { e.Chat.Topic = "7" }
		w.Play(w.Ann, w.open(w.Ann, group, "play"), 3)
		w.expectMoves(w.Ann, general, 1)
		if posts := w.stage.Posts(stage.GroupID); posts[1].Place.Topic != "7" {
			w.T.Errorf("the board went to %+v", posts[1].Place)
		}
	})
}

func TestAnonymousSendersNeverBecomePlayers(t *testing.T) {
	onStage(t, stage.New(false), func(w world) {
		w.Play(w.Bo, w.open(w.Bo, group, "play"), 10)
		w.stage.Adjust = func(e *chat.Event) {
			e.User, e.Rights = chat.User{ID: "placeholder", Anonymous: true}, chat.RightsModerator
		}
		w.Type(w.Ann, group, "move", ":l").Says("anonymously")
		w.Type(w.Ann, group, "new").Says("End this game")
		w.stage.Adjust = nil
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
	onStage(t, stage.New(true), func(w world) {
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

func TestReactionsMoveOnlyTheirOwnBoard(t *testing.T) {
	s := stage.New(true)
	s.Nature.Controls = chat.Reactions
	onStage(t, s, func(w world) {
		b := w.open(w.Ann, group, "solo")
		if post := s.Posts(stage.GroupID)[0]; !post.Arrows || len(post.Buttons) > 0 {
			t.Fatalf("want reactions alone: %+v", post)
		}
		react := func(who conversation.Person, message string) conversation.Heard {
			e := s.Event(chat.Reacted, who, group)
			e.Message, e.User.Name = chat.MessageID(message), ""
			e.Direction, _ = b.Legal()
			return w.During(who, func() { s.Submit(e) })
		}
		if heard := react(w.Bo, b.ID).Text + react(w.Ann, "another").Text; heard != "" {
			t.Errorf("heard %q", heard)
		}
		react(w.Ann, b.ID).Says("Moves 1", "Ann's game")
	})
}

func TestAMissingPermissionIsNamed(t *testing.T) {
	s := stage.New(true)
	s.Nature.Controls = chat.Reactions
	s.Adjust = func(e *chat.Event) {
		e.Chat.Missing = &chat.Missing{Pictures: "Attach Files", Reactions: "Add Reactions"}
	}
	onStage(t, s, func(w world) {
		w.SetChat("Style", "Picture")
		w.Type(w.Ann, group, "play").Says("Attach Files", "Add Reactions")
		if post := s.Posts(stage.GroupID)[1]; post.File != nil || post.Arrows || post.Grid == "" || len(post.Buttons) == 0 {
			t.Errorf("want a grid with buttons: %+v", post)
		}
	})
}

func TestAVisitedChatIsWrittenOnlyThroughInteractions(t *testing.T) {
	s := stage.New(true)
	s.Adjust = func(e *chat.Event) { e.Chat.Visiting = true }
	onStage(t, s, func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, group, "play"), 2)
		w.Restart()
		w.Play(w.Ann, b, 1)
		w.Type(w.Ann, group, "undo").Says("Moves 2")
		w.SetChat("Mode", "Voting")
		w.Push(w.Bo, w.Board(w.Bo, "", group))
		w.During(w.Bo, func() { w.Pass(11 * time.Second) }).Says("Moves 3")
		for _, write := range s.Writes() {
			if !write.Interaction {
				t.Errorf("a write went through the chat: %+v", write)
			}
		}
	})
}

func TestAnOfferedBoardIsPlayedWhereItIsPlaced(t *testing.T) {
	s := stage.New(false)
	onStage(t, s, func(w world) {
		_, offer := s.Core().Offer(stage.User(w.Ann))
		press := func(who conversation.Person, place string) conversation.Board {
			b, _ := conversation.ReadBoard(s.Posts(place)[0].Seen())
			s.Adjust = func(e *chat.Event) { e.Chat = chat.Chat{ID: place, Embedded: true} }
			w.Push(who, b)
			b, _ = conversation.ReadBoard(s.Posts(place)[0].Seen())
			return b
		}
		for _, place := range []string{"here", "there"} {
			s.Place(stage.Posted{View: offer, ID: chat.MessageID(place), Place: chat.Place{Chat: place}})
		}
		offered, _ := conversation.ReadBoard(s.Posts("here")[0].Seen())
		if b := press(w.Bo, "here"); b.Moves != 0 {
			t.Fatal("another player moved")
		}
		d, _ := offered.Legal()
		if b := press(w.Ann, "here"); b.Moves != 1 || b.Score != int(offered.Tiles.Slide(d, engine.Classic).Points) {
			t.Fatalf("after one move on:\n%s\nit shows:\n%s", offered.Text, b.Text)
		}
		w.Restart()
		if here, there := press(w.Ann, "here"), press(w.Ann, "there"); here.Moves != 2 || there.Moves != 0 || w.gameID(here.Message) == w.gameID(there.Message) {
			t.Fatalf("want two games:\n%s\n%s", here.Text, there.Text)
		}
	})
}

func TestLinksOpenOnlyWhatIsTheSendersOwn(t *testing.T) {
	onStage(t, stage.New(false), func(w world) {
		w.StartDuel()
		w.Tap(w.Cy, group, "Open my board").Says("two other players").Omits("Moves")
		w.Type(w.Cy, private, "start", ":daily-forgedmk"+stage.GroupID)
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
		w.TypeAt(w.Bo, group, "duel", w.Ann).Says("already have a duel")
		w.Press(w.Bo, challenge, "Accept")
		w.Press(w.Bo, challenge, "Accept").Says("already been accepted")
		b := w.Play(w.Bo, w.OpenDuel(w.Bo), 8)
		w.Type(w.Bo, b.Room, "replay").Says("over for both")
		w.TypeAt(w.Ann, group, "stats", w.Bo).Omits("best score")

		w.TypeAt(w.Ann, group, "duel", w.Cy)
		w.Skip(24 * time.Hour)
		w.Tap(w.Cy, group, "Accept").Says("no longer open")
		w.stage.Adjust = func(e *chat.Event) { e.Target.Bot = true }
		w.TypeAt(w.Ann, group, "duel", w.Cy).Says("not a bot")
	})
}

func TestTopHasPagesAndStopsCountingAtAThousand(t *testing.T) {
	onStage(t, stage.New(true), func(w world) {
		w.Finish(w.Ann, w.open(w.Ann, private, "play", ":3"))
		w.Must(w.Options.Store.Update(context.Background(), func(tx *store.Tx) (err error) {
			for i := 0; i < 1200 && err == nil; i++ {
				err = tx.PutRank(store.Rank{Leaderboard: "top/3/all/global", Player: store.PlayerID("stage:x" + conversation.Figure(i)), Score: int64(90000 - i)})
			}
			return err
		}))
		w.Type(w.Ann, private, "top", ":3").Says("10. A player — 89,991", "Your rank: 1,000+")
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

func TestEveryViewFitsAPhoneInEveryLanguage(t *testing.T) {
	for _, locale := range []string{"en", "es", "pt-BR", "ru", "zh"} {
		s := stage.New(true)
		s.Nature.Controls = chat.Both
		s.Adjust = func(e *chat.Event) { e.User.Locale = locale }
		onStage(t, s, func(w world) {
			for _, c := range s.Core().Commands() {
				w.Type(w.Ann, group, c.Name)
			}
			// Press every button that comes up, once.
			pressed := map[string]bool{}
			for i := 0; i < len(s.Writes()); i++ {
				write := s.Writes()[i]
				for _, row := range write.View.Buttons {
					if len(row) == 0 || len(row) > 3 || len(write.View.Buttons) > 5 {
						t.Errorf("bad rows: %v", write.View.Buttons)
					}
					for _, b := range row {
						d, err := button.Parse(b.Data)
						w.Must(err)
						if key := string(d.Action) + d.Arg; !pressed[key] && d.Action != button.Top {
							pressed[key] = true
							m := conversation.Message{ID: string(write.Message), Buttons: []conversation.Button{{Data: b.Data}}}
							if m.ID == "" {
								m.ID = w.Find(w.Ann, "", group).ID
							}
							w.Press(w.Ann, m, "")
						}
					}
				}
			}
			if len(pressed) < 50 {
				t.Errorf("only %d buttons came up in %s", len(pressed), locale)
			}
		})
	}
}
