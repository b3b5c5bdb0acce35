package bot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// A scene is a game on its way to becoming a board.
type scene struct {
	*ledger
	look
	game *store.Game
	here *store.Chat
	// ended is worked out once, since most of a board depends on it.
	ended bool
}

// creditedPlayers is how many players a shared board names.
const creditedPlayers = 5

// board composes the message that shows a game. shown is the version that the players saw last.
func (l *ledger) board(s *site, g *store.Game, here *store.Chat, shown uint64) draft {
	sc := &scene{ledger: l, look: l.lookOf(s, g, here), game: g, here: here, ended: hasEnded(g)}
	lines := []string{sc.status()}
	// The win is celebrated on the first board that shows it, however many moves that board sums up.
	if g.Won > shown {
		lines = append(lines, sc.say("board.won"))
	}
	lines = append(lines, sc.standing()...)
	d := draft{View: chat.View{
		Title:   sc.title(),
		Text:    strings.Join(append(lines, sc.lacking...), "\n"),
		Buttons: sc.buttons(),
		Arrows:  sc.controls != chat.Buttons && !sc.ended,
		Private: g.Post.Private,
	}}
	switch board := g.Position.Board; sc.style {
	case styleText:
		d.Grid = render.Text(board)
	case styleEmoji:
		d.Grid, d.Tiles = render.Emoji(board), &board
	default:
		d.picture = sc.picture
	}
	return d
}

func (sc *scene) say(key string, args ...words.Arg) string { return sc.voice.Say(key, args...) }

func (sc *scene) name(id store.PlayerID) string { return nameIn(sc.voice, sc.knownPlayer(id)) }

func (sc *scene) title() string {
	switch g := sc.game; g.Kind {
	case store.SoloGame:
		return sc.say("board.solo", words.Text("Name", sc.name(g.Owner)))
	case store.DailyGame:
		return sc.say("daily.title", dateOf(g.Day))
	case store.DuelGame:
		if d := sc.duel(g.Duel); d != nil {
			return sc.duelTitle(sc.voice, d)
		}
	case store.ChatGame:
	}
	return ""
}

// status is the line that every style has.
func (sc *scene) status() string {
	g := sc.game
	parts := []string{sc.say("board.status", words.Number("Score", g.Position.Score), words.Number("Moves", g.Position.Moves))}
	if m, ok := g.LastMove(); ok {
		last := chat.Arrow(m.Direction) + " +" + sc.voice.Figure(g.Position.Score-g.Previous.Score)
		if isShared(g) && sc.here.Mode != store.Voting {
			last += " · " + sc.name(lastMover(g))
		}
		parts = append(parts, last)
	}
	if g.Won > 0 {
		parts = append(parts, "🏆")
	}
	if g.Rules == engine.Capped {
		parts = append(parts, sc.say("class.capped"))
	}
	if g.Assisted {
		parts = append(parts, sc.say("class.assisted"))
	}
	return strings.Join(parts, " · ")
}

// standing says how the game stands, beyond its score.
func (sc *scene) standing() (lines []string) {
	g := sc.game
	switch {
	case isOver(g):
		lines = append(lines, sc.say("board.ended", tileOf(g.Position.Board.Top())))
	case g.Closed && !isContest(g):
		lines = append(lines, sc.say("board.replaced"))
	case g.Kind != store.ChatGame || sc.here.Private:
	case sc.here.Mode == store.Voting || len(g.Round.Votes) > 0:
		lines = append(lines, voteLine(sc.voice, g.Round))
	case sc.here.Mode == store.TakeTurns:
		lines = append(lines, sc.say("board.turns"))
	}
	switch {
	case g.Kind == store.DailyGame:
		lines = append(lines, sc.dailyLines()...)
	case g.Kind == store.DuelGame:
		lines = append(lines, sc.duelLines()...)
	case isShared(g) && sc.ended:
		lines = append(lines, sc.credits()...)
	}
	return lines
}

// credits names those who scored the most in a shared game.
func (sc *scene) credits() (lines []string) {
	ranked := slices.SortedStableFunc(slices.Values(sc.game.Credits), func(a, b store.Credit) int { return cmp.Compare(b.Points, a.Points) })
	for _, c := range ranked[:min(len(ranked), creditedPlayers)] {
		lines = append(lines, sc.say("board.credit", words.Text("Name", sc.name(c.Player)), words.Number("Count", c.Moves), words.Number("Points", c.Points)))
	}
	if rest := len(ranked) - creditedPlayers; rest > 0 {
		lines = append(lines, sc.say("board.others", words.Number("Count", rest)))
	}
	return lines
}

// picture runs after the transaction, and so reads nothing more from it.
func (sc *scene) picture() *chat.File {
	g, renderer := sc.game, sc.bot.renderer
	file := &chat.File{Kind: chat.Picture, Name: "board.png", Description: readOut(sc.voice, g.Position.Board)}
	m, moved := g.LastMove()
	if !moved {
		file.Data = renderer.Board(sc.theme, g.Position.Board)
		return file
	}
	_, step, _ := g.At(g.Previous).Play(m.Direction)
	if sc.style == styleAnimated {
		file.Kind, file.Name, file.Data = chat.Animation, "board.gif", renderer.Animation(sc.theme, step)
	} else {
		file.Data = renderer.Move(sc.theme, step)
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

// tileOf fills the blank Tile. A tile is written as it is on the board, with no separators.
func tileOf(t engine.Tile) words.Arg { return words.Text("Tile", strconv.FormatInt(t.Value(), 10)) }
