package discord

import (
	"context"
	"encoding/json"
	"net/http"
	"strconv"

	"github.com/bwmarrin/discordgo"

	"chat2048/bot/internal/chat"
)

// rootCommand is the bot's only slash command. Each of the core's commands is a subcommand of it.
const rootCommand = "2048"

// slashCommand adds the two fields that discordgo lacks.
type slashCommand struct {
	*discordgo.ApplicationCommand
	Installs []int `json:"integration_types"`
	Contexts []int `json:"contexts"`
}

// entryPointType is the type of the command that launches an Activity.
const entryPointType = 4

// An entryPoint is the command that launches an Activity. The bot sends it back unchanged, and discordgo's type would lose its handler.
type entryPoint struct {
	ID           string          `json:"id,omitempty"`
	Type         int             `json:"type"`
	Name         string          `json:"name"`
	Description  string          `json:"description"`
	Handler      int             `json:"handler,omitempty"`
	Names        json.RawMessage `json:"name_localizations,omitempty"`
	Descriptions json.RawMessage `json:"description_localizations,omitempty"`
	Permissions  json.RawMessage `json:"default_member_permissions,omitempty"`
	Installs     []int           `json:"integration_types,omitempty"`
	Contexts     []int           `json:"contexts,omitempty"`
	Adult        bool            `json:"nsfw,omitempty"`
}

// register replaces the application's commands. If Discord refuses, the old commands stay in use.
func (a *Adapter) register(ctx context.Context, app application, commands []chat.Command) {
	root := slashCommand{
		// Discord shows only the subcommands' descriptions.
		ApplicationCommand: &discordgo.ApplicationCommand{Type: discordgo.ChatApplicationCommand, Name: rootCommand, Description: rootCommand},
		Contexts:           []int{inServer, inBotDM},
	}
	if app.allows(serverInstall) {
		root.Installs = append(root.Installs, serverInstall)
	}
	if app.allows(userInstall) {
		root.Installs, root.Contexts = append(root.Installs, userInstall), append(root.Contexts, inOtherDM)
	}
	for _, c := range commands {
		sub := newOption(discordgo.ApplicationCommandOptionSubCommand, c.Name, c.Description)
		for _, o := range c.Options {
			sub.Options = append(sub.Options, commandOption(o))
		}
		root.Options = append(root.Options, sub)
	}
	err := a.retryForever("register the commands with Discord").Do(ctx, func(ctx context.Context) error {
		return a.replaceCommands(ctx, app.ID, root)
	})
	if err != nil && ctx.Err() == nil {
		a.log.Error("Discord refused the commands", "err", err)
	}
}

// replaceCommands registers root together with any Entry Point command, because Discord refuses a list that omits the
// Entry Point.
func (a *Adapter) replaceCommands(ctx context.Context, app string, root slashCommand) error {
	endpoint := discordgo.EndpointApplicationGlobalCommands(app)
	var registered []entryPoint
	if err := a.rest.request(ctx, route{}, http.MethodGet, endpoint+"?with_localizations=true", nil, &registered); err != nil {
		return err
	}
	wanted := []any{root}
	for _, command := range registered {
		if command.Type == entryPointType {
			wanted = append(wanted, command)
		}
	}
	return a.rest.request(ctx, route{}, http.MethodPut, endpoint, wanted, nil)
}

func commandOption(o chat.Option) *discordgo.ApplicationCommandOption {
	kinds := [...]discordgo.ApplicationCommandOptionType{
		chat.TextOption:   discordgo.ApplicationCommandOptionString,
		chat.NumberOption: discordgo.ApplicationCommandOptionInteger,
		chat.UserOption:   discordgo.ApplicationCommandOptionUser,
	}
	out := newOption(kinds[o.Kind], o.Name, o.Description)
	out.Required = o.Required
	for _, value := range o.Choices {
		choice := &discordgo.ApplicationCommandOptionChoice{Name: value, Value: value}
		if number, err := strconv.Atoi(value); err == nil && o.Kind == chat.NumberOption {
			choice.Value = number
		}
		out.Choices = append(out.Choices, choice)
	}
	return out
}

func newOption(kind discordgo.ApplicationCommandOptionType, name string, description chat.Translations) *discordgo.ApplicationCommandOption {
	// Discord refuses a plain "es" or "zh". Latin American Spanish falls back to Spain's.
	locales := map[string]discordgo.Locale{
		"es": discordgo.SpanishES, "pt-BR": discordgo.PortugueseBR, "ru": discordgo.Russian, "zh": discordgo.ChineseCN,
	}
	localized := map[discordgo.Locale]string{}
	for language, locale := range locales {
		if text := description[language]; text != "" {
			localized[locale] = text
		}
	}
	return &discordgo.ApplicationCommandOption{Type: kind, Name: name, Description: description["en"], DescriptionLocalizations: localized}
}
