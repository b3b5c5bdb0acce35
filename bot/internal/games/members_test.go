package games

import (
	"strings"
	"testing"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/games/refuse"
	"chat2048/store"
)

func (w *world) meet(p person, nickname, username string) {
	w.as(p, func(tx *ledger.Tx, a ledger.Actor) { groups.UpdateMember(tx, a, nickname, username) })
}

func TestANicknameStaysInItsServer(t *testing.T) {
	inWorld(t, func(w *world) {
		nameIn := func(c store.Chat) string {
			return read(w, func(tx *ledger.Tx) string { return groups.NameOf(tx, ann.id, &c) })
		}
		w.solo(ann, 4)
		w.meet(ann.in(lobby), "Annie", "")
		equal(w, "names", []string{nameIn(arcade), nameIn(faraway), nameIn(club)}, []string{"Annie", "ann", "ann"})
		w.meet(ann.in(lobby), "", "")
		equal(w, "once she has dropped it", nameIn(arcade), "ann")
	})
}

func TestAUsernameIsThatOfThePlayerLastSeenWithItInTheGroup(t *testing.T) {
	inWorld(t, func(w *world) {
		holderIn := func(c store.Chat) store.PlayerID {
			return read(w, func(tx *ledger.Tx) store.PlayerID { return groups.PlayerNamed(tx, &c, "TILES") })
		}
		w.meet(ann, "", "Tiles")
		equal(w, "a stranger is stored", strings.Contains(w.everything(), string(ann.id)), false)
		for _, p := range []person{ann, bob} {
			w.solo(p.inPrivate(), 4)
			w.meet(p, "", "Tiles")
			equal(w, "its holder", holderIn(club), p.id)
		}
		equal(w, "its holder in another group", holderIn(pub), "")
	})
}

func TestANameIsShownOnlyWhereItsPlayerHasPlayedUnlessItIsPublic(t *testing.T) {
	inWorld(t, func(w *world) {
		w.finish(ann, w.solo(ann, 3))
		w.meet(ann.in(pub), "", "ann")
		entryIn := func(c store.Chat) ranking.Entry {
			return w.entries(c, ranking.Table{Scope: ranking.ScopeGlobal, Period: ranking.PeriodAll, Size: 3})[0]
		}
		equal(w, "named where she played", entryIn(club).Named, true)
		equal(w, "named where she was only seen", entryIn(pub).Named, false)
		hidden := entryIn(pub)
		w.refuses(bob.in(pub), func(tx *ledger.Tx, _ ledger.Actor) *refuse.Refusal {
			_, _, r := ranking.GameBehind(tx, hidden)
			return r
		}, refuse.NoReplay)

		w.as(ann, func(tx *ledger.Tx, a ledger.Actor) {
			a.Player.Public = true
			tx.SavePlayer(a.Player)
		})
		equal(w, "named once public", entryIn(pub).Named, true)
	})
}
