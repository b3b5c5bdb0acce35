package commands

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/coach"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/views"
)

// listEntries offers the replays of a page's entries. On a table without replays, the button opens moderation.
func listEntries(t *turn, d button.Data) delivery.Answer {
	return onPage(func(t *turn, p views.Page) delivery.Answer {
		if !p.RanksGames() {
			d.Action = button.Moderate
			return moderate(t, d)
		}
		return t.afterCommit(func() delivery.Answer { return delivery.Edit(views.EntryList(t.Speaker, p)) })
	})(t, d)
}

// findEntry returns the entry of the player whom a mark stands for, or nil. The entry may have moved
// since the button was made, so the neighbouring pages are searched too.
func findEntry(s views.Speaker, p views.Page, mark string) *ranking.Entry {
	for _, e := range ranking.Entries(s.Tx, s.In, s.Leaderboard(p.Table), max(0, p.Number-1)*views.PageLength, 3*views.PageLength) {
		if s.EntryMark(e.Player) == mark {
			return &e
		}
	}
	return nil
}

// replayEntry uses one slot for all entries, so that going through a table leaves one replay in the chat.
func replayEntry(t *turn, d button.Data) delivery.Answer {
	return onPage(func(t *turn, p views.Page) delivery.Answer {
		e := findEntry(t.Speaker, p, d.Asker)
		if e == nil {
			return t.tell("entries.gone")
		}
		g, moves, r := ranking.GameBehind(t.Tx, *e)
		if r != nil {
			return t.refuse(r)
		}
		return replayTask(t, g, t.slot("entry"), func(tx *ledger.Tx) (coach.Recording, bool) {
			// Under format 1 or 2, an undo could lose the entry's moves.
			r := coach.ReadRanked(tx, g.ID, moves)
			return r, len(r.Moves) == moves && r.End().Score == e.Score
		})
	})(t, d)
}
