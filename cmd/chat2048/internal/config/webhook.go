package config

import (
	"errors"
	"fmt"
	"net/url"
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

// Conflict explains why the bot cannot serve with these settings, each of which is valid alone.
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
		// A Bot API server of one's own has no such rule.
		return errors.New("webhook.url must be https, on port 443, 80, 88 or 8443: Telegram posts nowhere else")
	}
	return c.appConflict()
}

func telegramReaches(webhook string) bool {
	u, err := url.Parse(webhook)
	return err == nil && u.Scheme == "https" && slices.Contains([]string{"", "443", "80", "88", "8443"}, u.Port())
}
