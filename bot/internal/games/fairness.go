package games

import (
	"cmp"
	"context"
	"strings"

	"chat2048/store"
)

// A player who is taken off a leaderboard keeps their entry, and gets new ones, on a hidden twin of it.
// That they are off is a note under a pseudonym, which deleting their data leaves in place.
const hiddenPrefix = "unranked/"

// Hidden returns the entries of the players who have been taken off a leaderboard.
func (l Leaderboard) Hidden() Leaderboard { return Leaderboard{hiddenPrefix + l.name, l.lastDay} }

// unrankedKey names the note that a player is off a group's tables, or off all for no group.
func (tx *Tx) unrankedKey(player store.PlayerID, group store.ChatID) string {
	return "unranked:" + tx.service.ShortMAC("unranked", string(player), string(group))
}

func (tx *Tx) isOff(player store.PlayerID, group store.ChatID) bool {
	note, err := tx.db.Note(tx.unrankedKey(player, group))
	tx.checkRead(err)
	return note != ""
}

// IsUnranked reports whether a moderator has taken a player off the tables of a chat's group.
func (tx *Tx) IsUnranked(player store.PlayerID, in *store.Chat) bool {
	return tx.isOff(player, groupID(in))
}

// filedAs returns the name under which a player's entry on a leaderboard is stored.
func (tx *Tx) filedAs(name string, player store.PlayerID) string {
	if group := tx.groupNamedIn(name); tx.isOff(player, "") || group != "" && tx.isOff(player, group) {
		return hiddenPrefix + name
	}
	return name
}

func (tx *Tx) groupNamedIn(leaderboard string) store.ChatID {
	if _, server, ok := strings.Cut(leaderboard, "/server="); ok {
		_, id, _ := strings.Cut(server, ":")
		return groupOf(store.ChatID(server), id)
	}
	_, id, _ := strings.Cut(leaderboard, "/chat=")
	if c := tx.Chat(store.ChatID(id)); c != nil {
		return groupID(c)
	}
	return store.ChatID(id)
}

// Unrank takes a player off the tables of the actor's group, or puts them back.
func (tx *Tx) Unrank(a Actor, player store.PlayerID, off bool) *Refusal {
	if r := cmp.Or(refuseIf(!IsGroup(a.Chat), NotInGroup), refuseIf(!tx.IsModerator(a), NotModerator)); r != nil {
		return r
	}
	tx.unrank(player, groupID(a.Chat), off)
	return nil
}

// Unrank takes a player off every leaderboard, or puts them back, and counts the entries that this moves.
func (s *Service) Unrank(ctx context.Context, player store.PlayerID, off bool) (moved int, err error) {
	err = s.Update(ctx, func(tx *Tx) { moved = tx.unrank(player, "", off) })
	return moved, err
}

func (tx *Tx) unrank(player store.PlayerID, group store.ChatID, off bool) (moved int) {
	var note string
	if off {
		note = "off"
	}
	tx.check(tx.db.PutNote(tx.unrankedKey(player, group), note, forEver()))
	moved = tx.refile(player, func(r *store.Rank) {
		r.Leaderboard = tx.filedAs(strings.TrimPrefix(r.Leaderboard, hiddenPrefix), player)
	})
	tx.refreshCardsOf(player)
	return moved
}

// refile lets each of a player's entries be changed, and counts those that were.
func (tx *Tx) refile(player store.PlayerID, change func(*store.Rank)) (changed int) {
	ranks, err := tx.db.RanksOf(player)
	tx.checkRead(err)
	for _, old := range ranks {
		r := old
		if change(&r); r != old {
			tx.check(cmp.Or(tx.db.DeleteRank(old.Leaderboard, player), tx.db.PutRank(r)))
			changed++
		}
	}
	return changed
}

// checkedPlaces is how far down a leaderboard the games are compared with the coach's play.
const checkedPlaces = 10

func (tx *Tx) oweCheck(g *store.Game) {
	if !g.Marked {
		tx.owe(Change{Kind: GameRanked, Game: g.ID})
	}
}

// ToCheck returns how many of a ranked game's moves are to be compared with the coach's:
// none, unless they have earned one of the first places on a table that others see.
func (tx *Tx) ToCheck(id store.GameID) (moves int) {
	g := tx.Game(id)
	if g == nil || g.Marked || g.Players() == 0 || g.Credits[0].Player == "" {
		return 0
	}
	player := g.Credits[0].Player
	ranks, err := tx.db.RanksOf(player)
	tx.checkRead(err)
	for _, r := range ranks {
		if r.Game != id || r.Moves <= moves || strings.HasPrefix(r.Leaderboard, hiddenPrefix) {
			continue
		}
		if c := tx.Chat(tx.groupNamedIn(r.Leaderboard)); c != nil && c.Private {
			continue
		}
		_, place, err := tx.db.RankOf(r.Leaderboard, player, checkedPlaces)
		if tx.checkRead(err); place <= checkedPlaces {
			moves = r.Moves
		}
	}
	return moves
}

// Checked takes the verdict on a game's first moves, and settles its [GameRanked] unless more have been ranked since.
func (tx *Tx) Checked(c Change, moves int, followsCoach bool) {
	if g := tx.Game(c.Game); g != nil && followsCoach && g.Players() > 0 {
		g.Marked = true
		tx.SaveGame(g)
		tx.refile(g.Credits[0].Player, func(r *store.Rank) { r.Marked = r.Marked || r.Game == g.ID })
		tx.refreshCardsOf(g.Credits[0].Player)
	}
	if tx.ToCheck(c.Game) <= moves {
		tx.Settle(c)
	}
}
