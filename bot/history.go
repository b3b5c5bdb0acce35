package bot

import (
	"strconv"
	"strings"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

const (
	// historyLength leaves one of a message's five rows for turning the page.
	historyLength = 4
	historyPages  = 50
)

func (t *turn) history() delivery.Answer {
	if !t.canReplyPrivately() {
		return t.inPrivate(linkHistory)
	}
	return t.afterCommit(func() delivery.Answer { return delivery.Reply{View: t.historyPage(0), Slot: t.slot("history")} })
}

func (t *turn) pressHistory(d button.Data) delivery.Answer {
	return t.afterCommit(func() delivery.Answer { return delivery.Revision(t.historyPage(int(min(d.Number, historyPages-1)))) })
}

func (t *turn) historyPage(page int) chat.View {
	view := chat.View{Title: t.say("history.title"), Private: true}
	found := t.tx.LatestGames(t.actor.Player.ID, page*historyLength, historyLength+1)
	var lines []string
	for i, g := range found[:min(len(found), historyLength)] {
		number := strconv.Itoa(page*historyLength+i+1) + ". "
		lines = append(lines, number+t.historyLine(g))
		study := func(label string, action button.Action) chat.Button {
			return chat.Button{Label: number + t.say(label), Data: button.Data{Action: action, ID: uint64(g.ID)}.String()}
		}
		row := []chat.Button{study("button.review", button.Review), study("button.replay", button.Replay)}
		if !games.HasEnded(g) {
			row = row[1:] // a review would mark it
		}
		view.Buttons = append(view.Buttons, row)
	}
	if view.Text = strings.Join(lines, "\n"); len(lines) == 0 {
		view.Text = t.say("stats.none")
	}
	turn := t.pageButtons(page, len(found) > historyLength && page+1 < historyPages, func(page int) string {
		return t.own(button.Data{Action: button.History, Number: uint64(page)})
	})
	if len(turn) > 0 {
		view.Buttons = append(view.Buttons, turn)
	}
	return view
}

func (t *turn) historyLine(g *store.Game) string {
	parts := append([]string{t.say("history.row",
		words.Text("Date", t.tx.Local(g.Touched).Format(time.DateOnly)), words.Text("Kind", t.say(faceOf(g.Kind).name)),
		words.Text("Size", square(g.Position.Board.Size())), words.Number("Score", g.Position.Score), tileOf(g.Position.Board.Top()),
	)}, t.marks(g)...)
	if !games.HasEnded(g) {
		parts = append(parts, t.say("history.in_progress"))
	}
	return strings.Join(parts, " · ")
}

// pageButtons lead to the pages before and after one, where there are any.
func (s speaker) pageButtons(page int, more bool, dataOf func(page int) string) (row []chat.Button) {
	if page > 0 {
		row = append(row, chat.Button{Label: s.say("button.previous"), Data: dataOf(page - 1)})
	}
	if more {
		row = append(row, chat.Button{Label: s.say("button.next"), Data: dataOf(page + 1)})
	}
	return row
}
