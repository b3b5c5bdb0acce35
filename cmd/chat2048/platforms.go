package main

import (
	"net/http"
	"strings"

	"chat2048/bot"
	"chat2048/bot/discord"
	"chat2048/bot/telegram"
	"chat2048/cmd/chat2048/internal/config"
)

// platforms holds an adapter for each platform that has a token, and nil for the others.
type platforms struct {
	telegram *telegram.Adapter
	discord  *discord.Adapter
	// webhooks routes the events of the platforms that deliver them over HTTP.
	webhooks *http.ServeMux
}

// newPlatforms creates the adapters. It makes no network request.
func (a *app) newPlatforms() (platforms, error) {
	p := platforms{webhooks: http.NewServeMux()}
	err := a.cfg.Conflict()
	if err != nil {
		return p, err
	}
	if c := a.cfg.Telegram; c.Token != "" {
		options := telegram.Options{Token: c.Token, APIURL: c.APIURL, WebhookURL: a.cfg.TelegramWebhook(), AppURL: a.cfg.AppURL(), Log: a.log}
		p.telegram, err = telegram.New(options)
		if err != nil {
			return p, err
		}
		if options.WebhookURL != "" {
			p.webhooks.Handle(config.TelegramPath, p.telegram)
		}
	}
	if c := a.cfg.Discord; c.Token != "" {
		options := discord.Options{
			Token: c.Token, APIURL: c.APIURL, Controls: c.Controls, Webhook: c.PublicKey != "", PublicKey: c.PublicKey,
			AppURL: a.cfg.AppURL(), ClientSecret: c.ClientSecret, ActivityIn: strings.Fields(c.ActivityIn), Log: a.log,
		}
		p.discord, err = discord.New(options)
		if err != nil {
			return p, err
		}
		if options.Webhook {
			p.webhooks.Handle(config.DiscordPath, p.discord)
		}
	}
	return p, nil
}

func (p platforms) addTo(b *bot.Bot) {
	if p.telegram != nil {
		b.Add(p.telegram)
	}
	if p.discord != nil {
		b.Add(p.discord)
	}
}
