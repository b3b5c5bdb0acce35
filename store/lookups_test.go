package store

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func testUsernames(t *testing.T, s *Store) {
	update(t, s, func(tx *Tx) {
		must(tx.PutMember(&Member{Chat: group, Player: ann, Username: "Bo_Tiles", Nickname: "Annie"}),
			tx.PutMember(&Member{Chat: "elsewhere", Player: ann, Username: "bo_tiles"}))
	})
	view(t, s, func(tx *Tx) {
		equal(t, "found", got(tx.MemberNamed(group, "BO_tiles")), &Member{Chat: group, Player: ann, Username: "bo_tiles", Nickname: "Annie"})
		equal(t, "in another chat", got(tx.MemberNamed("third", "bo_tiles")), nil)
		equal(t, "with no name", got(tx.MemberNamed(group, "")), nil)
	})
	update(t, s, func(tx *Tx) { must(tx.PutMember(&Member{Chat: group, Player: bob, Username: "bo_tiles"})) })
	view(t, s, func(tx *Tx) {
		equal(t, "the new holder", got(tx.MemberNamed(group, "bo_tiles")).Player, bob)
		equal(t, "the old holder's", got(tx.Member(group, ann)).Username, "")
	})
	equal(t, "her nickname in her export", strings.Contains(export(t, s, ann), "Annie"), true)
	update(t, s, func(tx *Tx) { must(tx.ErasePlayer(ann)) })
	lacks(t, export(t, s, ""), "Annie", "elsewhere")
}

func testTimersOfAKind(t *testing.T, s *Store) {
	var owed []Timer
	for i := range 3 {
		owed = append(owed, Timer{Kind: JobTimer, Subject: fmt.Sprint(i), Due: noon.Add(-time.Duration(i) * time.Hour), Since: noon})
	}
	update(t, s, func(tx *Tx) {
		for _, timer := range append(owed, Timer{Kind: SummaryTimer, Subject: "1"}, Timer{Kind: ReminderTimer, Subject: "1"}) {
			must(tx.SetTimer(timer))
		}
	})
	update(t, s, func(tx *Tx) {
		equal(t, "the first page", got(tx.Timers(JobTimer, "", 2)), owed[:2])
		equal(t, "the next", got(tx.Timers(JobTimer, "1", 2)), owed[2:])
		equal(t, "one", got(tx.Timer(JobTimer, "1")), &owed[1])
	})
}

func testCounters(t *testing.T, s *Store) {
	for want := range uint64(3) {
		update(t, s, func(tx *Tx) {
			tx.Expect(Reads{Remembered: []string{"page", "page", ""}})
			equal(t, "count", got(tx.Counter("page")), want)
			must(tx.SetCounter("page", want+1, noon))
		})
	}
	ok(t, s.Sweep(t.Context(), noon))
	view(t, s, func(tx *Tx) { equal(t, "after the sweep", got(tx.Counter("page")), 0) })
}

func testLockBoard(t *testing.T, s *Store) {
	g := newGame(1, SoloGame, ann, group)
	g.Post = Post{Message: awkward, Version: 2, Shown: 1}
	update(t, s, func(tx *Tx) { must(tx.PutGame(g)) })
	current := func(id GameID, p Post) bool {
		unlock, held, current, err := s.LockBoard(t.Context(), id, p)
		ok(t, err)
		equal(t, "held", held, true)
		unlock()
		return current
	}
	equal(t, "current", []bool{current(1, g.Post), current(1, Post{Message: awkward, Version: 2}), current(2, Post{})}, []bool{true, false, false})
}

func testReserveAll(t *testing.T, s *Store) {
	var results [][2]int
	for _, chat := range []string{"a", "a", "b", "c"} {
		taken, wait := s.ReserveAll(t.Context(), Pace{Name: chat, Every: time.Hour, Burst: 1}, Pace{Name: "all", Every: time.Hour, Burst: 2})
		results = append(results, [2]int{taken, int(wait.Round(time.Hour).Hours())})
	}
	equal(t, "turns taken, and hours to wait", results, [][2]int{{2, 0}, {1, 1}, {2, 0}, {2, 1}})
	taken, _ := s.ReserveAll(t.Context())
	equal(t, "taken of none", taken, 0)
}

func testNotes(t *testing.T, s *Store) {
	update(t, s, func(tx *Tx) { must(tx.PutNote("a", awkward, noon), tx.PutNote("b", "text", noon)) })
	update(t, s, func(tx *Tx) { must(tx.PutNote("b", "", noon)) })
	view(t, s, func(tx *Tx) {
		equal(t, "notes", []string{got(tx.Note("a")), got(tx.Note("b"))}, []string{awkward, ""})
		equal(t, "the dropped key", got(tx.Remembered("b")), false)
	})
}

func testLists(t *testing.T, s *Store) {
	populate(t, s)
	update(t, s, func(tx *Tx) {
		voted := newGame(30, ChatGame, ann, group)
		got(tx.PutVote(voted, Vote{Player: bob}))
		must(tx.PutGame(voted), tx.DeleteRank("chat "+string(bob), bob))
		equal(t, "games", got(tx.GamesOf(bob)), []GameID{1, 20, 21, 22})
		equal(t, "duels", got(tx.MatchesOf(bob)), []MatchID{7})
		equal(t, "ranks", got(tx.RanksOf(bob)), []Rank{{Leaderboard: "all", Player: bob, Score: 20, At: noon}})
		equal(t, "members", got(tx.Members(group)), []Member{{Chat: group, Player: ann, Moves: 35}, {Chat: group, Player: bob, Moves: 35}})
	})
	view(t, s, func(tx *Tx) {
		equal(t, "the first chats", got(tx.Chats("", 2)), []Chat{{ID: group}, {ID: ChatID(ann), Private: true, With: ann}})
		equal(t, "the rest", len(got(tx.Chats(ChatID(ann), 2))), 1)
	})
}
