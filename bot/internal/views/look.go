package views

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/words"
	"chat2048/render"
	"chat2048/store"
)

// The styles. Their names are stored in preferences.
const (
	StyleAuto     = "auto"
	styleText     = "text"
	styleEmoji    = "emoji"
	stylePicture  = "picture"
	styleAnimated = "animated"
)

// Styles lists the ways of drawing a board.
func Styles() []string {
	return []string{StyleAuto, styleText, styleEmoji, stylePicture, styleAnimated}
}

// Themes lists the names that are stored in preferences, each at the index of its [render.Theme].
func Themes() []string {
	return []string{render.Classic: "classic", render.Dark: "dark", render.ColorBlind: "colorblind"}
}

// Preferences returns the reader's preferences, with the chat's preferences filling any gaps.
func (s Speaker) Preferences() store.Preferences {
	return groups.Preferred(s.Reader.Preferences, groups.SettingsOf(s.Tx, s.In).Preferences)
}

// Theme returns the theme of the reader's pictures.
func (s Speaker) Theme() render.Theme {
	return render.Theme(max(0, slices.Index(Themes(), s.Preferences().Theme)))
}

// A look is how a board is shown, once the preferences and the bot's permissions are taken into account.
type look struct {
	style    string
	theme    render.Theme
	controls chat.Controls
	// warnings name the missing permissions that overrule the preferences.
	warnings []string
}

func (s Speaker) lookOf(g *store.Game) look {
	preferred, c := s.Preferences(), s.In
	lk := look{style: cmp.Or(preferred.Style, s.DefaultStyle), theme: s.Theme(), controls: chat.Buttons}
	warn := func(key, permission string) {
		if permission != "" {
			lk.warnings = append(lk.warnings, s.Say(key, words.Text("Permission", permission)))
		}
	}
	if lk.style == StyleAuto && s.PicturesFlicker {
		lk.style = styleEmoji
	}
	if lk.style != styleText && lk.style != styleEmoji && (c.Embedded || c.NoPictures != "") {
		lk.style = styleEmoji
		warn("missing.pictures", c.NoPictures)
	}
	if s.Controls != "" {
		lk.controls = cmp.Or(chat.Controls(preferred.Controls), s.Controls)
	}
	if lk.controls != chat.Buttons && (c.Visiting || c.NoReactions != "") {
		lk.controls = chat.Buttons
		warn("missing.reactions", c.NoReactions)
	}
	if g.Terms().Private {
		lk.controls = chat.Buttons
	}
	warn("missing.posting", c.NoPosting)
	return lk
}

// boardSpeaker returns the speaker of a game's board: for the chat if the game is communal, and else for its owner.
func (p *Platform) boardSpeaker(tx *ledger.Tx, g *store.Game, in *store.Chat) Speaker {
	if g.Terms().Communal {
		return p.SpeakIn(tx, in)
	}
	return p.SpeakTo(tx, tx.Player(g.Owner), in)
}

// TakesReactions reports whether a game is played with reactions in a chat.
func (p *Platform) TakesReactions(tx *ledger.Tx, g *store.Game, in *store.Chat) bool {
	return p.boardSpeaker(tx, g, in).lookOf(g).controls != chat.Buttons
}
