package bot

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/engine"
)

// A stray tap must do no harm. So a board has the same number of rows in play and at its end, which
// keeps each row in its place however a chat scrolls, and the first two, the pad, hold nothing but arrows.

// buttons lays out what is under a board.
func (v *boardView) buttons() [][]chat.Button {
	if v.game.Closed && v.game.Position.Moves == 0 || v.look.controls == chat.Reactions && !v.ended {
		return v.withSwipe(nil)
	}
	return append(v.pad(), faceOf(v.game.Kind).buttons(v)...)
}

func (v *boardView) pad() [][]chat.Button {
	if !v.ended {
		return arrowKeys(button.Data{Action: button.Move, ID: uint64(v.game.ID)})
	}
	return [][]chat.Button{
		{filler("left", "🏁 "+v.say("board.over"))},
		{filler("right", v.say("board.final", words.Number("Score", v.game.Position.Score)))},
	}
}

// arrowKeys lays the four moves out as on a keyboard.
func arrowKeys(data button.Data) [][]chat.Button {
	arrow := func(d engine.Direction) chat.Button {
		data.Arg = d.String()
		return chat.Button{Emoji: chat.Arrow(d), Data: data.String(), Style: chat.Primary}
	}
	return [][]chat.Button{
		{filler("left", "·"), arrow(engine.Up), filler("right", "·")},
		{arrow(engine.Left), arrow(engine.Down), arrow(engine.Right)},
	}
}

// filler only holds a place. No two on a message may have the same name.
func filler(name, label string) chat.Button {
	return chat.Button{Label: label, Data: button.Data{Action: button.Filler, Arg: name}.String(), Filler: true}
}

func (v *boardView) casualButtons() [][]chat.Button {
	g := v.game
	undo, again := v.button("↩️", "button.undo", button.Undo), v.button("🔄", "button.new", button.New)
	var first, second []chat.Button
	if v.tx.AllowsHelp(g, v.in) {
		first = []chat.Button{undo, v.button("💡", "button.hint", button.Hint)}
	}
	switch {
	case g.Closed:
		return [][]chat.Button{v.studyRow()}
	case v.in.Embedded && v.ended: // the other buttons ask or answer in a message, which cannot be sent there
		return v.withSwipe([][]chat.Button{{undo, again}})
	case v.in.Embedded:
		return v.withSwipe([][]chat.Button{{filler("below", "·")}})
	case v.ended:
		again.Style = chat.Success
		first = append(first[:min(len(first), 1)], again)
		second = append(v.studyRow(), v.button("📣", "button.share", button.Share))
	default:
		first = append(first, again)
		second = append(v.ownershipButtons(), v.button("⚙️", "button.settings", button.Settings))
	}
	return v.withSwipe([][]chat.Button{first, second})
}

// ownershipButtons take a game out of the group's hands, or out of its slow chat.
func (v *boardView) ownershipButtons() []chat.Button {
	if games.CanBeMadeOwn(v.game, v.in) {
		return []chat.Button{v.button("👤", "button.make_own", button.MakeOwn)}
	}
	if url := v.platform.privateLink(linkSolo, linkTo(v.game.ID)); url != "" && games.CanBeCarriedOn(v.game, v.in) {
		return []chat.Button{{Emoji: "⚡", Label: v.say("button.carry_on"), URL: url}}
	}
	return nil
}

func (v *boardView) studyRow() []chat.Button {
	return []chat.Button{v.button("🔍", "button.review", button.Review), v.button("🎞️", "button.replay", button.Replay)}
}

// button returns a button that acts on the board's game.
func (v *boardView) button(emoji, label string, action button.Action) chat.Button {
	return chat.Button{Emoji: emoji, Label: v.say(label), Data: button.Data{Action: action, ID: uint64(v.game.ID)}.String()}
}

// inRows breaks buttons into rows that do not wrap on a phone.
func inRows(perRow int, buttons []chat.Button) [][]chat.Button {
	return slices.Collect(slices.Chunk(buttons, perRow))
}
