package conversation

import (
	"regexp"
	"strconv"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/engine"
)

// A Board is a message with a game in the text style.
type Board struct {
	Message
	Tiles        engine.Board
	Score, Moves int
}

var (
	gridRow    = regexp.MustCompile(`(?m)^ *(?:\d+|\.)(?: +(?:\d+|\.)){2,5} *$`)
	statusLine = regexp.MustCompile(`Score ([\d,]+) · Moves ([\d,]+)`)
)

// ReadBoard reads a game off a message.
func ReadBoard(m Message) (Board, bool) {
	var values []int64
	for _, cell := range strings.Fields(strings.Join(gridRow.FindAllString(m.Text, -1), " ")) {
		value, _ := strconv.ParseInt(cell, 10, 64) // a dot is zero
		values = append(values, value)
	}
	tiles, err := engine.BoardOf(values...)
	b := Board{Message: m, Tiles: tiles}
	if status := statusLine.FindStringSubmatch(strings.ReplaceAll(m.Text, ",", "")); status != nil {
		b.Score, _ = strconv.Atoi(status[1])
		b.Moves, _ = strconv.Atoi(status[2])
	}
	return b, err == nil
}

// Legal returns a move that changes the board, or false if there is none. The same position always gives the same move.
func (b Board) Legal() (engine.Direction, bool) {
	for i := range engine.Directions {
		if d := (i + engine.Direction(b.Moves%4)) % engine.Directions; b.Tiles.Slide(d, engine.Classic).Moved {
			return d, true
		}
	}
	return 0, false
}

// Board returns the newest board that a person sees with this text. It searches the rooms in order.
func (w *World) Board(who Person, text string, in ...Room) Board {
	w.T.Helper()
	b, _ := ReadBoard(w.newest(who, "board with "+strconv.Quote(text), func(m Message) bool {
		_, ok := ReadBoard(m)
		return ok && strings.Contains(m.Text, text)
	}, in...))
	return b
}

// Again returns a board's message as it is now.
func (w *World) Again(who Person, b Board) Board {
	w.T.Helper()
	b, _ = ReadBoard(w.newest(who, "message "+b.ID, func(m Message) bool { return m.ID == b.ID }, b.Room))
	return b
}

// Push presses the arrow of a legal move.
func (w *World) Push(who Person, b Board) Heard {
	w.T.Helper()
	d, _ := b.Legal()
	return w.Press(who, b.Message, Arrow(d))
}

// Arrow returns what the label of a move's button contains.
func Arrow(d engine.Direction) string { return strings.TrimSuffix(chat.Arrow(d), "\ufe0f") }

// Play makes up to n legal moves, checks that the board shows each, and returns it.
func (w *World) Play(who Person, b Board, n int) Board {
	w.T.Helper()
	for range n {
		if _, ok := b.Legal(); !ok {
			break
		}
		heard := w.Push(who, b)
		next := w.Again(who, b)
		if next.Moves != b.Moves+1 {
			w.T.Fatalf("move %d was not shown; heard:\n%s", b.Moves+1, heard.Text)
		}
		b = next
	}
	return b
}

// Score plays until the score is above zero. A fixed number of moves could end a small game by chance.
func (w *World) Score(who Person, b Board) Board {
	w.T.Helper()
	for _, ok := b.Legal(); ok && b.Score == 0; _, ok = b.Legal() {
		b = w.Play(who, b, 1)
	}
	return b
}

// Finish plays a game to its end.
func (w *World) Finish(who Person, b Board) Board {
	w.T.Helper()
	b = w.Play(who, b, 5000)
	Heard{w.T, b.Text}.Says("Game over")
	return b
}
