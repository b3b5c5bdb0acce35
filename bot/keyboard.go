package bot

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/engine"
)

// buttons lays out what is under a board.
func (v *boardView) buttons() [][]chat.Button {
	if v.game.Closed && v.game.Position.Moves == 0 {
		return nil
	}
	return v.withSwipe(faceOf(v.game.Kind).buttons(v))
}

func (v *boardView) casualButtons() [][]chat.Button {
	switch g := v.game; {
	case g.Closed:
		return [][]chat.Button{v.studyRow()}
	case v.ended:
		return v.closingButtons()
	case v.in.Embedded: // the other buttons ask or answer in a message, which cannot be sent there
		return v.arrows(filler("left"), filler("right"))
	case v.look.controls == chat.Reactions:
		return nil
	}
	left, right := filler("left"), filler("right")
	if v.tx.AllowsHelp(v.game, v.in) {
		left, right = v.button("↩️", "button.undo", button.Undo), v.button("💡", "button.hint", button.Hint)
	}
	return append(v.arrows(left, right), []chat.Button{
		v.button("🔄", "button.new", button.New), v.button("⚙️", "button.settings", button.Settings),
	})
}

func (v *boardView) closingButtons() [][]chat.Button {
	again := v.button("🔄", "button.new", button.New)
	again.Style = chat.Success
	first := []chat.Button{again}
	if v.tx.AllowsHelp(v.game, v.in) {
		first = append(first, v.button("↩️", "button.undo", button.Undo))
	}
	if v.in.Embedded {
		return [][]chat.Button{first}
	}
	return [][]chat.Button{first, v.studyRow()}
}

func (v *boardView) studyRow() []chat.Button {
	return []chat.Button{v.button("🔍", "button.review", button.Review), v.button("🎞️", "button.replay", button.Replay)}
}

// button returns a button that acts on the board's game.
func (v *boardView) button(emoji, label string, action button.Action) chat.Button {
	return chat.Button{Emoji: emoji, Label: v.say(label), Data: button.Data{Action: action, ID: uint64(v.game.ID)}.String()}
}

func (v *boardView) arrows(left, right chat.Button) [][]chat.Button {
	return arrowKeys(button.Data{Action: button.Move, ID: uint64(v.game.ID)}, left, right)
}

// arrowKeys lays the four moves out as on a keyboard, with a button on each side of up.
func arrowKeys(data button.Data, left, right chat.Button) [][]chat.Button {
	arrow := func(d engine.Direction) chat.Button {
		data.Arg = d.String()
		return chat.Button{Emoji: chat.Arrow(d), Data: data.String(), Style: chat.Primary}
	}
	return [][]chat.Button{
		{left, arrow(engine.Up), right},
		{arrow(engine.Left), arrow(engine.Down), arrow(engine.Right)},
	}
}

// filler keeps the up arrow in the middle of its row.
func filler(side string) chat.Button {
	return chat.Button{Label: "·", Data: button.Data{Action: button.Filler, Arg: side}.String(), Filler: true}
}

// inRows breaks buttons into rows that do not wrap on a phone.
func inRows(perRow int, buttons []chat.Button) [][]chat.Button {
	return slices.Collect(slices.Chunk(buttons, perRow))
}
