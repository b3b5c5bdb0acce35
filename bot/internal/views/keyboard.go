package views

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/engine"
	"chat2048/store"
)

// A stray tap must do no harm. So a board has as many rows of buttons at its end as in play, which
// keeps each row in its place however a chat scrolls, and the first two rows hold nothing but arrows.

// keyboard lays out the buttons under a board.
func keyboard(b board, controls chat.Controls) (all [][]chat.Button) {
	g := b.game
	switch {
	case g.Closed && g.Position.Moves == 0 && !g.Terms().Timed:
		return nil
	case controls == chat.Reactions:
	case g.Closed, b.ended && !g.Terms().Timed:
		all = rows([]chat.Button{filler("left", "🏁")}, []chat.Button{filler("right", "·")})
	default:
		all = ArrowKeys(button.Data{Action: button.Move, ID: uint64(g.ID)})
	}
	row, rest := viewOf(g.Kind).buttons(b)
	more := button.Data{Action: button.More, ID: uint64(g.ID)}
	switch {
	case len(rest) == 0:
		return rows(append(all, row)...)
	case g.Post.Expanded:
		return slices.Concat(all, rows(append(row, b.button("", "button.less", more))), evenRows(rest))
	}
	more.Number = 1
	return append(all, append(row, b.button("", "button.more", more)))
}

// evenRows lays out up to six buttons in one row or two.
func evenRows(buttons []chat.Button) [][]chat.Button {
	if len(buttons) == 4 {
		return inRows(2, buttons)
	}
	return inRows(3, buttons)
}

// More is the message with the rest of a board's buttons, for a board that others play too.
// More rows on that board would move the arrows under their thumbs.
func More(s Speaker, g *store.Game) chat.View {
	_, rest := viewOf(g.Kind).buttons(board{Speaker: s, game: g, ended: g.HasEnded()})
	return chat.View{Text: s.Say("button.more"), Buttons: evenRows(rest), Private: true}
}

// ArrowKeys lays the four moves out as on a keyboard. Each carries the data, with its direction added to the argument.
func ArrowKeys(data button.Data) [][]chat.Button {
	arrow := func(d engine.Direction) chat.Button {
		press := data
		press.Arg += d.String()
		return chat.Button{Emoji: chat.Arrow(d), Data: press.String(), Style: chat.Primary}
	}
	return [][]chat.Button{
		{filler("left", "·"), arrow(engine.Up), filler("right", "·")},
		{arrow(engine.Left), arrow(engine.Down), arrow(engine.Right)},
	}
}

// filler returns a button that only holds a place. No two fillers on a message may have the same name.
func filler(name, label string) chat.Button {
	return chat.Button{Label: label, Data: button.Data{Action: button.Filler, Arg: name}.String(), Filler: true}
}

// gameButton returns a button that acts on the board's game.
func (b board) gameButton(emoji, key string, action button.Action) chat.Button {
	return b.button(emoji, key, button.Data{Action: action, ID: uint64(b.game.ID)})
}

func casualButtons(b board) (row, rest []chat.Button) {
	again := b.gameButton("🔄", "button.new", button.New)
	var undo, hint []chat.Button
	if play.AllowsHelp(b.Tx, b.game, b.In) {
		undo, hint = []chat.Button{b.gameButton("↩️", "button.undo", button.Undo)}, []chat.Button{b.gameButton("💡", "button.hint", button.Hint)}
	}
	switch {
	case b.game.Closed:
		return studyButtons(b), nil
	case b.In.Embedded && b.ended: // the other buttons ask or answer in a message, which cannot be sent there
		return slices.Concat(undo, []chat.Button{again}, swipeButton(b)), nil
	case b.In.Embedded:
		return append(undo, swipeButton(b)...), nil
	case b.ended:
		return []chat.Button{shareButton(b), styled(chat.Success, again)}, slices.Concat(studyButtons(b), undo, swipeButton(b))
	}
	return append(undo, swipeButton(b)...), slices.Concat(hint, []chat.Button{again}, ownershipButton(b), []chat.Button{settingsButton(b)})
}

func shareButton(b board) chat.Button { return b.gameButton("📣", "button.share", button.Share) }

func settingsButton(b board) chat.Button {
	return b.gameButton("⚙️", "button.settings", button.Settings)
}

// ownershipButton makes a group's game the player's own, or moves their own game to the private chat, which is faster.
func ownershipButton(b board) []chat.Button {
	if play.CanBeMadeOwn(b.game, b.In) {
		return []chat.Button{b.gameButton("👤", "button.make_own", button.MakeOwn)}
	}
	if url := b.PrivateLink(LinkSolo, ledger.FormatID(b.game.ID)); url != "" && play.CanGoPrivate(b.game, b.In) {
		return []chat.Button{{Emoji: "⚡", Label: b.Say("button.carry_on"), URL: url}}
	}
	return nil
}

func studyButtons(b board) []chat.Button {
	return []chat.Button{b.gameButton("🔍", "button.review", button.Review), b.gameButton("🎞️", "button.replay", button.Replay)}
}

// swipeButton opens the game in the app. It returns nil if the app has nothing to offer for the game.
func swipeButton(b board) []chat.Button {
	g := b.game
	if b.AppHost() == nil || g.Closed || b.ended && !g.Terms().Restartable && !g.Terms().Timed {
		return nil
	}
	return b.appButton(button.Data{Action: button.Swipe, ID: uint64(g.ID)}, b.AppLink(g.ID))
}

// appButton opens the app by a link, or by a press where the platform has no such links. It returns one button or none.
func (s Speaker) appButton(press button.Data, link string) []chat.Button {
	if s.AppHost() == nil {
		return nil
	}
	swipe := chat.Button{Data: press.String()}
	if linker, ok := s.Adapter.(chat.AppLinker); ok {
		swipe, ok = linker.AppButton(link, s.In.Private)
		if !ok {
			swipe.URL = s.PrivateLink(LinkSwipe, link)
		}
		if swipe.URL == "" {
			return nil // the platform has yet to tell the bot its name
		}
	}
	swipe.Label = s.Say("app.swipe")
	return []chat.Button{styled(chat.Success, swipe)}
}
