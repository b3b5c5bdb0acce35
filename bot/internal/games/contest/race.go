package contest

import (
	"cmp"
	"slices"
	"time"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

// A race is a match of timed rounds, for any number of players. This file has the players' actions in a race.
//
// The first side belongs to the host, who need not race. A side that is not racing is marked as
// resigned. The actor of each action is in the race's chat or in their private chat.

// The limits of a race.
const (
	UsualRounds = 3
	MostRounds  = 5
	MostRacers  = 50
	// mostSides leaves room for those who joined and left without a result.
	mostSides = 2 * MostRacers
	// hostWait is how long after a race opens only its host or a moderator may start it. After that, any racer may.
	hostWait = 2 * time.Minute
)

// IsHost reports whether a player opened a race.
func IsHost(m *store.Match, id store.PlayerID) bool { return id != "" && m.Sides[0].Player == id }

// isListed reports whether a side is in the race's table: it is racing, or left with a result.
func isListed(s store.Side) bool { return !s.Resigned || s.Done }

func isRacingPerson(s store.Side) bool { return s.Bot == nil && !s.Resigned }

func count(sides []store.Side, is func(store.Side) bool) (n int) {
	for _, s := range sides {
		if is(s) {
			n++
		}
	}
	return n
}

// RaceFor returns a race in any state. The actor must be in the race's chat, or be in their private
// chat and have a side in the race.
func RaceFor(tx *ledger.Tx, a ledger.Actor, id store.MatchID) (*store.Match, *refuse.Refusal) {
	m := tx.Match(id)
	if m == nil || m.Race == nil || m.Place.Chat != a.Chat.ID && (!a.Chat.Private || m.SideOf(a.Player.ID) == nil) {
		return nil, refuse.RaceGone.Always()
	}
	if groups.HasLeft(tx, a.Chat, a.Player.ID) {
		return nil, refuse.NotMember.Always()
	}
	return m, nil
}

func seatOf(tx *ledger.Tx, place store.Place) *store.Seat {
	seat, err := tx.DB.Seat(place, "")
	tx.CheckRead(err)
	return cmp.Or(seat, &store.Seat{Place: place})
}

// RaceIn returns the race that is open or being run in a place, or nil.
func RaceIn(tx *ledger.Tx, place store.Place) *store.Match {
	if m := tx.Match(seatOf(tx, place).Race); m != nil && m.IsLive() {
		return m
	}
	return nil
}

// OpenRace opens a race of 1 to [MostRounds] rounds in the actor's place, with them as its host. If
// the place already has a race, it returns that race and reposts its card.
func OpenRace(tx *ledger.Tx, a ledger.Actor, rounds int) (*store.Match, *refuse.Refusal) {
	if r := cmp.Or(
		play.MustBePerson(a), refuse.NoRaceHere.If(a.Chat.Embedded || !a.Chat.CanPost()), refuse.Invalid.If(rounds < 1 || rounds > MostRounds),
	); r != nil {
		return nil, r
	}
	m := RaceIn(tx, a.Place())
	if m == nil {
		m = newMatch(tx, a)
		m.Race, m.Deadline, m.Sides[0].Resigned = &store.Race{Rounds: rounds}, tx.Now.Add(lobbyLife), true
		seat := seatOf(tx, m.Place)
		if last := tx.Match(seat.Race); last != nil { // the app's podium tells of the new race
			reportRace(tx, last)
		}
		seat.Race = m.ID
		tx.Check(tx.DB.PutSeat(seat))
		scheduleRace(tx, m)
	}
	m.Race.Card.RepostIn = m.Place
	saveRace(tx, m)
	return m, nil
}

// FindOrHostRace returns the race of the actor's place. If there is none, it opens one and enters them.
func FindOrHostRace(tx *ledger.Tx, a ledger.Actor) (*store.Match, *refuse.Refusal) {
	if m := RaceIn(tx, a.Place()); m != nil {
		return m, nil
	}
	m, r := OpenRace(tx, a, UsualRounds)
	if r == nil {
		_, r = JoinRace(tx, a, m)
	}
	return m, r
}

// RaceAgain opens a new race with the place, rounds and bots of an old race. If the place already has
// a race, it returns that race.
func RaceAgain(tx *ledger.Tx, a ledger.Actor, old *store.Match) (*store.Match, *refuse.Refusal) {
	if m := RaceIn(tx, old.Place); m != nil {
		return m, nil
	}
	a.Chat, a.Topic = tx.Chat(old.Place.Chat), old.Place.Topic
	if a.Chat == nil {
		return nil, refuse.RaceGone.Always()
	}
	m, r := OpenRace(tx, a, old.Race.Rounds)
	if r != nil {
		return nil, r
	}
	for _, side := range old.Sides {
		if side.Bot != nil {
			m.Sides = append(m.Sides, store.Side{Bot: &store.Bot{Level: side.Bot.Level}})
		}
	}
	saveRace(tx, m)
	return m, nil
}

// mustTakePlayers refuses a race that has ended, or whose last round's time is up.
func mustTakePlayers(tx *ledger.Tx, m *store.Match) *refuse.Refusal {
	isLast := m.Race.Running && m.Race.Scored == m.Race.Rounds-1
	return refuse.RaceGone.If(!m.IsLive() || isLast && !tx.Now.Before(m.Deadline))
}

// JoinRace enters the actor, unless they are racing already, and opens the game record that they use for the
// whole race. If they are in their private chat, the caller has checked [MustBeInGroupOf].
func JoinRace(tx *ledger.Tx, a ledger.Actor, m *store.Match) (*store.Game, *refuse.Refusal) {
	side := m.SideOf(a.Player.ID)
	isFull := count(m.Sides, isListed) >= MostRacers && (side == nil || !isListed(*side))
	if r := cmp.Or(play.MustBePerson(a), mustTakePlayers(tx, m), refuse.RaceFull.If(isFull)); r != nil {
		return nil, r
	}
	if side == nil {
		m.Sides = append(m.Sides, store.Side{Player: a.Player.ID, Resigned: true})
		side = &m.Sides[len(m.Sides)-1]
	}
	g := tx.Game(side.Game)
	if g == nil {
		g = play.Deal(tx, a, store.RaceGame, play.Variant{Size: contestSize}, tx.NewSeed()) // no move is made on these tiles
		g.Match, side.Game, side.Resigned = m.ID, g.ID, true
	}
	if side.Resigned {
		side.Resigned, g.Closed = false, false
		if m.Race.Running && g.Series.Deal != m.Race.Deal { // someone who comes back goes on where they left off
			beginSeries(tx, m, g)
		}
		tx.TouchAs(a, g, ledger.GameChanged)
		groups.Join(tx, m.Place.Chat, a.Player.ID)
		saveRace(tx, m)
		redrawLobby(tx, m)
	}
	return play.Open(tx, a, g), nil
}

// LeaveRace takes the actor out of a race. What they have scored stands, and they may join again.
func LeaveRace(tx *ledger.Tx, a ledger.Actor, m *store.Match) *refuse.Refusal {
	side := m.SideOf(a.Player.ID)
	r := cmp.Or(refuse.RaceGone.If(!m.IsLive()), refuse.NotInRace.If(side == nil || side.Resigned))
	if r == nil {
		leaveRace(tx, m, a.Player.ID)
	}
	return r
}

// LeaveRacesOf takes a player out of the races of a chat's group.
func LeaveRacesOf(tx *ledger.Tx, c *store.Chat, id store.PlayerID) {
	for _, m := range liveMatches(tx, id) {
		if in := tx.Chat(m.Place.Chat); m.Race != nil && !m.SideOf(id).Resigned && in != nil && in.GroupID() == c.GroupID() {
			leaveRace(tx, m, id)
		}
	}
}

func leaveRace(tx *ledger.Tx, m *store.Match, id store.PlayerID) {
	side := m.SideOf(id)
	side.Resigned, side.Done = true, len(side.Results) > 0 // others may have won points by beating them
	if g := tx.Game(side.Game); g != nil {
		side.Done = side.Done || resultOf(g.Series.Progress, g.Position).Moved
		play.Close(tx, g)
	}
	// The side stays, so that the same board serves if they come back. But the record must not grow without end.
	if len(m.Sides) > mostSides && !side.Done && !IsHost(m, id) {
		m.Sides = slices.DeleteFunc(m.Sides, func(s store.Side) bool { return s.Player == id })
	}
	saveRace(tx, m)
	redrawLobby(tx, m)
}

// leads reports whether the actor is a race's host, or a moderator of its chat.
func leads(tx *ledger.Tx, a ledger.Actor, m *store.Match) bool {
	return IsHost(m, a.Player.ID) || a.Chat.ID == m.Place.Chat && tx.IsModerator(a)
}

func mustBeInLobby(m *store.Match) *refuse.Refusal {
	return cmp.Or(refuse.RaceGone.If(!m.IsLive()), refuse.RaceStarted.If(m.State != store.MatchOffered))
}

// StartRace begins the countdown to the first round.
func StartRace(tx *ledger.Tx, a ledger.Actor, m *store.Match) *refuse.Refusal {
	if r := mustBeInLobby(m); r != nil {
		return r
	}
	side, waited := m.SideOf(a.Player.ID), lobbyLife-m.Deadline.Sub(tx.Now)
	may := side != nil && !side.Resigned && waited >= hostWait || leads(tx, a, m)
	if r := cmp.Or(refuse.MayNotStart.If(!may), refuse.RaceEmpty.If(count(m.Sides, isRacingPerson) == 0)); r != nil {
		return r
	}
	m.State = store.MatchPlaying
	enterPhase(tx, m, countdown)
	return nil
}

// AddBot adds a bot of the lowest level that the race lacks.
func AddBot(tx *ledger.Tx, a ledger.Actor, m *store.Match) *refuse.Refusal {
	if r := mustBeInLobby(m); r != nil {
		return r
	}
	if r := cmp.Or(refuse.NotHost.If(!leads(tx, a, m)), refuse.NoMoreBots.If(!HasRoomForBot(m))); r != nil {
		return r
	}
	m.Sides = append(m.Sides, store.Side{Bot: &store.Bot{Level: count(m.Sides, isBot) + 1}})
	saveRace(tx, m)
	redrawLobby(tx, m)
	return nil
}

// CallOffRace ends a race with no result. It asks first if the race has started.
func CallOffRace(tx *ledger.Tx, a ledger.Actor, m *store.Match, c play.Consent) *refuse.Refusal {
	if !m.IsLive() {
		return refuse.RaceGone.Always()
	}
	if r := cmp.Or(refuse.NotHost.If(!leads(tx, a, m)), refuse.ConfirmCallOff.AskIf(m.State == store.MatchPlaying && !c.Given)); r != nil {
		return r
	}
	m.State, m.Race.CalledOff = store.MatchDropped, true
	stopRound(tx, m, true)
	enterPhase(tx, m, 0)
	return nil
}

// saveRace saves a race that looks different now, and has its card edited.
func saveRace(tx *ledger.Tx, m *store.Match) {
	reportRace(tx, m)
	tx.Enqueue(ledger.Job{Kind: ledger.UpdateRaceCard, Match: m.ID, Place: m.Place})
}

// reportRace saves a race as a new version, and tells the app's pages that show it.
func reportRace(tx *ledger.Tx, m *store.Match) {
	m.Race.Card.Version++
	tx.Check(tx.DB.PutMatch(m))
	tx.ReportMatch(m.ID)
}

// redrawLobby redraws the host's board to show who has joined. On Telegram that board is not in the
// same chat as the card.
func redrawLobby(tx *ledger.Tx, m *store.Match) {
	if g := tx.Game(m.Sides[0].Game); g != nil && m.State == store.MatchOffered && !g.Closed && g.Post.Message != "" {
		tx.Touch(g)
	}
}
