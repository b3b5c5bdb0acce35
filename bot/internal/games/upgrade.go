package games

import (
	"context"

	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/store"
)

const channelsMergedKey = "servers gathered"

// MergeChannels finishes the upgrade from format 1, which kept members, streaks and standings for each
// channel. It adds them to the channel's server. It does so once, and play may go on meanwhile.
func (s *Service) MergeChannels(ctx context.Context) error {
	const page = 256
	for after := store.ChatID(""); ; {
		var chats []store.Chat
		var done bool
		err := s.View(ctx, func(tx *ledger.Tx) {
			done = tx.Remembers(channelsMergedKey)
			if !done {
				var err error
				chats, err = tx.DB.Chats(after, page)
				tx.Check(err)
			}
		})
		if err != nil || done {
			return err
		}
		for _, c := range chats {
			after = c.ID
			if c.GroupID() == c.ID {
				continue
			}
			if err := s.Update(ctx, func(tx *ledger.Tx) { mergeChannel(tx, tx.Chat(c.ID)) }); err != nil {
				return err
			}
		}
		if len(chats) < page {
			return s.Update(ctx, func(tx *ledger.Tx) { tx.Remember(channelsMergedKey, ledger.Forever()) })
		}
	}
}

func mergeChannel(tx *ledger.Tx, channel *store.Chat) {
	if channel == nil {
		return
	}
	server := tx.Group(channel)
	server.Streak = ranking.MergeStreaks(server.Streak, channel.Streak)
	tx.SaveChat(server)
	members, err := tx.DB.Members(channel.ID)
	tx.CheckRead(err)
	for _, m := range members {
		groups.Join(tx, server.ID, m.Player)
	}
	for day := tx.Today() - ranking.StandingsKept + 1; day <= tx.Today(); day++ {
		ofChannel := ranking.Leaderboard{Period: ranking.PeriodDay, Day: day, Chat: channel.ID}
		for _, r := range ranking.Ranks(tx, ofChannel, 0, ranking.DeepestRank) {
			ranking.Enter(tx, ranking.Standings(day, server), r)
		}
	}
}
