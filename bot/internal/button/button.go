// Package button encodes what a button does into the data that a platform hands back on a press.
//
// Buttons stay on messages for years, so the format, the actions' names and the
// meaning of their fields never change. Whatever comes back may be forged.
package button

import (
	"errors"
	"strconv"
	"strings"
)

// An Action is what a button does.
type Action string

// The actions. Each comment names the fields of [Data] that it uses.
const (
	Move      Action = "m"       // ID game, Arg direction
	Deal      Action = "deal"    // ID offered game, Arg direction, Asker
	Filler    Action = "gap"     // Arg place in the row
	Dismiss   Action = "no"      // Asker
	New       Action = "new"     // ID game
	NewYes    Action = "new!"    // ID game, Number revision, Arg size and rules, Asker
	Undo      Action = "undo"    // ID game
	UndoYes   Action = "undo!"   // ID game, Number revision, Asker
	Hint      Action = "hint"    // ID game
	HintYes   Action = "hint!"   // ID game, Number revision, Asker
	Review    Action = "review"  // ID game
	ReviewYes Action = "review!" // ID game, Number revision, Asker
	Replay    Action = "replay"  // ID game
	More      Action = "more"    // ID game, Number 1 to show the rest and 0 to hide it
	Swipe     Action = "swipe"   // ID game
	Settings  Action = "menu"    // none
	Set       Action = "set"     // Arg path in the menu, Asker
	Top       Action = "top"     // Number page, Arg table
	Export    Action = "export"  // Asker
	Forget    Action = "erase"   // Asker
	ForgetYes Action = "erase!"  // Number minute of the question, Asker
	Daily     Action = "daily"   // ID earlier attempt, or none for today's; Number the day already played
	Standings Action = "stand"   // Number day, or none for today
	Share     Action = "share"   // ID game
	Accept    Action = "accept"  // ID duel
	Decline   Action = "refuse"  // ID duel
	OpenDuel  Action = "duel"    // ID duel
	Rematch   Action = "again"   // ID duel
	Resign    Action = "quit"    // ID game
	ResignYes Action = "quit!"   // ID game, Number revision, Asker

	Play        Action = "play"   // none
	Solo        Action = "solo"   // none
	Commands    Action = "list"   // none
	MakeOwn     Action = "own"    // ID game
	MakeOwnYes  Action = "own!"   // ID game, Asker
	Remind      Action = "remind" // Number 1 for on
	History     Action = "past"   // Number page, Asker
	OpenHistory Action = "games"  // none

	Race       Action = "race"  // none
	JoinRace   Action = "join"  // ID race, Arg signature if it is in a private chat
	SwipeRace  Action = "dash"  // ID race
	StartRace  Action = "go"    // ID race
	AddBot     Action = "bot"   // ID race
	LeaveRace  Action = "leave" // ID race
	CallOff    Action = "stop"  // ID race
	CallOffYes Action = "stop!" // ID race, Asker
	RaceAgain  Action = "rerun" // ID race
	GiveUp     Action = "skip"  // ID game

	Retry     Action = "try"   // ID game, Arg numbers of the mistaken moves, Number checksum of the moves
	RetryStep Action = "tried" // the same with Asker, and after the numbers a direction to try, if any

	// These have the fields of Top. In a button about one player, Asker is that player's mark, and anyone may press it.
	Entries     Action = "rows"
	Entry       Action = "row"
	EntryReplay Action = "watch"
	// These have the fields of Top too. On a moderator's private message they have ID 1, and Arg may end
	// in "@" and the group's address.
	Moderate Action = "mod"
	Unranked Action = "offs"
	Unrank   Action = "off"
	Rerank   Action = "on"
)

// IsYes reports whether the action confirms a question.
func (a Action) IsYes() bool { return strings.HasSuffix(string(a), "!") }

// Data is what a button carries.
type Data struct {
	Action Action
	// ID names the game or duel. It is below 1<<63.
	ID     uint64
	Arg    string
	Number uint64
	// Asker is a mark of the one player whom the button obeys.
	Asker string
}

const (
	version = "1"
	// MaxLength is Telegram's limit on a button's data.
	MaxLength = 64
	base      = 36
)

// String encodes the data. Arg and Asker must hold no colon.
func (d Data) String() string {
	fields := []string{version, string(d.Action), formatNumber(d.ID), d.Arg, formatNumber(d.Number), d.Asker}
	return strings.TrimRight(strings.Join(fields, ":"), ":")
}

// Parse reads what [Data.String] wrote. It does not check that the action is known.
func Parse(s string) (Data, error) {
	var fields [6]string
	given := strings.Split(s, ":")
	copy(fields[:], given)
	if len(s) > MaxLength || len(given) > len(fields) || fields[0] != version || fields[1] == "" {
		return Data{}, errors.New("not this bot's button data")
	}
	id, badID := parseNumber(fields[2])
	number, badNumber := parseNumber(fields[4])
	if err := errors.Join(badID, badNumber); err != nil {
		return Data{}, err
	}
	return Data{Action: Action(fields[1]), ID: id, Arg: fields[3], Number: number, Asker: fields[5]}, nil
}

func formatNumber(n uint64) string {
	if n == 0 {
		return ""
	}
	return strconv.FormatUint(n, base)
}

func parseNumber(s string) (uint64, error) {
	if s == "" {
		return 0, nil
	}
	return strconv.ParseUint(s, base, 63)
}
