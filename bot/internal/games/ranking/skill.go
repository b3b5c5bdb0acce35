package ranking

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

const (
	// recentSkills is how many reviewed games a player's skill is taken over.
	recentSkills = 20
	// leastForSkill is the fewest moves that say anything about a player.
	leastForSkill = 10
)

// KeepSkill stores the skill that a review of a game's first `moves` moves found. It counts only if the review
// covered the whole game, and one player ended that game without help. A second review of a game replaces the first.
func KeepSkill(tx *ledger.Tx, moves int, skill store.Skill) {
	g := tx.Game(skill.Game)
	if g == nil || !g.HasEnded() || g.Assisted || g.Position.Moves != moves || moves < leastForSkill || g.OnlyPlayer() == "" {
		return
	}
	p := tx.Player(g.OnlyPlayer())
	skills := slices.DeleteFunc(slices.Clone(p.RecentSkills), func(s store.Skill) bool { return s.Game == g.ID })
	skills = append(skills, skill)
	slices.SortFunc(skills, func(a, b store.Skill) int { return cmp.Compare(a.Game, b.Game) })
	p.RecentSkills = skills[max(len(skills)-recentSkills, 0):]
	tx.SavePlayer(p)
}

// MeanSkill returns a player's average skill, and the number of games in that average, which may be zero.
func MeanSkill(p *store.Player) (skill, games int) {
	for _, s := range p.RecentSkills {
		skill += s.Value
	}
	games = len(p.RecentSkills)
	return (skill + games/2) / max(games, 1), games
}
