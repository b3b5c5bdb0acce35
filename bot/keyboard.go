package bot

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/engine"
	"chat2048/store"
)

// buttons lays out what is under a board.
func (sc *scene) buttons() [][]chat.Button {
	g := sc.game
	switch {
	case g.Closed && g.Position.Moves == 0:
		return nil
	case g.Kind == store.DailyGame:
		return sc.dailyButtons()
	case g.Kind == store.DuelGame:
		return sc.duelButtons()
	case g.Closed:
		return [][]chat.Button{sc.studyRow()}
	case sc.ended:
		return sc.closingButtons()
	case sc.here.Embedded: // the other buttons ask or answer in a message, which cannot be sent there
		return sc.arrows(filler("left"), filler("right"))
	case sc.controls == chat.Reactions:
		return nil
	}
	left, right := filler("left"), filler("right")
	if sc.allowsAssistance() {
		left, right = sc.button("↩️", "button.undo", button.Undo), sc.button("💡", "button.hint", button.Hint)
	}
	return append(sc.arrows(left, right), []chat.Button{
		sc.button("🔄", "button.new", button.New), sc.button("⚙️", "button.settings", button.Settings),
	})
}

func (sc *scene) allowsAssistance() bool { return !isShared(sc.game) || sc.here.Assistance }

func (sc *scene) closingButtons() [][]chat.Button {
	again := sc.button("🔄", "button.new", button.New)
	again.Style = chat.Success
	first := []chat.Button{again}
	if sc.allowsAssistance() {
		first = append(first, sc.button("↩️", "button.undo", button.Undo))
	}
	if sc.here.Embedded {
		return [][]chat.Button{first}
	}
	return [][]chat.Button{first, sc.studyRow()}
}

func (sc *scene) studyRow() []chat.Button {
	return []chat.Button{sc.button("🔍", "button.review", button.Review), sc.button("🎞️", "button.replay", button.Replay)}
}

// button returns a button that acts on the scene's game.
func (sc *scene) button(emoji, label string, action button.Action) chat.Button {
	return chat.Button{Emoji: emoji, Label: sc.say(label), Data: button.Data{Action: action, ID: uint64(sc.game.ID)}.String()}
}

func (sc *scene) arrows(left, right chat.Button) [][]chat.Button {
	return arrowKeys(button.Data{Action: button.Move, ID: uint64(sc.game.ID)}, left, right)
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
