package games

import (
	"fmt"
	"testing"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

func TestAServerIsOneGroup(t *testing.T) {
	inWorld(t, func(w *world) {
		solo := w.finish(ann.in(lobby), w.solo(ann.in(lobby), 3))
		equal(w, "the table in another channel", w.top(arcade, 3), scores{ann.id: w.score(solo)})
		equal(w, "the table in another server", w.top(faraway, 3), scores{})

		w.finishDaily(ann.in(lobby))
		w.pass(dayLength)
		score := w.score(w.finishDaily(bob.in(arcade)))
		equal(w, "the streak", ranking.StreakOn(w.group(lobby).Streak, w.today()), 2)
		w.finishDaily(cat.in(lobby))
		equal(w, "the standings", w.table(lobby, standingsOf(ranking.PeriodDay)), scores{bob.id: score, cat.id: score})
	})
}

func TestAChannelFollowsItsServerWhereItHasChosenNothing(t *testing.T) {
	inWorld(t, func(w *world) {
		w.setUp(mod.in(lobby), func(server *store.Chat) {
			server.Mode, server.Assistance, server.Preferences = store.Voting, true, store.Preferences{Theme: "dark", Language: "es"}
		})
		settings := func(c store.Chat) groups.Settings {
			return read(w, func(tx *ledger.Tx) groups.Settings { return groups.SettingsOf(tx, &c) })
		}
		equal(w, "with no choice", settings(lobby), groups.Settings{Preferences: store.Preferences{Theme: "dark", Language: "es"}, Mode: store.Voting, Assistance: true})

		own := arcade
		own.Mode, own.Preferences.Language = store.TakeTurns, "ru"
		equal(w, "with its own", settings(own), groups.Settings{Preferences: store.Preferences{Theme: "dark", Language: "ru"}, Mode: store.TakeTurns, Assistance: true})
		own = arcade
		own.OwnMode, own.OwnAssistance = true, true
		equal(w, "with the defaults as its own", settings(own), groups.Settings{Preferences: settings(lobby).Preferences})
	})
}

func TestWhatChannelsKeptApartIsGatheredIntoTheirServerOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		today := w.today()
		keptApart := func(p person, streak store.Streak, score int64) {
			w.as(p, func(tx *ledger.Tx, a ledger.Actor) {
				a.Chat.Streak = streak
				tx.SavePlayer(a.Player)
				tx.SaveMember(&store.Member{Chat: a.Chat.ID, Player: p.id})
				tx.Check(tx.DB.PutRank(store.Rank{Leaderboard: fmt.Sprintf("daily/%d/chat=%s", today, a.Chat.ID), Player: p.id, Score: score}))
			})
		}
		keptApart(ann.in(lobby), store.Streak{Last: today, Length: 2, Best: 2}, 100)
		keptApart(bob.in(arcade), store.Streak{Last: today - 2, Length: 3, Best: 3}, 200)
		w.must(w.MergeChannels(w.Context()))

		equal(w, "the streak", w.group(lobby).Streak, store.Streak{Last: today, Length: 5, Best: 5})
		equal(w, "the standings", w.table(lobby, standingsOf(ranking.PeriodDay)), scores{ann.id: 100, bob.id: 200})
		equal(w, "he is named in her channel", w.entries(lobby, standingsOf(ranking.PeriodDay))[0].Named, true)

		keptApart(cat.in(faraway), store.Streak{}, 300)
		w.must(w.MergeChannels(w.Context()))
		equal(w, "gathered a second time", w.table(faraway, standingsOf(ranking.PeriodDay)), scores{})
	})
}

func TestAGroupIsGreetedOnce(t *testing.T) {
	inWorld(t, func(w *world) {
		w.as(ann.in(lobby), groups.BotAdded)
		w.as(ann.in(arcade), groups.BotAdded)
		w.as(ann.inPrivate(), groups.BotAdded)
		w.expectJobs(ledger.PostGreeting, ledger.Job{Place: ann.in(lobby).place()})
	})
}

func TestAChatThatMovesKeepsItsGames(t *testing.T) {
	inWorld(t, func(w *world) {
		id, moved := w.together(ann, 4), store.Chat{ID: "test:bigger club"}
		w.as(ann, func(tx *ledger.Tx, a ledger.Actor) { tx.MoveChat(a.Chat, "bigger club", moved.ID) })
		equal(w, "its game", w.together(bob.in(moved), 4), id)
		equal(w, "its address", w.group(club).Address, "bigger club")
	})
}
