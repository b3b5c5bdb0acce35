package games

import (
	"cmp"
	"slices"

	"chat2048/store"
)

const (
	// recentSkills is how many reviewed games a player's skill is taken over.
	recentSkills = 20
	// leastForSkill is the fewest moves that say anything about a player.
	leastForSkill = 10
)

// KeepSkill notes the skill that a review found in a game's first so many moves. It counts only
// for the whole of a game that one player ended without help, and a second review replaces the first.
func (tx *Tx) KeepSkill(id store.GameID, moves, skill int) {
	g := tx.Game(id)
	if g == nil || !HasEnded(g) || g.Assisted || g.Position.Moves != moves || moves < leastForSkill || OnlyPlayer(g) == "" {
		return
	}
	p := tx.Player(OnlyPlayer(g))
	skills := slices.DeleteFunc(slices.Clone(p.RecentSkills), func(s store.Skill) bool { return s.Game == id })
	skills = append(skills, store.Skill{Game: id, Value: skill})
	slices.SortFunc(skills, func(a, b store.Skill) int { return cmp.Compare(a.Game, b.Game) })
	p.RecentSkills = skills[max(len(skills)-recentSkills, 0):]
	tx.SavePlayer(p)
}

// MeanSkill returns a player's skill, and over how many games it is taken, which may be none.
func MeanSkill(p *store.Player) (skill, games int) {
	for _, s := range p.RecentSkills {
		skill += s.Value
	}
	games = len(p.RecentSkills)
	return (skill + games/2) / max(games, 1), games
}

// AwaitsRating reports whether a game is a finished daily puzzle on which the coach has yet to speak.
func AwaitsRating(g *store.Game) bool {
	return g != nil && g.Day != 0 && IsOver(g) && g.Rating == store.Rating{}
}

// Rate settles a [DailyFinished]. If its game awaits the rating, that is stored and the board drawn again.
func (tx *Tx) Rate(c Change, r store.Rating) {
	tx.Settle(c)
	if g := tx.Game(c.Game); AwaitsRating(g) {
		g.Rating = r
		tx.Touch(g)
		tx.KeepSkill(g.ID, g.Position.Moves, r.Skill)
	}
}
