package discord_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/discord"
	"chat2048/bot/internal/conversation"
	fake "chat2048/internal/discordtest"
)

const appURL = "https://play.example/"

func TestSwipeLaunchesOnlyWhereTheActivityIsSureToRun(t *testing.T) {
	ofType := func(kind discordgo.ChannelType) fake.Channel {
		c := lounge
		c.Type = kind
		return c
	}
	verified, unverified := fake.Settings{Activities: true, Verified: true}, fake.Settings{Activities: true}
	for name, c := range map[string]struct {
		portal   fake.Settings
		noSecret bool
		servers  []string
		in       fake.Channel
		fault    fake.Fault
		launches bool
	}{
		"only an address":            {noSecret: true, in: lounge},
		"verified":                   {portal: verified, in: lounge, launches: true},
		"a voice channel":            {portal: verified, in: ofType(discordgo.ChannelTypeGuildVoice), launches: true},
		"a direct message":           {portal: verified, in: annsDM, launches: true},
		"a thread or forum post":     {portal: verified, in: ofType(discordgo.ChannelTypeGuildPublicThread)},
		"a private thread":           {portal: verified, in: ofType(discordgo.ChannelTypeGuildPrivateThread)},
		"an announcement channel":    {portal: verified, in: ofType(discordgo.ChannelTypeGuildNews)},
		"no client secret":           {portal: verified, noSecret: true, in: lounge},
		"Activities are off":         {portal: fake.Settings{Verified: true}, in: lounge},
		"no redirect":                {portal: fake.Settings{Activities: true, Verified: true, NoRedirect: true}, in: lounge},
		"not verified":               {portal: unverified, in: lounge},
		"a named server":             {portal: unverified, servers: []string{"9", lounge.Server}, in: lounge, launches: true},
		"another server":             {portal: unverified, servers: []string{lounge.Server}, in: abroad},
		"a server's name is no DM's": {portal: unverified, servers: []string{lounge.Server}, in: annsDM},
		"all servers":                {portal: unverified, servers: []string{discord.AllServers}, in: annsDM, launches: true},
		"a refused launch":           {portal: verified, in: lounge, fault: fake.Fault{Status: http.StatusBadRequest, Body: `{"code":50234}`}},
		"a forbidden launch":         {portal: verified, in: lounge, fault: fake.Fault{Status: http.StatusForbidden, Body: `{"code":50013}`}},
		"an outage":                  {portal: verified, in: lounge, fault: fake.Fault{Status: http.StatusBadGateway}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				options := discord.Options{AppURL: appURL, ActivityIn: c.servers}
				if !c.noSecret {
					options.ClientSecret = fake.ClientSecret
				}
				d := newDriver(t, options)
				d.Change(func(set *fake.Settings) {
					set.Activities, set.Verified, set.NoRedirect = c.portal.Activities, c.portal.Verified, c.portal.NoRedirect
				})
				conversation.New(t, d)
				command := d.Command(ann, c.in, "play")
				pass(5 * time.Second)
				board := command.Messages()[0]
				buttons := slices.Concat(board.Rows...)
				swipe := buttons[slices.IndexFunc(buttons, func(b fake.Button) bool { return strings.HasPrefix(b.Label, "Swipe") })]
				if c.fault.Status != 0 {
					c.fault.Route = "callback"
					d.Fail(c.fault)
				}
				press := d.Server.Press(ann, board, swipe.CustomID)
				pass(5 * time.Second)

				answers := press.Messages()
				if equal(t, "launched", press.Answer() == 12, c.launches); c.launches {
					equal(t, "messages", len(answers), 0)
					return
				}
				if len(answers) != 1 || !answers[0].Ephemeral {
					t.Fatalf("want one private answer, got %+v", answers)
				}
				link := answers[0].Rows[0][0]
				if link.Label != "Open in browser" || link.Style != int(discordgo.LinkButton) || !strings.HasPrefix(link.URL, appURL+"#") {
					t.Errorf("the button is %+v", link)
				}
			})
		})
	}
}

func TestOnlyAnActivityThatIsWantedCanLackAnything(t *testing.T) {
	for name, c := range map[string]struct {
		options discord.Options
		portal  fake.Settings
		lacks   []string
	}{
		"only an address": {portal: fake.Settings{NoRedirect: true}},
		"verified":        {options: discord.Options{ClientSecret: fake.ClientSecret}, portal: fake.Settings{Activities: true, Verified: true}},
		"only a secret": {
			options: discord.Options{ClientSecret: fake.ClientSecret}, portal: fake.Settings{NoRedirect: true},
			lacks: []string{"map / to play.example ", "no OAuth2 redirect", "set discord.activity_in"},
		},
		"no secret": {options: discord.Options{ActivityIn: []string{"1"}}, portal: fake.Settings{Activities: true}, lacks: []string{"discord.client_secret"}},
	} {
		t.Run(name, func(t *testing.T) {
			stage(t, func(t *testing.T, s *scene) {
				s.options.AppURL, s.options.ClientSecret, s.options.ActivityIn = appURL, c.options.ClientSecret, c.options.ActivityIn
				s.Change(func(set *fake.Settings) {
					set.Activities, set.Verified, set.NoRedirect = c.portal.Activities, c.portal.Verified, c.portal.NoRedirect
				})
				s.start()
				missing, err := s.adapter.CheckApp(t.Context())
				if warnings := strings.Count(s.log.String(), "WARN"); err != nil || len(missing) != len(c.lacks) || warnings != len(c.lacks) {
					t.Fatalf("got %q and %d warnings: %v", missing, warnings, err)
				}
				for i, want := range c.lacks {
					if !strings.Contains(missing[i], want) {
						t.Errorf("%q is not in %q", want, missing[i])
					}
				}
			})
		})
	}
}
