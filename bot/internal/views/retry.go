package views

import (
	"hash/crc32"
	"strconv"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/typed"
	"chat2048/engine"
	"chat2048/engine/solver"
	"chat2048/render"
	"chat2048/store"
)

// A Retry is the mistakes of a review that a player has yet to try again. Nothing of it is stored: its buttons carry all of it.
type Retry struct {
	game store.GameID
	// moves holds the mistakes' numbers, in the order of play. The first is the one being tried.
	moves []int
	// checksum is of the game's moves up to the last mistake, which an undo may since have changed.
	checksum uint64
	// Tried is the player's new move, if they have made one.
	Tried *engine.Direction
}

const (
	retrySeparator = "-"
	retryBase      = 36
)

func retryOf(r coach.Recording, mistakes []solver.Mistake) Retry {
	retry := Retry{game: r.Game.ID}
	for _, m := range mistakes {
		retry.moves = append(retry.moves, m.Move)
	}
	retry.checksum = checksumOf(r.Moves[:retry.LastMove()])
	return retry
}

func checksumOf(moves []store.Move) uint64 {
	directions := make([]byte, len(moves))
	for i, m := range moves {
		directions[i] = byte(m.Direction)
	}
	return uint64(crc32.ChecksumIEEE(directions))
}

// data has the moves as its argument, each with a separator after it, so that a direction can follow.
func (r Retry) data(action button.Action) button.Data {
	d := button.Data{Action: action, ID: uint64(r.game), Number: r.checksum}
	for _, move := range r.moves {
		d.Arg += strconv.FormatInt(int64(move), retryBase) + retrySeparator
	}
	return d
}

// ParseRetry reads a button's data, which may be forged.
func ParseRetry(d button.Data) (r Retry, ok bool) {
	r = Retry{game: store.GameID(d.ID), checksum: d.Number}
	fields := strings.Split(d.Arg, retrySeparator)
	numbers, direction := fields[:len(fields)-1], fields[len(fields)-1]
	previous := 0
	for _, number := range numbers {
		move, err := strconv.ParseInt(number, retryBase, 32)
		if err != nil || int(move) <= previous {
			return r, false
		}
		previous = int(move)
		r.moves = append(r.moves, previous)
	}
	tried, known := typed.Direction(direction)
	if known {
		r.Tried = &tried
	}
	return r, len(r.moves) > 0 && len(r.moves) <= solver.MostMistakes && (known || direction == "")
}

// LastMove is how much of the game has to be read.
func (r Retry) LastMove() int { return r.moves[len(r.moves)-1] }

// Turn returns the mistake that is being tried, from a recording up to [Retry.LastMove].
// It reports false if the game no longer has the moves that were reviewed.
func (r Retry) Turn(recording coach.Recording) (solver.Turn, bool) {
	if len(recording.Moves) != r.LastMove() || checksumOf(recording.Moves) != r.checksum {
		return solver.Turn{}, false
	}
	turns, _ := recording.Turns()
	return turns[r.moves[0]-1], true
}

// Show returns a function that shows the reader the mistake's board with the coach's verdict, or
// without one asks for a move. That function reads nothing from the speaker's transaction.
func (r Retry) Show(s Speaker, g *store.Game) func(solver.Turn, coach.Verdict) chat.View {
	lk := s.lookOf(g)
	return func(turn solver.Turn, verdict coach.Verdict) chat.View {
		view := chat.View{Title: coach.RetryTitle(s.Voice, r.moves[0]), Text: verdict.Text, Buttons: r.buttons(s)}
		switch {
		case r.Tried == nil:
			view.Text = coach.RetryPrompt(s.Voice, turn.Played)
		case verdict.Solved && len(r.moves) == 1:
			view.Text, view.Buttons = lines(view.Text, "", s.Say("retry.last")), nil
		}
		switch lk.style {
		case styleText:
			view.Grid = render.Text(turn.Board)
		case styleEmoji:
			view.Grid, view.Tiles = render.Emoji(turn.Board), &turn.Board
		default:
			view.File = &chat.File{Kind: chat.Picture, Name: "board.png", Description: readOut(s.Voice, turn.Board), Data: s.Renderer.Board(lk.theme, turn.Board)}
		}
		return view
	}
}

func (r Retry) buttons(s Speaker) [][]chat.Button {
	step := r.data(button.RetryStep)
	step.Asker = s.AskerMark(s.Reader.ID)
	if len(r.moves) == 1 {
		return ArrowKeys(step)
	}
	r.moves = r.moves[1:]
	return append(ArrowKeys(step), []chat.Button{{Label: s.Say("retry.next"), Data: s.forReader(r.data(button.RetryStep))}})
}
