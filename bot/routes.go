package bot

import (
	"slices"
	"strconv"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games"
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
	run     commandHandler
	options []chat.Option
	// impersonal says that an anonymous user may use it too.
	impersonal bool
	// unlisted keeps it out of the menu.
	unlisted bool
}

type (
	commandHandler func(*turn) delivery.Answer
	buttonHandler  func(*turn, button.Data) delivery.Answer
	gameHandler    func(*turn, *store.Game) delivery.Answer
)

func newRoutes() routes {
	size := chat.Option{Name: "size", Kind: chat.NumberOption}
	for n := engine.MinSize; n <= engine.MaxSize; n++ {
		size.Choices = append(size.Choices, strconv.Itoa(n))
	}
	game := []chat.Option{size, {Name: "rules", Choices: []string{engine.Classic.String(), engine.Capped.String()}}}
	user := []chat.Option{{Name: "user", Kind: chat.UserOption}}
	duelSize := chat.Option{Name: size.Name, Kind: size.Kind, Choices: size.Choices[:games.LargestDuel-engine.MinSize+1]}
	return routes{
		commands: []command{
			{name: "play", run: (*turn).playTogether, options: game, impersonal: true},
			{name: "solo", run: (*turn).playSolo, options: game},
			{name: "new", run: (*turn).typeNew, options: game, impersonal: true},
			{name: "move", run: (*turn).typeMoves, options: []chat.Option{{Name: "moves", Required: true}}},
			{name: "undo", run: onBoardInHand((*turn).undo)},
			{name: "hint", run: onBoardInHand((*turn).askHint)},
			{name: "daily", run: (*turn).typeDaily},
			{name: "duel", run: (*turn).typeDuel, options: append(user, duelSize)},
			{name: "top", run: (*turn).top, impersonal: true, options: []chat.Option{{Name: "scope", Choices: games.Scopes()}, {Name: "period", Choices: append(games.Table{}.Periods(), dailyTable)}, size}},
			{name: "stats", run: (*turn).stats, options: user},
			{name: "history", run: (*turn).history},
			{name: "review", run: inHand((*turn).askReview)},
			{name: "replay", run: inHand((*turn).replay)},
			{name: "settings", run: (*turn).settings, impersonal: true},
			{name: "privacy", run: (*turn).privacy},
			{name: "help", run: (*turn).help, impersonal: true},
			{name: "start", run: (*turn).start, impersonal: true, unlisted: true},
		},
		buttons: map[button.Action]buttonHandler{
			button.Move:        (*turn).pressMove,
			button.Deal:        (*turn).pressDeal,
			button.Filler:      func(*turn, button.Data) delivery.Answer { return nil },
			button.Dismiss:     forAsker((*turn).dismiss),
			button.New:         onGame((*turn).pressNew),
			button.NewYes:      confirmedEnd((*turn).confirmNew),
			button.Undo:        onGame((*turn).undo),
			button.UndoYes:     confirmed((*turn).confirmUndo),
			button.Hint:        onGame((*turn).askHint),
			button.HintYes:     confirmed((*turn).confirmHint),
			button.Review:      onStudied((*turn).askReview),
			button.ReviewYes:   confirmed((*turn).confirmReview),
			button.Replay:      onStudied((*turn).replay),
			button.Swipe:       (*turn).pressSwipe,
			button.Settings:    asButton((*turn).settings),
			button.Set:         forAsker((*turn).pressSetting),
			button.Top:         onTable((*turn).turnPage),
			button.Export:      forAsker((*turn).pressExport),
			button.Forget:      forAsker((*turn).pressForget),
			button.ForgetYes:   forAsker((*turn).confirmForget),
			button.Daily:       (*turn).pressDaily,
			button.Standings:   (*turn).pressStandings,
			button.Share:       onGame((*turn).share),
			button.Accept:      onDuel((*turn).accept),
			button.Decline:     onDuel((*turn).decline),
			button.OpenDuel:    onDuel((*turn).openDuel),
			button.Rematch:     onDuel((*turn).rematch),
			button.Play:        asButton((*turn).playTogether),
			button.Solo:        asButton((*turn).playSolo),
			button.Commands:    asButton((*turn).listCommands),
			button.MakeOwn:     onGame((*turn).pressMakeOwn),
			button.MakeOwnYes:  confirmedEnd((*turn).confirmMakeOwn),
			button.Remind:      (*turn).pressRemind,
			button.History:     forAsker((*turn).pressHistory),
			button.Entries:     onTable((*turn).listEntries),
			button.Unranked:    onTable((*turn).listUnranked),
			button.Entry:       onEntry((*turn).showEntry),
			button.EntryReplay: onEntry((*turn).replayEntry),
			button.Unrank:      unrank(true),
			button.Rerank:      unrank(false),
			button.Resign:      onGame((*turn).pressResign),
			button.ResignYes:   confirmedEnd((*turn).confirmResign),
		},
	}
}

