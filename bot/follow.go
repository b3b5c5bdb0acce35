package bot

import (
	"context"
	"log/slog"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/lanes"
	"chat2048/bot/internal/workers"
	"chat2048/store"
)

// The follower consumes the changes that are committed, whoever made them: a press, a timer or the app.
type follower struct {
	platforms *platforms
	*tools
	workers *workers.Group
	log     *slog.Logger
	checks  *lanes.Lanes[store.GameID, games.Change]
	// ratings has workers of its own, as a player is waiting for each.
	ratings *lanes.Lanes[store.GameID, games.Change]
	par     par
}

func newFollower(ps *platforms, t *tools, w *workers.Group, log *slog.Logger) *follower {
	f := &follower{platforms: ps, tools: t, workers: w, log: log}
	f.checks = lanes.New[store.GameID](w, lanes.Limits{PerLane: 1, Total: 1024, Workers: 1}, f.check)
	f.ratings = lanes.New[store.GameID](w, lanes.Limits{PerLane: 1, Total: 1024, Workers: poolWorkers()}, f.rate)
	return f
}

// An announcement is a change on its way to becoming a message in its chat, in that chat's language.
type announcement struct {
	speaker
	change games.Change
}

// An announcer returns nil if there is nothing to tell after all.
type announcer func(*announcement) *delivery.Announcement

func announcerOf(kind games.ChangeKind) announcer {
	return map[games.ChangeKind]announcer{
		games.DuelEnded:         (*announcement).duelOutcome,
		games.DayEnded:          (*announcement).summary,
		games.ResultShared:      (*announcement).sharedResult,
		games.ChallengeAccepted: (*announcement).challengeAccepted,
		games.ChallengeLapsed:   (*announcement).challengeLapsed,
		games.CardChanged:       (*announcement).card,
		games.FirstWin:          (*announcement).firstWin,
		games.RecordSet:         (*announcement).record,
		games.BotAdded:          (*announcement).greeting,
	}[kind]
}

func (f *follower) follow(c games.Change) {
	switch p := f.platforms.of(c.Place.Chat); {
	case c.Kind == games.PlayerLeft:
		f.workers.Go(func(ctx context.Context) {
			if err := f.games.FinishLeaving(ctx, c.Player); err != nil && ctx.Err() == nil {
				f.log.Warn("a deletion has to wait", "error", err)
			}
		})
	case c.Kind == games.GameRanked:
		f.checks.Push(c.Game, c) // one that finds no room is listed again
	case c.Kind == games.DailyFinished:
		f.ratings.Push(c.Game, c)
	case p == nil:
	case !c.IsOwed():
		p.courier.Redraw(c)
	case c.Kind == games.StreakEnding:
		p.courier.Announce(c, func(tx *games.Tx) *delivery.Announcement { return p.reminder(tx, c.Player) })
	default:
		p.courier.Announce(c, func(tx *games.Tx) *delivery.Announcement {
			in, announce := tx.Chat(c.Place.Chat), announcerOf(c.Kind)
			if in == nil || announce == nil {
				return nil
			}
			return announce(&announcement{p.speakIn(tx, in), c})
		})
	}
}

// post announces a view in the change's place.
func (a *announcement) post(v chat.View) *delivery.Announcement {
	return &delivery.Announcement{Draft: delivery.Draft{View: v}, To: delivery.To(a.in, a.change.Place.Topic), Voice: a.voice}
}
