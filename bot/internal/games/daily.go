package games

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"time"

	"chat2048/store"
)

const (
	// dailyGroups is how many groups' standings one player takes part in.
	dailyGroups = 10
	// standingsKept is for how many days a day's standings can be seen.
	standingsKept = 3
	// summarySpread is the time after midnight over which the groups' summaries are spread,
	// since Telegram allows a broadcast only about 30 messages a second.
	summarySpread = 10 * time.Minute
)

// Daily opens the actor's one attempt at today's puzzle.
func (tx *Tx) Daily(a Actor) (*store.Game, *Refusal) {
	if r := isPerson(a); r != nil {
		return nil, r
	}
	daily, today := &a.Player.Daily, tx.Today()
	// Only a clock that was wrong leaves the latest attempt on a later day, or today's behind another.
	switch earlier := tx.Game(daily.Earlier); {
	case daily.Day == today:
	case earlier != nil && earlier.Day == today:
		daily.Day, daily.Game, daily.Earlier = today, daily.Earlier, daily.Game
	case !tx.Remembers(tx.usedDaily(a.Player.ID, today)):
		g := tx.deal(a, store.DailyGame, contestVariant(), tx.service.derive("daily", strconv.Itoa(int(today))))
		if earlier == nil || max(daily.Day-today, today-daily.Day) < max(earlier.Day-today, today-earlier.Day) {
			daily.Earlier, daily.Game = daily.Game, daily.Earlier
		}
		tx.deleteUnplayed(tx.Game(daily.Game)) // nothing will lead to it
		g.Day, daily.Day, daily.Game = today, today, g.ID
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
	if c.Private || c.Embedded {
		return
	}
	others := slices.DeleteFunc(daily.Chats, func(id store.ChatID) bool { return id == c.ID })
	daily.Chats = append(others[max(0, len(others)-dailyGroups+1):], c.ID)
	daily.Origin = a.Place()
	tx.SavePlayer(a.Player)
	tx.join(c.ID, a.Player.ID)
	if g := tx.Game(daily.Game); g != nil && g.Day == tx.Today() && g.Counted {
		tx.enterStandings(c, g)
	}
}

// EnrolFromAfar is Enrol for a group that the actor only names. Since anyone can do that,
// it reports false unless they have played there.
func (tx *Tx) EnrolFromAfar(a Actor, group store.ChatID) bool {
	c := tx.Chat(group)
	if c == nil || tx.Member(c.ID, a.Player.ID) == nil {
		return false
	}
	if a.Player.Daily.Origin.Chat != c.ID {
		tx.Enrol(Actor{Player: a.Player, Chat: c})
	}
	return true
}

// Standings returns a day's leaderboard in a group, or that of all players for a private chat or nil.
func Standings(day store.Day, c *store.Chat) Leaderboard {
	name := "daily/" + strconv.Itoa(int(day))
	if c != nil && !c.Private {
		name += "/chat=" + string(c.ID)
	}
	return Leaderboard{name, startOf(day + standingsKept)}
}

// FinishedInTime reports whether an attempt was finished on its own day, and so is ranked.
func FinishedInTime(g *store.Game) bool { return g.Counted && dayOf(g.Touched) <= g.Day }

func (tx *Tx) finishDaily(g *store.Game) {
	p := tx.Player(g.Owner)
	tx.extend(&p.Daily.Streak, g.Day)
	tx.SavePlayer(p)
	if FinishedInTime(g) {
		tx.enterRank(Standings(g.Day, nil), g, p.ID)
	}
	for _, id := range p.Daily.Chats {
		if c := tx.Chat(id); c != nil {
			tx.enterStandings(c, g)
		}
	}
}

func (tx *Tx) enterStandings(c *store.Chat, g *store.Game) {
	tx.extend(&c.Streak, g.Day)
	tx.SaveChat(c)
	if FinishedInTime(g) {
		tx.enterRank(Standings(g.Day, c), g, g.Owner)
	}
}

// Share has the result of a finished attempt posted, and returns where. From a private chat it
// goes, once, to the group in which the puzzle was asked for; after that, there, to be passed on.
func (tx *Tx) Share(a Actor, g *store.Game) (store.Place, *Refusal) {
	if r := cmp.Or(mayPlay(a, g), refuseIf(g.Day == 0 || !g.Counted, NothingToShare)); r != nil {
		return store.Place{}, r
	}
	place := a.Place()
	if origin := a.Player.Daily.Origin; a.Chat.Private && !g.Shared {
		if c := tx.Chat(origin.Chat); c != nil && !c.Visiting && !c.Refusing {
			place, g.Shared = origin, true
			tx.SaveGame(g)
		}
	}
	tx.owe(Change{Kind: ResultShared, Game: g.ID, Place: place})
	return place, nil
}

// ScheduleSummary sets or cancels a group's timer for the coming midnight, as its settings say.
func (tx *Tx) ScheduleSummary(c *store.Chat) {
	if !c.Summary {
		tx.check(tx.db.CancelTimer(store.SummaryTimer, string(c.ID)))
		return
	}
	tx.check(tx.db.SetTimer(store.Timer{
		Kind: store.SummaryTimer, Subject: string(c.ID), Place: store.Place{Chat: c.ID, Topic: c.SummaryTopic},
		Due: startOf(tx.Today() + 1).Add(rand.N(summarySpread)),
	}))
}

// endDay asks for yesterday's summary, once. A day on which nobody played passes in silence.
func (tx *Tx) endDay(c *store.Chat) {
	if c == nil || !c.Summary {
		return
	}
	tx.ScheduleSummary(c)
	ended := Change{Kind: DayEnded, Day: tx.Today() - 1, Place: store.Place{Chat: c.ID, Topic: c.SummaryTopic}}
	ranks, err := tx.db.Ranks(Standings(ended.Day, c).name, 0, 1)
	if tx.checkRead(err); len(ranks) > 0 && !tx.Remembers(ended.Key()) {
		tx.Remember(ended.Key(), startOf(ended.Day+standingsKept))
		tx.owe(ended)
	}
}
