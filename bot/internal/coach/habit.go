package coach

import (
	"slices"

	"chat2048/bot/internal/words"
	"chat2048/engine/solver"
	"chat2048/store"
)

const (
	// habitGames is how many of a player's latest reviewed games are searched for a habit.
	habitGames = 10
	// leastForHabit is the fewest games that make one.
	leastForHabit = 3
)

// skillOf returns what a player's record keeps of a game's report.
func skillOf(game store.GameID, r solver.Report) store.Skill {
	skill := store.Skill{Game: game, Value: r.Skill}
	for _, m := range r.Mistakes {
		if _, habit := wordsFor(m.Flaw.Kind); habit != "" && !slices.Contains(skill.Habits, habit) {
			skill.Habits = append(skill.Habits, habit)
		}
	}
	return skill
}

// Habit names the kind of mistake that a player made in the most of their latest reviewed games,
// which come oldest first. It is empty unless that is at least three games, and half of them.
func Habit(v words.Voice, reviewed []store.Skill) string {
	reviewed = reviewed[max(len(reviewed)-habitGames, 0):]
	games := map[store.Habit]int{}
	var most store.Habit
	for _, game := range reviewed {
		for _, habit := range game.Habits {
			games[habit]++
			if games[habit] >= games[most] { // of two as common, the one seen last
				most = habit
			}
		}
	}
	if games[most] < leastForHabit || 2*games[most] < len(reviewed) {
		return ""
	}
	return v.Say("habit.seen", words.Number("Games", games[most]), words.Number("Total", len(reviewed)), words.Text("Habit", v.Say("habit."+string(most))))
}
