// Package contest has the games in which players are dealt the same tiles: the daily puzzle, duels and races.
package contest

import (
	"slices"
	"strconv"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/engine"
	"chat2048/store"
)

const (
	// contestSize keeps a game short enough for a chat's rate limits.
	contestSize = engine.MinSize
	// dailyGroups is how many groups' standings one player takes part in.
	dailyGroups = 10
	// resultsKept is how many of a player's results are kept: enough to add up a week.
	resultsKept = 7
)

// Daily opens the actor's one attempt at today's puzzle.
func Daily(tx *ledger.Tx, a ledger.Actor) (*store.Game, *refuse.Refusal) {
	if r := play.MustBePerson(a); r != nil {
		return nil, r
	}
	daily, today := &a.Player.Daily, tx.Today()
	switch earlier := tx.Game(daily.Earlier); {
	case daily.Day == today:
	case earlier != nil && earlier.Day == today: // the clock has gone back, so today's attempt is the earlier one: swap the two
		daily.Day, daily.Game, daily.Earlier = today, daily.Earlier, daily.Game
	case !tx.Remembers(usedDailyKey(tx, a.Player.ID, today)):
		g := play.Deal(tx, a, store.DailyGame, play.Variant{Size: contestSize}, tx.Ledger.Derive("daily", strconv.Itoa(int(today))))
		if earlier != nil && earlier.Players() == 0 {
			tx.DeleteGame(earlier.ID) // nobody moved in it, and no button will lead to it
		}
		g.Day, daily.Day, daily.Game, daily.Earlier = today, today, g.ID, daily.Game
		for _, c := range groupsOf(tx, a.Player) {
			groups.CheckMember(tx, c, a.Player.ID) // check now, so that membership is known when the puzzle is finished
		}
	}
	if g := tx.Game(daily.Game); g != nil && daily.Day == today {
		return play.Open(tx, a, g), nil
	}
	return nil, refuse.DailyUsed.Always()
}

// EarlierDaily reopens one of the actor's attempts, to be finished or studied.
func EarlierDaily(tx *ledger.Tx, a ledger.Actor, id store.GameID) (*store.Game, *refuse.Refusal) {
	if g := tx.Game(id); g != nil && g.Terms().Daily && g.Day <= tx.Today() && play.MayPlay(a, g) == nil {
		return play.Open(tx, a, g), nil
	}
	return nil, refuse.GameGone.Always()
}

// usedDailyKey returns the key that marks a day's attempt as used. The key outlasts the deletion of a
// player's data, so that they get no second attempt that day.
func usedDailyKey(tx *ledger.Tx, id store.PlayerID, day store.Day) string {
	return "daily:" + tx.Ledger.ShortMAC("used daily", string(id), strconv.Itoa(int(day)))
}

// Withdraw takes a player whose data is about to be deleted out of all contests.
func Withdraw(tx *ledger.Tx, id store.PlayerID) {
	for _, m := range liveMatches(tx, id) {
		if m.Race != nil {
			leaveRace(tx, m, id)
		} else {
			resign(tx, m, id)
		}
	}
	if day := tx.Player(id).Daily.Day; day >= tx.Today()-1 { // yesterday may still be today in another time zone
		tx.Remember(usedDailyKey(tx, id, day), tx.EndOf(day+1))
	}
	RefreshCardsOf(tx, id, tx.Today()-1)
	RefreshCardsOf(tx, id, tx.Today())
	tx.CancelTimer(store.ReminderTimer, string(id))
}

// JoinStandings enters the actor in their group's standings, with today's result if they have one.
func JoinStandings(tx *ledger.Tx, a ledger.Actor) {
	c, daily := a.Chat, &a.Player.Daily
	if !c.IsGroup() || a.Player.ID == "" {
		return
	}
	others := slices.DeleteFunc(daily.Chats, func(id store.ChatID) bool {
		return id == c.ID || c.Server != "" && tx.Chat(id) != nil && tx.Chat(id).GroupID() == c.GroupID()
	})
	daily.Chats = append(others[max(0, len(others)-dailyGroups+1):], c.ID)
	daily.Origin = a.Place()
	tx.SavePlayer(a.Player)
	groups.Join(tx, c.ID, a.Player.ID)
	groups.NoteGroupActivity(tx, c)
	if g := tx.Game(daily.Game); g != nil && g.Day == tx.Today() && g.Counted {
		enterGroupResult(tx, c, g)
	}
}

