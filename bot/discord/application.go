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
	"chat2048/bot/internal/transport"
)

// The ways in which an application is installed.
const (
	serverInstall = 0
	userInstall   = 1
)

// invitePermissions is all that the bot can make use of, but for Manage Messages.
const invitePermissions = discordgo.PermissionViewChannel | discordgo.PermissionSendMessages |
	discordgo.PermissionSendMessagesInThreads | discordgo.PermissionEmbedLinks | discordgo.PermissionAttachFiles |
	discordgo.PermissionReadMessageHistory | discordgo.PermissionAddReactions

// application has the fields that discordgo's type lacks.
type application struct {
	ID        string           `json:"id"`
	PublicKey string           `json:"verify_key"`
	Endpoint  string           `json:"interactions_endpoint_url"`
	Installs  map[int]struct{} `json:"integration_types_config"`
	Flags     int64            `json:"flags"`
	Bot       *discordgo.User  `json:"-"`
}

// allows reports whether a kind of install is switched on in the developer portal.
func (app application) allows(install int) bool {
	_, on := app.Installs[install]
	return on || len(app.Installs) == 0
}

// introduce asks Discord whose token this is.
func (a *Adapter) introduce(ctx context.Context) (application, error) {
	var app application
	err := a.rest.call(ctx, http.MethodGet, discordgo.EndpointApplication("@me"), nil, &app)
	if err == nil {
		app.Bot, err = a.rest.library.User("@me", discordgo.WithContext(ctx))
	}
	if err == nil && (app.ID == "" || app.Bot == nil) {
		err = errUnreadableAnswer
	}
	return app, transport.WithoutURL(err)
}

// checkEndpoint compares the settings with those in the developer portal. An endpoint that is
// not set there yet is no mistake: the portal accepts one only while the bot is serving it.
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
	app, err := a.introduce(ctx)
	if err != nil {
		return "", nil, err
	}
	link := "https://discord.com/oauth2/authorize?client_id=" + app.ID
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
