package config

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Where each platform's events arrive on webhook.listen.
const (
	TelegramPath = "/telegram"
	DiscordPath  = "/discord"
)

// TelegramWebhook is the URL to which Telegram posts, or "" if the bot polls.
func (c *Config) TelegramWebhook() string {
	if c.Webhook.URL == "" {
		return ""
	}
	return strings.TrimSuffix(c.Webhook.URL, TelegramPath) + TelegramPath
}

// Conflict returns an error if the settings, though each is valid, cannot work together.
func (c *Config) Conflict() error {
	listen, telegram, discord := c.Webhook.Listen != "", c.Webhook.URL != "", c.Discord.PublicKey != ""
	switch {
	case listen && !telegram && !discord:
		return errors.New("webhook.listen is set, but nothing would arrive there: also set webhook.url for Telegram, or discord.public_key for Discord")
	case telegram && !listen:
		return errors.New("webhook.url needs webhook.listen, the address on which to receive the webhook")
	case discord && !listen:
		return errors.New("discord.public_key needs webhook.listen, the address on which to receive interactions; leave the key out to use the gateway")
	case telegram && c.Telegram.Token == "" && !discord:
		return errors.New("webhook.url turns on Telegram's webhook, which needs telegram.token; Discord's endpoint needs discord.public_key")
	case discord && c.Discord.Token == "":
		return errors.New("discord.public_key needs discord.token")
	case discord && c.Discord.Controls != "buttons":
		return fmt.Errorf("discord.controls is %s, but reactions need the gateway, which discord.public_key turns off: use buttons, or leave the key out", c.Discord.Controls)
	case telegram && c.Telegram.Token != "" && c.Telegram.APIURL == realTelegram && !telegramReaches(c.Webhook.URL):
		// Only the real Telegram has this rule. A self-hosted Bot API server posts anywhere.
		return errors.New("webhook.url must be https, on port 443, 80, 88 or 8443: Telegram posts nowhere else")
	case c.App.URL != "" && c.App.Listen == "":
		return errors.New("app.url needs app.listen, the address on which to serve the app")
	case c.App.URL != "" && c.Telegram.Token != "" && c.Telegram.APIURL == realTelegram && !strings.HasPrefix(c.App.URL, "https:"):
		return errors.New("app.url must be https: Telegram refuses a board whose Mini App is anywhere else")
	}
	return nil
}

func telegramReaches(webhook string) bool {
	u, err := url.Parse(webhook)
	return err == nil && u.Scheme == "https" && slices.Contains([]string{"", "443", "80", "88", "8443"}, u.Port())
}

// AppURL is the address of the app's page, or "" if the app is off.
// It ends in a slash, since the page's links are relative and a Mini App must not be redirected.
func (c *Config) AppURL() string {
	if c.App.URL == "" {
		return ""
	}
	return c.App.URL + "/"
}

func parseAppURL(text string) (string, error) {
	address, err := parseURL(text)
	if err != nil {
		return "", err
	}
	u, _ := url.Parse(address) // parseURL has read it
	ip, _ := netip.ParseAddr(u.Hostname())
	if u.Scheme != "https" && !ip.IsLoopback() && !strings.EqualFold(u.Hostname(), "localhost") {
		return "", errors.New("expected an https URL such as https://play.example.org, or an http one on loopback")
	}
	if u.Path != "" && path.Clean(u.Path) != u.Path {
		return "", errors.New("expected a plain path, with no empty or dotted part")
	}
	return address, nil
}
