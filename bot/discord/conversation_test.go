package discord_test

import (
	"context"
	"log/slog"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/discord"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/conversation"
	"chat2048/engine"
	fake "chat2048/internal/discordtest"
)

func TestConversationOverTheGateway(t *testing.T) {
	conversation.Run(t, func(t *testing.T) conversation.Driver { return newDriver(t, discord.Options{}) })
}

func TestConversationOverHTTP(t *testing.T) {
	conversation.Run(t, func(t *testing.T) conversation.Driver { return newDriver(t, discord.Options{Webhook: true}) })
}

// A driver is a [conversation.Driver] for the stand-in.
type driver struct {
	*fake.Server
	t       *testing.T
	options discord.Options
	log     *slog.Logger
	group   fake.Channel
	// asked holds every command and press.
	asked []*fake.Interaction
}

func newDriver(t *testing.T, options discord.Options) *driver {
	d := &driver{Server: fake.InMemory(t), t: t, options: options, group: lounge}
	d.log, _ = newLog(t)
	d.options.Log = d.log
	t.Cleanup(func() {
		for _, in := range d.asked {
			if in.Answer() == 0 || slices.ContainsFunc(in.Messages(), func(m fake.Message) bool { return m.Loading }) {
				t.Errorf("never answered: %s", in.Body)
			}
		}
	})
	return d
}

func (d *driver) Platform() chat.Platform { return cheapArt{connect(d.t, d.Server, d.options)} }

// cheapArt is an adapter that uploads one real tile picture, and a placeholder for the others. Drawing all 18 in every test is slow.
type cheapArt struct{ *discord.Adapter }

func (a cheapArt) Run(ctx context.Context, core chat.Core) error {
	return a.Adapter.Run(ctx, cheapArtCore{core})
}

type cheapArtCore struct{ chat.Core }

func (c cheapArtCore) TileArt(t engine.Tile) []byte {
	if t == 1 {
		return c.Core.TileArt(t)
	}
	return []byte{byte(t)}
}

func userOf(who conversation.Person) fake.User {
	u := fake.User{ID: strconv.Itoa(who.ID), Name: who.Name}
	if who.Moderator {
		u.Permissions = discordgo.PermissionManageServer
	}
	return u
}

func (d *driver) channel(who conversation.Person, in conversation.Room) fake.Channel {
	if in == conversation.Private {
		return fake.Channel{ID: "direct" + userOf(who).ID} // as the stand-in names one that the bot opens
	}
	return d.group
}

// Type gives each option as the bot has registered it.
func (d *driver) Type(who conversation.Person, in conversation.Room, c conversation.Command) {
	registered := func(among []fake.Command, name string) fake.Command {
		i := slices.IndexFunc(among, func(c fake.Command) bool { return c.Name == name })
		if i < 0 {
			d.t.Fatalf("/2048 %s: %s is not registered", c.Name, name)
		}
		return among[i]
	}
	declared := registered(registered(d.Commands(), "2048").Options, c.Name).Options
	var options []fake.Option
	for _, o := range c.Options {
		option := fake.Option{Name: o.Name, Value: o.Value}
		if registered(declared, o.Name).Type == int(discordgo.ApplicationCommandOptionInteger) {
			option.Value, _ = strconv.Atoi(o.Value)
		}
		options = append(options, option)
	}
	if c.Target != nil {
		options = append(options, fake.Option{Name: registered(declared, "user").Name, Value: userOf(*c.Target)})
	}
	d.asked = append(d.asked, d.Command(userOf(who), d.channel(who, in), c.Name, options...))
}

func (d *driver) Press(who conversation.Person, m conversation.Message, b conversation.Button) {
	d.asked = append(d.asked, d.Server.Press(userOf(who), d.Message(m.ID), b.Data))
}

var markup = regexp.MustCompile("\\\\(.)|\\*\\*|```")

func (d *driver) Messages(who conversation.Person, in conversation.Room) (seen []conversation.Message) {
	for _, m := range d.Server.Messages(d.channel(who, in).ID) {
		if m.Ephemeral && m.Asker != userOf(who).ID {
			continue
		}
		shown := conversation.Message{ID: m.ID, Room: in, Text: strings.TrimSpace(markup.ReplaceAllString(m.Content+m.Embed, "$1"))}
		shown.Text = strings.NewReplacer("<@1>", "Ann", "<@2>", "Bo", "<@3>", "Cy").Replace(shown.Text)
		for _, f := range m.Files {
			shown.File = f.Data
		}
		for _, b := range slices.Concat(m.Rows...) {
			shown.Buttons = append(shown.Buttons, conversation.Button{Label: b.Emoji.Name + b.Label, Data: b.CustomID, URL: b.URL})
		}
		seen = append(seen, shown)
	}
	return seen
}

// Toasts has none, since a notice on Discord is a message.
func (d *driver) Toasts(conversation.Person) []string { return nil }
