package commands

import (
	"slices"
	"strconv"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/delivery"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

type (
	commandHandler func(*turn) delivery.Answer
	buttonHandler  func(*turn, button.Data) delivery.Answer
	gameHandler    func(*turn, *store.Game) delivery.Answer
)

// A command is described by the catalog's "command.<name>", and its options by "option.<name>".
type command struct {
	name    string
	run     commandHandler
	options []chat.Option
	// anonymous says that an anonymous user may use it too.
	anonymous bool
	// unlisted keeps it out of the menu.
	unlisted bool
}

func commandRoutes() []command {
	size := chat.Option{Name: "size", Kind: chat.NumberOption}
	for n := engine.MinSize; n <= engine.MaxSize; n++ {
		size.Choices = append(size.Choices, strconv.Itoa(n))
	}
	game := []chat.Option{size, {Name: "rules", Choices: []string{engine.Classic.String(), engine.Capped.String()}}}
	user := chat.Option{Name: "user", Kind: chat.UserOption}
	duelSize := chat.Option{Name: size.Name, Kind: size.Kind, Choices: size.Choices[:contest.LargestDuel-engine.MinSize+1]}
	table := []chat.Option{{Name: "scope", Choices: ranking.Scopes()}, {Name: "period", Choices: append(ranking.Table{}.Periods(), dailyTable, raceTable)}, size}
	return []command{
		{name: "play", run: playTogether, options: game, anonymous: true},
		{name: "solo", run: playSolo, options: game},
		{name: "new", run: typeNew, options: game, anonymous: true},
		{name: "move", run: typeMoves, options: []chat.Option{{Name: "moves", Required: true}}},
		{name: "undo", run: onFocusedBoard(withoutConsent(undo))},
		{name: "hint", run: onFocusedBoard(withoutConsent(hint))},
		{name: "daily", run: typeDaily},
		{name: "duel", run: typeDuel, options: []chat.Option{user, duelSize}},
		{name: "race", run: typeRace, options: []chat.Option{roundsOption()}},
		{name: "top", run: top, options: table, anonymous: true},
		{name: "stats", run: stats, options: []chat.Option{user}},
		{name: "history", run: history},
		{name: "review", run: onFocused(withoutConsent(review))},
		{name: "replay", run: onFocused(replay)},
		{name: "settings", run: settings, anonymous: true},
		{name: "privacy", run: privacy},
		{name: "help", run: help, anonymous: true},
		{name: "start", run: start, anonymous: true, unlisted: true},
	}
}

func buttonRoutes() map[button.Action]buttonHandler {
	return map[button.Action]buttonHandler{
		button.Move:        pressMove,
		button.Deal:        pressOffer,
		button.Filler:      func(*turn, button.Data) delivery.Answer { return nil },
		button.Dismiss:     forAsker(dismiss),
		button.Play:        asButton(playTogether),
		button.Solo:        asButton(playSolo),
		button.Commands:    asButton(listCommands),
		button.New:         onGame(withoutConsent(startOver)),
		button.NewYes:      onYes(startOver),
		button.MakeOwn:     onGame(withoutConsent(makeOwn)),
		button.MakeOwnYes:  onYes(makeOwn),
		button.Undo:        onGame(withoutConsent(undo)),
		button.UndoYes:     onYes(undo),
		button.Hint:        onGame(withoutConsent(hint)),
		button.HintYes:     onYes(hint),
		button.Review:      onStudied(withoutConsent(review)),
		button.ReviewYes:   onYes(review),
		button.Retry:       retry,
		button.RetryStep:   forAsker(retry),
		button.Replay:      onStudied(replay),
		button.More:        more,
		button.OpenHistory: asButton(history),
		button.Share:       onStudied(share),
		button.Swipe:       pressSwipe,
		button.Settings:    asButton(settings),
		button.Set:         forAsker(pressSetting),
		button.History:     forAsker(turnHistoryPage),
		button.Export:      forAsker(export),
		button.Forget:      forAsker(askToForget),
		button.ForgetYes:   forAsker(forget),
		button.Daily:       pressDaily,
		button.Standings:   standings,
		button.Remind:      setReminder,
		button.Accept:      onDuel(accept),
		button.Decline:     onDuel(decline),
		button.OpenDuel:    onDuel(openDuel),
		button.Rematch:     onDuel(rematch),
		button.Resign:      onGame(withoutConsent(resign)),
		button.ResignYes:   onYes(resign),
		button.Race:        asButton(typeRace),
		button.JoinRace:    pressJoin,
		button.SwipeRace:   onRace(asMember(swipeRace)),
		button.StartRace:   raceButton(contest.StartRace),
		button.AddBot:      raceButton(contest.AddBot),
		button.LeaveRace:   raceButton(contest.LeaveRace),
		button.CallOff:     callOff(play.Consent{}),
		button.CallOffYes:  forAsker(callOff(play.Consent{Given: true})),
		button.RaceAgain:   onRace(asMember(raceAgain)),
		button.GiveUp:      onGame(giveUp),
		button.Top:         onPage(turnPage),
		button.Entries:     listEntries,
		button.Entry:       replayEntry,
		button.EntryReplay: replayEntry,
		button.Moderate:    moderate,
		button.Unranked:    moderate,
		button.Unrank:      moderate,
		button.Rerank:      moderate,
	}
}

func runCommand(t *turn) delivery.Answer {
	name := t.event.Command
	i := slices.IndexFunc(t.commands, func(c command) bool { return c.name == name })
	switch {
	case name == "":
		return typeMoves(t)
	case i < 0 && (t.event.Addressed || t.In.Private):
		return t.tell("command.unknown", views.Word(name))
	case i < 0: // it may be meant for another bot
		return nil
	case t.actor.Player.ID == "" && !t.commands[i].anonymous:
		return t.tell("player.anonymous")
	case len(t.commands[i].options) == 0 && !t.commands[i].unlisted && strings.TrimSpace(t.event.Args) != "":
		return t.tell("command.no_options", words.Text("Name", name), views.Word(t.event.Args))
	}
	return t.commands[i].run(t)
}

func pressButton(t *turn) delivery.Answer {
	data, err := button.Parse(t.event.Data)
	handle, known := t.buttons[data.Action]
	switch {
	case err != nil || !known:
		return t.tell("button.unknown")
	case t.actor.Player.ID == "":
		return t.tell("player.anonymous")
	case t.In.Embedded && !slices.Contains(embeddedActions(), data.Action):
		return t.tell("button.unknown")
	case (data.Action.IsYes() || data.Action == button.Dismiss) && t.Tx.Remembers(answeredKey(t)):
		return nil // a double click: the first click has had its answer
	case t.event.Absent && data.Action == button.Accept: // another player was quicker
		return t.tell("duel.gone")
	case t.event.Absent && data.Action != button.Move:
		// Many buttons edit the pressed message. With forged data, that could be another player's board.
		return t.tell("question.outdated")
	}
	answer := handle(t, data)
	if _, refused := answer.(delivery.Notice); data.Action.IsYes() && !refused {
		markAnswered(t)
	}
	return answer
}

// asButton turns a command's handler into a button's handler.
func asButton(run commandHandler) buttonHandler {
	return func(t *turn, _ button.Data) delivery.Answer { return run(t) }
}

// onFocused returns the handler of a command that acts on the game which the player last opened or moved here.
func onFocused(act gameHandler) commandHandler {
	return func(t *turn) delivery.Answer {
		g, r := play.Focused(t.Tx, t.actor)
		if r != nil {
			return t.refuse(r)
		}
		return act(t, g)
	}
}

// onFocusedBoard wraps onFocused for a command that changes a board. It also refuses a game that has
// moved to another chat, where the player would not see the change.
func onFocusedBoard(act gameHandler) commandHandler {
	return onFocused(func(t *turn, g *store.Game) delivery.Answer {
		if _, r := play.GameFor(t.Tx, t.actor, g.ID); r != nil && g.Terms().Seated {
			return t.refuse(r)
		}
		return act(t, g)
	})
}

// onGame returns the handler of a button that acts on the game which its data names.
func onGame(act gameHandler) buttonHandler {
	return func(t *turn, d button.Data) delivery.Answer {
		g, r := play.GameFor(t.Tx, t.actor, store.GameID(d.ID))
		if r != nil {
			return t.refuse(r)
		}
		// The press may be forged from another topic, or come from a message too old to tell its topic.
		t.actor.Topic = g.Place.Topic
		return act(t, g)
	}
}

// translations returns a sentence in every language.
func (h *Handler) translations(key string) chat.Translations {
	all := chat.Translations{}
	for _, language := range words.Languages() {
		all[language] = h.platform.VoiceFor(language).Say(key)
	}
	return all
}

// Description implements [chat.Core].
func (h *Handler) Description() (full, short chat.Translations) {
	return h.translations("about.full"), h.translations("about.short")
}

// Commands implements [chat.Core].
func (h *Handler) Commands() (menu []chat.Command) {
	for _, c := range h.commands {
		if c.unlisted {
			continue
		}
		options := slices.Clone(c.options)
		for i := range options {
			options[i].Description = h.translations("option." + options[i].Name)
		}
		menu = append(menu, chat.Command{Name: c.name, Description: h.translations("command." + c.name), Options: options})
	}
	return menu
}
