package discordtest

import (
	"crypto/ed25519"
	"encoding/hex"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/bwmarrin/discordgo"
)

// A Command is a registered command, or one of its options.
type Command struct {
	Type         int
	Name         string
	Description  string
	Descriptions map[string]string `json:"description_localizations"`
	Required     bool
	Choices      []struct{ Value any }
	Options      []Command
	Installs     []int `json:"integration_types"`
	Contexts     []int
	Handler      int
}

func (s *Server) routes() map[string]handler {
	const message, hook = "channels/{channel}/messages/{message}", "webhooks/" + AppID + "/{token}"
	return map[string]handler{
		"GET users/@me":     s.currentUser,
		"POST oauth2/token": s.grantToken,
		"GET applications/" + AppID + "/activity-instances/{instance}": s.describeInstance,
		"GET applications/@me":                    s.application,
		"GET guilds/{server}/members/{user}":      s.describeMember,
		"GET gateway/bot":                         s.locateGateway,
		"GET applications/" + AppID + "/commands": s.listCommands,
		"PUT applications/" + AppID + "/commands": s.register,
		"POST applications/" + AppID + "/emojis":  s.addEmoji,
		"GET applications/" + AppID + "/emojis": func(*http.Request, []byte) (int, any) {
			return http.StatusOK, object{"items": slices.Clone(s.emoji)}
		},
		"POST interactions/{id}/{token}/callback": s.callback,
		"POST " + hook:                                    s.throughToken,
		"GET " + hook + "/messages/{message}":             s.throughToken,
		"PATCH " + hook + "/messages/{message}":           s.throughToken,
		"DELETE " + hook + "/messages/{message}":          s.throughToken,
		"POST channels/{channel}/messages":                s.throughChannel,
		"GET " + message:                                  s.throughChannel,
		"POST users/@me/channels":                         s.openDirect,
		"DELETE " + message:                               s.throughChannel,
		"PATCH " + message:                                s.throughChannel,
		"PUT " + message + "/reactions/{emoji}/{user}":    s.changeReaction,
		"DELETE " + message + "/reactions/{emoji}/{user}": s.changeReaction,
	}
}

// PublicKey returns the application's public key, in hexadecimal.
func (s *Server) PublicKey() string { return hex.EncodeToString(s.key[ed25519.SeedSize:]) }

func (s *Server) application(*http.Request, []byte) (int, any) {
	installs := object{}
	for _, kind := range s.settings.Installs {
		installs[strconv.Itoa(kind)] = object{"oauth2_install_params": object{"scopes": []string{"applications.commands"}}}
	}
	flags := 0
	if s.settings.Activities {
		flags = 1 << 17
	}
	redirects := []string{"https://127.0.0.1"}
	if s.settings.NoRedirect {
		redirects = []string{}
	}
	return http.StatusOK, object{
		"redirect_uris": redirects,
		"id":            AppID, "flags": flags, "verify_key": s.PublicKey(), "interactions_endpoint_url": s.settings.EndpointURL, "integration_types_config": installs,
	}
}

func (s *Server) locateGateway(*http.Request, []byte) (int, any) {
	s.renewStarts()
	return http.StatusOK, object{"url": s.socketURL("gateway"), "shards": s.settings.Shards, "session_start_limit": object{
		"total": 1000, "remaining": s.settings.StartsLeft, "max_concurrency": s.settings.MaxConcurrency,
		"reset_after": time.Until(s.settings.StartsReset).Milliseconds() + 1,
	}}
}

func (s *Server) renewStarts() {
	if !time.Now().Before(s.settings.StartsReset) {
		s.settings.StartsLeft, s.settings.StartsReset = 1000, time.Now().Add(24*time.Hour)
	}
}

// Commands returns the registered commands.
func (s *Server) Commands() []Command {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.commands
}

// EntryPoint returns the command that Discord creates for an application with Activities.
func EntryPoint() Command {
	return Command{Type: 4, Name: "launch", Description: "Launch", Descriptions: map[string]string{"ru": "Запуск"}, Handler: 2, Contexts: []int{0}}
}

func (s *Server) listCommands(r *http.Request, _ []byte) (int, any) {
	commands := slices.Clone(s.commands)
	if s.settings.Activities && len(commands) == 0 {
		commands = append(commands, EntryPoint())
	}
	for i := range commands {
		if r.URL.Query().Get("with_localizations") != "true" {
			commands[i].Descriptions = nil
		}
	}
	return http.StatusOK, commands
}

func (s *Server) register(_ *http.Request, body []byte) (int, any) {
	var commands []Command
	if err := json.Unmarshal(body, &commands); err != nil {
		s.t.Errorf("unreadable commands: %v", err)
	}
	for _, c := range commands {
		if size := s.checkCommand(c); size > 8000 {
			s.t.Errorf("/%s has %d characters", c.Name, size)
		}
		for _, kind := range c.Installs {
			if !slices.Contains(s.settings.Installs, kind) {
				s.t.Errorf("/%s asks for the install %d, which is switched off", c.Name, kind)
			}
		}
	}
	if s.settings.Activities && !slices.ContainsFunc(commands, func(c Command) bool { return c.Type == EntryPoint().Type }) {
		return refusal(http.StatusBadRequest, 50240)
	}
	s.commands = commands
	return http.StatusOK, []object{}
}

// checkCommand fails the test if a command breaks one of Discord's limits. It returns the characters that count toward the total.
func (s *Server) checkCommand(c Command) int {
	longest := utf8.RuneCountInString(c.Description)
	for locale, text := range c.Descriptions {
		longest = max(longest, utf8.RuneCountInString(text))
		if !slices.Contains([]string{"es-ES", "es-419", "pt-BR", "ru", "zh-CN"}, locale) {
			s.t.Errorf("%s has the locale %q", c.Name, locale)
		}
	}
	if c.Description == "" || longest > 100 || len(c.Options) > 25 || len(c.Choices) > 25 || c.Name != strings.ToLower(c.Name) {
		s.t.Errorf("the command or option %q breaks a limit", c.Name)
	}
	size := len(c.Name) + longest
	for _, o := range c.Options {
		size += s.checkCommand(o)
	}
	return size
}

// Emoji returns the names of the application's emoji.
func (s *Server) Emoji() (names []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.emoji {
		names = append(names, e.Name)
	}
	return names
}

func (s *Server) addEmoji(_ *http.Request, body []byte) (int, any) {
	var upload struct{ Name, Image string }
	err := json.Unmarshal(body, &upload)
	taken := slices.ContainsFunc(s.emoji, func(e discordgo.Emoji) bool { return e.Name == upload.Name })
	if err != nil || taken || !regexp.MustCompile(`^\w{2,32}$`).MatchString(upload.Name) || !strings.HasPrefix(upload.Image, "data:image/png;base64,") {
		s.t.Errorf("the emoji %q is malformed, or was uploaded before", upload.Name)
		return refusal(http.StatusBadRequest, 50035)
	}
	made := discordgo.Emoji{ID: s.newID(), Name: upload.Name}
	s.emoji = append(s.emoji, made)
	return http.StatusCreated, made
}
