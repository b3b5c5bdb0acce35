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
	"sync/atomic"
	"time"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

const (
	// Discord may take a moment to list a player in the Activity's instance, so the look-up is repeated.
	instanceTries = 4
	instanceLag   = 400 * time.Millisecond
)

var errSecretRefused = errors.New("the client secret was refused by Discord: check discord.client_secret")

var _ interface {
	chat.AppHost
	chat.BrowserHost
} = (*Adapter)(nil)

// activity holds what is needed to launch the Activity, and to sign players in to it.
type activity struct {
	url, secret string
	// servers is [Options.ActivityIn].
	servers []string
	signIns *signIns
	// secretRefused is true if Discord refused the client secret at the latest sign-in.
	secretRefused atomic.Bool

	// identified is closed once app is set.
	identified chan struct{}
	once       sync.Once
	app        application
}

func newActivity(o Options) *activity {
	return &activity{url: o.AppURL, secret: strings.TrimSpace(o.ClientSecret), servers: o.ActivityIn, signIns: newSignIns(), identified: make(chan struct{})}
}

func (ac *activity) setApplication(app application) {
	ac.once.Do(func() {
		ac.app = app
		close(ac.identified)
	})
}

// HostsApp reports whether the app has an address. A sign-in link needs nothing else.
func (a *Adapter) HostsApp() bool { return a.activity.url != "" }

// AppURL returns the app's address.
func (a *Adapter) AppURL() string { return a.activity.url }

// AppSetup allows Discord's clients to show the app in a frame. They load it through Discord's proxy.
func (a *Adapter) AppSetup(ctx context.Context) chat.AppSetup {
	setup := chat.AppSetup{Framers: []string{"https://discord.com", "https://*.discord.com", "https://discordapp.com", "https://*.discordapp.com"}}
	setup.FrameParameter, setup.StaysOpen = "frame_id", true
	if id, err := a.appID(ctx); err == nil {
		setup.ClientID, setup.Origin, setup.Invite = id, "https://"+id+".discordsays.com", installLink+id
		setup.Framers = append(setup.Framers, setup.Origin)
		if a.activity.runsIn(AllServers) {
			setup.Invite = "https://discord.com/activities/" + id
		}
	}
	return setup
}

// appID returns the application's id. It waits until [Adapter.Run] has fetched it.
func (a *Adapter) appID(ctx context.Context) (string, error) {
	select {
	case <-a.activity.identified:
		return a.activity.app.ID, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

var instanceShape = regexp.MustCompile(`^[\w-]{1,200}$`)

// Prove exchanges the page's OAuth2 code for the player's token, and checks that the player is in
// the Activity's instance. The channel is taken from the instance, because the parameters that the
// page was launched with can be forged.
func (a *Adapter) Prove(ctx context.Context, proof string) (chat.Visit, error) {
	if a.activity.secret == "" {
		return chat.Visit{}, fmt.Errorf("%w: discord.client_secret is not set", chat.ErrUnproven)
	}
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
		a.activity.secretRefused.Store(errors.Is(err, errSecretRefused))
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
