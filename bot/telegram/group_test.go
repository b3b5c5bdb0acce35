package telegram_test

import (
	"strconv"
	"testing"
	"time"

	"chat2048/bot"
	"chat2048/bot/internal/conversation"
)

func TestSixFriendsMeetTheBotAndFinishTheDaily(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		friends := []conversation.Person{w.Ann, w.Bo, w.Cy, {ID: 4, Name: "Di"}, {ID: 5, Name: "Ed"}, {ID: 6, Name: "Flo"}}
		d.api.AddBot(group.Chat, userOf(w.Ann))
		w.Type(w.Ann, inTheGroup, "start")
		w.Type(w.Bo, inTheGroup, "start")
		hello := w.Find(w.Ann, "Hello", inTheGroup)

		// Some type the command, some tap the hello's button, and the last has never said a word in the group.
		boards := map[conversation.Person]conversation.Board{}
		for i, who := range friends {
			switch w.Pass(7 * time.Second); {
			case i == len(friends)-1:
				w.Press(who, w.Find(who, "Ends within", inTheGroup), "Play today's puzzle")
			case i%2 == 0:
				w.Type(who, inTheGroup, "daily")
				w.Tap(who, inTheGroup, "Play today's puzzle")
			default:
				w.Press(who, hello, "Play today's puzzle")
			}
			boards[who] = w.Board(who, "Daily puzzle", alone)
		}
		for playing := true; playing; w.Pass(time.Second) {
			playing = false
			for _, who := range friends {
				boards[who] = w.Again(who, boards[who])
				if _, more := boards[who].Legal(); more {
					w.Push(who, boards[who])
					playing = true
				}
			}
		}
		w.Pass(30 * time.Second)

		card := w.Sees(w.Ann, inTheGroup).Once("Hello").Once("Ends within").Omits("Nobody", "Moves")
		for _, who := range friends {
			card.Says(who.Name + " — " + conversation.Figure(boards[who].Score) + " (tile")
		}
		var sent []string
		for _, method := range []string{"sendMessage", "sendPhoto", "sendAnimation"} {
			for _, call := range d.api.Calls(method) {
				if call.Params["chat_id"] == strconv.FormatInt(group.Chat, 10) {
					sent = append(sent, call.Params["text"])
				}
			}
		}
		if len(sent) < 2 || len(sent) > 3 {
			d.Errorf("want the hello, the card and at most one more, and got %q", sent)
		}
		for _, m := range d.api.Messages(group.Chat) {
			if !m.Silent {
				d.Errorf("this made a sound: %s", m.Text)
			}
		}
	}, func(o *bot.Options) { o.Pacing = true })
}
