package store

import (
	"strings"
	"time"
)

// A ChatID is a platform's name, a colon and the id that the chat first had there.
type ChatID string

// Group returns the id of the group that a chat belongs to: the server's id if the chat is in a
// server, and otherwise the chat's own id.
func (id ChatID) Group(server string) ChatID {
	if server == "" {
		return id
	}
	platform, _, _ := strings.Cut(string(id), ":")
	return ChatID(platform + ":server:" + server)
}

// A Place is a chat, or one topic of it. Each place has games of its own.
type Place struct {
	Chat  ChatID `cbor:"1,keyasint,omitzero" json:"chat,omitzero"`
	Topic string `cbor:"2,keyasint,omitzero" json:"topic,omitzero"`
}

// A Mode says how the players of a chat's game share it.
type Mode uint8

// The modes.
const (
	FreeForAll Mode = iota
	TakeTurns
	Voting
)

// A Chat is a channel, a thread, a group or a private chat. A server has such a record too, for the
// settings and standings that its channels share.
type Chat struct {
	ID ChatID `cbor:"1,keyasint,omitzero" json:"id,omitzero"`
	// Address is the platform's present id for the chat.
	Address string `cbor:"2,keyasint,omitzero" json:"address,omitzero"`
	// Formerly is set on the record of a chat's new id, and names the record that holds its data.
	Formerly ChatID `cbor:"3,keyasint,omitzero" json:"formerly,omitzero"`
	// Server names the group of chats that this one belongs to, if any.
	Server string `cbor:"4,keyasint,omitzero" json:"server,omitzero"`
	// Private says that one player is alone here with the bot, and With names them.
	Private bool     `cbor:"5,keyasint,omitzero" json:"private,omitzero"`
	With    PlayerID `cbor:"6,keyasint,omitzero" json:"with,omitzero"`
	// Embedded says that the chat is a single message of the bot's, placed in a chat that it cannot see.
	Embedded bool `cbor:"7,keyasint,omitzero" json:"embedded,omitzero"`
	// Locale is the language that the platform reported for the chat, or for its first player.
	Locale      string      `cbor:"8,keyasint,omitzero" json:"locale,omitzero"`
	Preferences Preferences `cbor:"9,keyasint,omitzero" json:"preferences,omitzero"`
	Mode        Mode        `cbor:"10,keyasint,omitzero" json:"mode,omitzero"`
	// Assistance allows undo, hints and reviews in a shared game.
	Assistance bool `cbor:"11,keyasint,omitzero" json:"assistance,omitzero"`
	// Summary asks for the daily standings to be posted in SummaryTopic after each midnight.
	Summary      bool   `cbor:"12,keyasint,omitzero" json:"summary,omitzero"`
	SummaryTopic string `cbor:"13,keyasint,omitzero" json:"summary_topic,omitzero"`
	// NoPictures and NoReactions name the permission that the bot lacks to send pictures or add reactions, if any.
	NoPictures  string `cbor:"14,keyasint,omitzero" json:"no_pictures,omitzero"`
	NoReactions string `cbor:"15,keyasint,omitzero" json:"no_reactions,omitzero"`
	// Visiting says that the bot can write here only in answer to a player.
	// NoPosting names the permission that it lacks, if that is the reason.
	Visiting  bool   `cbor:"19,keyasint,omitzero" json:"visiting,omitzero"`
	NoPosting string `cbor:"20,keyasint,omitzero" json:"no_posting,omitzero"`
	// Refusing says that the chat refused a write, so no write is tried until the bot is used there again.
	Refusing bool `cbor:"16,keyasint,omitzero" json:"refusing,omitzero"`
	// Tally sums up the chat's shared games.
	Tally  Tally  `cbor:"17,keyasint,omitzero" json:"tally,omitzero"`
	Streak Streak `cbor:"18,keyasint,omitzero" json:"streak,omitzero"`
	// OwnMode and OwnAssistance say that Mode and Assistance were chosen here, and do not follow the server's.
	OwnMode       bool `cbor:"21,keyasint,omitzero" json:"own_mode,omitzero"`
	OwnAssistance bool `cbor:"22,keyasint,omitzero" json:"own_assistance,omitzero"`
	// Home is the place where a group's own messages go.
	Home Place `cbor:"23,keyasint,omitzero" json:"home,omitzero"`
	// Greeted is when the bot last introduced itself here.
	Greeted time.Time `cbor:"24,keyasint,omitzero" json:"greeted,omitzero"`
	// Cards holds a group's cards for today and yesterday, each at the index day%2.
	Cards [2]Card `cbor:"25,keyasint,omitzero" json:"cards,omitzero"`
	// MembersChecked is when the bot last queued a check of who has left the group.
	MembersChecked time.Time `cbor:"40,keyasint,omitzero" json:"members_checked,omitzero"`
	// Active is the hour in which someone last opened a game or moved in the group.
	Active time.Time `cbor:"41,keyasint,omitzero" json:"active,omitzero"`
}

