package bot

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/render"
	"chat2048/store"
)

// A boardView is a game on its way to becoming a board.
type boardView struct {
	speaker
	look look
	game *store.Game
	// ended is worked out once, since most of a board depends on it.
	ended bool
	// live says that it is for the app, and not for a message that stays.
	live bool
}

// A face is what a kind of game shows around its grid and its status line.
type face struct {
	// name is the key of what the kind is called.
	name  string
	title func(*boardView) string
	lines func(*boardView) []string
	// buttons go under the pad.
	buttons func(*boardView) [][]chat.Button
}

func faceOf(kind store.Kind) face {
	return [...]face{
		store.ChatGame:  {"kind.chat", func(*boardView) string { return "" }, (*boardView).casualLines, (*boardView).casualButtons},
		store.SoloGame:  {"kind.solo", (*boardView).soloTitle, (*boardView).casualLines, (*boardView).casualButtons},
		store.DailyGame: {"kind.daily", (*boardView).dailyTitle, (*boardView).dailyLines, (*boardView).dailyButtons},
		store.DuelGame:  {"kind.duel", (*boardView).duelGameTitle, (*boardView).duelLines, (*boardView).duelButtons},
	}[kind]
}

// creditedPlayers is how many players a shared board names.
const creditedPlayers = 5

func (p *platform) viewBoard(tx *games.Tx, g *store.Game, here *store.Chat) *boardView {
	lk := p.lookOf(tx, g, here)
	return &boardView{speaker: speaker{p, tx, lk.voice, here}, look: lk, game: g, ended: games.HasEnded(g)}
}

// composeBoard is the platform's [delivery.Composer].
func (p *platform) composeBoard(tx *games.Tx, g *store.Game, here *store.Chat, shown uint64) delivery.Draft {
	v := p.viewBoard(tx, g, here)
	lines := []string{v.status()}
	// The win is celebrated on the first board that shows it, however many moves that board sums up.
	if g.Won > shown {
		lines = append(lines, v.say("board.won"))
	}
	d := delivery.Draft{View: chat.View{
		Title:    v.title(),
		Text:     strings.Join(slices.Concat(lines, v.standing(), v.look.lacking), "\n"),
		Buttons:  v.buttons(),
		Arrows:   v.look.controls != chat.Buttons && !v.ended,
		Private:  g.Post.Private,
		Language: v.voice.Language(),
	}}
	switch board := g.Position.Board; v.look.style {
	case styleText:
		d.Grid = render.Text(board)
	case styleEmoji:
		d.Grid, d.Tiles = render.Emoji(board), &board
	default:
		d.Picture = v.picture
	}
	return d
}

func (v *boardView) title() string { return faceOf(v.game.Kind).title(v) }

func (v *boardView) soloTitle() string {
	return v.say("board.solo", words.Text("Name", v.name(v.game.Owner)))
}

// status is the line that every style has.
func (v *boardView) status() string {
	g := v.game
	parts := []string{v.say("board.status", words.Number("Score", g.Position.Score), words.Number("Moves", g.Position.Moves))}
	if m, ok := g.LastMove(); ok {
		last := chat.Arrow(m.Direction) + " +" + v.voice.Figure(g.Position.Score-g.Previous.Score)
		if games.IsShared(g) && v.tx.ModeOf(g, v.in) != store.Voting {
			last += " · " + v.name(v.tx.LastMover(g))
		}
		parts = append(parts, last)
	}
	if g.Won > 0 {
		parts = append(parts, "🏆")
	}
	return strings.Join(append(parts, v.marks(g)...), " · ")
}

// marks say why a game does not compare with a classic one.
func (s speaker) marks(g *store.Game) (marks []string) {
	if g.Rules == engine.Capped {
		marks = append(marks, s.say("class.capped"))
	}
	if g.Assisted {
		marks = append(marks, s.say("class.assisted"))
	}
	return marks
}

// standing says how the game stands, beyond its score.
func (v *boardView) standing() (lines []string) {
	if games.IsOver(v.game) {
		lines = append(lines, v.say("board.ended", tileOf(v.game.Position.Board.Top())))
	}
	return append(lines, faceOf(v.game.Kind).lines(v)...)
}

func (v *boardView) casualLines() (lines []string) {
	g := v.game
	switch mode, tally := v.tx.ModeOf(g, v.in), g.Tally(); {
	case games.IsOver(g):
		lines = v.achievement()
	case g.Closed:
		lines = append(lines, v.say("board.replaced"))
	case mode == store.Voting || len(tally) > 0:
		lines = append(lines, v.voteLine(tally))
	case mode == store.TakeTurns:
		lines = append(lines, v.say("board.turns"))
	case games.TermsOf(g.Kind).Communal && games.IsGroup(v.in):
		lines = append(lines, v.say("board.everyone"))
	case g.Home != "" && v.in.Private && len(v.marks(g)) == 0:
		lines = append(lines, v.say("board.counts_for_group"))
	}
	if games.IsShared(g) && v.ended {
		lines = append(lines, v.credits()...)
	}
	return lines
}

// voteLine says how a vote stands.
func (s speaker) voteLine(tally []store.Ballot) string {
	seconds := words.Number("Seconds", int(games.RoundLength.Seconds()))
	var counts []string
	for _, c := range tally {
		counts = append(counts, chat.Arrow(c.Direction)+" "+s.voice.Figure(int64(c.Votes)))
	}
	if len(counts) == 0 {
		return s.say("vote.waiting", seconds)
	}
	return s.say("vote.tally", words.Text("Tally", strings.Join(counts, " · ")), seconds)
}

// credits names those who scored the most in a shared game.
func (v *boardView) credits() (lines []string) {
	ranked := slices.SortedStableFunc(slices.Values(v.tx.Credits(v.game)), func(a, b store.Credit) int { return cmp.Compare(b.Points, a.Points) })
	for _, c := range ranked[:min(len(ranked), creditedPlayers)] {
		lines = append(lines, v.say("board.credit", words.Text("Name", v.name(c.Player)), words.Number("Count", c.Moves), words.Number("Points", c.Points)))
	}
	if rest := len(ranked) - creditedPlayers; rest > 0 {
		lines = append(lines, v.say("board.others", words.Number("Count", rest)))
	}
	return lines
}

// picture runs after the transaction, and so reads nothing more from it.
func (v *boardView) picture() *chat.File {
	g, renderer := v.game, v.platform.renderer
	file := &chat.File{Kind: chat.Picture, Name: "board.png", Description: readOut(v.voice, g.Position.Board)}
	m, moved := g.LastMove()
	if !moved {
		file.Data = renderer.Board(v.look.theme, g.Position.Board)
		return file
	}
	_, step, _ := g.At(g.Previous).Play(m.Direction)
	if v.look.style == styleAnimated {
		file.Kind, file.Name, file.Data = chat.Animation, "board.gif", renderer.Animation(v.look.theme, step)
	} else {
		file.Data = renderer.Move(v.look.theme, step)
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
