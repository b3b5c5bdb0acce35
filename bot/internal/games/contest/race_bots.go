package contest

import (
	"math/rand/v2"
	"time"

	"chat2048/bot/internal/games/ledger"
	"chat2048/engine"
	"chat2048/store"
)

// An Advisor returns the legal moves on a classic board, the coach's choice first. It is given no seed, so a bot
// knows no more of the next tile than a person does. It runs in a transaction, so it must be quick.
type Advisor func(engine.Board) []engine.Direction

// A botLevel is how one bot plays. docs/coach.md lists what each level scores.
type botLevel struct {
	perMove time.Duration
	// mistakeRate is the share of its moves that are the coach's second choice.
	mistakeRate float64
}

func botLevels() []botLevel {
	return []botLevel{{1200 * time.Millisecond, 0.46}, {900 * time.Millisecond, 0.15}, {700 * time.Millisecond, 0.03}}
}

func isBot(s store.Side) bool { return s.Bot != nil }

// HasRoomForBot reports whether a race can take one more bot.
func HasRoomForBot(m *store.Match) bool {
	return count(m.Sides, isBot) < len(botLevels()) && count(m.Sides, isListed) < MostRacers
}

func dealBots(tx *ledger.Tx, m *store.Match) {
	for _, side := range m.Sides {
		if b := side.Bot; b != nil {
			*b = store.Bot{Level: b.Level, Position: store.PositionOf(seriesGame(tx, m.ID, m.Race.Deal, 0))}
		}
	}
}

// moveBots makes the moves that each bot is due to have made by now.
func moveBots(tx *ledger.Tx, m *store.Match, advise Advisor) {
	if count(m.Sides, isBot) == 0 {
		return
	}
	elapsed, dice := RoundLength-max(0, m.Deadline.Sub(tx.Now)), rand.New(rand.NewChaCha8(tx.NewSeed()))
	for _, side := range m.Sides {
		if b := side.Bot; b != nil {
			PlayBot(b, elapsed, advise, dice, func(index int) engine.Game { return seriesGame(tx, m.ID, m.Race.Deal, index) })
		}
	}
	tx.Check(tx.DB.PutMatch(m))
	tx.ReportMatch(m.ID)
}

// PlayBot plays a bot's series of games up to a time in the round.
func PlayBot(b *store.Bot, elapsed time.Duration, advise Advisor, dice *rand.Rand, series func(index int) engine.Game) {
	level, g := botLevels()[b.Level-1], series(b.Progress.Games)
	g.Board, g.Score, g.Moves = b.Position.Board, b.Position.Score, b.Position.Moves
	for range int(elapsed/level.perMove) - b.Progress.Moves - g.Moves {
		choices := advise(g.Board)
		if len(choices) == 0 {
			break
		}
		if len(choices) > 1 && dice.Float64() < level.mistakeRate {
			choices = choices[1:]
		}
		g, _, _ = g.Play(choices[0])
		if g.Over() {
			advance(&b.Progress, store.PositionOf(g))
			g = series(b.Progress.Games)
		}
	}
	b.Position = store.PositionOf(g)
}
