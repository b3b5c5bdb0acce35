package contest

import (
	"slices"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/store"
)

// One timer takes a race through its phases. Once the race has started it fires every second or so:
// each firing moves the bots, and a late firing shows how long the program was down.

const (
	// RoundLength is how long a round of a race lasts.
	RoundLength = 2 * time.Minute
	// lobbyLife is how long a race waits to be started. The token of a press of Join on Discord lasts 15
	// minutes, and must still be valid in the first round.
	lobbyLife   = 10 * time.Minute
	countdown   = 5 * time.Second
	breakLength = 15 * time.Second
	// pulse is the timer's interval. Timers are polled every second, so a shorter interval is due at every poll.
	pulse = 750 * time.Millisecond
	// longestOutage is how much of a round the program may miss in all before the round is played again.
	longestOutage = 10 * time.Second
	// shortestOutage is how late the timer must be for the program to count as down, and not just as busy.
	shortestOutage = 3 * time.Second
	// redrawEvery is how often the live table is redrawn. That takes a third of a Telegram group's rate limit.
	redrawEvery = 10 * time.Second
)

func scheduleRace(tx *ledger.Tx, m *store.Match) {
	due := m.Deadline
	if next := tx.Now.Add(pulse); m.State == store.MatchPlaying && next.Before(due) {
		due = next
	}
	tx.SetTimer(store.Timer{Kind: store.RaceTimer, Subject: ledger.FormatID(m.ID), Due: due, Place: m.Place})
}

// RaceTimer is the rule of [store.RaceTimer].
func RaceTimer(advise Advisor) ledger.TimerRule {
	return ledger.TimerRule{Latest: ledger.Within(lobbyLife), Fire: func(tx *ledger.Tx, t store.Timer) {
		m := tx.Match(ledger.ParseID[store.MatchID](t.Subject))
		if m == nil || !m.IsLive() {
			return
		}
		// A timer that was set under a wrong clock fires early, which is treated as an outage.
		if missed := min(tx.Now.Sub(t.Due), m.Deadline.Sub(t.Due)).Abs(); m.Race.Running && missed >= shortestOutage {
			m.Race.Missed += missed
			tx.Check(tx.DB.PutMatch(m))
		}
		isLate, isOver := tx.Now.Sub(t.Due).Abs() > longestOutage, !tx.Now.Before(m.Deadline)
		switch race := m.Race; {
		case m.State == store.MatchOffered:
			m.State = store.MatchDropped
			enterPhase(tx, m, 0)
		case race.Running && (race.Missed > longestOutage || t.Due.After(tx.Now)):
			race.Repeated = true
			stopRound(tx, m, false)
			enterPhase(tx, m, breakLength)
		case race.Running && isOver:
			moveBots(tx, m, advise)
			endRound(tx, m)
		case race.Running:
			moveBots(tx, m, advise)
			redrawClock(tx, m, t.Due.Add(-pulse))
			scheduleRace(tx, m)
		case isLate: // the players have stopped expecting the round
			enterPhase(tx, m, breakLength)
		case isOver:
			race.Running, race.Deal = true, race.Deal+1
			enterPhase(tx, m, RoundLength)
		default:
			scheduleRace(tx, m)
		}
	}}
}

// gamesOf returns the games of a race's human players.
func gamesOf(tx *ledger.Tx, m *store.Match) (games []*store.Game) {
	var reads store.Reads
	for _, side := range m.Sides {
		reads.Games = append(reads.Games, side.Game)
	}
	tx.DB.Expect(reads)
	for _, id := range reads.Games {
		if g := tx.Game(id); g != nil {
			games = append(games, g)
		}
	}
	return games
}

// enterPhase saves a race whose state or round has just changed, sets the new phase's deadline, and
// has the boards and the card redrawn.
func enterPhase(tx *ledger.Tx, m *store.Match, lasts time.Duration) {
	m.Deadline = tx.Now.Add(lasts)
	for _, g := range gamesOf(tx, m) {
		switch {
		case !m.IsLive():
			play.Close(tx, g)
		case !g.Closed:
			if m.Race.Running {
				beginSeries(tx, m, g)
			}
			tx.Touch(g)
		}
	}
	if m.Race.Running {
		dealBots(tx, m)
	}
	if m.IsLive() {
		scheduleRace(tx, m)
	} else {
		tx.CancelTimer(store.RaceTimer, ledger.FormatID(m.ID))
	}
	if card := &m.Race.Card; m.State != store.MatchDropped { // post the card again if its message was deleted
		card.NewsVersion = card.Version + 1
		if card.Message == "" {
			card.RepostIn = m.Place
		}
	}
	saveRace(tx, m)
}

// redrawClock updates the time left on the card, and on the boards that no move has redrawn lately.
func redrawClock(tx *ledger.Tx, m *store.Match, lastPulse time.Time) {
	left := func(at time.Time) time.Duration { return (m.Deadline.Sub(at) - 1) / redrawEvery }
	if left(lastPulse) == left(tx.Now) {
		return
	}
	saveRace(tx, m)
	for _, g := range gamesOf(tx, m) {
		if !g.Closed && g.Post.Message != "" && tx.Now.Sub(g.Touched) >= redrawEvery/2 {
			tx.Touch(g)
		}
	}
}

// stopRound ends the round that is running, if one is, without scoring it.
func stopRound(tx *ledger.Tx, m *store.Match, keepGames bool) {
	var reads store.Reads
	games := gamesOf(tx, m)
	for _, g := range games {
		reads.Players, reads.Seats = append(reads.Players, g.Owner), append(reads.Seats, store.Seat{Place: g.Place, Player: g.Owner})
	}
	tx.DB.Expect(reads)
	for _, g := range games {
		if g.Series.Deal != 0 {
			endSeries(tx, g, keepGames)
		}
	}
	m.Race.Running, m.Race.Missed = false, 0
}

// endRound scores a round whose time is up. If no person moved, the round is not scored and the race ends.
func endRound(tx *ledger.Tx, m *store.Match) {
	race := m.Race
	wasPlayed := slices.ContainsFunc(gamesOf(tx, m), func(g *store.Game) bool { return resultOf(g.Series.Progress, g.Position).Moved })
	if wasPlayed {
		race.Scored++
		for i, side := range m.Sides {
			if result := resultOf(progressOf(tx, side)); result.Moved || !side.Resigned {
				result.Round = race.Scored
				m.Sides[i].Results = append(side.Results, result)
			}
		}
	}
	race.Repeated = false
	stopRound(tx, m, true)
	switch {
	case race.Scored == 0:
		m.State = store.MatchDropped
	case race.Scored == race.Rounds || !wasPlayed || count(m.Sides, isRacingPerson) == 0:
		m.State = store.MatchFinished
		countRace(tx, m)
	}
	enterPhase(tx, m, breakLength)
}

// progressOf returns where a side is in the round that is running.
func progressOf(tx *ledger.Tx, side store.Side) (store.Progress, store.Position) {
	if side.Bot != nil {
		return side.Bot.Progress, side.Bot.Position
	}
	if g := tx.Game(side.Game); g != nil && g.Series.Deal != 0 {
		return g.Series.Progress, g.Position
	}
	return store.Progress{}, store.Position{}
}
