package bot

import (
	"cmp"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// What is said of a game that is worth showing: at its end, when it is shared, and when it is a first or a record.

// achievement says how a game that has ended compares with those before it.
func (v *boardView) achievement() (lines []string) {
	g := v.game
	switch best, own := v.tx.BestFor(g); {
	case own && games.IsShared(g):
		lines = append(lines, v.say("board.chat_best"))
	case own:
		lines = append(lines, v.say("board.personal_best"))
	case best > 0:
		lines = append(lines, v.say("board.best", words.Number("Score", best)))
	}
	in := v.tx.CountsIn(g)
	if in == nil || !games.IsRanked(g) || !v.tx.MayName(games.OnlyPlayer(g), in) {
		return lines
	}
	table := games.HomeTable(in, g.Position.Board.Size())
	if entry := v.tx.EntryOf(v.tx.Leaderboard(table, in), games.OnlyPlayer(g)); entry != nil {
		key, where := "board.rank", "board.among_group"
		if entry.Game != g.ID {
			key = "board.best_rank"
		}
		if v.live {
			key += "_now"
		}
		if table.Scope == games.ScopeGlobal {
			where = "board.among_all"
		}
		lines = append(lines, v.say(key, words.Text("Place", v.place(entry)), words.Text("Where", v.say(where)), v.timeNow("2006-01-02 15:04 MST")))
	}
	return lines
}

func (t *turn) share(g *store.Game) delivery.Answer {
	switch place, r := t.tx.Share(t.actor, g); {
	case r != nil:
		return t.refuse(r)
	case place != t.actor.Place():
		return t.tell("share.in_group")
	}
	return nil
}

func (a *announcement) sharedResult() *delivery.Announcement {
	g := a.tx.Game(a.change.Game)
	if g == nil {
		return nil
	}
	top, score := g.Position.Board.Top(), words.Number("Score", g.Position.Score)
	if !games.TermsOf(g.Kind).Private {
		return a.showGame(g, "share.result", "share.result_together")
	}
	// This shows no tile's place and no move.
	result := a.say("daily.result", words.Text("Name", a.name(g.Owner)), score, tileOf(top))
	view := chat.View{Title: a.say("daily.title", dateOf(g.Day)), Text: strings.Join([]string{result, ladder(top), a.dailyResult(g)}, "\n")}
	if games.IsGroup(a.in) {
		view.Buttons = [][]chat.Button{{a.dailyButton()}}
	}
	return a.post(view)
}

func (a *announcement) firstWin() *delivery.Announcement {
	return a.showGame(a.tx.Game(a.change.Game), "news.first_win", "news.first_win_together")
}

func (a *announcement) record() *delivery.Announcement {
	return a.showGame(a.tx.Game(a.change.Game), "news.record", "news.record_together")
}

// showGame posts a game's board as a picture, under the sentence for one player or the one for a chat.
func (a *announcement) showGame(g *store.Game, alone, together string) *delivery.Announcement {
	if g == nil {
		return nil
	}
	key, player := alone, cmp.Or(a.change.Player, games.OnlyPlayer(g))
	if player == "" && games.IsShared(g) {
		key = together
	}
	board, look := g.Position.Board, a.platform.lookFor(a.tx, a.in, a.tx.Player(player))
	text := a.say(key, words.Text("Name", a.name(player)), words.Number("Score", g.Position.Score), tileOf(board.Top()), words.Text("Size", square(board.Size())))
	if a.change.Kind == games.ResultShared {
		text = strings.Join(append([]string{text}, a.marks(g)...), " · ")
	}
	out := a.post(chat.View{Text: text})
	if a.in.NoPictures != "" {
		out.Grid = render.Emoji(board)
		return out
	}
	renderer, description := a.platform.renderer, readOut(a.voice, board)
	out.Picture = func() *chat.File {
		return &chat.File{Kind: chat.Picture, Name: "board.png", Description: description, Data: renderer.Board(look.theme, board)}
	}
	return out
}

// ladder shows how far up the tiles a game got, with a square for each from 4 to 1024.
func ladder(top engine.Tile) string {
	var squares strings.Builder
	for i, square := range []string{"🟨", "🟨", "🟧", "🟧", "🟥", "🟥", "🟪", "🟪", "🟦"} {
		if int(top) < i+2 {
			square = "⬜"
		}
		squares.WriteString(square)
	}
	return squares.String()
}
