package views

import (
	"cmp"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// achievement says how a game that is over compares with earlier games.
func achievement(b board) (text []string) {
	g := b.game
	switch best, own := ranking.BestFor(b.Tx, g); {
	case own && g.IsShared():
		text = append(text, b.Say("board.chat_best"))
	case own:
		text = append(text, b.Say("board.personal_best"))
	case best > 0:
		text = append(text, b.Say("board.best", words.Number("Score", best)))
	}
	in := ranking.CountsIn(b.Tx, g)
	if in == nil || !ranking.IsRanked(g) || !groups.MayName(b.Tx, g.OnlyPlayer(), in) {
		return text
	}
	table := ranking.DefaultTable(in, g.Size())
	entry := ranking.EntryOf(b.Tx, table.On(b.Tx.Today(), in), g.OnlyPlayer())
	if entry == nil || entry.Game != g.ID {
		return text
	}
	key := "board.rank"
	if b.inApp {
		key = "board.rank_now"
	}
	return append(text, b.Say(key, words.Text("Place", b.place(*entry)), among(b.Speaker, table), b.time("2006-01-02 15:04 MST")))
}

// among fills the blank Where with who is on a table: all players, or the group.
func among(s Speaker, tb ranking.Table) words.Arg {
	if tb.Scope == ranking.ScopeGlobal {
		return words.Text("Where", s.Say("board.among_all"))
	}
	return words.Text("Where", s.Say("board.among_group"))
}

// SharedResult is the message for a result that its player has shared.
func SharedResult(s Speaker, g *store.Game) chat.Draft {
	if !g.Terms().Private {
		d := finalBoard(s, g, g.OnlyPlayer(), "share.result")
		d.Text = strings.Join(append([]string{d.Text}, resultMarks(s, g)...), " · ")
		return d
	}
	// Others may still have the same tiles to play, so this shows no board and no move.
	top := g.Position.Board.Top()
	view := chat.View{Title: s.Say(viewOf(g.Kind).name), Text: lines(s.Say("daily.result", s.name(g.Owner), Score(g), tile(top)), ladder(top))}
	if g.Terms().Daily {
		view.Title, view.Text, view.Buttons = s.Say("daily.title", date(g.Day)), lines(view.Text, dailyResult(s, g)), dailyButtonInGroup(s)
	}
	return chat.Draft{View: view}
}

// FirstWin announces a player's first 2048 on a size, or the chat's if the player is empty.
func FirstWin(s Speaker, g *store.Game, player store.PlayerID) chat.Draft {
	return finalBoard(s, g, cmp.Or(player, g.OnlyPlayer()), "news.first_win")
}

// GroupRecord announces a player's record in the group, or the chat's if the player is empty.
func GroupRecord(s Speaker, g *store.Game, player store.PlayerID) chat.Draft {
	if moves := ranking.MovesOfRecord(s.Tx, g, player); moves != g.Position.Moves || g.FirstUndo > 0 {
		ranked := *g
		ranked.Position = store.PositionOf(coach.ReadRanked(s.Tx, g.ID, moves).End())
		g = &ranked
	}
	return finalBoard(s, g, cmp.Or(player, g.OnlyPlayer()), "news.record")
}

// finalBoard shows a game's board under a sentence about its player, or about the chat if they played together.
func finalBoard(s Speaker, g *store.Game, player store.PlayerID, key string) chat.Draft {
	if player == "" && g.IsShared() {
		key += "_together"
	}
	tiles := g.Position.Board
	d := chat.Draft{View: chat.View{Text: s.Say(key, s.name(player), Score(g), tile(tiles.Top()), size(g.Size()))}}
	if s.In.NoPictures != "" {
		d.Grid = render.Emoji(tiles)
		return d
	}
	theme := s.SpeakTo(s.Tx, s.Tx.Player(player), s.In).Theme()
	d.Picture = func() *chat.File {
		return &chat.File{Kind: chat.Picture, Name: "board.png", Description: readOut(s.Voice, tiles), Data: s.Renderer.Board(theme, tiles)}
	}
	return d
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

// MoveResult describes the outcome of a move, a vote or a run of moves.
func MoveResult(s Speaker, g *store.Game, moves []engine.Direction, result play.Result) string {
	arrow, points := words.Text("Arrow", chat.Arrow(moves[0])), words.Number("Points", result.Points)
	var text string
	switch {
	case result.Voted:
		text = s.Say("vote.cast", arrow)
	case g.Terms().Timed && g.Position.Moves == 0: // the move ended a race's game, and the next one is dealt
		text = s.Say("move.result", arrow, points, words.Number("Score", g.Series.Progress.Last)) + " · " + s.Say("board.over")
	case len(moves) > 1:
		text = s.Say("move.run", words.Number("Count", len(result.Steps)), points, Score(g))
	default:
		text = s.Say("move.result", arrow, points, Score(g))
	}
	if g.IsOver() {
		text += " · " + s.Say("board.over")
	}
	return text
}
