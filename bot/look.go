package bot

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/words"
	"chat2048/render"
	"chat2048/store"
)

// The styles. Their names are stored in preferences.
const (
	styleAuto     = "auto"
	styleText     = "text"
	styleEmoji    = "emoji"
	stylePicture  = "picture"
	styleAnimated = "animated"
)

func styles() []string {
	return []string{styleAuto, styleText, styleEmoji, stylePicture, styleAnimated}
}

// themes lists the names that are stored in preferences, each at the index of its [render.Theme].
func themes() []string {
	return []string{render.Classic: "classic", render.Dark: "dark", render.ColorBlind: "colorblind"}
}

// A look is how something is shown, once all preferences and the chat's limits are taken into account.
type look struct {
	style    string
	theme    render.Theme
	controls chat.Controls
	voice    words.Voice
	// lacking says which permissions stood in the way of the preferences.
	lacking []string
}

// lookFor returns the look of what is the player's own, or, with a blank player, of what is the chat's.
func (p *platform) lookFor(tx *games.Tx, c *store.Chat, player *store.Player) look {
	preferred := games.Preferred(player.Preferences, tx.Settings(c).Preferences)
	lk := look{voice: p.speakTo(tx, player, c).voice, style: cmp.Or(preferred.Style, p.defaultStyle)}
	if theme := slices.Index(themes(), preferred.Theme); theme >= 0 {
		lk.theme = render.Theme(theme)
	}
	if lk.style == styleAuto {
		if lk.style = stylePicture; p.PicturesFlicker {
			lk.style = styleEmoji
		}
	}
	if lk.hasPicture() && (c.Embedded || c.NoPictures != "") {
		lk.style = styleEmoji
		lk.lack("missing.pictures", c.NoPictures)
	}
	lk.controls = chat.Buttons
	if p.Controls != "" {
		lk.controls = cmp.Or(chat.Controls(preferred.Controls), p.Controls)
	}
	if lk.controls != chat.Buttons && (c.Visiting || c.NoReactions != "") {
		lk.controls = chat.Buttons
		lk.lack("missing.reactions", c.NoReactions)
	}
	lk.lack("missing.posting", c.NoPosting)
	return lk
}

func (lk *look) hasPicture() bool { return lk.style == stylePicture || lk.style == styleAnimated }

func (lk *look) lack(key, permission string) {
	if permission != "" {
		lk.lacking = append(lk.lacking, lk.voice.Say(key, words.Text("Permission", permission)))
	}
}

// lookOf returns the look of a game's board: its owner's if it is theirs alone, and else the chat's.
func (p *platform) lookOf(tx *games.Tx, g *store.Game, c *store.Chat) look {
	terms, viewer := games.TermsOf(g.Kind), g.Owner
	if terms.Communal {
		viewer = c.With
	}
	lk := p.lookFor(tx, c, tx.Player(viewer))
	if terms.Private {
		lk.controls = chat.Buttons
	}
	return lk
}

// look returns the look of an answer to the player.
func (t *turn) look() look { return t.platform.lookFor(t.tx, t.actor.Chat, t.actor.Player) }
