package store

import (
	"time"

	"chat2048/engine"
)

// A PlayerID is a platform's name, a colon and that platform's id for a user, such as "telegram:101".
type PlayerID string

// A Player is what is known of one person.
type Player struct {
	ID   PlayerID `cbor:"1,keyasint,omitzero" json:"id,omitzero"`
	Name string   `cbor:"2,keyasint,omitzero" json:"name,omitzero"`
	// Locale is the language that the platform last reported for the player.
	Locale      string      `cbor:"3,keyasint,omitzero" json:"locale,omitzero"`
	Preferences Preferences `cbor:"4,keyasint,omitzero" json:"preferences,omitzero"`
	// Public lets the name appear in chats where the player has not played.
	Public bool  `cbor:"5,keyasint,omitzero" json:"public,omitzero"`
	Tally  Tally `cbor:"6,keyasint,omitzero" json:"tally,omitzero"`
	// RecentScores and TopTiles are from format 1 and 2, and are only exported. Stats now come from the games.
	RecentScores []int64   `cbor:"7,keyasint,omitzero" json:"recent_scores,omitzero"`
	TopTiles     []int     `cbor:"8,keyasint,omitzero" json:"top_tiles,omitzero"`
	Daily        Daily     `cbor:"9,keyasint,omitzero" json:"daily,omitzero"`
	Duels        DuelTally `cbor:"10,keyasint,omitzero" json:"duels,omitzero"`
	Races        RaceTally `cbor:"60,keyasint,omitzero" json:"races,omitzero"`
	// RecentSkills holds the latest reviewed games, oldest first.
	RecentSkills []Skill `cbor:"11,keyasint,omitzero" json:"recent_skills,omitzero"`
	// Reminder asks for a reminder of the daily puzzle.
	Reminder bool `cbor:"12,keyasint,omitzero" json:"reminder,omitzero"`
	// Active is the hour in which the player last opened a game or moved.
	Active time.Time `cbor:"40,keyasint,omitzero" json:"active,omitzero"`
}

// A Skill is how well one game was played, from 0 to 99.
type Skill struct {
	Game  GameID `cbor:"1,keyasint,omitzero" json:"game,omitzero"`
	Value int    `cbor:"2,keyasint,omitzero" json:"value"`
	// Habits holds the kinds of mistake that the coach named in the game.
	Habits []Habit `cbor:"3,keyasint,omitzero" json:"habits,omitzero"`
}

// A Habit is a kind of mistake: "risk", "corner", "merge", "order" or "room".
type Habit string

// Preferences are a player's or a chat's choices. An empty field means the default.
type Preferences struct {
	Style    string `cbor:"1,keyasint,omitzero" json:"style,omitzero"`
	Theme    string `cbor:"2,keyasint,omitzero" json:"theme,omitzero"`
	Controls string `cbor:"3,keyasint,omitzero" json:"controls,omitzero"`
	Language string `cbor:"4,keyasint,omitzero" json:"language,omitzero"`
}

// A Tally sums up the games of a player or a chat.
type Tally struct {
	Games   int64    `cbor:"1,keyasint,omitzero" json:"games,omitzero"`
	Moves   int64    `cbor:"2,keyasint,omitzero" json:"moves,omitzero"`
	Records []Record `cbor:"3,keyasint,omitzero" json:"records,omitzero"`
}

// A Class is a category of games whose scores can be compared.
type Class uint8

// The classes of game. An assisted game is in AssistedClass whatever its rules.
const (
	ClassicClass Class = iota
	CappedClass
	AssistedClass
)

// A Record holds the wins, the best score and the best tile for one board size in one class.
type Record struct {
	Size  int         `cbor:"1,keyasint,omitzero" json:"size,omitzero"`
	Class Class       `cbor:"2,keyasint,omitzero" json:"class,omitzero"`
	Wins  int64       `cbor:"3,keyasint,omitzero" json:"wins,omitzero"`
	Score int64       `cbor:"4,keyasint,omitzero" json:"score,omitzero"`
	Tile  engine.Tile `cbor:"5,keyasint,omitzero" json:"tile,omitzero"`
}

// Daily is a player's part in the daily puzzle.
type Daily struct {
	// Day is the day of the latest attempt, and Game is that attempt.
	Day  Day    `cbor:"1,keyasint,omitzero" json:"day,omitzero"`
	Game GameID `cbor:"2,keyasint,omitzero" json:"game,omitzero"`
	// Earlier is the attempt before it.
	Earlier GameID `cbor:"3,keyasint,omitzero" json:"earlier,omitzero"`
	Streak  Streak `cbor:"4,keyasint,omitzero" json:"streak,omitzero"`
	// Chats lists the groups in whose standings the player takes part, latest last.
	Chats []ChatID `cbor:"5,keyasint,omitzero" json:"chats,omitzero"`
	// Origin is the place in a group where the player last asked for the puzzle.
	Origin Place `cbor:"6,keyasint,omitzero" json:"origin,omitzero"`
	// Results holds the latest finished puzzles.
	Results []DailyResult `cbor:"7,keyasint,omitzero" json:"results,omitzero"`
}

// A DailyResult is a player's score in one day's puzzle.
type DailyResult struct {
	Day   Day   `cbor:"1,keyasint,omitzero" json:"day,omitzero"`
	Score int64 `cbor:"2,keyasint,omitzero" json:"score,omitzero"`
}

// A DuelTally counts a player's finished duels.
type DuelTally struct {
	Won   int64 `cbor:"1,keyasint,omitzero" json:"won,omitzero"`
	Lost  int64 `cbor:"2,keyasint,omitzero" json:"lost,omitzero"`
	Drawn int64 `cbor:"3,keyasint,omitzero" json:"drawn,omitzero"`
}

// HasPlayed reports whether a player has moved in a game or has a duel's result, which needs no move.
func (p *Player) HasPlayed() bool { return p.Tally.Games > 0 || p.Duels != DuelTally{} }
