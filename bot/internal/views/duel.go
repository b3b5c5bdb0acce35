package views

import (
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

func matchData(action button.Action, m *store.Match) button.Data {
	return button.Data{Action: action, ID: uint64(m.ID)}
}

// Challenge is the message that offers a duel. It takes the opponent as a user, since they may have no record yet.
func Challenge(s Speaker, m *store.Match, opponent chat.User) chat.View {
	challenger, size := s.name(m.Sides[0].Player), size(contest.SizeOf(m))
	view, decline := chat.View{Text: s.Say("duel.open", challenger, size)}, "button.withdraw"
	if !m.Open {
		view.Text, decline = s.Say("duel.challenge", challenger, size, words.Text("Other", chat.MentionMark)), "button.decline"
		// Only the first posting notifies, or asking again would be a way to pester someone.
		view.Mention, view.Notify = &opponent, m.Message == ""
	}
	view.Buttons = [][]chat.Button{{
		styled(chat.Success, s.button("", "button.accept", matchData(button.Accept, m))), s.button("", decline, matchData(button.Decline, m)),
	}}
	return view
}

// ClosedChallenge says why a challenge got no answer: its time ran out, or one of its players deleted their data.
func ClosedChallenge(s Speaker, m *store.Match) string {
	if slices.ContainsFunc(m.Sides, func(side store.Side) bool { return side.Resigned }) {
		return s.Say("duel.called_off")
	}
	return s.Say("duel.lapsed")
}

// DuelUnderWay is the message from which both players open their boards.
func DuelUnderWay(s Speaker, m *store.Match) chat.View {
	open := s.privateButton("button.open_duel", matchData(button.OpenDuel, m), LinkDuel, ledger.FormatID(m.ID))
	view := chat.View{Text: s.Say("duel.under_way"), Buttons: [][]chat.Button{{open}}}
	if m.Place.Chat == s.In.ID { // the names stay in the duel's own chat
		view.Title = duelTitle(s, m)
	}
	return view
}

// Acceptance tells the challenger that the duel is on. It is a new message, since they would not notice an edit.
func Acceptance(s Speaker, m *store.Match) chat.View {
	return chat.View{
		Text:    s.Say("duel.taken_up", words.Text("Name", chat.MentionMark), s.other(m.Sides[1].Player)) + "\n" + s.Say("duel.under_way"),
		Mention: new(s.User(m.Sides[0].Player)),
		Buttons: DuelUnderWay(s, m).Buttons,
	}
}

// DuelResult is the message that ends a duel.
func DuelResult(s Speaker, m *store.Match) chat.View {
	text := scoreLines(s, m)
	if pair := contest.HeadToHead(s.Tx, m); pair.Won+pair.Lost+pair.Drawn > 1 {
		text = append(text, "", s.Say("duel.record", append(duelTally(pair), s.name(m.Sides[0].Player), s.other(m.Sides[1].Player))...))
	}
	rematch := styled(chat.Primary, s.button("⚔️", "button.rematch", matchData(button.Rematch, m)))
	return chat.View{Title: text[0], Text: lines(text[1:]...), Buttons: [][]chat.Button{{rematch}}}
}

func duelTally(t store.DuelTally) []words.Arg {
	return []words.Arg{words.Number("Won", t.Won), words.Number("Lost", t.Lost), words.Number("Drawn", t.Drawn)}
}

func duelTitle(s Speaker, m *store.Match) string {
	return s.Say("duel.title", s.name(m.Sides[0].Player), s.other(m.Sides[1].Player))
}

// scoreLines name the winner of a finished duel, and give both scores.
func scoreLines(s Speaker, m *store.Match) []string {
	winner, loser, draw := contest.Outcome(m)
	text := []string{s.Say("duel.winner", s.name(winner.Player))}
	if draw {
		text[0] = s.Say("duel.draw")
	}
	for _, side := range []store.Side{winner, loser} {
		key := "duel.score"
		if side.Resigned {
			key = "duel.score_resigned"
		} else if !side.Done {
			key = "duel.score_unfinished"
		}
		text = append(text, s.Say(key, s.name(side.Player), words.Number("Score", side.Score)))
	}
	return text
}

func duelBoardTitle(b board) string {
	if m := b.Tx.Match(b.game.Match); m != nil {
		return duelTitle(b.Speaker, m)
	}
	return ""
}

// duelLines say nothing of the other player's game until the duel is over.
func duelLines(b board) []string {
	switch m := b.Tx.Match(b.game.Match); {
	case m != nil && m.State == store.MatchFinished:
		return scoreLines(b.Speaker, m)
	case m != nil && b.ended:
		return []string{b.Say("duel.waiting")}
	}
	return nil
}

func duelButtons(b board) (row, rest []chat.Button) {
	switch {
	case b.game.Closed:
		return studyButtons(b), nil
	case b.ended:
		return []chat.Button{filler("below", "⏳")}, nil
	}
	return swipeButton(b), []chat.Button{b.gameButton("🏳️", "button.resign", button.Resign), settingsButton(b)}
}
