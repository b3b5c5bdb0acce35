package discordtest

import (
	"net/http"
	"net/url"
	"strings"
)

const (
	// ClientSecret is the application's OAuth2 client secret.
	ClientSecret = "client-secret-0123456789"
	// AccessSecret begins each player's access token.
	AccessSecret = "access-secret-"
)

// activities holds the state of the Activity's sign-ins.
type activities struct {
	// codes holds the OAuth2 codes that have not been exchanged yet, and tokens the access tokens that were given for codes.
	codes, tokens map[string]User
	// joined lists the users of each channel's instance.
	joined map[string][]string
}

// Authorize returns the code that a user's client would give the Activity. It works once.
func (s *Server) Authorize(who User) (code string) {
	defer s.lock()()
	code = "code-" + s.newID()
	s.activities.codes[code] = who
	return code
}

// Join puts a user into a channel's instance of the Activity, and returns its id.
func (s *Server) Join(who User, in Channel) (instance string) {
	defer s.lock()()
	s.channels[in.ID] = in
	s.activities.joined[in.ID] = append(s.activities.joined[in.ID], who.ID)
	return "i-" + in.ID
}

func (s *Server) grantToken(r *http.Request, body []byte) (int, any) {
	form, _ := url.ParseQuery(string(body))
	if r.Header.Get("Authorization") != "" || r.Header.Get("Content-Type") != "application/x-www-form-urlencoded" {
		s.t.Error("a request for a token is a form, without the bot's own token")
	}
	who, known := s.activities.codes[form.Get("code")]
	switch {
	case form.Get("client_id") != AppID || form.Get("client_secret") != ClientSecret:
		return http.StatusUnauthorized, object{"error": "invalid_client"}
	case form.Get("grant_type") != "client_credentials" && (form.Get("grant_type") != "authorization_code" || !known):
		return http.StatusBadRequest, object{"error": "invalid_grant"}
	}
	delete(s.activities.codes, form.Get("code"))
	token := AccessSecret + s.newID()
	s.activities.tokens[token] = who
	return http.StatusOK, object{"access_token": token, "token_type": "Bearer", "expires_in": 604800, "scope": "identify"}
}

func (s *Server) currentUser(r *http.Request, _ []byte) (int, any) {
	token, isPlayer := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	if !isPlayer {
		bot := object{"id": BotID, "username": "Tiles", "bot": true}
		if s.settings.Verified {
			bot["public_flags"] = 1 << 16
		}
		return http.StatusOK, bot
	}
	who, known := s.activities.tokens[token]
	if !known {
		return refusal(http.StatusUnauthorized, 0)
	}
	described := who.wire()
	described["locale"] = who.Locale
	return http.StatusOK, described
}

func (s *Server) describeInstance(r *http.Request, _ []byte) (int, any) {
	channel := strings.TrimPrefix(r.PathValue("instance"), "i-")
	users := s.activities.joined[channel]
	if users == nil {
		return refusal(http.StatusNotFound, 0)
	}
	location := object{"kind": "pc", "channel_id": channel}
	if server := s.channels[channel].Server; server != "" {
		location["kind"], location["guild_id"] = "gc", server
	}
	return http.StatusOK, object{"instance_id": r.PathValue("instance"), "users": users, "location": location}
}

// needsNoBotToken reports whether a request has other credentials than the bot's token. Its handler checks those.
func needsNoBotToken(r *http.Request) bool {
	asPlayer := strings.HasSuffix(r.URL.Path, "/users/@me") && strings.HasPrefix(r.Header.Get("Authorization"), "Bearer ")
	return r.PathValue("token") != "" || strings.HasSuffix(r.URL.Path, "/oauth2/token") || asPlayer
}