// GroupID returns the id of the record that holds the settings and standings of the chat's group.
func (c *Chat) GroupID() ChatID { return c.ID.Group(c.Server) }

// IsGroup reports whether several people can be in the chat.
func (c *Chat) IsGroup() bool { return !c.Private && !c.Embedded }

// CanPost reports whether the bot can send a message here unasked. It is false for nil, and for a server's record.
func (c *Chat) CanPost() bool {
	return c != nil && !c.Visiting && !c.Refusing && (c.Server == "" || c.ID != c.GroupID())
}

// Card returns a group's card for a day, or nil.
func (c *Chat) Card(day Day) *Card {
	if card := &c.Cards[day%2]; card.Day == day {
		return card
	}
	return nil
}

// A Card is a message in a group that is edited as things happen, such as the day's standings.
type Card struct {
	Day Day `cbor:"1,keyasint,omitzero" json:"day,omitzero"`
	// Place, Message and Posted say where the card is, and since when. Only package delivery changes them.
	Place   Place     `cbor:"2,keyasint,omitzero" json:"place,omitzero"`
	Message string    `cbor:"3,keyasint,omitzero" json:"message,omitzero"`
	Posted  time.Time `cbor:"4,keyasint,omitzero" json:"posted,omitzero"`
	// RepostIn asks for the card to be sent as a new message in a place. Delivery then clears it.
	RepostIn Place `cbor:"5,keyasint,omitzero" json:"down,omitzero"`
	// Version grows with each change, and Shown is the last version that delivery has written.
	Version uint64 `cbor:"6,keyasint,omitzero" json:"version,omitzero"`
	Shown   uint64 `cbor:"7,keyasint,omitzero" json:"shown,omitzero"`
	// NewsVersion is the last version that is important enough to post the card again if its message was deleted.
	NewsVersion uint64 `cbor:"8,keyasint,omitzero" json:"news_version,omitzero"`
}

// A Seat points to a player's current games in one place. The seat with no player points to the chat's game.
type Seat struct {
	Place  Place    `cbor:"1,keyasint,omitzero" json:"place,omitzero"`
	Player PlayerID `cbor:"2,keyasint,omitzero" json:"player,omitzero"`
	// Game is the player's solo game, or the chat's game.
	Game GameID `cbor:"3,keyasint,omitzero" json:"game,omitzero"`
	// Focus is the game that the player last opened or moved here.
	Focus GameID `cbor:"4,keyasint,omitzero" json:"focus,omitzero"`
	// Race is the place's latest race, in the seat with no player.
	Race MatchID `cbor:"5,keyasint,omitzero" json:"race,omitzero"`
}

// A Member is a player who has played or been seen in a chat, with their part in its shared games.
type Member struct {
	Chat   ChatID   `cbor:"1,keyasint,omitzero" json:"chat,omitzero"`
	Player PlayerID `cbor:"2,keyasint,omitzero" json:"player,omitzero"`
	Moves  int64    `cbor:"3,keyasint,omitzero" json:"moves,omitzero"`
	Points int64    `cbor:"4,keyasint,omitzero" json:"points,omitzero"`
	// Nickname is the name that the player goes by in this chat alone.
	Nickname string `cbor:"5,keyasint,omitzero" json:"nickname,omitzero"`
	// Username is the handle by which others mention the player, in lower case.
	Username string `cbor:"6,keyasint,omitzero" json:"username,omitzero"`
	// Visitor says that the player was seen in the chat, and has not played there.
	Visitor bool `cbor:"7,keyasint,omitzero" json:"visitor,omitzero"`
	// Left says that the player is no longer in the group, and Checked is when they were last seen there or asked
	// about. Both are set only in the member record of a group, and not in the record of a server's channel.
	Left    bool      `cbor:"20,keyasint,omitzero" json:"left,omitzero"`
	Checked time.Time `cbor:"21,keyasint,omitzero" json:"checked,omitzero"`
}
