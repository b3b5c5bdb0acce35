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
	menu := tgbotapi.SetMyCommandsConfig{LanguageCode: languageCode(tag)}
	for _, c := range commands {
		menu.Commands = append(menu.Commands, tgbotapi.BotCommand{
			Command:     c.Name,
			Description: cmp.Or(c.Description[tag], c.Description[fallbackLanguage]),
		})
	}
	return menu
}

// describe sets, in each language, what an empty chat and the bot's profile say about it.
//
// Trap: the library has neither method.
func (a *Adapter) describe(ctx context.Context, core chat.Core) {
	full, short := core.Description()
	for _, d := range []struct {
		method, field string
		texts         chat.Translations
	}{{"setMyDescription", "description", full}, {"setMyShortDescription", "short_description", short}} {
		for _, tag := range slices.Sorted(maps.Keys(d.texts)) {
			params := tgbotapi.Params{d.field: d.texts[tag]}
			params.AddNonEmpty("language_code", languageCode(tag))
			err := a.persistently("cannot set the description yet").Do(ctx, func(ctx context.Context) error {
				return a.client.call(ctx, d.method, params, nil, nil)
			})
			if ctx.Err() != nil {
				return
			}
			if err != nil {
				a.log.Error("Telegram refused the description", "language", tag, "error", err)
			}
		}
	}
}

// languageCode returns the two letters that Telegram takes for a tag, or none for the fallback.
func languageCode(tag string) string {
	if tag == fallbackLanguage {
		return ""
	}
	code, _, _ := strings.Cut(tag, "-")
	return code
}
