package games

import (
	"slices"
	"strconv"

	"chat2048/store"
)

const (
	// dailyGroups is how many groups' standings one player takes part in.
	dailyGroups = 10
	// resultsKept is how many of a player's results are kept: enough to add up a week.
	resultsKept = 7
)

// Daily opens the actor's one attempt at today's puzzle.
func (tx *Tx) Daily(a Actor) (*store.Game, *Refusal) {
	if r := isPerson(a); r != nil {
		return nil, r
	}
	daily, today := &a.Player.Daily, tx.Today()
	// Only a clock that was wrong leaves today's attempt behind another.
	switch earlier := tx.Game(daily.Earlier); {
	case daily.Day == today:
	case earlier != nil && earlier.Day == today:
		daily.Day, daily.Game, daily.Earlier = today, daily.Earlier, daily.Game
	case !tx.Remembers(tx.usedDaily(a.Player.ID, today)):
		g := tx.deal(a, store.DailyGame, contestVariant(), tx.service.derive("daily", strconv.Itoa(int(today))))
		tx.deleteUnplayed(earlier) // nothing will lead to it
		g.Day, daily.Day, daily.Game, daily.Earlier = today, today, g.ID, daily.Game
	}
	if g := tx.Game(daily.Game); g != nil && daily.Day == today {
		return tx.open(a, g), nil
	}
	return nil, refuse(DailyUsed)
}

// EarlierDaily opens an attempt of the actor's again, to be finished or studied.
func (tx *Tx) EarlierDaily(a Actor, id store.GameID) (*store.Game, *Refusal) {
	if g := tx.Game(id); g != nil && g.Day != 0 && g.Day <= tx.Today() && mayPlay(a, g) == nil {
		return tx.open(a, g), nil
	}
	return nil, refuse(GameGone)
}

// usedDaily is the key under which a forgotten player's attempt is remembered until midnight.
func (tx *Tx) usedDaily(id store.PlayerID, day store.Day) string {
	return "daily:" + tx.service.ShortMAC("used daily", string(id), strconv.Itoa(int(day)))
}

// Enrol enters the actor in their group's standings, with today's result if they have one.
func (tx *Tx) Enrol(a Actor) {
	c, daily := a.Chat, &a.Player.Daily
	if !IsGroup(c) || a.Player.ID == "" {
		return
	}
	others := slices.DeleteFunc(daily.Chats, func(id store.ChatID) bool {
		return id == c.ID || c.Server != "" && tx.Chat(id) != nil && groupID(tx.Chat(id)) == groupID(c)
	})
	daily.Chats = append(others[max(0, len(others)-dailyGroups+1):], c.ID)
	daily.Origin = a.Place()
	tx.SavePlayer(a.Player)
	tx.join(c.ID, a.Player.ID)
	if g := tx.Game(daily.Game); g != nil && g.Day == tx.Today() && g.Counted {
		tx.enterStandings(c, g)
	}
}

// EnrolFromAfar is Enrol for a group that the actor only names, and reports whether it did so.
// Unless they were invited, as by the group's own button, they must have played there.
func (tx *Tx) EnrolFromAfar(a Actor, group store.ChatID, invited bool) bool {
	c := tx.Chat(group)
	if c == nil || !invited && tx.Member(c.ID, a.Player.ID) == nil {
		return false
	}
	there := Actor{Player: a.Player, Chat: c}
	if card := CardOf(tx.Group(c), tx.Today()); card != nil && card.Place.Chat == c.ID {
		there.Topic = card.Place.Topic
	} else if origin := a.Player.Daily.Origin; origin.Chat == c.ID {
		there.Topic = origin.Topic
	}
	tx.Enrol(there)
	return true
}

// FinishedInTime reports whether an attempt was finished on its own day, and so is ranked.
func (tx *Tx) FinishedInTime(g *store.Game) bool {
	return g.Counted && g.Touched.Before(tx.EndOf(g.Day))
}

// KeepsStreak reports whether finishing an attempt now would add to the streak that its player has today.
func (tx *Tx) KeepsStreak(g *store.Game) bool {
	streak, today := tx.Player(g.Owner).Daily.Streak, tx.Today()
	before := StreakOn(streak, today)
	extend(&streak, g.Day, today)
	return StreakOn(streak, today) > before
}

func (tx *Tx) finishDaily(g *store.Game) {
	p := tx.Player(g.Owner)
	extend(&p.Daily.Streak, g.Day, tx.Today())
	tx.SavePlayer(p)
	tx.scheduleReminder(p)
	tx.owe(Change{Kind: DailyFinished, Game: g.ID})
	tx.enterResult(nil, g)
	for _, id := range p.Daily.Chats {
		if c := tx.Chat(id); c != nil {
			tx.enterStandings(c, g)
		}
	}
}

// enterResult puts an attempt on the day's and the week's tables, of a chat's group or of all players.
// It reports whether that is news.
func (tx *Tx) enterResult(c *store.Chat, g *store.Game) bool {
	if !tx.FinishedInTime(g) {
		return false
	}
	p, result := tx.Player(g.Owner), store.DailyResult{Day: g.Day, Score: g.Position.Score}
	if results := p.Daily.Results; !slices.Contains(results, result) {
		p.Daily.Results = append(results[max(0, len(results)-resultsKept+1):], result)
		tx.SavePlayer(p)
	}
	week := store.Rank{Player: p.ID, At: g.Touched}
	for _, r := range p.Daily.Results {
		if mondayOf(r.Day) == mondayOf(g.Day) {
			week.Score += r.Score
		}
	}
	tx.enterRank(weekStandings(g.Day, c), week)
	news := tx.enterRank(Standings(g.Day, c), resultOf(g, p.ID))
	if news {
		tx.oweCheck(g)
	}
	return news
}

func (tx *Tx) enterStandings(c *store.Chat, g *store.Game) {
	group := tx.Group(c)
	extend(&group.Streak, g.Day, tx.Today())
	if tx.SaveChat(group); !tx.enterResult(c, g) {
		return
	}
	place := store.Place{Chat: c.ID}
	if origin := tx.Player(g.Owner).Daily.Origin; origin.Chat == c.ID {
		place = origin
	}
	if card := tx.openCard(c, place); card != nil {
		tx.changeCard(group, card)
	}
}
