package bot_test

import (
	"context"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/conversation"
	"chat2048/engine"
)

func TestEachTopicHasItsOwnGame(t *testing.T) {
	onBoth(t, func(w world) {
		general := w.Play(w.Ann, w.open(w.Ann, group, "play"), 1)
		w.platform.Adjust = func(e *chat.Event) { e.Chat.Topic = "7" }
		w.Play(w.Ann, w.open(w.Ann, group, "play"), 3)
		w.expectMoves(w.Ann, general, 1)
		if posts := w.platform.Posts(chattest.GroupID); posts[1].Place.Topic != "7" {
			w.T.Errorf("the board went to %+v", posts[1].Place)
		}
	})
}

func TestReactionsMoveOnlyTheirOwnBoard(t *testing.T) {
	s := chattest.New(true)
	s.Nature.Controls = chat.Reactions
	onPlatform(t, s, func(w world) {
		b := w.open(w.Ann, group, "solo")
		if post := s.Posts(chattest.GroupID)[0]; !post.Arrows || len(post.Buttons) != 1 || len(post.Buttons[0]) != 2 {
			t.Fatalf("want reactions, Undo and More: %+v", post)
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
		w.SetChat("Controls", "Buttons")
		b = w.Again(w.Ann, b)
		if heard := react(w.Ann, b.ID).Text; heard != "" {
			t.Errorf("a board with buttons alone took a reaction: %q", heard)
		}
	})
}

func TestAMissingPermissionIsNamed(t *testing.T) {
	s := chattest.New(true)
	s.Nature.Controls = chat.Reactions
	s.Adjust = func(e *chat.Event) {
		e.Chat.Missing = &chat.Missing{Pictures: "Attach Files", Reactions: "Add Reactions"}
	}
	onPlatform(t, s, func(w world) {
		w.SetChat("Style", "Picture")
		w.Type(w.Ann, group, "play").Says("Attach Files", "Add Reactions")
		if post := s.Posts(chattest.GroupID)[1]; post.File != nil || post.Arrows || post.Grid == "" || len(post.Buttons) == 0 {
			t.Errorf("want a grid with buttons: %+v", post)
		}
	})
}

func TestAVisitedChatIsWrittenOnlyThroughInteractions(t *testing.T) {
	s := chattest.New(true)
	s.Adjust = func(e *chat.Event) { e.Chat.Visiting = true }
	onPlatform(t, s, func(w world) {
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
	s := chattest.New(false)
	onPlatform(t, s, func(w world) {
		_, offer := s.Core().Offer(chattest.User(w.Ann))
		press := func(who conversation.Person, place string) conversation.Board {
			b, _ := conversation.ReadBoard(s.Posts(place)[0].Seen())
			s.Adjust = func(e *chat.Event) { e.Chat = chat.Chat{ID: place, Embedded: true} }
			w.Push(who, b)
			b, _ = conversation.ReadBoard(s.Posts(place)[0].Seen())
			return b
		}
		for _, place := range []string{"here", "there"} {
			s.Place(chattest.Posted{View: offer, ID: chat.MessageID(place), Place: chat.Place{Chat: place}})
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
		w.Must(w.Bot.Forget(context.Background(), "stage:1"))
		s.Place(chattest.Posted{View: offer, ID: "again", Place: chat.Place{Chat: "again"}})
		if b := press(w.Ann, "again"); b.Moves != 0 {
			t.Error("the same tiles were dealt again")
		}
	})
}
