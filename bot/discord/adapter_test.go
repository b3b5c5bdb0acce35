package discord_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"chat2048/bot/discord"
	"chat2048/bot/internal/chat"
	fake "chat2048/internal/discordtest"
)

func TestNewNamesTheBadSetting(t *testing.T) {
	key := strings.Repeat("ab", 32)
	for words, options := range map[string]discord.Options{
		"discord.token":                     {Token: fake.Token + "\nmore"},
		"bot token":                         {Token: " "},
		"discord.api_url":                   {Token: fake.Token, APIURL: "discord.example"},
		"buttons, reactions or both":        {Token: fake.Token, Controls: "arrows"},
		"discord.public_key must":           {Token: fake.Token, Webhook: true},
		"64 hexadecimal digits":             {Token: fake.Token, Webhook: true, PublicKey: key[2:]},
		"reactions need the gateway":        {Token: fake.Token, Webhook: true, PublicKey: key, Controls: "reactions"},
		`"both", but reactions need the ga`: {Token: fake.Token, Webhook: true, PublicKey: key, Controls: "both"},
	} {
		_, err := discord.New(options)
		mentions(t, err, words)
	}
}

func TestTokenMayHaveItsPrefixAndSpaces(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.options.Token = " Bot " + fake.Token + "\n"
		s.start()
		equal(t, "links", s.adapter.Connections(), []chat.Connection{{Name: "shard 0", Up: true}})
		equal(t, "controls", s.adapter.Traits().Controls, chat.Buttons)
	})
}

func TestPacesKeepToTheLimitsDespiteJitter(t *testing.T) {
	adapter, err := discord.New(discord.Options{Token: fake.Token})
	must(t, err)
	most := func(p chat.Pace, window time.Duration) int {
		return p.Burst + int((window+150*time.Millisecond)/p.Every)
	}
	traits := adapter.Traits()
	if n := max(most(traits.GroupPace, 5*time.Second), most(traits.PrivatePace, 5*time.Second)); n > 5 {
		t.Errorf("%d writes to a channel in 5 s", n)
	}
	if n := most(traits.OverallPace, time.Second) + most(discord.ReactionPace(), time.Second); n > 50 {
		t.Errorf("%d requests in a second", n)
	}
}

func TestRefusedTokenEndsTheRun(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.options.Token = fake.Token + "x"
		s.start()
		mentions(t, <-s.ended, "token")
		equal(t, "requests", len(s.Requests("")), 1)
	})
}

func TestTokenThatIsResetLaterEndsTheRunAndAllRequests(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		m := s.post(lounge, text("a"))
		s.Fail(fake.Fault{Route: "PATCH", Status: http.StatusUnauthorized, Body: `{"code":0,"message":"401: Unauthorized"}`})
		mentions(t, s.edit(m, text("b")), "token")
		mentions(t, <-s.ended, "token")
		mentions(t, s.edit(m, text("c")), "token")
		equal(t, "edits", len(s.Requests("PATCH")), 1)
	})
}

func TestOutageAtStartIsRiddenOut(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Fail(fake.Fault{Times: 1000, Status: http.StatusBadGateway, Body: "<html>"})
		s.start()
		pass(5 * time.Minute)
		equal(t, "links", s.adapter.Connections(), []chat.Connection{{Name: "gateway"}})
		if n := len(s.Requests("")); n > 30 {
			t.Errorf("%d requests in five minutes", n)
		}
		s.Mend()
		pass(time.Minute)
		equal(t, "links", s.adapter.Connections(), []chat.Connection{{Name: "shard 0", Up: true}})
		equal(t, "commands", len(s.Commands()), 1)
	})
}

func TestShutdownWaitsForNothing(t *testing.T) {
	for _, route := range []string{"applications/@me", "gateway/bot", "GET /gateway", "commands", "GET applications/7000/emojis", "POST"} {
		stage(t, func(t *testing.T, s *scene) {
			s.Fail(fake.Fault{Route: route, Hang: true})
			s.start()
			pass(5 * time.Second)
			equal(t, route+" requests", len(s.Requests(route)), 1)
			began := time.Now()
			s.stop()
			must(t, <-s.ended)
			equal(t, "time to stop", time.Since(began), 0)
		})
	}
}

func TestCommandsAreRegisteredInEachLanguage(t *testing.T) {
	play(t, func(t *testing.T, s *scene) {
		option := func(kind int, name string, choices ...any) fake.Command {
			c := fake.Command{Type: kind, Name: name, Description: "Play", Required: kind == 6,
				Descriptions: map[string]string{"es-ES": "Jugar", "pt-BR": "Jogar", "ru": "Играть", "zh-CN": "玩"}}
			for _, value := range choices {
				c.Choices = append(c.Choices, struct{ Value any }{value})
			}
			return c
		}
		sub := option(1, "play")
		sub.Options = []fake.Command{option(6, "user"), option(4, "size", 3.0, 4.0), option(3, "rules", "classic", "5")}
		equal(t, "commands", s.Commands(), []fake.Command{
			{Type: 1, Name: "2048", Description: "2048", Installs: []int{0, 1}, Contexts: []int{0, 1, 2}, Options: []fake.Command{sub}},
		})
	})
}

func TestEntryPointCommandIsKept(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.Activities = true })
		s.start()
		s.restart()
		if commands := s.Commands(); len(commands) != 2 || commands[0].Name != "2048" {
			t.Fatalf("the commands are %+v", commands)
		}
		equal(t, "the entry point", s.Commands()[1], fake.EntryPoint())
	})
}

func TestUserInstallIsOfferedOnlyIfSwitchedOn(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Change(func(s *fake.Settings) { s.Installs = []int{0} })
		s.start()
		equal(t, "contexts", s.Commands()[0].Contexts, []int{0, 1})
		_, links, err := s.adapter.Check(t.Context())
		must(t, err)
		equal(t, "links", len(links), 1)
	})
}

func TestRefusedCommandsAreLoggedAndPlayGoesOn(t *testing.T) {
	stage(t, func(t *testing.T, s *scene) {
		s.Fail(fake.Fault{Route: "PUT", Status: http.StatusBadRequest, Body: `{"code":30034,"message":"Max number of daily creates"}`})
		s.start()
		pass(time.Hour)
		equal(t, "attempts", len(s.Requests("PUT")), 1)
		equal(t, "logged", strings.Contains(s.log.String(), "30034"), true)
		equal(t, "connected", s.Connected(), 1)
	})
}

func TestCheckOverLoopback(t *testing.T) {
	server := fake.OnLoopback(t)
	check := func(o discord.Options) (string, []string, error) {
		return connect(t, server, o).Check(context.Background())
	}

	name, links, err := check(discord.Options{})
	must(t, err)
	equal(t, "name", name, "Tiles")
	equal(t, "links", links, []string{
		"https://discord.com/oauth2/authorize?client_id=7000&scope=bot%20applications.commands&permissions=274878024768&integration_type=0",
		"https://discord.com/oauth2/authorize?client_id=7000&scope=applications.commands&integration_type=1",
	})
	_, links, err = check(discord.Options{Controls: "both"})
	must(t, err)
	equal(t, "asks for Manage Messages", strings.Contains(links[0], "=274878032960&"), true)

	_, _, err = check(discord.Options{Token: fake.Token + "x"})
	mentions(t, err, "token")
	_, _, err = check(discord.Options{Webhook: true, PublicKey: strings.Repeat("ab", 32)})
	mentions(t, err, "discord.public_key is not this application's")
	_, _, err = check(discord.Options{})
	mentions(t, err, "has an Interactions Endpoint URL")
}
