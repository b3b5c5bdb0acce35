package telegram

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	tgbotapi "github.com/go-telegram-bot-api/telegram-bot-api/v5"

	"chat2048/bot/internal/chat"
)

// fallbackLanguage's menu is shown to everyone whose language has none.
const fallbackLanguage = "en"

// registerCommands sets the command menu in each language. Commands work without it.
func (a *Adapter) registerCommands(ctx context.Context, commands []chat.Command) {
	if len(commands) == 0 {
		return
	}
	for _, tag := range slices.Sorted(maps.Keys(commands[0].Description)) {
		menu := newMenu(commands, tag)
		err := a.persistently("cannot set the command menu yet").Do(ctx, func(ctx context.Context) error {
			return a.client.request(ctx, menu)
		})
		if ctx.Err() != nil {
			return
		}
		if err != nil {
			a.log.Error("Telegram refused the command menu", "language", tag, "error", err)
		}
	}
}

func newMenu(commands []chat.Command, tag string) tgbotapi.SetMyCommandsConfig {
	var menu tgbotapi.SetMyCommandsConfig
	if tag != fallbackLanguage {
		menu.LanguageCode, _, _ = strings.Cut(tag, "-") // Telegram takes two letters, and no region
	}
	for _, c := range commands {
		menu.Commands = append(menu.Commands, tgbotapi.BotCommand{
			Command:     c.Name,
			Description: cmp.Or(c.Description[tag], c.Description[fallbackLanguage]),
		})
	}
	return menu
}
