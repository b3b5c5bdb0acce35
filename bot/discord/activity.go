package discord

import (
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
	"golang.org/x/time/rate"

	"chat2048/bot/internal/backoff"
	"chat2048/bot/internal/chat"
)

const (
	// launchActivity is the first answer that opens the Activity. It can carry nothing.
	launchActivity discordgo.InteractionResponseType = 12
	// embeddedFlag is set on an application that has Activities enabled.
	embeddedFlag = 1 << 17
	// An instance may not list a player as soon as they have joined it.
	instanceTries = 4
	instanceLag   = 400 * time.Millisecond
)

var errSecretRefused = errors.New("the client secret was refused by Discord: check discord.client_secret")

var (
	_ chat.AppHost     = (*Adapter)(nil)
	_ chat.AppLauncher = (*interaction)(nil)
)

// activity is what signs players in to the app.
type activity struct {
	url, secret string
	// signIns keeps strangers from having the bot's address banned for their requests.
	signIns *rate.Limiter

	// introduced is closed once appID is set.
	introduced chan struct{}
	once       sync.Once
	appID      string
}

func newActivity(address, secret string) *activity {
	return &activity{url: address, secret: strings.TrimSpace(secret), signIns: rate.NewLimiter(10, 30), introduced: make(chan struct{})}
}

func (ac *activity) introduce(appID string) {
	ac.once.Do(func() {
		ac.appID = appID
		close(ac.introduced)
	})
}

// HostsApp reports whether the app has an address, and players can sign in to it.
func (a *Adapter) HostsApp() bool { return a.activity.url != "" && a.activity.secret != "" }

// AppSetup lets Discord's clients frame the app, behind their proxy.
func (a *Adapter) AppSetup(ctx context.Context) chat.AppSetup {
	setup := chat.AppSetup{Framers: []string{"https://discord.com", "https://*.discord.com", "https://discordapp.com", "https://*.discordapp.com"}}
	if id, err := a.appID(ctx); err == nil {
		setup.ClientID, setup.Origin, setup.Invite = id, "https://"+id+".discordsays.com", "https://discord.com/activities/"+id
		setup.Framers = append(setup.Framers, setup.Origin)
	}
	return setup
}

// appID waits for [Adapter.Run] to learn it.
func (a *Adapter) appID(ctx context.Context) (string, error) {
	select {
	case <-a.activity.introduced:
		return a.activity.appID, nil
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// LaunchApp opens the Activity for the player.
func (i *interaction) LaunchApp(ctx context.Context) error {
	if err := i.enter(ctx); err != nil {
		return err
	}
	defer i.leave()
	if i.answered {
		return fmt.Errorf("%w: only a first answer can open the Activity", chat.ErrExpired)
	}
	_, err := i.answerFirst(ctx, answer{kind: launchActivity}, nil)
	return err
}

var instanceShape = regexp.MustCompile(`^[\w-]{1,200}$`)

// Prove exchanges the page's code for the player's token, and finds them in the Activity's instance.
// That alone tells the channel: all that the page was launched with can be forged.
func (a *Adapter) Prove(ctx context.Context, proof string) (chat.Visit, error) {
	fields, err := url.ParseQuery(proof)
	code, instance := fields.Get("code"), fields.Get("instance")
	if err != nil || code == "" || !instanceShape.MatchString(instance) {
		return chat.Visit{}, fmt.Errorf("%w: there is no code or no instance", chat.ErrUnproven)
	}
	app, err := a.appID(ctx)
	if err == nil {
		err = a.activity.signIns.Wait(ctx)
	}
	var visit chat.Visit
	if err == nil {
		visit.Grant, err = a.grant(ctx, app, url.Values{"grant_type": {"authorization_code"}, "code": {code}})
	}
	if err == nil {
		visit.User, err = a.bearerOf(ctx, visit.Grant)
	}
	if err == nil {
		visit.Chat, err = a.placeIn(ctx, app, instance, visit.User.ID)
	}
	if errors.Is(err, errSecretRefused) {
		a.log.Error("nobody can sign in to the Activity", "err", err)
		return chat.Visit{}, chat.ErrUnproven
	}
	if e, ok := errors.AsType[*apiError](err); ok && e.status/100 == 4 && !flooded(err) {
		return chat.Visit{}, fmt.Errorf("%w: Discord answered %d", chat.ErrUnproven, e.status)
	}
	return visit, err
}

// grant returns an access token.
func (a *Adapter) grant(ctx context.Context, app string, form url.Values) (string, error) {
	form.Set("client_id", app)
	form.Set("client_secret", a.activity.secret)
	answer, err := a.rest.do(ctx, request{
		method: http.MethodPost, path: "oauth2/token", bucket: "oauth2", ownToken: a.activity.secret,
		body: body{contentType: "application/x-www-form-urlencoded", data: []byte(form.Encode())},
	})
	if e, ok := errors.AsType[*apiError](err); ok && e.status == http.StatusUnauthorized {
		return "", errSecretRefused
	}
	var granted struct {
		Token string `json:"access_token"`
	}
	if err == nil {
		err = decodeAnswer(answer, &granted)
	}
	if err == nil && granted.Token == "" {
		err = errUnreadableAnswer
	}
	return granted.Token, err
}

func (a *Adapter) bearerOf(ctx context.Context, token string) (chat.User, error) {
	var bearer struct {
		user
		Locale string `json:"locale"`
	}
	answer, err := a.rest.do(ctx, request{method: http.MethodGet, path: "users/@me", ownToken: token, bearer: true})
	if err == nil {
		err = decodeAnswer(answer, &bearer)
	}
	named := bearer.named("")
	named.Locale = bearer.Locale
	return named, err
}

// placeIn returns the channel of an instance, if the player is in it.
func (a *Adapter) placeIn(ctx context.Context, app, instance string, player chat.UserID) (chat.Chat, error) {
	for try := 1; ; try++ {
		var found struct {
			Users    []chat.UserID `json:"users"`
			Location struct {
				Channel string `json:"channel_id"`
				Server  string `json:"guild_id"`
			} `json:"location"`
		}
		path := "applications/" + app + "/activity-instances/" + instance
		answer, err := a.rest.do(ctx, request{method: http.MethodGet, path: path, bucket: "instances"})
		if err == nil {
			err = decodeAnswer(answer, &found)
		}
		e, refused := errors.AsType[*apiError](err)
		switch {
		case err == nil && slices.Contains(found.Users, player) && found.Location.Channel != "":
			// An Activity can run where the bot cannot write. The channel's next interaction will tell.
			return chat.Chat{ID: found.Location.Channel, Server: found.Location.Server, Visiting: true}, nil
		case err != nil && (!refused || e.status != http.StatusNotFound):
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
	app, err := a.introduce(ctx)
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
	if a.activity.secret == "" {
		return append(missing, "discord.client_secret is not set, so boards have no Swipe button: copy it from the portal's OAuth2 page"), nil
	}
	if _, err = a.grant(ctx, app.ID, url.Values{"grant_type": {"client_credentials"}, "scope": {"identify"}}); errors.Is(err, errSecretRefused) {
		return missing, err
	}
	return missing, nil // any other failure says nothing of the secret
}
