package bot_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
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

// shows reports whether a message is still in the group.
func (w world) shows(id string) bool {
	return slices.ContainsFunc(w.platform.Posts(chattest.GroupID), func(m chattest.Posted) bool { return string(m.ID) == id })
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
		if b.ID == old.ID || b.Tiles != old.Tiles || b.Tiles.Size() != 5 || w.shows(old.ID) {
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
		w.Type(w.Ann, private, "top", ":year").Says("“year” does not fit")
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

		nameless := w.platform.Event(chat.Pressed, w.Ann, private)
		nameless.User = chat.User{}
		w.Must(<-w.platform.Submit(nameless))
		homeless := w.platform.Event(chat.Pressed, w.Ann, private)
		homeless.Chat = chat.Chat{}
		w.During(w.Ann, func() { w.platform.Submit(homeless) }).Says("could not read")
		w.expectMoves(w.Ann, b, 2)
	})
}

func TestABlockedMoveIsAnsweredQuietly(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.open(w.Ann, private, "play", ":3")
		w.arrange(b, 2, 0, 0, 4, 0, 0, 0, 0, 0)
		writes := len(w.platform.Writes())
		if heard := w.Press(w.Ann, b.Message, "⬅"); heard.Text != "" || len(w.platform.Writes()) != writes {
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
		w.Type(w.Ann, private, "stats").Says("Games 1 ·", "3×3: best score 2,0", "best tile 2048", "Wins 1")
	})
}

func TestNewAsksFirstAndItsYesHolds(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Play(w.Bo, w.open(w.Bo, group, "play"), 10)
		w.Press(w.Bo, b.Message, "New game")
		w.Tap(w.Bo, group, "Cancel").Says("Nothing was changed")
		w.Type(w.Ann, group, "new", ":5").Says("End this game")
		question := w.Find(w.Ann, "End this game", group)
		w.Press(w.Bo, question, "Yes").Says("player who asked")
		b = w.Play(w.Bo, b, 1)
		w.Press(w.Ann, question, "Yes").Says("Moves 0")
		w.Sees(w.Ann, group).Says("Ann ended the game").Omits("End this game")

		fresh := w.Board(w.Bo, "Moves 0", group)
		w.Push(w.Bo, b).Says("replaced by a newer one")
		w.Press(w.Ann, question, "Yes")
		if w.expectMoves(w.Bo, fresh, 0); fresh.Tiles.Size() != 5 || w.Board(w.Bo, "", group).ID != fresh.ID {
			w.T.Errorf("want one new 5×5 game:\n%s", w.Sees(w.Bo, group).Text)
		}
		w.Type(w.Bo, group, "top").Says("🥇 Bo")
	})
}

func TestUndoCannotRerollATile(t *testing.T) {
	onBoth(t, func(w world) {
		start := w.Play(w.Ann, w.open(w.Ann, private, "play"), 8)
		played := w.Play(w.Ann, start, 2)
		w.Press(w.Ann, played.Message, "Undo").Says("marks this game as assisted")
		w.expectMoves(w.Ann, played, 10)
		w.Tap(w.Ann, private, "Yes").Says("Moves 9", "· assisted")
		w.Press(w.Ann, played.Message, "Undo").Says("Moves 8")
		if again := w.Play(w.Ann, w.Again(w.Ann, start), 2); again.Tiles != played.Tiles {
			w.T.Errorf("other tiles came:\n%s\n%s", played.Text, again.Text)
		}
		for range 10 {
			w.Type(w.Ann, private, "undo")
		}
		w.Type(w.Ann, private, "undo").Says("no move to take back")
	})
}

func TestHelpAsksFirstFromTenMovesOnAndItsYesLapses(t *testing.T) {
	onBoth(t, func(w world) {
		for _, command := range []string{"undo", "hint", "review"} {
			b := w.Play(w.Ann, w.open(w.Ann, private, "solo"), 10)
			w.Type(w.Ann, private, command).Says("marks this game as assisted").Omits("· assisted")
			w.Play(w.Ann, b, 1)
			w.Tap(w.Ann, private, "Yes").Says("lapsed").Omits("· assisted")
			w.Type(w.Ann, private, command)
			w.Tap(w.Ann, private, "Yes").Says("· assisted")
			w.Type(w.Ann, private, "new")
			w.Tap(w.Ann, private, "Yes")
		}
	})
}

func TestOneHintStandsAtATime(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.Play(w.Ann, w.open(w.Ann, private, "play"), 10)
		w.Press(w.Ann, b.Message, "Hint")
		w.Tap(w.Ann, private, "Yes").Says("💡")
		for range 2 {
			b = w.Play(w.Ann, b, 1)
			w.Type(w.Ann, private, "hint").Says("Hint for move "+conversation.Figure(b.Moves+1), "💡")
		}
		if seen := w.Sees(w.Ann, private).Omits("marks this game").Text; strings.Count(seen, "Hint for move") != 1 {
			w.T.Error(seen)
		}
	})
}

func TestRecordsKeepWhatWasEarnedAndNeverMix(t *testing.T) {
	onBoth(t, func(w world) {
		honest := w.Score(w.Ann, w.open(w.Ann, private, "play", ":3"))
		w.Type(w.Ann, private, "hint")
		helped := w.Finish(w.Ann, w.Again(w.Ann, honest))
		w.Finish(w.Ann, w.open(w.Ann, private, "play", ":3 capped"))
		stats := w.Type(w.Ann, private, "stats").Says("Games 2", "· capped").Omits("assisted")
		stats.Says("best score " + conversation.Figure(honest.Score) + ",").Omits("best score " + conversation.Figure(helped.Score) + ",")
		w.Type(w.Ann, private, "top", ":3").Says("🥇 Ann — " + conversation.Figure(honest.Score) + " ")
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
