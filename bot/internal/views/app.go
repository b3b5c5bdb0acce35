package views

import (
	"cmp"
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// This file has what only the app shows. Its other screens are the chat's own views.

// A Shortcut is one entry of the app's Home. It presses its button, or else runs its command, or else opens its game.
type Shortcut struct {
	chat.Button
	Command string
	// Game is the game that the shortcut resumes, or nil.
	Game   *store.Game
	Detail string
}

const (
	// homeGames is the most games that Home lists, and homeSearch how many of the player's latest games
	// are searched for them.
	homeGames  = 8
	homeSearch = 20
)

// HomeGames lists the games that the actor can start or resume. The first few are always there.
func HomeGames(s Speaker, a ledger.Actor) []Shortcut {
	seat := func(emoji, key string, action button.Action, kind store.Kind) Shortcut {
		entry := Shortcut{Button: s.button(emoji, key, button.Data{Action: action}), Detail: s.Say("button.new")}
		if g := play.Seated(s.Tx, a, kind); g != nil && !g.HasEnded() {
			entry.Game, entry.Detail = g, progress(s, g)
		}
		return entry
	}
	puzzle := Shortcut{Button: s.button("📅", "app.puzzle", button.Data{Action: button.Daily}), Detail: s.Say("daily.terms")}
	if g := s.Tx.Game(a.Player.Daily.Game); g != nil && g.Day == s.Tx.Today() {
		puzzle.Game, puzzle.Detail = g, progress(s, g)
	}
	all := []Shortcut{puzzle, raceShortcut(s, a), seat("👤", "button.play_solo", ownGame(s.In), ownKind(s.In))}
	if s.In.IsGroup() {
		all = append(all, seat("👥", "app.group_game", button.Play, store.ChatGame))
	}

	for _, g := range append(contest.UnfinishedSides(s.Tx, a.Player.ID), ranking.LatestGames(s.Tx, a.Player.ID, 0, homeSearch)...) {
		listed := slices.ContainsFunc(all, func(entry Shortcut) bool { return entry.Game != nil && entry.Game.ID == g.ID })
		listed = listed || g.Terms().Timed && g.Match == cmp.Or(contest.RaceIn(s.Tx, a.Place()), &store.Match{}).ID
		if !listed && !g.HasEnded() && !g.Terms().Communal && g.Owner == a.Player.ID && len(all) < homeGames {
			title := viewOf(g.Kind).title(board{Speaker: s, game: g, inApp: true})
			all = append(all, Shortcut{Button: chat.Button{Label: title}, Game: g, Detail: progress(s, g)})
		}
	}
	return all
}

// ownKind returns the kind of a player's own game in a chat. In a private chat, that is the chat's game.
func ownKind(in *store.Chat) store.Kind {
	if in.IsGroup() {
		return store.SoloGame
	}
	return store.ChatGame
}

func ownGame(in *store.Chat) button.Action {
	if in.IsGroup() {
		return button.Solo
	}
	return button.Play
}

func progress(s Speaker, g *store.Game) string {
	text := s.Say("board.status", Score(g), words.Number("Moves", g.Position.Moves))
	if g.HasEnded() {
		text += " · " + s.Say("board.over")
	}
	return text
}

// HomePlaces lists the screens of Home that have no board.
func HomePlaces(s Speaker) []Shortcut {
	return []Shortcut{
		{Button: s.button("🏆", "button.standings", button.Data{Action: button.Standings})},
		{Button: chat.Button{Emoji: "📊", Label: s.Say("app.stats")}, Command: "stats"},
		{Button: s.button("🕘", "button.history", button.Data{Action: button.OpenHistory})},
		{Button: s.button("⚙️", "button.settings", button.Data{Action: button.Settings})},
	}
}

// NextStep returns the button that follows a contest's end, for a player whose Home is in a chat.
func NextStep(s Speaker, g *store.Game, home *store.Chat) chat.Button {
	switch m := s.Tx.Match(g.Match); {
	case g.Terms().Daily:
		return s.button("", "button.standings", button.Data{Action: button.Standings, Number: uint64(g.Day)})
	case m != nil && m.State == store.MatchFinished && s.Tx.Chat(m.Place.Chat).CanPost():
		return s.button("", "button.rematch", matchData(button.Rematch, m))
	}
	return s.button("", "button.play_solo", button.Data{Action: ownGame(home)})
}

// LeaderboardsButton leads from the puzzle's standings to the other tables, which a chat reaches by a command.
func LeaderboardsButton(s Speaker) chat.Button {
	return s.button("🏆", "period.best", Page{Table: ranking.DefaultTable(s.In, engine.DefaultSize)}.data(button.Top))
}

// ReviewTitle names a game in the app's review.
func ReviewTitle(s Speaker, g *store.Game) string { return historyLine(s, g) }