func (r routes) command(t *turn) delivery.Answer {
	i := slices.IndexFunc(r.commands, func(c command) bool { return c.name == t.event.Command })
	switch {
	case t.event.Command == "":
		return t.typeMoves()
	case i < 0 && (t.event.Addressed || t.actor.Chat.Private):
		return t.tell("command.unknown", quoted(t.event.Command))
	case i < 0: // it may be meant for another bot
		return nil
	case t.actor.Player.ID == "" && !r.commands[i].impersonal:
		return t.tell("player.anonymous")
	case len(r.commands[i].options) == 0 && !r.commands[i].unlisted && strings.TrimSpace(t.event.Args) != "":
		return t.tell("command.no_options", words.Text("Name", t.event.Command), quoted(t.event.Args))
	}
	return r.commands[i].run(t)
}

func (r routes) press(t *turn) delivery.Answer {
	data, err := button.Parse(t.event.Data)
	handle, known := r.buttons[data.Action]
	switch {
	case err != nil || !known:
		return t.tell("button.unknown")
	case t.actor.Player.ID == "":
		return t.tell("player.anonymous")
	case t.actor.Chat.Embedded && !slices.Contains(embeddedActions(), data.Action):
		return t.tell("button.unknown")
	case t.event.Absent && data.Action == button.Accept: // another was quicker
		return t.tell("duel.gone")
	case t.event.Absent && data.Action != button.Move:
		// Many buttons replace their message, which must not be another player's board.
		return t.tell("question.outdated")
	}
	return handle(t, data)
}

// asButton makes a button of a command.
func asButton(run commandHandler) buttonHandler {
	return func(t *turn, _ button.Data) delivery.Answer { return run(t) }
}

// inHand makes a command of what can be done to the game that the player has in hand.
func inHand(act gameHandler) commandHandler {
	return func(t *turn) delivery.Answer {
		g, r := t.tx.InHand(t.actor)
		if r != nil {
			return t.refuse(r)
		}
		return act(t, g)
	}
}

// onBoardInHand is inHand for what changes a board, which a player who has taken it to another chat would not see.
func onBoardInHand(act gameHandler) commandHandler {
	return inHand(func(t *turn, g *store.Game) delivery.Answer {
		if _, r := t.tx.GameFor(t.actor, g.ID); r != nil && games.TermsOf(g.Kind).Assistable {
			return t.refuse(r)
		}
		return act(t, g)
	})
}

// onGame makes a button of what can be done to a game.
func onGame(act gameHandler) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		g, r := t.tx.GameFor(t.actor, store.GameID(d.ID))
		if r != nil {
			return t.refuse(r)
		}
		// The press may be forged from another topic, or come from a message too old to tell its own.
		t.actor.Topic = g.Place.Topic
		return act(t, g)
	}
}

// translations returns a sentence in every language.
func (p *platform) translations(key string) chat.Translations {
	all := chat.Translations{}
	for _, language := range words.Languages() {
		all[language] = p.voice(language).Say(key)
	}
	return all
}

// Description says what the bot is, for its empty chat and for its profile.
func (p *platform) Description() (full, short chat.Translations) {
	return p.translations("about.full"), p.translations("about.short")
}

// Commands lists the menu in every language.
func (p *platform) Commands() []chat.Command {
	var menu []chat.Command
	for _, c := range p.routes.commands {
		if c.unlisted {
			continue
		}
		options := slices.Clone(c.options)
		for i := range options {
			options[i].Description = p.translations("option." + options[i].Name)
		}
		menu = append(menu, chat.Command{Name: c.name, Description: p.translations("command." + c.name), Options: options})
	}
	return menu
}
