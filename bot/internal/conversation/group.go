package conversation

import (
	"bytes"
	"image/gif"
	"image/png"
	"time"
)

// The scenarios in this file follow a group through its first days with the bot.

func firstMinute(w *World) {
	w.Type(w.Bo, Group, "help").Says("How to play").Omits("history")
	w.Tap(w.Bo, Group, "All commands").Says("history")
	w.Tap(w.Bo, Group, "Play together").Says("Everyone here may move")
	w.Tap(w.Bo, Group, "Play together")
	w.Sees(w.Cy, Group).Once("Moves 0")

	b := w.Play(w.Bo, w.Board(w.Bo, "Everyone here", Group), 3)
	w.Press(w.Cy, b.Message, "Make it mine").Says("Only someone who has played a game alone")
	w.Press(w.Bo, b.Message, "Make it mine").Says(w.Bo.Name + "'s game").Omits("Everyone here")
	w.Push(w.Cy, w.Again(w.Cy, b)).Says("belongs to " + w.Bo.Name)
	w.Tap(w.Bo, Group, "My own game").Says("Moves 3")

	for range 2 {
		w.Type(w.Bo, Group, "top")
		w.Type(w.Bo, Group, "help")
	}
	w.Sees(w.Bo, Group).Once("Nobody is ranked").Once("How to play").Once("Moves 3")
}

func card(w *World) {
	ann := w.Finish(w.Ann, w.OpenDaily(w.Ann))
	first := w.Find(w.Cy, "Ends within 24 hours", Group)
	w.Reads(first).Says("🥇 "+w.Ann.Name+" — "+Figure(ann.Score), "🔥 1").Omits("Nobody")

	w.Press(w.Cy, first, "Play today's puzzle")
	w.Finish(w.Cy, w.Board(w.Cy, "Daily puzzle", Group, Private))
	if filled := w.Find(w.Bo, "🥈 "+w.Cy.Name, Group); filled.ID != first.ID {
		w.T.Errorf("another card was posted:\n%s", w.Sees(w.Bo, Group).Text)
	}

	w.Pass(2 * time.Minute)
	w.OpenDaily(w.Bo)
	w.Sees(w.Bo, Group).Once("Ends within")
	if lower := w.Find(w.Bo, "🥈 "+w.Cy.Name, Group); lower.ID == first.ID {
		w.T.Error("the card was not brought down")
	}

	w.Press(w.Ann, ann.Message, "Remind me").Says("one private reminder")
	w.CrossMidnight()
	w.Type(w.Bo, Group, "top", "period:daily").Says("Today", "Nobody here has")
	w.Tap(w.Cy, Group, "Yesterday").Says("🥇 "+w.Ann.Name, "🥈 "+w.Cy.Name)
	w.Skip(21*time.Hour + 15*time.Minute)
	w.Sees(w.Ann, Private).Once("Your streak of 1 day ends")
	w.Sees(w.Cy, Private).Omits("Your streak")
	w.Tap(w.Ann, Private, "No more reminders").Says("no more reminders")
}

func openChallenge(w *World) {
	w.Type(w.Ann, Group, "duel", "size:4").Says("whoever accepts first", "4×4")
	challenge := w.Find(w.Bo, "whoever accepts first", Group)
	w.Press(w.Cy, challenge, "Withdraw").Says("Only the player who made")
	w.During(w.Ann, func() { w.Press(w.Bo, challenge, "Accept") }).Says(w.Ann.Name + ", " + w.Bo.Name + " has accepted")
	w.Press(w.Cy, challenge, "Accept").Omits("Moves")
	b := w.OpenDuel(w.Bo)
	if b.Tiles.Size() != 4 {
		w.T.Errorf("want 4×4:\n%s", b.Text)
	}
	w.Press(w.Bo, b.Message, "Resign")
	w.Tap(w.Bo, b.Room, "Yes")
	w.Sees(w.Cy, Group).Says(w.Ann.Name+" wins!").Omits("whoever accepts", "has accepted", "The duel is on")
	w.Tap(w.Bo, Group, "Rematch").Says("4×4")
	w.Tap(w.Bo, Group, "Decline").Says(w.Bo.Name + " withdrew")
}

func showing(w *World) {
	w.Type(w.Bo, Group, "solo", "size:3")
	b := w.Finish(w.Bo, w.Board(w.Bo, "", Group))
	w.Reads(b.Message).Says("A personal best", "Rank 1 in this group")
	w.Press(w.Bo, b.Message, "Share")
	w.Press(w.Bo, b.Message, "Share").Says("shared already")
	w.Sees(w.Cy, Group).Once(w.Bo.Name + " scored " + Figure(b.Score))
	_, err := png.Decode(bytes.NewReader(w.Find(w.Cy, " scored ", Group).File))
	w.Must(err)

	w.Press(w.Bo, b.Message, "New game")
	w.Type(w.Bo, Private, "history").Says("1. 2000-01-01 00:0", "Solo 3×3 — "+Figure(b.Score)).Omits("2. ")
	w.Tap(w.Bo, Private, "1. Review").Says("Skill")
	w.Tap(w.Bo, Private, "1. Replay").Says("Replay: " + Figure(b.Moves))
}

func moderation(w *World) {
	w.Type(w.Bo, Group, "solo", "size:3")
	b := w.Finish(w.Bo, w.Board(w.Bo, "", Group))
	w.Type(w.Cy, Group, "top", "size:3")
	w.Tap(w.Cy, Group, "Look closer")
	w.Tap(w.Cy, Group, w.Bo.Name).Says("for a score of " + Figure(b.Score))
	_, err := gif.DecodeConfig(bytes.NewReader(w.Find(w.Cy, "Replay:", Group).File))
	w.Must(err)

	w.Tap(w.Bo, Group, "Moderate").Says("Only a moderator")
	w.Tap(w.Ann, Group, "Moderate")
	w.Press(w.Ann, w.Find(w.Ann, "take them off", Group, Private), w.Bo.Name).Says("off this group's tables")
	w.Sees(w.Cy, Group).Omits("take them off", "put them back")
	w.Restart()
	w.Type(w.Bo, Group, "top", "size:3", "scope:global").Says("🥇 " + w.Bo.Name)
	w.Type(w.Ann, Group, "top").Says("Nobody is ranked") // the list of those taken off is the same for every table
	w.Tap(w.Ann, Group, "Moderate")
	w.Press(w.Ann, w.Find(w.Ann, "Nobody is on this table", Group, Private), "Taken off")
	w.Press(w.Ann, w.Find(w.Ann, "put them back", Group, Private), w.Bo.Name)
	w.Type(w.Cy, Group, "top", "size:3").Says("🥇 " + w.Bo.Name)
}
