// Package views puts what is stored into words and buttons. The chat and the app share it.
//
// A [Platform] knows how one chat service names things and links to them. A [Speaker] adds a
// transaction, a chat and a language, and each view is a function of a speaker. No view changes a record.
package views

import (
	"cmp"
	"strings"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/words"
	"chat2048/render"
	"chat2048/store"
)

// MaxNameLength is the most characters of a player's name that are kept.
const MaxNameLength = 32

// A Platform is a chat service as the views see it.
type Platform struct {
	chat.Traits
	Adapter  chat.Platform
	Words    *words.Catalog
	Renderer *render.Renderer
	// Ledger signs what goes into buttons and links.
	Ledger *ledger.Ledger
	// DefaultStyle is the operator's choice among [Styles].
	DefaultStyle string
}

// ChatID returns the stored id for the platform's id of a chat.
func (p *Platform) ChatID(address string) store.ChatID { return store.ChatID(p.Qualify(address)) }

// PlayerID returns the stored id of a user. It is empty for a user who cannot be a player.
func (p *Platform) PlayerID(u chat.User) store.PlayerID {
	if u.Anonymous || u.Bot || u.ID == "" {
		return ""
	}
	return store.PlayerID(p.Qualify(string(u.ID)))
}

// UserID is the inverse of PlayerID.
func (p *Platform) UserID(id store.PlayerID) chat.UserID {
	return chat.UserID(strings.TrimPrefix(string(id), p.Qualify("")))
}

// VoiceFor speaks the first of the languages that has a catalog.
func (p *Platform) VoiceFor(languages ...string) words.Voice {
	return p.Words.Voice(p.CommandPrefix, languages...)
}

// SpeakTo returns the speaker for one player in a chat. A language that was chosen in the settings
// takes precedence over the locale that a platform reports.
func (p *Platform) SpeakTo(tx *ledger.Tx, player *store.Player, in *store.Chat) Speaker {
	voice := p.VoiceFor(player.Preferences.Language, groups.SettingsOf(tx, in).Language, cmp.Or(player.Locale, in.Locale, tx.Group(in).Locale))
	return Speaker{Platform: p, Tx: tx, Voice: voice, In: in, Reader: player}
}

// SpeakIn returns the speaker for everyone in a chat.
func (p *Platform) SpeakIn(tx *ledger.Tx, in *store.Chat) Speaker {
	return p.SpeakTo(tx, tx.Player(in.With), in)
}
