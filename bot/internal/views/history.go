package views

import (
	"cmp"
	"strconv"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

const (
	// historyLength is how many games a page lists. It leaves one of a message's five rows of buttons for
	// turning the page.
	historyLength = 4
	// HistoryPages bounds what one page costs to read.
	HistoryPages = 50
)

// History shows a page of the reader's games, latest first.
func History(s Speaker, page int) chat.View {
	found := ranking.LatestGames(s.Tx, s.Reader.ID, page*historyLength, historyLength+1)
	var text []string
	var buttons [][]chat.Button
	for i, g := range found[:min(len(found), historyLength)] {
		number := strconv.Itoa(page*historyLength+i+1) + ". "
		text = append(text, number+historyLine(s, g))
		study := func(key string, action button.Action) chat.Button {
			return chat.Button{Label: number + s.Say(key), Data: button.Data{Action: action, ID: uint64(g.ID)}.String(), Line: i + 1}
		}
		var row []chat.Button
		if g.HasEnded() { // a review would mark an unfinished game as assisted
			row = append(row, study("button.review", button.Review))
		}
		row = append(row, study("button.replay", button.Replay))
		if play.CanBeShared(g) {
			row = append(row, study("button.share", button.Share))
		}
		buttons = append(buttons, row)
	}
	pages := s.pageButtons(page, len(found) > historyLength && page+1 < HistoryPages, func(page int) string {
		return s.forReader(button.Data{Action: button.History, Number: uint64(page)})
	})
	return chat.View{Title: s.Say("history.title"), Text: cmp.Or(lines(text...), s.Say("stats.none")), Buttons: rows(append(buttons, pages)...), Private: true}
}

func historyLine(s Speaker, g *store.Game) string {
	row := s.Say("history.row", words.Text("Date", s.Tx.Local(g.Started).Format("2006-01-02 15:04")), words.Text("Kind", kindName(s, g)),
		size(g.Size()), Score(g), tile(g.Position.Board.Top()))
	return strings.Join(append([]string{row}, resultMarks(s, g)...), " · ")
}

// resultMarks returns what must be said of a score that is shown away from its board.
func resultMarks(s Speaker, g *store.Game) []string {
	if g.HasEnded() {
		return marks(s, g)
	}
	return append(marks(s, g), s.Say("history.in_progress"))
}

// kindName returns the name of a game's kind. A chat's game that one player has played alone counts as a solo game.
func kindName(s Speaker, g *store.Game) string {
	if g.Terms().Communal && !g.IsShared() {
		return s.Say("kind.solo")
	}
	return s.Say(viewOf(g.Kind).name)
}
