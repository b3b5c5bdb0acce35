package refuse

// The reasons about races.
const (
	// ConfirmCallOff is the question before a race that has started is called off.
	ConfirmCallOff Reason = "call_off.ask"

	RaceGone    Reason = "race.gone"
	NoRaceHere  Reason = "race.not_here"
	RaceFull    Reason = "race.full"
	RaceStarted Reason = "race.started"
	RaceEmpty   Reason = "race.empty"
	NotInRace   Reason = "race.not_joined"
	NotInGroup  Reason = "race.not_member"
	NotHost     Reason = "race.not_host"
	MayNotStart Reason = "race.may_not_start"
	NoMoreBots  Reason = "race.no_more_bots"
	// NoRound refuses a move before a round, or once its time is up.
	NoRound         Reason = "race.no_round"
	NothingToGiveUp Reason = "race.no_moves"
	RaceNotOver     Reason = "study.race"
)
