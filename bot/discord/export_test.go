package discord

import (
	"context"
	"net"

	"chat2048/bot/internal/chat"
)

// DialWith replaces the way in which the adapter connects, to the API and to the gateway.
func (a *Adapter) DialWith(dial func(ctx context.Context, network, address string) (net.Conn, error)) {
	a.rest.http.DialContext, a.rest.http.Proxy = dial, nil
}

// ReactionPace is the pace of requests about reactions.
func ReactionPace() chat.Pace { return chat.Pace{Every: reactionInterval, Burst: 1} }

// MaxDeferrals bounds the requests that put off an answer.
const MaxDeferrals = maxDeferrals
