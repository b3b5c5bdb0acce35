package discord_test

import (
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

func TestOnlyAnUnknownMemberIsOut(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		want := func(what string, in fake.Channel, membership chat.Membership, fails bool) {
			t.Helper()
			got, err := s.adapter.Membership(t.Context(), chat.Chat{ID: in.ID, Server: in.Server}, chat.UserID(bo.ID))
			if got != membership || (err != nil) != fails {
				t.Errorf("%s: got %v, %v", what, got, err)
			}
		}
		want("a member", lounge, chat.MembershipIn, false)
		s.SetMember(lounge.Server, bo, false)
		want("just after leaving", lounge, chat.MembershipOut, false)
		want("outside any server", annsDM, chat.MembershipUnknown, false)

		for _, fault := range []fake.Fault{refuse("members", 404, 10004), refuse("members", 403, 50001)} {
			s.Fail(fault)
			want(fault.Body, lounge, chat.MembershipUnknown, false)
		}
		for _, fault := range []fake.Fault{
			refuse("members", 500, 0), refuse("members", 404, 0), {Status: 404, Body: "<html>"},
			{Status: 200, Body: "<html>"}, {Status: 200, Body: "null"}, {Status: 429, Body: `{"retry_after":5}`},
		} {
			fault.Route = "members"
			s.Fail(fault)
			want(fault.Body, lounge, chat.MembershipUnknown, true)
		}

		pass(5 * time.Second)
		s.SetMember(lounge.Server, bo, true)
		want("after coming back", lounge, chat.MembershipIn, false)
	})
}
