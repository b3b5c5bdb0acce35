package bot

import (
	"cmp"
	"context"
	"time"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games"
	"chat2048/bot/internal/games/groups"
	"chat2048/bot/internal/games/ledger"
	"chat2048/store"
)

// lookupGap is the pause between requests about a group's members. It leaves most of the platform's rate limit for play.
const lookupGap = time.Second

// membership asks the platform whether a user is in a chat's group.
func (p *platform) membership(ctx context.Context, c *store.Chat, user chat.UserID) (chat.Membership, error) {
	lookup, ok := p.Adapter.(chat.MemberLookup)
	if !ok {
		return chat.MembershipUnknown, nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookupDeadline)
	defer cancel()
	return lookup.Membership(ctx, chat.Chat{ID: c.Address, Server: c.Server}, user)
}

// checkMembers does a job of the kind [ledger.CheckMembers]. A look-up that fails removes nobody, and ends the job.
func (p *platform) checkMembers(ctx context.Context, job ledger.Job) error {
	var in *store.Chat
	var players []store.PlayerID
	err := p.Ledger.View(ctx, func(tx *ledger.Tx) {
		in = tx.Chat(job.Place.Chat)
		if in != nil && tx.IsPending(job) {
			players = groups.ToCheck(tx, in, job)
		}
	})
	for i := 0; err == nil && i < len(players); i++ {
		membership, lookupErr := p.membership(ctx, in, p.UserID(players[i]))
		err = p.Ledger.Update(ctx, func(tx *ledger.Tx) {
			wasIn := !groups.HasLeft(tx, in, players[i])
			games.SetMembership(tx, in, players[i], membership == chat.MembershipIn || membership == chat.MembershipUnknown && wasIn)
		})
		if lookupErr != nil {
			p.bot.log.Warn("could not look up whether a player is in a group", "platform", p.Name, "error", lookupErr)
			break
		}
		if i+1 < len(players) {
			err = cmp.Or(err, backoff.Sleep(ctx, lookupGap))
		}
	}
	if err != nil {
		return err
	}
	return p.Ledger.Update(ctx, func(tx *ledger.Tx) { tx.Complete(job) })
}
