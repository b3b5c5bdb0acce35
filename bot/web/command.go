package web

import (
	"regexp"
	"strings"

	"chat2048/bot/internal/chat"
)

const commandPrefix = "/"

// mentionPattern finds "@player2", and also "@Player 2" and "@2", which people type as readily.
var mentionPattern = regexp.MustCompile(`(?i)\s@(?:player ?)?(\S*)`)

// parseCommand reads a line from the command box. All that is typed there is meant for the
// bot, so the slash may be left out. It fails if the line mentions someone who does not exist.
func parseCommand(line string) (e chat.Event, ok bool) {
	e = chat.Event{Kind: chat.Typed, Addressed: true}
	if at := mentionPattern.FindStringSubmatchIndex(line); at != nil {
		if e.Target = userNamed(line[at[2]:at[3]]); e.Target == nil {
			return chat.Event{}, false
		}
		line = line[:at[0]] + line[at[1]:]
	}
	if fields := strings.Fields(strings.TrimPrefix(line, commandPrefix)); len(fields) > 0 {
		e.Command, e.Args = strings.ToLower(fields[0]), strings.Join(fields[1:], " ")
	}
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

// suggest returns the command menu as one player reads it.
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
