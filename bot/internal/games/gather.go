package games

import (
	"context"
	"fmt"

	"chat2048/store"
)

const gatheredNote = "servers gathered"

// GatherServers gives each server the members, the streak and the standings that a store of
// format 1 kept for its channels one by one. It does so once, and play may go on meanwhile.
func (s *Service) GatherServers(ctx context.Context) error {
	const page = 256
	for after := store.ChatID(""); ; {
		var chats []store.Chat
		var done bool
		err := s.View(ctx, func(tx *Tx) {
			if done = tx.Remembers(gatheredNote); !done {
				var err error
				chats, err = tx.db.Chats(after, page)
				tx.check(err)
			}
		})
		if err != nil || done {
			return err
		}
		for _, c := range chats {
			if after = c.ID; groupID(&c) != c.ID {
				if err := s.Update(ctx, func(tx *Tx) { tx.gather(tx.Chat(c.ID)) }); err != nil {
					return err
				}
			}
		}
		if len(chats) < page {
			return s.Update(ctx, func(tx *Tx) { tx.Remember(gatheredNote, forEver()) })
		}
	}
}

func (tx *Tx) gather(channel *store.Chat) {
	if channel == nil {
		return
	}
	server := tx.Group(channel)
	server.Streak = merge(server.Streak, channel.Streak)
	tx.SaveChat(server)
	members, err := tx.db.Members(channel.ID)
	tx.checkRead(err)
	for _, m := range members {
		tx.becomeMember(server.ID, m.Player)
	}
	for day := tx.Today() - standingsKept + 1; day <= tx.Today(); day++ {
		ranks, err := tx.db.Ranks(fmt.Sprintf("daily/%d/chat=%s", day, channel.ID), 0, DeepestRank)
		tx.checkRead(err)
		for _, r := range ranks {
			tx.enterRank(Standings(day, server), r)
		}
	}
}
