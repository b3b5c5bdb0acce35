package web

import (
	"slices"

	"chat2048/bot/internal/chat"
)

// These ids are in the store, so they must never change.
const (
	groupID  = "group"
	serverID = "local"
	botID    = "bot"
)

// A player is one of the three users that a visitor can play as. Its value is the user id.
type player string

// moderator is the player who moderates the group.
const moderator player = "1"

func players() []player { return []player{moderator, "2", "3"} }

func (p player) exists() bool { return slices.Contains(players(), p) }

// Name is the same in every language, as a name on any platform is.
func (p player) Name() string { return "Player " + string(p) }

// Moderates says whether p is the group's moderator.
func (p player) Moderates() bool { return p == moderator }

// mention is how p is named in a command.
func (p player) mention() string { return "@player" + string(p) }

func (p player) user() chat.User { return chat.User{ID: chat.UserID(p), Name: p.Name()} }

func (p player) privateChat() chat.Chat { return chat.Chat{ID: "private-" + string(p), Private: true} }

func (p player) rightsIn(c chat.Chat) chat.Rights {
	if c.Private || p.Moderates() {
		return chat.RightsModerator
	}
	return chat.RightsNone
}

// chatNamed returns p's chat for the name that the page's script uses: "private" or "group".
func (p player) chatNamed(name string) (chat.Chat, bool) {
	switch name {
	case "private":
		return p.privateChat(), true
	case "group":
		return chat.Chat{ID: groupID, Server: serverID}, true
	}
	return chat.Chat{}, false
}
