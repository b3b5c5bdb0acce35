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

// fallbackLanguage is shown to everyone whose language has no translation.
const fallbackLanguage = "en"

// setProfile sets the command menu, and the descriptions that an empty chat and the bot's profile show.
func (a *Adapter) setProfile(ctx context.Context, core chat.Core) {
	if commands := core.Commands(); len(commands) > 0 {
		a.setTexts(ctx, "the command menu", "setMyCommands", "commands", menus(commands))
	}
	full, short := core.Description()
	a.setTexts(ctx, "the description", "setMyDescription", "description", full)
	a.setTexts(ctx, "the description", "setMyShortDescription", "short_description", short)
}

// menus returns the command menu of each language, as JSON.
func menus(commands []chat.Command) map[string]string {
	all := map[string]string{}
	for tag := range commands[0].Description {
		var menu []tgbotapi.BotCommand
		for _, c := range commands {
			menu = append(menu, tgbotapi.BotCommand{Command: c.Name, Description: cmp.Or(c.Description[tag], c.Description[fallbackLanguage])})
		}
		all[tag] = toJSON(menu)
	}
	return all
}

// setTexts calls a method once for each language. A refusal is only logged, because the bot works without these texts.
func (a *Adapter) setTexts(ctx context.Context, what, method, field string, texts map[string]string) {
	for _, tag := range slices.Sorted(maps.Keys(texts)) {
		params := tgbotapi.Params{field: texts[tag]}
		params.AddNonEmpty("language_code", languageCode(tag))
		err := a.retryForever("cannot set "+what+" yet").Do(ctx, func(ctx context.Context) error {
			return a.client.call(ctx, method, params, nil)
		})
		if err != nil && ctx.Err() == nil {
			a.log.Error("Telegram refused "+what, "language", tag, "error", err)
		}
	}
}

// languageCode returns Telegram's two-letter code for a language tag, or "" for the fallback language.
func languageCode(tag string) string {
	if tag == fallbackLanguage {
		return ""
	}
	code, _, _ := strings.Cut(tag, "-")
	return code
}
