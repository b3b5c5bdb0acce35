package web

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/width"

	"chat2048/bot/internal/chat"
)

const commandPrefix = "/"

// mentionPattern matches "@player2", and also "@Player 2" and "@2".
var mentionPattern = regexp.MustCompile(`(?i)(?:^| )@(?:player ?)?(\S*)`)

// parseLine reads a line from the command box. All that is typed there is meant for the bot, so a command's slash may be
// left out. Other text in a private chat, such as a run of moves, is passed on whole. parseLine reports false if a
// command that takes a player names a player who does not exist.
func parseLine(line string, commands []chat.Command, private bool) (e chat.Event, ok bool) {
	e = chat.Event{Kind: chat.Typed, Addressed: true}
	rest, slashed := strings.CutPrefix(width.Fold.String(line), commandPrefix)
	fields := strings.Fields(rest)
	if len(fields) == 0 {
		return e, true
	}
	name, args := strings.ToLower(fields[0]), strings.Join(fields[1:], " ")
	i := slices.IndexFunc(commands, func(c chat.Command) bool { return c.Name == name })
	if i < 0 && private && !slashed {
		e.Args = line
		return e, true
	}
	// A mention that the command has no use for stays in the arguments, for the bot to refuse.
	if at := mentionPattern.FindStringSubmatchIndex(args); at != nil && i >= 0 && commands[i].TakesUser() {
		e.Target = userNamed(args[at[2]:at[3]])
		if e.Target == nil {
			return chat.Event{}, false
		}
		args = strings.TrimSpace(args[:at[0]] + args[at[1]:])
	}
	e.Command, e.Args = name, args
	return e, true
}

func userNamed(id string) *chat.User {
	if p := player(id); p.exists() {
		return new(p.user())
	}
	if strings.EqualFold(id, botID) {
		return &chat.User{ID: botID, Name: "2048", Bot: true}
	}
	return nil
}

// A suggestion is a command, or one of its arguments, as the command box offers it.
type suggestion struct {
	Text        string `json:"text"`
	Description string `json:"description"`
	// Incomplete says that the command cannot be sent without an argument.
	Incomplete bool `json:"incomplete,omitempty"`
	// Options holds the values that can be offered for each option.
	Options [][]suggestion `json:"options,omitempty"`
}

// suggest returns the command menu for one player, in their language.
func suggest(commands []chat.Command, reader player, language string) []suggestion {
	menu := make([]suggestion, len(commands))
	for i, c := range commands {
		menu[i] = suggestion{Text: commandPrefix + c.Name, Description: c.Description[language]}
		for _, o := range c.Options {
			menu[i].Incomplete = menu[i].Incomplete || o.Required
			if values := suggestValues(o, reader, language); len(values) > 0 {
				menu[i].Options = append(menu[i].Options, values)
			}
		}
	}
	return menu
}

func suggestValues(o chat.Option, reader player, language string) []suggestion {
	var values []suggestion
	for _, choice := range o.Choices {
		values = append(values, suggestion{Text: choice, Description: o.Description[language]})
	}
	for _, p := range players() {
		if o.Kind == chat.UserOption && p != reader {
			values = append(values, suggestion{Text: p.mention(), Description: p.Name()})
		}
	}
	return values
}
