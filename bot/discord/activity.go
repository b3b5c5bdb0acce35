package discord

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

const (
	// launchActivity is the type of first answer that opens the Activity. It takes no message.
	launchActivity discordgo.InteractionResponseType = 12
	// embeddedFlag is set on an application that has Activities enabled.
	embeddedFlag = 1 << 17
	// Discord may take a moment to list a player in the Activity's instance, so the look-up is repeated.
	instanceTries = 4
	instanceLag   = 400 * time.Millisecond
)

var errSecretRefused = errors.New("the client secret was refused by Discord: check discord.client_secret")

var (
	_ chat.AppHost     = (*Adapter)(nil)
	_ chat.AppLauncher = (*interaction)(nil)
)

// activity holds what is needed to sign players in to the Activity.
type activity struct {
	url, secret string
	signIns     *signIns

	// identified is closed once appID is set.
	identified chan struct{}
	once       sync.Once
	appID      string
}

func newActivity(address, secret string) *activity {
	return &activity{url: address, secret: strings.TrimSpace(secret), signIns: newSignIns(), identified: make(chan struct{})}
}

func (ac *activity) setAppID(appID string) {
	ac.once.Do(func() {
		ac.appID = appID
		close(ac.identified)
	})
}

// HostsApp reports whether the app has an address, and the client secret that signs players in is set.
func (a *Adapter) HostsApp() bool { return a.activity.url != "" && a.activity.secret != "" }

// AppSetup allows Discord's clients to show the app in a frame. They load it through Discord's proxy.
func (a *Adapter) AppSetup(ctx context.Context) chat.AppSetup {
	setup := chat.AppSetup{Framers: []string{"https://discord.com", "https://*.discord.com", "https://discordapp.com", "https://*.discordapp.com"}}
	setup.FrameParameter = "frame_id"
	if id, err := a.appID(ctx); err == nil {
		setup.ClientID, setup.Origin, setup.Invite = id, "https://"+id+".discordsays.com", "https://discord.com/activities/"+id
		setup.Framers = append(setup.Framers, setup.Origin)
	}
	return setup
}

