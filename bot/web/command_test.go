package web

import (
	"testing"

	"chat2048/bot/internal/chat"
)

func TestParseLine(t *testing.T) {
	user := []chat.Option{{Kind: chat.UserOption}}
	commands := []chat.Command{{Name: "play"}, {Name: "move"}, {Name: "duel", Options: user}, {Name: "stats", Options: user}}
	two := &chat.User{ID: "2", Name: "Player 2"}
	for line, want := range map[string]chat.Event{
		"/play":              {Command: "play"},
		"/PLAY  5   Capped":  {Command: "play", Args: "5 Capped"},
		"move left, down":    {Command: "move", Args: "left, down"},
		"/duel @player2":     {Command: "duel", Target: two},
		"/duel @Player 2":    {Command: "duel", Target: two},
		"/stats @2 and more": {Command: "stats", Args: "and more", Target: two},
		"/duel @bot":         {Command: "duel", Target: &chat.User{ID: "bot", Name: "2048", Bot: true}},
		"/move l@r":          {Command: "move", Args: "l@r"},
		"/play @player2":     {Command: "play", Args: "@player2"},
		"/duel @2 @3":        {Command: "duel", Args: "@3", Target: two},
		"／duel　＠２":           {Command: "duel", Target: two},
		"/ldru":              {Command: "ldru"},
		"ldru":               {Args: "ldru"},
		"Left,  down":        {Args: "Left,  down"},
	} {
		want.Kind, want.Addressed = chat.Typed, true
		got, ok := parseLine(line, commands, true)
		equal(t, line+" is accepted", ok, true)
		equal(t, line, got, want)
	}
	inGroup, _ := parseLine("ldru", commands, false)
	equal(t, "a bare word in the group", inGroup.Command, "ldru")
	for _, line := range []string{"/duel @", "/duel @player", "/duel @player4", "/stats @someone"} {
		_, ok := parseLine(line, commands, true)
		equal(t, line+" is accepted", ok, false)
	}
}

func TestSuggestionsSuitTheirReader(t *testing.T) {
	inBubble(t, func(t *testing.T, _ *stubbed, l *pipeListener) {
		equal(t, "the menu", l.open(t, "player=2&chat=group&locale=es-AR").commands, []suggestion{
			{Text: "/play", Description: "Jugar", Options: [][]suggestion{{
				{Text: "4", Description: "Tamaño"}, {Text: "5", Description: "Tamaño"},
			}}},
			{Text: "/duel", Description: "Duelo", Incomplete: true, Options: [][]suggestion{{
				{Text: "@player1", Description: "Player 1"}, {Text: "@player3", Description: "Player 3"},
			}}},
		})
	})
}
