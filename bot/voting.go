package bot

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// roundLength leaves a Telegram group time to show the tally once or twice.
const roundLength = 10 * time.Second

// vote casts or changes the player's vote, and opens a round if there is none.
// It reports false for a blocked move.
func (t *turn) vote(g *store.Game, d engine.Direction) bool {
	if !g.Position.Board.Slide(d, g.Rules).Moved {
		return false
	}
	t.meanwhile = t.say("vote.cast", words.Text("Arrow", chat.Arrow(d)))
	cast := store.Vote{Player: t.player.ID, Direction: d}
	if slices.Contains(g.Round.Votes, cast) {
		return true
	}
	if len(g.Round.Votes) == 0 {
		g.Round.Ends = t.now.Add(roundLength)
		t.check(t.tx.SetTimer(store.Timer{Kind: store.RoundTimer, Subject: subject(g.ID), Due: g.Round.Ends, Place: g.Place}))
	}
	g.Round.Votes = append(slices.DeleteFunc(g.Round.Votes, func(v store.Vote) bool { return v.Player == cast.Player }), cast)
	g.Touched = t.now
	t.enter(g, cast.Player)
	t.setFocus(g)
	t.redraw(g)
	return true
}

// A ballot is a direction and those who want it.
type ballot struct {
	direction engine.Direction
	voters    []store.PlayerID
}

// tally ranks the directions by their votes. A tie goes to the one that has had a vote for longest.
func tally(r store.Round) (ballots []ballot) {
	for _, v := range r.Votes {
		if v.Player == "" {
			continue // forgotten since
		}
		i := slices.IndexFunc(ballots, func(b ballot) bool { return b.direction == v.Direction })
		if i < 0 {
			i, ballots = len(ballots), append(ballots, ballot{direction: v.Direction})
		}
		ballots[i].voters = append(ballots[i].voters, v.Player)
	}
	slices.SortStableFunc(ballots, func(a, b ballot) int { return cmp.Compare(len(b.voters), len(a.voters)) })
	return ballots
}

// closeRound makes the winning move, with credit to all who voted for it.
func (t *turn) closeRound(g *store.Game) {
	if g == nil || len(g.Round.Votes) == 0 {
		return
	}
	var winners []store.PlayerID
	if ballots := tally(g.Round); len(ballots) > 0 && t.step(g, ballots[0].direction, ballots[0].voters...) {
		winners = ballots[0].voters
	}
	t.afterMoves(g, winners...)
}

// voteLine says how a vote stands.
func voteLine(v words.Voice, r store.Round) string {
	seconds := words.Number("Seconds", int(roundLength.Seconds()))
	var counts []string
	for _, b := range tally(r) {
		counts = append(counts, chat.Arrow(b.direction)+" "+v.Figure(int64(len(b.voters))))
	}
	if len(counts) == 0 {
		return v.Say("vote.waiting", seconds)
	}
	return v.Say("vote.tally", words.Text("Tally", strings.Join(counts, " · ")), seconds)
}
