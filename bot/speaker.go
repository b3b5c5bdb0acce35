package bot

import (
	"strconv"

	"chat2048/bot/internal/games"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// A speaker puts what a transaction holds into one language, for one chat.
type speaker struct {
	platform *platform
	tx       *games.Tx
	voice    words.Voice
	// in is the chat that reads it.
	in *store.Chat
}

func (s speaker) say(key string, args ...words.Arg) string { return s.voice.Say(key, args...) }

// name returns a player's name, or what stands for one that is unknown or forgotten.
func (s speaker) name(id store.PlayerID) string { return typed.Isolate(s.user(id).Name) }

// refusal says why an action was not taken.
func (s speaker) refusal(r *games.Refusal) string {
	return s.say(refusalKey(r.Reason), words.Number("Count", r.Limit), words.Text("Name", s.name(r.Owner)))
}

func refusalKey(reason games.Reason) string {
	return [games.Reasons]string{
		games.Unconfirmed:          "question.lapsed",
		games.Lapsed:               "question.lapsed",
		games.Anonymous:            "player.anonymous",
		games.NoGame:               "game.none",
		games.GameGone:             "game.gone",
		games.Elsewhere:            "game.elsewhere",
		games.NotYours:             "game.not_yours",
		games.GameOver:             "game.over",
		games.Replaced:             "game.replaced",
		games.ContestEnded:         "game.ended",
		games.NoHelp:               "game.contest",
		games.MayNotEnd:            "new.not_allowed",
		games.Blocked:              "move.blocked",
		games.RunTooLong:           "move.too_many",
		games.NotYourTurn:          "move.not_twice",
		games.HelpIsOff:            "assist.off",
		games.Bystander:            "assist.bystander",
		games.RoundOpen:            "undo.round_open",
		games.NothingToUndo:        "undo.nothing",
		games.NotYourMove:          "undo.not_yours",
		games.NothingToStudy:       "study.no_moves",
		games.DayNotOver:           "study.daily",
		games.DuelNotOver:          "study.duel",
		games.DailyUsed:            "daily.used",
		games.NothingToShare:       "button.unknown",
		games.AlreadyShared:        "share.done",
		games.NoReplay:             "entries.no_replay",
		games.NotInGroup:           "button.unknown",
		games.NotModerator:         "entries.moderators_only",
		games.NotAlone:             "own.not_alone",
		games.NoDuel:               "duel.how",
		games.DuelGone:             "duel.gone",
		games.NotYourDuel:          "duel.not_yours",
		games.DuelWithSelf:         "duel.self",
		games.DuelNeedsGroup:       "duel.private",
		games.DuelUnderWay:         "duel.exists",
		games.DuelAwaitsOther:      "duel.exists_waiting",
		games.DuelOfferedElsewhere: "duel.exists_elsewhere",
		games.DuelTooLarge:         "duel.too_large",
		games.NotYourChallenge:     "duel.not_your_challenge",
		games.TooManyDuels:         "duel.too_many",
		games.OwnChallenge:         "duel.own_challenge",
		games.AlreadyAccepted:      "duel.accepted",
	}[reason]
}

// timeNow fills the blank Time.
func (s speaker) timeNow(layout string) words.Arg {
	return words.Text("Time", s.tx.Local(s.tx.Now).Format(layout))
}

// tileOf fills the blank Tile. A tile is written as it is on the board, with no separators.
func tileOf(t engine.Tile) words.Arg { return words.Text("Tile", strconv.FormatInt(t.Value(), 10)) }

// dateOf fills the blank Date.
func dateOf(d store.Day) words.Arg { return words.Text("Date", games.Date(d)) }

// quoted fills the blank Word with something that a player typed.
func quoted(word string) words.Arg { return words.Text("Word", typed.Isolate(typed.Plain(word, 24))) }
