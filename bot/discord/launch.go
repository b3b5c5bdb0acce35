package discord

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

// Where the Activity cannot run, Discord may accept the launch and report the failure only to the player's client. So the
// Activity is launched only where it is sure to run, and the player gets a sign-in link elsewhere.

// AllServers, in [Options.ActivityIn], stands for every server and every direct message.
const AllServers = "all"

// launchActivity is the type of first answer that opens the Activity. It takes no message.
const launchActivity discordgo.InteractionResponseType = 12

var _ chat.AppLauncher = (*interaction)(nil)

// runsIn reports whether the Activity is set up, and can run in the given server. server is "" for a direct message.
func (ac *activity) runsIn(server string) bool {
	select {
	case <-ac.identified:
	default:
		return false
	}
	setUp := ac.secret != "" && !ac.secretRefused.Load() && ac.app.hasActivities() && !ac.app.lacksRedirect()
	return setUp && (ac.app.isVerified() || slices.Contains(ac.servers, AllServers) || slices.Contains(ac.servers, server))
}

// allowsActivities reports false for threads, forum posts, announcement channels and stages.
func allowsActivities(channel discordgo.ChannelType) bool {
	return slices.Contains([]discordgo.ChannelType{
		discordgo.ChannelTypeGuildText, discordgo.ChannelTypeGuildVoice, discordgo.ChannelTypeDM, discordgo.ChannelTypeGroupDM,
	}, channel)
}

// LaunchApp opens the Activity for the player.
func (i *interaction) LaunchApp(ctx context.Context) error {
	if !i.canLaunch {
		return chat.ErrNoLaunch
	}
	if err := i.lock.Acquire(ctx, 1); err != nil {
		return err
	}
	defer i.lock.Release(1)
	if i.answered {
		return fmt.Errorf("%w: only a first answer can open the Activity", chat.ErrExpired)
	}
	i.adapter.activity.signIns.expect(i.channel)
	_, err := i.answerFirst(ctx, answer{kind: launchActivity}, nil)
	return err
}

// lacks lists the set-up steps that are missing before the Activity can be launched. It returns nil if the operator has
// not begun to set up an Activity.
func (ac *activity) lacks(app application) (missing []string) {
	if ac.url == "" || ac.secret == "" && len(ac.servers) == 0 {
		return nil
	}
	if !app.hasActivities() {
		target := ac.url
		if u, err := url.Parse(target); err == nil {
			target = u.Host + strings.TrimSuffix(u.Path, "/")
		}
		missing = append(missing, "Activities are off: in the developer portal, under Activities, map / to "+target+" and tick Enable Activities")
	}
	if app.lacksRedirect() {
		missing = append(missing, "the application has no OAuth2 redirect, so nobody can sign in to the Activity: "+
			"in the developer portal, under OAuth2, add any redirect, such as https://127.0.0.1")
	}
	if ac.secret == "" {
		missing = append(missing, "discord.activity_in is set, but discord.client_secret is not: copy it from the portal's OAuth2 page")
	}
	if !app.isVerified() && len(ac.servers) == 0 {
		missing = append(missing, "the application is not verified: set discord.activity_in to the servers in which its Activity runs, or to all")
	}
	return missing
}

// CheckApp lists what is still to be done before the Activity opens, if the operator wants an Activity. Sign-in links
// need no set-up.
func (a *Adapter) CheckApp(ctx context.Context) (missing []string, err error) {
	defer a.rest.http.CloseIdleConnections()
	app, err := a.fetchApplication(ctx)
	if err != nil {
		return nil, err
	}
	missing = a.activity.lacks(app)
	if a.activity.secret == "" {
		return missing, nil
	}
	_, err = a.requestToken(ctx, app.ID, url.Values{"grant_type": {"client_credentials"}, "scope": {"identify"}})
	if errors.Is(err, errSecretRefused) {
		return missing, err
	}
	return missing, nil // Any other failure does not mean that the secret is wrong.
}
