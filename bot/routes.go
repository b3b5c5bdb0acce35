package bot

import (
	"slices"
	"strconv"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// routes leads each command and button to its feature.
type routes struct {
	commands []command
	buttons  map[button.Action]buttonHandler
}

// A command is described by the catalog's "command.<name>", and its options by "option.<name>".
type command struct {
	name    string
	run     func(*turn)
	options []chat.Option
	// impersonal says that an anonymous user may use it too.
	impersonal bool
	// unlisted keeps it out of the menu.
	unlisted bool
}

type buttonHandler func(*turn, button.Data)

func newRoutes() routes {
	size := chat.Option{Name: "size", Kind: chat.NumberOption}
	for n := engine.MinSize; n <= engine.MaxSize; n++ {
		size.Choices = append(size.Choices, strconv.Itoa(n))
	}
	game := []chat.Option{size, {Name: "rules", Choices: []string{engine.Classic.String(), engine.Capped.String()}}}
	user := []chat.Option{{Name: "user", Kind: chat.UserOption}}
	return routes{
		commands: []command{
			{name: "play", run: (*turn).play, options: game, impersonal: true},
			{name: "solo", run: (*turn).solo, options: game},
			{name: "new", run: (*turn).typeNew, options: game, impersonal: true},
			{name: "move", run: (*turn).typeMoves, options: []chat.Option{{Name: "moves", Required: true}}},
			{name: "undo", run: onFocus((*turn).undo)},
			{name: "hint", run: onFocus((*turn).hint)},
			{name: "daily", run: (*turn).daily},
			{name: "duel", run: (*turn).typeDuel, options: user},
			{name: "top", run: (*turn).top, impersonal: true, options: []chat.Option{{Name: "scope", Choices: scopes()}, {Name: "period", Choices: periods()}, size}},
			{name: "stats", run: (*turn).stats, options: user},
			{name: "review", run: onFocus((*turn).review)},
			{name: "replay", run: onFocus((*turn).replay)},
			{name: "settings", run: (*turn).settings, impersonal: true},
			{name: "privacy", run: (*turn).privacy},
			{name: "help", run: (*turn).help, impersonal: true},
			{name: "start", run: (*turn).start, impersonal: true, unlisted: true},
		},
		buttons: map[button.Action]buttonHandler{
			button.Move:      (*turn).pressMove,
			button.Deal:      (*turn).pressDeal,
			button.Filler:    func(*turn, button.Data) {},
			button.Dismiss:   forAsker(func(t *turn, _ button.Data) { t.conclude("question.dismissed") }),
			button.New:       onGame((*turn).pressNew),
			button.NewYes:    confirmed((*turn).confirmNew),
			button.Undo:      onGame((*turn).pressUndo),
			button.UndoYes:   confirmed((*turn).confirmUndo),
			button.Hint:      onGame((*turn).pressHint),
			button.HintYes:   confirmed((*turn).confirmHint),
			button.Review:    onGame((*turn).pressReview),
			button.Replay:    onGame((*turn).replay),
			button.Settings:  func(t *turn, _ button.Data) { t.settings() },
			button.Set:       forAsker((*turn).pressSetting),
			button.Top:       forAsker((*turn).pressTop),
			button.Export:    forAsker((*turn).pressExport),
			button.Forget:    forAsker((*turn).pressForget),
			button.ForgetYes: forAsker((*turn).confirmForget),
			button.Daily:     (*turn).pressDaily,
			button.Standings: (*turn).pressStandings,
			button.Share:     onGame((*turn).share),
			button.Accept:    onDuel((*turn).accept),
			button.Decline:   onDuel((*turn).decline),
			button.OpenDuel:  onDuel((*turn).openDuel),
			button.Rematch:   onDuel((*turn).rematch),
			button.Resign:    onGame((*turn).pressResign),
			button.ResignYes: confirmed((*turn).confirmResign),
		},
	}
}

func (r routes) command(t *turn) {
	i := slices.IndexFunc(r.commands, func(c command) bool { return c.name == t.event.Command })
	switch {
	case i < 0 && (t.event.Addressed || t.here.Private || t.line != nil):
		t.tell("command.unknown", quoted(t.event.Command))
	case i < 0: // it may be meant for another bot
	case t.player.ID == "" && !r.commands[i].impersonal:
		t.tell("player.anonymous")
	default:
		r.commands[i].run(t)
	}
}

func (r routes) press(t *turn) {
	data, err := button.Parse(t.event.Data)
	handle, known := r.buttons[data.Action]
	switch {
	case err != nil || !known:
		t.tell("button.unknown")
	case t.player.ID == "":
		t.tell("player.anonymous")
	case t.here.Embedded && !slices.Contains(embeddedActions(), data.Action):
		t.tell("button.unknown")
	case t.event.Absent && data.Action != button.Move:
		// Many buttons replace their message, which must not be another player's board.
		t.tell("question.lapsed")
	default:
		handle(t, data)
	}
}

// quoted fills the blank Word with something that a player typed.
func quoted(word string) words.Arg { return words.Text("Word", typed.Plain(word, 24)) }

// onFocus makes a command of what can be done to the game that the player has in hand.
func onFocus(act func(*turn, *store.Game)) func(*turn) {
	return func(t *turn) {
		if g := t.focus(); g != nil {
			act(t, g)
		} else {
			t.tell("game.none")
		}
	}
}

// onGame makes a button of what can be done to a game.
func onGame(act func(*turn, *store.Game)) buttonHandler {
	return func(t *turn, d button.Data) {
		if g := t.pressedGame(d); g != nil {
			act(t, g)
		}
	}
}

// pressedGame returns the game that a button names, if it belongs here and this player may play it.
func (t *turn) pressedGame(d button.Data) *store.Game {
	g := t.game(store.GameID(d.ID))
	switch {
	case g == nil:
		t.tell("game.gone")
	case g.Place.Chat != t.here.ID:
		t.tell("game.elsewhere")
	case !t.mayPlay(g):
		t.tell("game.not_yours", words.Text("Name", nameIn(t.voice, t.knownPlayer(g.Owner))))
	default:
		// The press may be forged from another topic, or come from a message too old to tell its own.
		t.place, t.to = g.Place, t.site.destination(t.here, g.Place.Topic)
		return g
	}
	return nil
}

func (t *turn) mayPlay(g *store.Game) bool { return g.Kind == store.ChatGame || g.Owner == t.player.ID }

// forAsker makes a button obey only the player who asked for it.
func forAsker(handle buttonHandler) buttonHandler {
	return func(t *turn, d button.Data) {
		if t.isAsker(d) {
			handle(t, d)
		} else {
			t.tell("question.not_yours")
		}
	}
}

// confirmed makes the "Yes" of a question about a game, which lapses once that game has moved on.
func confirmed(act func(t *turn, g *store.Game, arg string)) buttonHandler {
	return forAsker(func(t *turn, d button.Data) {
		switch g := t.pressedGame(d); {
		case g == nil:
		case g.Closed || g.Revision != d.Number:
			t.conclude("question.lapsed")
		default:
			act(t, g, d.Arg)
		}
	})
}

// Commands lists the menu in every language.
func (s *site) Commands() []chat.Command {
	translate := func(key string) chat.Translations {
		all := chat.Translations{}
		for _, language := range words.Languages() {
			all[language] = s.voice(language).Say(key)
		}
		return all
	}
	var menu []chat.Command
	for _, c := range s.bot.routes.commands {
		if c.unlisted {
			continue
		}
		options := slices.Clone(c.options)
		for i := range options {
			options[i].Description = translate("option." + options[i].Name)
		}
		menu = append(menu, chat.Command{Name: c.name, Description: translate("command." + c.name), Options: options})
	}
	return menu
}
