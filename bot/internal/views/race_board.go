package views

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/words"
)

// A racer's private board. It keeps its arrows and its three rows of buttons from the lobby to the last round,
// so that nothing moves under the thumb, and a press can always bring it up to date.

// raceOf returns a board's race without its racers, which take longer to read. It reports false if the race is gone.
func raceOf(b board) (race, bool) {
	m := b.Tx.Match(b.game.Match)
	if m == nil {
		return race{}, false
	}
	return race{b.Speaker, contest.OutlineOf(m)}, true
}

func raceBoardTitle(b board) string {
	if b.inApp { // the app follows the race itself, and a swipe must not wait for it to be read
		return "🏁 " + b.Say("kind.race")
	}
	if r, ok := raceOf(b); ok {
		return r.title()
	}
	return ""
}

func raceLines(b board) []string {
	if b.inApp {
		return nil
	}
	g := b.game
	m := b.Tx.Match(g.Match)
	if m == nil {
		return nil
	}
	r := race{b.Speaker, contest.StateOf(b.Tx, m)}
	own := r.RacerOf(g.Owner)
	switch {
	case m.IsLive() && g.Closed:
		return []string{b.Say("race.you_left")}
	case r.Phase == contest.InLobby:
		return []string{b.Say("race.waiting"), r.entrants(5)}
	case r.Phase == contest.InCountdown:
		return append(r.headline(), b.Say("race.tip"))
	case own == nil || !r.hasTable():
		return r.headline()
	case r.Phase != contest.InRound:
		text := r.headline()
		for i, racer := range r.Racers { // a caption fits only the top three and the player's own row
			if i < 3 || racer.Side == own.Side {
				text = append(text, r.row(racer))
			}
		}
		return text
	}
	place := b.Say("race.place", words.Number("Place", own.Place), words.Number("Number", len(r.Racers)))
	text := []string{r.timeLeft() + " · " + place, b.Say("race.best", words.Number("Score", own.RoundBest))}
	if done := g.Series.Progress; done.Games > 0 && g.Position.Moves < 5 { // a line of its own would move the arrows
		text[1] += " · " + b.Say("race.next_game", words.Number("Score", done.Last))
	}
	// Show the nearest racer ahead. The leader is shown the nearest racer behind.
	if i := max(own.Place-2, slices.IndexFunc(r.Racers, func(other contest.Racer) bool { return other.Side != own.Side })); i >= 0 {
		rival, key := r.Racers[i], "race.behind"
		if rival.Place <= own.Place {
			key = "race.ahead"
		}
		text = append(text, b.Say(key, words.Text("Name", RacerName(b.Voice, rival, MaxNameLength/2)), words.Number("Score", rival.RoundBest)))
	}
	return text
}

func raceButtons(b board) (row, rest []chat.Button) {
	g := b.game
	r, ok := raceOf(b)
	switch {
	case !ok:
	case !r.Match.IsLive():
		row = append(row, r.rematchButton())
		if g.Series.KeptBest != 0 {
			row = append(row, r.reviewButton(g.Series.KeptBest))
		}
	case g.Closed:
		row = append(row, r.joinButton())
	case r.Phase == contest.InRound:
		row = swipeButton(b)
		if len(row) == 0 { // Leave or Rematch comes here when the round ends, and a late tap must not land on it
			row = append(row, filler("below", "·"))
		}
		row = append(row, b.gameButton("⏭️", "button.give_up", button.GiveUp))
	case r.Phase == contest.InLobby && contest.IsHost(r.Match, g.Owner):
		row = slices.Concat([]chat.Button{r.botButton()}, swipeButton(b), []chat.Button{r.startButton()})
	default:
		row = slices.Concat([]chat.Button{r.leaveButton()}, swipeButton(b), []chat.Button{filler("below", "⏳")})
	}
	return row, nil
}
