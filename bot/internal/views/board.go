package views

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// A board holds what is needed to show one game.
type board struct {
	Speaker
	game *store.Game
	// ended is computed once, since most of a board depends on it.
	ended bool
	// inApp says that the words are for the app, which is always up to date, and not for a message that stays.
	inApp bool
}

// A kindView is what one kind of game shows around its grid and its status line.
type kindView struct {
	// name is the catalog key of the kind's name.
	name  string
	title func(board) string
	lines func(board) []string
	// buttons returns the row under the arrows, without More, and the rest that More brings.
	buttons func(board) (row, rest []chat.Button)
}

func viewOf(kind store.Kind) kindView {
	return [...]kindView{
		store.ChatGame:  {"kind.chat", func(board) string { return "" }, casualLines, casualButtons},
		store.SoloGame:  {"kind.solo", soloTitle, casualLines, casualButtons},
		store.DailyGame: {"kind.daily", dailyTitle, dailyLines, dailyButtons},
		store.DuelGame:  {"kind.duel", duelBoardTitle, duelLines, duelButtons},
		store.RaceGame:  {"kind.race", raceBoardTitle, raceLines, raceButtons},
	}[kind]
}

// creditedPlayers is how many players a shared board names.
const creditedPlayers = 5

// Board returns the message that shows a game in a chat. justWon celebrates its 2048.
func (p *Platform) Board(tx *ledger.Tx, g *store.Game, in *store.Chat, justWon bool) chat.Draft {
	g = contest.AsShown(tx, g)
	b, kind := board{Speaker: p.boardSpeaker(tx, g, in), game: g, ended: g.HasEnded()}, viewOf(g.Kind)
	lk, text := b.lookOf(g), []string{status(b)}
	if justWon {
		text = append(text, b.Say("board.won"))
	}
	if g.IsOver() && !g.Terms().Timed {
		text = append(text, b.Say("board.over"))
	}
	d := chat.Draft{View: chat.View{
		Title:    kind.title(b),
		Text:     lines(slices.Concat(text, kind.lines(b), lk.warnings)...),
		Buttons:  keyboard(b, lk.controls),
		Arrows:   lk.controls != chat.Buttons && !b.ended,
		Language: b.Voice.Language(),
	}}
	switch tiles := g.Position.Board; lk.style {
	case styleText:
		d.Grid = render.Text(tiles)
	case styleEmoji:
		d.Grid, d.Tiles = render.Emoji(tiles), &tiles
	default:
		d.Picture = func() *chat.File { return picture(b, lk) }
	}
	return d
}

// A Caption is what the app writes around a board.
type Caption struct {
	Title, Status string
	// Lines say how the game stands, or how it ended.
	Lines []string
	// Boast is what the player can share, once the game has ended.
	Boast string
}

// CaptionOf returns a game's caption. For a game that has ended it reads leaderboards, so call it in a view.
func CaptionOf(s Speaker, g *store.Game) Caption {
	b, kind := board{Speaker: s, game: g, ended: g.HasEnded() && !g.Terms().Timed, inApp: true}, viewOf(g.Kind)
	c := Caption{Title: kind.title(b), Status: status(b), Lines: kind.lines(b)}
	if !b.ended {
		return c
	}
	top := g.Position.Board.Top()
	c.Status += " · " + s.Say("board.over")
	c.Boast = lines(s.Say("app.boast", Score(g), tile(top), size(g.Size())), ladder(top))
	if !g.Terms().Ranked {
		c.Boast = lines(c.Title, c.Boast)
	}
	return c
}

func soloTitle(b board) string { return b.Say("board.solo", b.name(b.game.Owner)) }

// status is the line that every style has.
func status(b board) string {
	g := b.game
	parts := []string{b.Say("board.status", Score(g), words.Number("Moves", g.Position.Moves))}
	if m, ok := g.LastMove(); ok && !b.ended {
		last := chat.Arrow(m.Direction)
		if points := g.Position.Score - g.Previous.Score; points > 0 {
			last += " +" + b.Voice.Figure(points)
		}
		parts = append(parts, last)
		if g.IsShared() && play.ModeOf(b.Tx, g, b.In) != store.Voting {
			parts = append(parts, b.NameOf(play.LastMover(b.Tx, g)))
		}
	}
	if g.HasWon() {
		parts = append(parts, "🏆")
	}
	return strings.Join(append(parts, marks(b.Speaker, g)...), " · ")
}

