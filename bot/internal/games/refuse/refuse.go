// Package refuse names the reasons for which the rules turn an action down.
package refuse

import "chat2048/store"

// A Refusal says why an action was not taken. An action that is taken returns a nil *Refusal.
type Refusal struct {
	Reason Reason
	// Question says that the action will be taken once the player confirms it.
	Question bool
	// Limit is the longest run, for RunTooLong.
	Limit int
	// Owner is whose game it is, for NotYours.
	Owner store.PlayerID
}

// Is reports whether there is a refusal, and it is for this reason.
func (r *Refusal) Is(reason Reason) bool { return r != nil && r.Reason == reason }

// A Reason is the rule behind a refusal. Its value is the key of the sentence that explains it to a player.
type Reason string

// Always returns a refusal for the reason.
func (reason Reason) Always() *Refusal { return &Refusal{Reason: reason} }

// If returns a refusal if the rule applies, and else nil. [cmp.Or] picks the first of several.
func (reason Reason) If(applies bool) *Refusal {
	if applies {
		return reason.Always()
	}
	return nil
}

// AskIf returns a refusal that is a question if the rule applies, and else nil.
func (reason Reason) AskIf(applies bool) *Refusal {
	if applies {
		return &Refusal{Reason: reason, Question: true}
	}
	return nil
}

// The questions. Each action marks a game as assisted, or ends a game.
const (
	ConfirmUndo    Reason = "undo.ask"
	ConfirmHint    Reason = "hint.ask"
	ConfirmReview  Reason = "study.ask"
	ConfirmNew     Reason = "new.ask"
	ConfirmMakeOwn Reason = "own.ask"
	ConfirmResign  Reason = "resign.ask"
)

// The reasons about players and games.
const (
	// Lapsed refuses a confirmation that came after the game had changed.
	Lapsed Reason = "question.lapsed"
	// Invalid refuses what no genuine button or command asks for.
	Invalid      Reason = "button.unknown"
	Anonymous    Reason = "player.anonymous"
	NotModerator Reason = "entries.moderators_only"
	NotMember    Reason = "app.not_member"
	NoGame       Reason = "game.none"
	GameGone     Reason = "game.gone"
	Elsewhere    Reason = "game.elsewhere"
	NotYours     Reason = "game.not_yours"
	GameOver     Reason = "game.over"
	Replaced     Reason = "game.replaced"
	ContestEnded Reason = "game.ended"
	// NotInContest refuses runs, help and starting over where the game's [store.Terms] rule them out.
	NotInContest Reason = "game.contest"
	MayNotEnd    Reason = "new.not_allowed"
	// NotAlone refuses to make a game one's own if others have taken part in it.
	NotAlone Reason = "own.not_alone"
)

// The reasons about moves, help and results.
const (
	Blocked     Reason = "move.blocked"
	RunTooLong  Reason = "move.too_many"
	NotYourTurn Reason = "move.not_twice"
	// HelpIsOff refuses help in a shared game, and Bystander refuses help to someone who has not moved in the game.
	HelpIsOff      Reason = "assist.off"
	Bystander      Reason = "assist.bystander"
	NothingToUndo  Reason = "undo.nothing"
	RoundOpen      Reason = "undo.round_open"
	NotYourMove    Reason = "undo.not_yours"
	NothingToStudy Reason = "study.no_moves"
	NotReviewed    Reason = "retry.outdated"
	DayNotOver     Reason = "study.daily"
	MatchNotOver   Reason = "study.duel"
	DailyUsed      Reason = "daily.used"
	AlreadyShared  Reason = "share.done"
	NoReplay       Reason = "entries.no_replay"
)

// The reasons about duels.
const (
	NoDuel         Reason = "duel.how"
	DuelGone       Reason = "duel.gone"
	NotYourDuel    Reason = "duel.not_yours"
	DuelWithSelf   Reason = "duel.self"
	DuelNeedsGroup Reason = "duel.private"
	// DuelUnderWay, DuelAwaitsOther and DuelOfferedElsewhere refuse a second duel between two players.
	DuelUnderWay         Reason = "duel.exists"
	DuelAwaitsOther      Reason = "duel.exists_waiting"
	DuelOfferedElsewhere Reason = "duel.exists_elsewhere"
	// AlreadyChallenged refuses a challenge to a player whose own challenge is still unanswered.
	AlreadyChallenged Reason = "duel.challenged"
	DuelTooLarge      Reason = "duel.too_large"
	TooManyDuels      Reason = "duel.too_many"
	OwnChallenge      Reason = "duel.own_challenge"
	NotYourChallenge  Reason = "duel.not_your_challenge"
	AlreadyAccepted   Reason = "duel.accepted"
)
