package discord

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

// The ways in which an application is installed.
const (
	serverInstall = 0
	userInstall   = 1
)

// embeddedFlag is set on an application that has Activities enabled.
const embeddedFlag = 1 << 17

// installLink plus an application's id is the link that adds the application to a server or an account.
const installLink = "https://discord.com/oauth2/authorize?client_id="

// invitePermissions lists every permission that the bot uses, except Manage Messages, which only reactions need.
const invitePermissions = discordgo.PermissionViewChannel | discordgo.PermissionSendMessages |
	discordgo.PermissionSendMessagesInThreads | discordgo.PermissionEmbedLinks | discordgo.PermissionAttachFiles |
	discordgo.PermissionReadMessageHistory | discordgo.PermissionAddReactions

// An application describes the bot's application. discordgo's type lacks most of these fields.
type application struct {
	ID        string           `json:"id"`
	PublicKey string           `json:"verify_key"`
	Endpoint  string           `json:"interactions_endpoint_url"`
	Installs  map[int]struct{} `json:"integration_types_config"`
	Flags     int64            `json:"flags"`
	Redirects []string         `json:"redirect_uris"`
	Bot       discordgo.User   `json:"-"`
}

// allows reports whether a kind of install is switched on in the developer portal. If Discord lists none, all are.
func (app application) allows(install int) bool {
	_, on := app.Installs[install]
	return on || len(app.Installs) == 0
}

func (app application) hasActivities() bool { return app.Flags&embeddedFlag != 0 }

// lacksRedirect reports whether the application is known to have no OAuth2 redirect. Discord may leave the list out.
func (app application) lacksRedirect() bool { return app.Redirects != nil && len(app.Redirects) == 0 }

func (app application) isVerified() bool {
	return (app.Bot.PublicFlags|discordgo.UserFlags(app.Bot.Flags))&discordgo.UserFlagVerifiedBot != 0
}

// fetchApplication fetches the application and the bot user that the token belongs to.
func (a *Adapter) fetchApplication(ctx context.Context) (app application, err error) {
	err = a.rest.request(ctx, route{}, http.MethodGet, discordgo.EndpointApplication("@me"), nil, &app)
	if err != nil {
		return app, err
	}
	if app.ID == "" {
		return app, errUnreadableAnswer
	}
	app.Bot, err = fetch(ctx, a.rest, route{}, func(s *discordgo.Session) (*discordgo.User, error) { return s.User("@me") })
	return app, err
}

// checkEndpoint compares the bot's settings with those in the developer portal. If the portal has no
// endpoint URL yet, that is only a warning: the portal accepts a URL only while the bot is serving it.
func (a *Adapter) checkEndpoint(app application) error {
	switch {
	case a.publicKey == nil && app.Endpoint != "":
		return errors.New("the application has an Interactions Endpoint URL, so the gateway gets no commands or presses: " +
			"clear it in the developer portal, or set webhook.listen and discord.public_key")
	case a.publicKey != nil && app.PublicKey != "" && !strings.EqualFold(app.PublicKey, hex.EncodeToString(a.publicKey)):
		return fmt.Errorf("discord.public_key is not this application's, which is %s", app.PublicKey)
	case a.publicKey != nil && app.Endpoint == "":
		a.log.Warn("Discord sends nothing here until the Interactions Endpoint URL is set in the developer portal")
	}
	return nil
}

// Check verifies the token, and the way in which interactions are delivered. It returns the
// bot's name, and the links that add it to a server and to a user's account.
func (a *Adapter) Check(ctx context.Context) (name string, inviteLinks []string, err error) {
	defer a.rest.http.CloseIdleConnections()
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	app, err := a.fetchApplication(ctx)
	if err != nil {
		return "", nil, err
	}
	link := installLink + app.ID
	if app.allows(serverInstall) {
		permissions := int64(invitePermissions)
		if a.controls == chat.Reactions || a.controls == chat.Both {
			permissions |= discordgo.PermissionManageMessages
		}
		inviteLinks = append(inviteLinks,
			fmt.Sprintf("%s&scope=bot%%20applications.commands&permissions=%d&integration_type=%d", link, permissions, serverInstall))
	}
	if app.allows(userInstall) {
		inviteLinks = append(inviteLinks, fmt.Sprintf("%s&scope=applications.commands&integration_type=%d", link, userInstall))
	}
	return app.Bot.Username, inviteLinks, a.checkEndpoint(app)
}