// marks returns the labels, capped or assisted, that set a game apart from a classic game.
func marks(s Speaker, g *store.Game) (marks []string) {
	if g.Rules == engine.Capped {
		marks = append(marks, s.Say("class.capped"))
	}
	if g.Assisted {
		marks = append(marks, s.Say("class.assisted"))
	}
	return marks
}

// casualLines say how a chat's game or a solo game stands.
func casualLines(b board) (text []string) {
	g := b.game
	switch mode, tally := play.ModeOf(b.Tx, g, b.In), g.Tally(); {
	case g.IsOver():
		text = achievement(b)
	case g.Closed:
		text = append(text, replacedLine(b.Speaker, g))
	case mode == store.Voting || len(tally) > 0:
		text = append(text, voteLine(b.Speaker, tally))
	case mode == store.TakeTurns:
		text = append(text, b.Say("board.turns"))
	case g.Terms().Communal && b.In.IsGroup() && !g.IsShared():
		text = append(text, b.Say("board.everyone"))
	case g.Home != "" && b.In.Private && len(marks(b.Speaker, g)) == 0:
		text = append(text, b.Say("board.counts_for_group"))
	}
	if g.IsShared() && b.ended {
		text = append(text, creditLines(b.Speaker, g)...)
	}
	// In a chat the old board says this. The app shows one board, so there the new board says it, during its first moves.
	if b.inApp && g.Replaces != 0 && g.Position.Moves < 5 {
		if old := b.Tx.Game(g.Replaces); old != nil {
			text = append([]string{replacedLine(b.Speaker, old)}, creditLines(b.Speaker, old)...)
		}
	}
	return text
}

// replacedLine says that a game was ended for a new game. If others were playing it, it says by whom.
func replacedLine(s Speaker, g *store.Game) string {
	if g.ReplacedBy == 0 {
		return s.Say("board.replaced")
	}
	return s.Say("board.ended_by", s.name(cmp.Or(s.Tx.Game(g.ReplacedBy), &store.Game{}).Owner), Score(g))
}

// voteLine says how a vote stands.
func voteLine(s Speaker, tally []store.Ballot) string {
	seconds := words.Number("Seconds", int(play.RoundLength.Seconds()))
	var counts []string
	for _, c := range tally {
		counts = append(counts, chat.Arrow(c.Direction)+" "+s.Voice.Figure(int64(c.Votes)))
	}
	if len(counts) == 0 {
		return s.Say("vote.waiting", seconds)
	}
	return s.Say("vote.tally", words.Text("Tally", strings.Join(counts, " · ")), seconds)
}

// creditLines name those who scored the most in a shared game.
func creditLines(s Speaker, g *store.Game) (text []string) {
	ranked := slices.SortedStableFunc(slices.Values(play.Credits(s.Tx, g)), func(a, b store.Credit) int { return cmp.Compare(b.Points, a.Points) })
	for _, c := range ranked[:min(len(ranked), creditedPlayers)] {
		text = append(text, s.Say("board.credit", s.name(c.Player), words.Number("Count", c.Moves), words.Number("Points", c.Points)))
	}
	if rest := len(ranked) - creditedPlayers; rest > 0 {
		text = append(text, s.Say("board.others", words.Number("Count", rest)))
	}
	return text
}

// picture draws a board with its last move. It runs after the transaction, so it must read nothing from it.
func picture(b board, lk look) *chat.File {
	g := b.game
	file := &chat.File{Kind: chat.Picture, Name: "board.png", Description: readOut(b.Voice, g.Position.Board)}
	m, moved := g.LastMove()
	if !moved {
		file.Data = b.Renderer.Board(lk.theme, g.Position.Board)
		return file
	}
	_, step, _ := g.At(g.Previous).Play(m.Direction)
	if lk.style == styleAnimated {
		file.Kind, file.Name, file.Data = chat.Animation, "board.gif", b.Renderer.Animation(lk.theme, step)
	} else {
		file.Data = b.Renderer.Move(lk.theme, step)
	}
	return file
}

// readOut describes a board for a screen reader.
func readOut(v words.Voice, b engine.Board) string {
	empty := v.Say("board.empty_cell")
	var rows strings.Builder
	for cell := range b.Cells() {
		switch {
		case cell%b.Size() > 0:
			rows.WriteString(", ")
		case cell > 0:
			rows.WriteString("; ")
		}
		if tile := b.At(cell); tile == 0 {
			rows.WriteString(empty)
		} else {
			rows.WriteString(strconv.FormatInt(tile.Value(), 10))
		}
	}
	return v.Say("board.description", words.Text("Rows", rows.String()))
}