// JoinStandingsByLink calls JoinStandings for a group that a link names, and reports whether it did so.
// An unsigned link works only if the actor has played there. The group's own button has a signed link.
// That can be passed on, so the platform is asked about someone whom the group has never seen.
func JoinStandingsByLink(tx *ledger.Tx, a ledger.Actor, group store.ChatID, signed bool, isMember groups.MemberCheck) bool {
	c := tx.Chat(group)
	if c == nil || !signed && !groups.HasPlayedIn(tx, c.ID, a.Player.ID) {
		return false
	}
	if tx.Member(c.GroupID(), a.Player.ID) == nil && !isMember(c, true) {
		return false
	}
	groups.CheckMember(tx, c, a.Player.ID)
	there := ledger.Actor{Player: a.Player, Chat: c}
	if card := tx.Group(c).Card(tx.Today()); card != nil && card.Place.Chat == c.ID {
		there.Topic = card.Place.Topic
	} else if origin := a.Player.Daily.Origin; origin.Chat == c.ID {
		there.Topic = origin.Topic
	}
	JoinStandings(tx, there)
	return true
}

// FinishedInTime reports whether an attempt was finished on its own day, and so is ranked.
func FinishedInTime(tx *ledger.Tx, g *store.Game) bool {
	return g.Counted && g.Touched.Before(tx.EndOf(g.Day))
}

// KeepsStreak reports whether finishing an attempt now would add to the streak that its player has today.
func KeepsStreak(tx *ledger.Tx, g *store.Game) bool {
	streak, today := tx.Player(g.Owner).Daily.Streak, tx.Today()
	before := ranking.StreakOn(streak, today)
	ranking.ExtendStreak(&streak, g.Day, today)
	return ranking.StreakOn(streak, today) > before
}

// FinishDaily counts the result of an attempt at the puzzle.
func FinishDaily(tx *ledger.Tx, g *store.Game) {
	p := tx.Player(g.Owner)
	ranking.ExtendStreak(&p.Daily.Streak, g.Day, tx.Today())
	tx.SavePlayer(p)
	scheduleReminder(tx, p)
	tx.Enqueue(ledger.Job{Kind: ledger.RateDaily, Game: g.ID})
	enterResult(tx, nil, g)
	for _, c := range groupsOf(tx, p) {
		enterGroupResult(tx, c, g)
	}
}

// groupsOf returns a chat of each group in whose standings a player takes part.
func groupsOf(tx *ledger.Tx, p *store.Player) (chats []*store.Chat) {
	for _, id := range p.Daily.Chats {
		if c := tx.Chat(id); c != nil {
			chats = append(chats, c)
		}
	}
	return chats
}

// enterResult puts an attempt on the day's and the week's leaderboards of a chat's group, or of all
// players if the chat is nil. It reports whether the entry is new.
func enterResult(tx *ledger.Tx, c *store.Chat, g *store.Game) bool {
	if !FinishedInTime(tx, g) {
		return false
	}
	p, result := tx.Player(g.Owner), store.DailyResult{Day: g.Day, Score: g.Position.Score}
	if results := p.Daily.Results; !slices.Contains(results, result) {
		p.Daily.Results = append(results[max(0, len(results)-resultsKept+1):], result)
		tx.SavePlayer(p)
	}
	week := store.Rank{Player: p.ID, At: g.Touched}
	for _, r := range p.Daily.Results {
		if r.Day.Monday() == g.Day.Monday() {
			week.Score += r.Score
		}
	}
	ranking.Enter(tx, ranking.Table{Period: ranking.PeriodWeek, Daily: true}.On(g.Day, c), week)
	isNew := ranking.Enter(tx, ranking.Standings(g.Day, c), ranking.ResultOf(g, p.ID))
	if isNew {
		ranking.QueueFairnessCheck(tx, g)
	}
	return isNew
}

// enterGroupResult counts an attempt for the streak, the standings and the card of a chat's group.
func enterGroupResult(tx *ledger.Tx, c *store.Chat, g *store.Game) {
	if groups.HasLeft(tx, c, g.Owner) {
		enterResult(tx, c, g) // the entry is hidden until the player rejoins the group
		return
	}
	groups.NoteGroupActivity(tx, c)
	group := tx.Group(c)
	ranking.ExtendStreak(&group.Streak, g.Day, tx.Today())
	tx.SaveChat(group)
	if !enterResult(tx, c, g) {
		return
	}
	place := store.Place{Chat: c.ID}
	if origin := tx.Player(g.Owner).Daily.Origin; origin.Chat == c.ID {
		place = origin
	}
	if card := openCard(tx, c, place); card != nil {
		card.NewsVersion = card.Version + 1
		updateCard(tx, group, card)
	}
}

// AwaitsRating reports whether a game is a finished daily puzzle that the coach has yet to rate.
func AwaitsRating(g *store.Game) bool {
	return g != nil && g.Terms().Daily && g.IsOver() && g.Rating == store.Rating{}
}

// Rate stores the coach's rating of a game that awaits it, and has its board redrawn.
func Rate(tx *ledger.Tx, id store.GameID, r store.Rating, skill store.Skill) {
	if g := tx.Game(id); AwaitsRating(g) {
		g.Rating = r
		tx.Touch(g)
		ranking.KeepSkill(tx, g.Position.Moves, skill)
	}
}
