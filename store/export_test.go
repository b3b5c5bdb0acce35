package store

import (
	"encoding/json"
	"io"
	"strings"
	"testing"
)

func lacks(t *testing.T, text string, unwanted ...string) {
	t.Helper()
	for _, u := range unwanted {
		if strings.Contains(text, u) {
			t.Errorf("found %q in:\n%.2000s", u, text)
		}
	}
}

func testErase(t *testing.T, s *Store) {
	populate(t, s)
	bobs := export(t, s, bob)
	for range 2 {
		update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
	}
	lacks(t, export(t, s, ""), string(ann), "Ann")
	failsWith(t, s.Export(t.Context(), io.Discard, ann), ErrNoPlayer)
	equal(t, "Bob's data", export(t, s, bob), bobs)
	equal(t, "report", got(s.Check(t.Context())), Report{Games: 4, Players: 1, Chats: 2})
	view(t, s, func(tx *Tx) {
		shared := wholeGame(tx, 1)
		equal(t, "credits", shared.Credits, []Credit{{}, {Player: bob}})
		equal(t, "the group's moves", len(got(tx.History(shared))), 70)
		equal(t, "her side of the duel", got(tx.Match(7)).Sides[0], Side{})
		equal(t, "the group's seat", got(tx.Seat(shared.Place, "")).Game, 1)
		for _, id := range []int64{10, 11} {
			equal(t, "her logged moves", got(tx.db.Count(segments.where("", id))), 0)
		}
	})
}

func testExport(t *testing.T, s *Store) {
	equal(t, "an empty store's export is JSON", json.Valid([]byte(export(t, s, ""))), true)
	populate(t, s)
	type document struct {
		Games []struct {
			ID      GameID
			History string
			Movers  []int
		}
		Players, Chats, Seats, Members, Duels, Ranks, Timers []json.RawMessage
	}
	count := func(text string) (document, []int) {
		var d document
		ok(t, json.Unmarshal([]byte(text), &d))
		return d, []int{len(d.Games), len(d.Players), len(d.Chats), len(d.Seats), len(d.Members), len(d.Duels), len(d.Ranks), len(d.Timers)}
	}
	all, anns := export(t, s, ""), export(t, s, ann)
	_, counts := count(all)
	equal(t, "everyone's records", counts, []int{7, 2, 3, 5, 2, 1, 4, 2})
	d, counts := count(anns)
	equal(t, "Ann's records", counts, []int{4, 1, 1, 1, 1, 1, 2, 0})
	equal(t, "moves", []int{len(d.Games[0].History), len(d.Games[0].Movers), len(d.Games[1].History), len(d.Games[1].Movers)}, []int{70, 70, 130, 0})

	const scoreToBeat = "31337"
	lacks(t, anns, string(bob), "Bob", scoreToBeat)
	// No byte of a seed or of the secret may show in any form, so changing them must change nothing.
	replaced := open(t, newFile(t))
	populate(t, replaced)
	update(t, replaced, func(tx *Tx) {
		g := got(tx.Game(10))
		g.Seed[5]++
		must(tx.PutGame(g))
	})
	equal(t, "the export with other secrets", export(t, replaced, ""), all)
}
