package contest

import (
	"cmp"
	"slices"
	"time"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

// A Phase is how far a race has come.
type Phase string

// The phases. A countdown comes before the first round, and a break before each later one.
const (
	InLobby     Phase = "lobby"
	InCountdown Phase = "countdown"
	InRound     Phase = "round"
	InBreak     Phase = "break"
	Finished    Phase = "finished"
	CalledOff   Phase = "called_off"
	// Abandoned is a race that nobody started, or in which nobody moved.
	Abandoned Phase = "abandoned"
)

// A RaceState is a race as everyone in its group may see it. It holds no seed.
type RaceState struct {
	Match *store.Match
	Phase Phase
	// Round is the round that is running or comes next, from 1. Deadline is when the phase ends.
	Round    int
	Deadline time.Time
	// Racers are sorted by Place. While a round runs, that is their place in the round, and otherwise
	// their place in the race.
	Racers []Racer
}

// A Racer is one row of a race's table.
type Racer struct {
	// Side is the index in the match's sides.
	Side int
	// Player and Name are empty for a bot, and for a player who is forgotten. Name is not yet safe to show.
	Player store.PlayerID
	Name   string
	// Bot is the level of a bot, from 1, or zero for a person.
	Bot  int
	Left bool
	// Place counts from 1. Racers who are tied share a place.
	Place int
	// Position is the game that they are playing, and Game its index in the series. Both are zero outside a round.
	Position store.Position
	Game     int
	// RoundBest is their best score in the running round, or else in the last round.
	RoundBest int64
	// Points, Sum and Best cover the rounds that have ended. Sum adds up each round's best score, and Best
	// is the highest of those.
	Points, Sum, Best int64
}

// RacerOf returns a player's row, or nil.
func (s *RaceState) RacerOf(id store.PlayerID) *Racer {
	if i := slices.IndexFunc(s.Racers, func(r Racer) bool { return r.Player == id }); i >= 0 && id != "" {
		return &s.Racers[i]
	}
	return nil
}

func phaseOf(m *store.Match) Phase {
	switch race := m.Race; {
	case m.State == store.MatchOffered:
		return InLobby
	case m.State == store.MatchFinished:
		return Finished
	case race.CalledOff:
		return CalledOff
	case m.State == store.MatchDropped:
		return Abandoned
	case race.Running:
		return InRound
	case race.Deal == 0:
		return InCountdown
	}
	return InBreak
}

// OutlineOf returns what [StateOf] does, without the racers. It reads nothing.
func OutlineOf(m *store.Match) *RaceState {
	return &RaceState{Match: m, Phase: phaseOf(m), Round: min(m.Race.Scored+1, m.Race.Rounds), Deadline: m.Deadline}
}

// StateOf reads how a race stands. Call it in a view: an update would lock every racer's game.
func StateOf(tx *ledger.Tx, m *store.Match) *RaceState {
	s := OutlineOf(m)
	s.Racers = standings(m, isListed)
	in := cmp.Or(tx.Chat(m.Place.Chat), &store.Chat{})
	var reads store.Reads
	for _, side := range m.Sides {
		reads.Players = append(reads.Players, side.Player)
		if in.Server != "" {
			reads.Members = append(reads.Members, store.Member{Chat: in.GroupID(), Player: side.Player})
		}
		if m.Race.Running {
			reads.Games = append(reads.Games, side.Game)
		}
	}
	tx.DB.Expect(reads)
	for i := range s.Racers {
		r := &s.Racers[i]
		r.Name = groups.NameOf(tx, r.Player, in)
		if m.Race.Running {
			progress, position := progressOf(tx, m.Sides[r.Side])
			r.Position, r.Game, r.RoundBest = position, progress.Games, resultOf(progress, position).Best
		}
	}
	if m.Race.Running {
		assignPlaces(s.Racers, func(a, b Racer) int { return cmp.Compare(b.RoundBest, a.RoundBest) })
	}
	return s
}

func hasMoved(s store.Side) bool {
	return slices.ContainsFunc(s.Results, func(r store.RoundResult) bool { return r.Moved })
}

// standings ranks the chosen sides by the rounds that have ended, as if the others had not raced.
// A round gives one point for having moved, and one for each side that is beaten.
func standings(m *store.Match, chosen func(store.Side) bool) (racers []Racer) {
	scores := map[int][]int64{}
	for _, side := range m.Sides {
		for _, result := range side.Results {
			if chosen(side) {
				scores[result.Round] = append(scores[result.Round], result.Best)
			}
		}
	}
	for _, all := range scores {
		slices.Sort(all)
	}
	for i, side := range m.Sides {
		if !chosen(side) {
			continue
		}
		r := Racer{Side: i, Player: side.Player, Left: side.Resigned, Bot: cmp.Or(side.Bot, &store.Bot{}).Level}
		for _, result := range side.Results {
			if result.Moved {
				beaten, _ := slices.BinarySearch(scores[result.Round], result.Best)
				r.Points, r.Sum, r.Best = r.Points+1+int64(beaten), r.Sum+result.Best, max(r.Best, result.Best)
			}
			if result.Round == m.Race.Scored {
				r.RoundBest = result.Best
			}
		}
		racers = append(racers, r)
	}
	assignPlaces(racers, func(a, b Racer) int { return cmp.Or(cmp.Compare(b.Points, a.Points), cmp.Compare(b.Sum, a.Sum)) })
	return racers
}

func assignPlaces(racers []Racer, order func(a, b Racer) int) {
	slices.SortStableFunc(racers, order)
	for i := range racers {
		racers[i].Place = i + 1
		if i > 0 && order(racers[i-1], racers[i]) == 0 {
			racers[i].Place = racers[i-1].Place
		}
	}
}

// countRace adds a finished race to the players' records and the group's tables, if at least two people
// moved in it. Points come from comparing those people alone, so that nothing is gained from bots or idle
// accounts. The win goes to whoever the card names, which is nobody if a bot came first.
func countRace(tx *ledger.Tx, m *store.Match) {
	people, in := standings(m, func(s store.Side) bool { return !isBot(s) && hasMoved(s) }), tx.Chat(m.Place.Chat)
	if len(people) < 2 || in == nil {
		return
	}
	shown := RaceState{Racers: standings(m, isListed)}
	for _, r := range people {
		if r.Player == "" {
			continue
		}
		p := tx.Player(r.Player)
		p.Races.Played++
		if shown.RacerOf(r.Player).Place == 1 {
			p.Races.Won++
		}
		tx.SavePlayer(p)
		for _, period := range (ranking.Table{Races: true}).Periods() {
			ranking.AddPoints(tx, ranking.RaceTable(in, period, tx.Today()), r.Player, r.Points)
		}
	}
}

// queueChampion has last week's winner of races posted in a chat's group, once. If the program is down
// on Monday, it is posted on Tuesday.
func queueChampion(tx *ledger.Tx, c *store.Chat, fallback store.Place) {
	today := tx.Today()
	job := ledger.Job{Kind: ledger.PostChampion, Day: today.Monday() - 7, Place: store.Place{Chat: c.GroupID()}}
	key := job.Key()
	job.Place = groups.HomeOr(tx, c, fallback)
	if today-today.Monday() > 1 || job.Place.Chat == "" || tx.Remembers(key) {
		return
	}
	if len(ranking.Ranks(tx, ranking.RaceTable(c, ranking.PeriodWeek, job.Day), 0, 1)) > 0 {
		tx.Remember(key, tx.EndOf(today+7))
		tx.Enqueue(job)
	}
}
