package bot_test

import (
	"testing"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
)

func TestAUsernameNamesAPlayerWhoWasSeenInTheChat(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		w.Play(w.Bo, w.open(w.Bo, group, "play"), 1)
		w.Play(w.Cy, w.open(w.Cy, private, "play"), 1)
		w.Type(w.Ann, group, "stats", ":@BO_tiles").Says("📊 Bo")
		w.Type(w.Ann, group, "duel", ":4 @bo_tiles").Says("Ann challenges Bo", "4×4")
		for _, command := range []string{"stats", "duel"} {
			w.Type(w.Ann, group, command, ":@cy_tiles").Says("knows no player", "as a reply")
		}
	})
}

func TestNoArgumentIsIgnored(t *testing.T) {
	onBoth(t, func(w world) {
		for _, c := range w.platform.Core().Commands() {
			w.Type(w.Ann, group, c.Name, ":banana").Says("“banana”")
		}
		w.Type(w.Ann, group, "play", ":4 5").Says("“5”")
		w.Type(w.Ann, group, "top", ":day week").Says("“week”")
		w.Type(w.Ann, group, "top", ":daily 4").Says("“4”")
		w.Type(w.Ann, group, "duel", ":5").Says("3×3 or 4×4")
		w.Type(w.Ann, private, "start", ":banana").Says("“banana”")
	})
}

func TestEachLanguagesWordsAreUnderstood(t *testing.T) {
	onPlatform(t, chattest.New(false), func(w world) {
		for _, typed := range []struct {
			args string
			size int
		}{{"５", 5}, {"4х4", 4}, {"size:5", 5}, {"размер 3", 3}, {"6 × 6", 6}} {
			if b := w.open(w.Ann, private, "play", ":"+typed.args); b.Tiles.Size() != typed.size {
				t.Errorf("%q gave:\n%s", typed.args, b.Text)
			}
		}
		for typed, arrow := range map[string]string{
			"влево": "⬅", "ВНИЗ": "⬇", "右": "➡", "向上": "⬆", "izquierda": "⬅", "pra baixo": "⬇", "ｒ": "➡",
		} {
			w.Type(w.Ann, private, "new")
			w.arrange(w.open(w.Ann, private, "play", ":3"), 0, 0, 0, 0, 2, 0, 0, 0, 0)
			w.Type(w.Ann, private, "move", ":"+typed).Says("Moves 1 · " + arrow)
		}
		for typed, title := range map[string]string{
			"неделя": "This week", "esta semana": "This week", "hoje": "Today", "本周": "This week", "задача дня": "Daily puzzle", "ayer": "Yesterday",
		} {
			w.Type(w.Ann, private, "top", ":"+typed).Says(title)
		}
		w.Type(w.Ann, private, "new", ":6")
		w.Type(w.Ann, private, "move", ":左下右上").Says("Moves 4")
		w.Type(w.Ann, private, "", ":ldru").Says("Moves 8")
		w.Type(w.Ann, private, "", ":hello").Says("Type moves")
	})
}

func TestARepeatedCommandIsPlayedOnce(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.open(w.Ann, private, "play", ":6")
		e := w.platform.Event(chat.Typed, w.Ann, private)
		e.Command, e.Args = "move", "ldru"
		w.During(w.Ann, func() { w.platform.Submit(e) }).Says("Moves 4")
		again := w.During(w.Ann, func() { w.platform.Submit(e) })
		if w.expectMoves(w.Ann, b, 4); w.platform.Interactive {
			again.Says("already been done")
		} else if again.Text != "" {
			w.T.Errorf("it was answered again: %q", again.Text)
		}
	})
}

func TestABlockedTypedMoveSaysSo(t *testing.T) {
	onBoth(t, func(w world) {
		b := w.open(w.Ann, private, "play", ":3")
		w.arrange(b, 2, 0, 0, 0, 0, 0, 0, 0, 0)
		w.Type(w.Ann, private, "move", ":lu").Says("Nothing can move that way")
		w.Type(w.Ann, private, "move", ":lur").Says("Moves 1 · ➡")
	})
}
