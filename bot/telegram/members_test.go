package telegram_test

import (
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/conversation"
)

func TestMembershipIsWhatTelegramSaysNow(t *testing.T) {
	scenario(t, func(f *fixture) {
		a := f.adapter("")
		want := func(what string, membership chat.Membership, fails bool) {
			f.Helper()
			if got, err := a.Membership(f.Context(), chat.Chat{ID: "-500"}, "12"); got != membership || (err != nil) != fails {
				f.Errorf("%s: got %v, %v", what, got, err)
			}
		}
		for _, c := range []struct {
			status   string
			isMember bool
			want     chat.Membership
		}{
			{"member", false, chat.MembershipIn}, {"kicked", false, chat.MembershipOut}, {"creator", false, chat.MembershipIn},
			{"left", false, chat.MembershipOut}, {"administrator", false, chat.MembershipIn}, {"a new status", false, chat.MembershipUnknown},
			{"restricted", true, chat.MembershipIn}, {"restricted", false, chat.MembershipOut},
		} {
			f.api.SetStatus(bo.ID, c.status, c.isMember)
			want(c.status, c.want, false)
		}
		f.api.Fail("getChatMember", refuse(400, "Bad Request: CHAT_ADMIN_REQUIRED"), badGateway)
		want("when Telegram will not tell", chat.MembershipUnknown, false)
		want("in an outage", chat.MembershipUnknown, true)
	})
}

func TestBannedAdminLosesTheirRightsAtOnce(t *testing.T) {
	scenario(t, func(f *fixture) {
		a, _ := f.start("")
		f.api.SetAdmins(group.Chat, bo.ID)
		for _, want := range []bool{true, false} {
			if got, err := a.IsModerator(f.Context(), chat.Place{Chat: "-500"}, "12"); got != want || err != nil {
				f.Errorf("got %v, %v, want %v", got, err, want)
			}
			f.api.SetAdmins(group.Chat)
			f.api.Ban(group.Chat, ann, bo)
			pass(time.Second)
		}
	})
}

func TestMembersWhoEnterTogetherAreConfirmedTogether(t *testing.T) {
	scenario(t, func(f *fixture) {
		var repaired atomic.Bool
		f.judge(func(e chat.Event) error {
			if e.User.ID == "11" && !repaired.Load() {
				return errDiskFull
			}
			return nil
		})
		f.start("")
		f.api.Enter(group.Chat, ann, bo)
		pass(0)
		if e := f.core.Events(); len(e) != 2 || e[0].ID == e[1].ID || e[1].User.ID != "12" || e[1].Kind != chat.Entered {
			f.Fatalf("got %+v", e)
		}
		pass(10 * time.Second)
		f.wantPending(1)
		repaired.Store(true)
		pass(10 * time.Second)
		f.wantPending(0)
	})
}

func TestComingAndGoingGetsNoAnswer(t *testing.T) {
	withBot(t, "", func(d *driver, w *conversation.World) {
		d.api.Enter(group.Chat, ann, bo)
		d.api.Leave(group.Chat, bo)
		w.Pass(10 * time.Second)
		d.wantPending(0)
		if posted := d.api.Messages(group.Chat); len(posted) > 0 {
			d.Errorf("the bot posted %+v", posted)
		}
	})
}

func TestSupergroupIsNotGreetedAgain(t *testing.T) {
	const supergroup = -1001234567890123
	for _, webhookURL := range []string{"", hookURL} {
		withBot(t, webhookURL, func(d *driver, w *conversation.World) {
			w.During(w.Ann, func() { d.api.AddBot(group.Chat, ann); d.deliver() }).Says("Hello")
			w.Pass(time.Minute)
			d.api.Migrate(group.Chat, supergroup)
			d.api.AnnounceMigration(ann, group.Chat, supergroup)
			d.deliver()
			w.Pass(time.Minute)
			for _, m := range d.api.Messages(supergroup) {
				if strings.Contains(m.Text, "Hello") {
					d.Error("the supergroup was greeted")
				}
			}
		})
	}
}
