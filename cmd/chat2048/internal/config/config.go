// Package config reads the settings: defaults, then a YAML file, then the environment.
package config

import (
	"cmp"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/goccy/go-yaml"

	"chat2048/cmd/chat2048/internal/redact"
)

const (
	realTelegram = "https://api.telegram.org"
	realDiscord  = "https://discord.com"
	defaultKeep  = 7
)

// Config holds the settings in force. An empty string means that a setting is off.
type Config struct {
	Telegram struct{ Token, APIURL string }
	Discord  struct{ Token, APIURL, Controls, PublicKey, ClientSecret, ActivityIn string }
	Game     struct{ Style, TimeZone string }
	Store    struct{ Path, URL string }
	Backup   struct {
		Keep int
		Dir  string
	}
	Limits  struct{ Pacing bool }
	Web     struct{ Listen string }
	App     struct{ Listen, URL string }
	Ops     struct{ Listen string }
	Webhook struct{ Listen, URL string }
	Log     struct{ Level, Format string }

	// Warnings describes the input that was ignored.
	Warnings []string
}

// settings binds each key to its field, its default and its syntax.
func (c *Config) settings() []setting {
	return []setting{
		bind("telegram.token", &c.Telegram.Token, "", parseToken).masked(maskWhole),
		bind("telegram.api_url", &c.Telegram.APIURL, realTelegram, parseOrigin),
		bind("discord.token", &c.Discord.Token, "", parseToken).masked(maskWhole),
		bind("discord.api_url", &c.Discord.APIURL, realDiscord, parseOrigin),
		bind("discord.controls", &c.Discord.Controls, "buttons", oneOf("buttons", "reactions", "both")),
		bind("discord.public_key", &c.Discord.PublicKey, "", orOff(parsePublicKey)),
		bind("discord.client_secret", &c.Discord.ClientSecret, "", parseToken).masked(maskWhole),
		bind("discord.activity_in", &c.Discord.ActivityIn, "", orOff(parseServers)),
		bind("game.style", &c.Game.Style, "auto", oneOf("auto", "text", "emoji", "picture", "animated")),
		bind("game.time_zone", &c.Game.TimeZone, "UTC", parseTimeZone),
		bind("store.path", &c.Store.Path, "", parseStoreFile).asPath(),
		bind("store.url", &c.Store.URL, "", orOff(parseDatabase)).masked(redact.Database),
		bind("backup.keep", &c.Backup.Keep, defaultKeep, parseCount),
		bind("backup.dir", &c.Backup.Dir, "", parseText).asPath(),
		bind("limits.pacing", &c.Limits.Pacing, true, parseBool),
		bind("web.listen", &c.Web.Listen, "127.0.0.1:2048", parseAddress),
		bind("app.listen", &c.App.Listen, "", orOff(parseAddress)),
		bind("app.url", &c.App.URL, "", orOff(parseAppURL)),
		bind("ops.listen", &c.Ops.Listen, "", orOff(parseAddress)),
		bind("webhook.listen", &c.Webhook.Listen, "", orOff(parseAddress)),
		bind("webhook.url", &c.Webhook.URL, "", orOff(parseURL)),
		bind("log.level", &c.Log.Level, "info", oneOf("debug", "info", "warn", "error")),
		bind("log.format", &c.Log.Format, "text", oneOf("text", "json")),
	}
}

func maskWhole(string) string { return redact.Mask }

// HasToken reports whether there is a platform to serve.
func (c *Config) HasToken() bool { return c.Telegram.Token != "" || c.Discord.Token != "" }

// TimeZone returns the zone whose midnight starts the game's day.
func (c *Config) TimeZone() *time.Location {
	zone, _ := time.LoadLocation(c.Game.TimeZone) // parseTimeZone has loaded it
	return zone
}

// BackupDir is where the daily backups go.
func (c *Config) BackupDir() string { return cmp.Or(c.Backup.Dir, c.Store.Path+".backups") }

// CopyDays is how many days a copy of the store is kept. Copies expire even if no daily backups are made.
func (c *Config) CopyDays() int { return cmp.Or(c.Backup.Keep, defaultKeep) }

// Secrets lists what must never be printed.
func (c *Config) Secrets() []string {
	_, telegramKey, _ := strings.Cut(c.Telegram.Token, ":")
	return append(redact.Passwords(c.Store.URL), c.Telegram.Token, telegramKey, c.Discord.Token, c.Discord.ClientSecret)
}

// Print writes the settings as YAML, with the secrets masked.
func (c *Config) Print(w io.Writer) error {
	var text strings.Builder
	var current string
	for _, s := range c.settings() {
		section, name, _ := strings.Cut(s.key, ".")
		if section != current {
			current = section
			fmt.Fprintf(&text, "%s:\n", section)
		}
		value, err := yaml.Marshal(s.shown())
		if err != nil {
			return err
		}
		fmt.Fprintf(&text, "  %s: %s", name, value)
	}
	_, err := io.WriteString(w, text.String())
	return err
}
