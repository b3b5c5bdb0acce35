package delivery_test

import (
	"context"
	"log/slog"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/chattest"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/workers"
	"chat2048/store"
)

// A round is a courier with two chats, and a game in the first that has no message yet.
type round struct {
	*delivery.Courier
	t        *testing.T
	platform *chattest.Platform
	stop     func()
}

const game store.GameID = 1

func onARound(t *testing.T, scenario func(round)) {
	synctest.Test(t, func(t *testing.T) {
		s, err := store.Open(t.Context(), store.Options{Path: filepath.Join(t.TempDir(), "games.db")})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		log := slog.New(slog.DiscardHandler)
		group, platform := workers.New(log), chattest.New(false)
		r := round{t: t, platform: platform, stop: sync.OnceFunc(func() { group.Stop(4 * time.Second) })}
		defer r.stop()
		r.Courier = delivery.New(delivery.Options{
			Platform: platform, Ledger: ledger.New(ledger.Options{Store: s, Boards: delivery.Boards{}}), Store: s, Workers: group, Log: log, Metrics: delivery.NewMetrics(),
			Compose: func(*ledger.Tx, *store.Game, *store.Chat, bool) chat.Draft { return chat.Draft{} },
		})
		r.update(func(tx *ledger.Tx) {
			tx.SaveChat(&store.Chat{ID: "first", Address: "first"})
			tx.SaveChat(&store.Chat{ID: "second", Address: "second"})
			tx.SaveGame(&store.Game{ID: game, Place: store.Place{Chat: "first"}, Post: store.Post{Version: 1}})
		})
		scenario(r)
	})
}

func (r round) update(work func(*ledger.Tx)) {
	if err := r.Ledger.Update(context.Background(), work); err != nil {
		r.t.Error(err)
	}
}

func (r round) draw() {
	r.CatchUp(game)
	synctest.Wait()
}

func TestABoardThatMovesWhileItIsSentIsNotLeftInBothChats(t *testing.T) {
	onARound(t, func(r round) {
		move := sync.OnceFunc(func() {
			r.update(func(tx *ledger.Tx) {
				g := tx.Game(game)
				g.Place.Chat = "second"
				tx.Touch(g)
			})
		})
		r.platform.Before = func(context.Context, chattest.Write) error {
			move()
			return nil
		}
		r.draw()
		r.draw()
		r.stop()
		if first, second := len(r.platform.Posts("first")), len(r.platform.Posts("second")); first != 0 || second != 1 {
			r.t.Errorf("%d boards where the game was, and %d where it is", first, second)
		}
	})
}

func TestAStopDoesNotWaitForARetryThatIsFarOff(t *testing.T) {
	onARound(t, func(r round) {
		r.platform.Before = func(context.Context, chattest.Write) error { return &chat.FloodError{RetryAfter: time.Minute} }
		r.draw()
		began := time.Now()
		if r.stop(); time.Since(began) > 0 || len(r.platform.Writes()) != 1 {
			r.t.Errorf("the stop took %v, after %d writes", time.Since(began), len(r.platform.Writes()))
		}
	})
}

func TestWhatIsOwedAnewIsNotSettledWithWhatHadNothingToTell(t *testing.T) {
	onARound(t, func(r round) {
		change := ledger.Job{Kind: ledger.UpdateCard, Place: store.Place{Chat: "first"}}
		if err := r.Store.Update(r.t.Context(), func(tx *store.Tx) error {
			return tx.SetTimer(store.Timer{Kind: store.JobTimer, Subject: change.Key()})
		}); err != nil {
			r.t.Fatal(err)
		}
		var hasNews bool
		var compose delivery.Announcer
		compose = func(tx *ledger.Tx) *delivery.Announcement {
			if hasNews {
				return &delivery.Announcement{Draft: chat.Draft{View: chat.View{Language: "en"}}, To: delivery.To(tx.Chat("first"), "")}
			}
			hasNews = true // as by a commit just after this read
			r.Announce(change, compose)
			return nil
		}
		r.Announce(change, compose)
		r.stop()
		if n := len(r.platform.Posts("first")); n != 1 {
			r.t.Errorf("posted %d times", n)
		}
	})
}