// appID returns the application's id. It waits until [Adapter.Run] has fetched it.
func (a *Adapter) appID(ctx context.Context) (string, error) {
	select {
	case <-a.activity.identified:
		return a.activity.appID, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// LaunchApp opens the Activity for the player.
func (i *interaction) LaunchApp(ctx context.Context) error {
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

var instanceShape = regexp.MustCompile(`^[\w-]{1,200}$`)

// Prove exchanges the page's OAuth2 code for the player's token, and checks that the player is in
// the Activity's instance. The channel is taken from the instance, because the parameters that the
// page was launched with can be forged.
func (a *Adapter) Prove(ctx context.Context, proof string) (chat.Visit, error) {
	fields, err := url.ParseQuery(proof)
	code, instance := fields.Get("code"), fields.Get("instance")
	if err != nil || code == "" || !instanceShape.MatchString(instance) {
		return chat.Visit{}, fmt.Errorf("%w: there is no code or no instance", chat.ErrUnproven)
	}
	app, err := a.appID(ctx)
	if err == nil {
		err = a.activity.signIns.wait(ctx, instance)
	}
	var visit chat.Visit
	if err == nil {
		visit.Grant, err = a.requestToken(ctx, app, url.Values{"grant_type": {"authorization_code"}, "code": {code}})
	}
	if err == nil {
		visit.User, err = a.userOfToken(ctx, visit.Grant)
	}
	if err == nil {
		visit.Chat, err = a.instanceChat(ctx, app, instance, visit.User.ID)
	}
	if errors.Is(err, errSecretRefused) {
		a.log.Error("nobody can sign in to the Activity", "err", err)
		return chat.Visit{}, chat.ErrUnproven
	}
	if apiErrorIn(err).status/100 == 4 && !isRateLimited(err) {
		return chat.Visit{}, fmt.Errorf("%w: Discord answered %d", chat.ErrUnproven, apiErrorIn(err).status)
	}
	return visit, err
}

// requestToken asks Discord's OAuth2 endpoint for an access token.
func (a *Adapter) requestToken(ctx context.Context, app string, form url.Values) (string, error) {
	form.Set("client_id", app)
	form.Set("client_secret", a.activity.secret)
	var granted struct {
		Token string `json:"access_token"`
	}
	err := a.rest.call(ctx, route{bucket: "oauth2", ownToken: a.activity.secret}, func(s *discordgo.Session) error {
		return requestRaw(s, http.MethodPost, discordgo.EndpointOAuth2+"token", "application/x-www-form-urlencoded", []byte(form.Encode()), &granted)
	})
	if apiErrorIn(err).status == http.StatusUnauthorized {
		return "", errSecretRefused
	}
	if err == nil && granted.Token == "" {
		err = errUnreadableAnswer
	}
	return granted.Token, err
}

// userOfToken returns the player to whom an access token belongs.
func (a *Adapter) userOfToken(ctx context.Context, token string) (chat.User, error) {
	u, err := fetch(ctx, a.rest, route{ownToken: token}, func(s *discordgo.Session) (*discordgo.User, error) {
		s.Token = "Bearer " + token
		return s.User("@me")
	})
	return chat.User{ID: chat.UserID(u.ID), Name: cmp.Or(u.GlobalName, u.Username), Locale: u.Locale, Bot: u.Bot}, err
}

// instanceChat returns the channel in which an instance of the Activity runs, if the player is in that instance.
func (a *Adapter) instanceChat(ctx context.Context, app, instance string, player chat.UserID) (chat.Chat, error) {
	for try := 1; ; try++ {
		var found struct {
			Users    []chat.UserID `json:"users"`
			Location struct {
				Channel string `json:"channel_id"`
				Server  string `json:"guild_id"`
			} `json:"location"`
		}
		endpoint := discordgo.EndpointApplication(app) + "/activity-instances/" + instance
		err := a.rest.request(ctx, route{bucket: "instances"}, http.MethodGet, endpoint, nil, &found)
		switch {
		case err == nil && slices.Contains(found.Users, player) && found.Location.Channel != "":
			// An Activity can run in a channel where the bot cannot write, so assume that until an interaction says otherwise.
			return chat.Chat{ID: found.Location.Channel, Server: found.Location.Server, Visiting: true}, nil
		case err != nil && apiErrorIn(err).status != http.StatusNotFound:
			return chat.Chat{}, err
		case try == instanceTries:
			return chat.Chat{}, fmt.Errorf("%w: they are not in the instance", chat.ErrUnproven)
		}
		if err := backoff.Sleep(ctx, instanceLag); err != nil {
			return chat.Chat{}, err
		}
	}
}

// CheckApp lists what is still to be done before the app opens on Discord.
func (a *Adapter) CheckApp(ctx context.Context) (missing []string, err error) {
	defer a.rest.http.CloseIdleConnections()
	app, err := a.identify(ctx)
	if err != nil {
		return nil, err
	}
	if app.Flags&embeddedFlag == 0 {
		target := a.activity.url
		if u, err := url.Parse(target); err == nil {
			target = u.Host + strings.TrimSuffix(u.Path, "/")
		}
		missing = append(missing, "Activities are off: in the developer portal, under Activities, map / to "+target+" and tick Enable Activities")
	}
	if len(app.Redirects) == 0 {
		missing = append(missing, "the application has no OAuth2 redirect, so nobody can sign in to the Activity: "+
			"in the developer portal, under OAuth2, add any redirect, such as https://127.0.0.1")
	}
	if a.activity.secret == "" {
		return append(missing, "discord.client_secret is not set, so boards have no Swipe button: copy it from the portal's OAuth2 page"), nil
	}
	_, err = a.requestToken(ctx, app.ID, url.Values{"grant_type": {"client_credentials"}, "scope": {"identify"}})
	if errors.Is(err, errSecretRefused) {
		return missing, err
	}
	return missing, nil // Any other failure does not mean that the secret is wrong.
}
