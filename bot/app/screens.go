package app

import (
	"cmp"
	"context"
	"encoding/base64"
	"slices"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/commands"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/play"
	"chat2048/bot/internal/swipe"
	"chat2048/bot/internal/views"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// show answers a request for a screen. If that fails the socket ends, and the page asks again on its next socket.
func (s *session) show(ctx context.Context, request input) (err error) {
	var m message
	switch wanted := *request.Show; wanted.Name {
	case screenHome:
		m.Home, err = s.home(ctx)
	case screenGame:
		m, err = s.open(ctx, parseID(wanted.Game))
	case screenReview:
		return s.review(ctx, parseID(wanted.Game), request.Ask)
	case screenAttempt:
		return s.attempt(ctx, wanted, request.Ask)
	case screenCommand:
		m, err = s.ask(ctx, wanted.Data, "")
	case screenButton:
		m, err = s.ask(ctx, "", wanted.Data)
	case screenRace:
		m, err = s.openRace(ctx, wanted.Data)
	case screenLaunch:
		m, err = s.followLaunch(ctx)
	case screenSignOut:
		err = s.bot.Games.Update(ctx, func(tx *ledger.Tx) { s.bot.Games.SignOut(tx, s.player) })
		return cmp.Or(err, swipe.ErrSignedOut)
	default:
		m.Notice = s.shown.voice.Say("error.unreadable")
	}
	if err == nil {
		m.Shown = &answered{Ask: request.Ask}
		s.page.write(m)
	}
	return err
}

// atHome returns a transaction function that calls work with the player acting in their Home's place. It fails the
// transaction if the player is signed out or has left that chat.
func (s *session) atHome(work func(player)) func(*ledger.Tx) {
	return func(tx *ledger.Tx) {
		p, err := playerAt(s.bot, tx, s.ticket.Pass, s.ticket.Home)
		if err == nil {
			_, err = s.ticket.MemberAt(tx, s.ticket.Home)
		}
		if tx.Check(err); err == nil {
			work(p)
		}
	}
}

func (s *session) home(ctx context.Context) (*home, error) {
	h := &home{}
	return h, s.bot.Games.View(ctx, s.atHome(func(p player) {
		for _, entry := range views.HomeGames(p.Speaker, p.actor) {
			h.Games = append(h.Games, linkOf(entry))
		}
		for _, entry := range views.HomePlaces(p.Speaker) {
			h.Places = append(h.Places, linkOf(entry))
		}
	}))
}

func linkOf(entry views.Shortcut) link {
	l := link{Label: entry.Label, Emoji: entry.Emoji, Detail: entry.Detail, Line: entry.Line, Primary: entry.Style == chat.Success}
	if entry.Game != nil {
		l.Board, l.Screen = &entry.Game.Position.Board, screen{Name: screenGame, Game: formatID(entry.Game.ID)}
	}
	switch data, _ := button.Parse(entry.Data); {
	case data.Action == button.Review:
		l.Screen = screen{Name: screenReview, Game: formatID(store.GameID(data.ID))}
	case data.Action == button.Race && data.ID != 0:
		l.Screen = screen{Name: screenRace, Data: formatID(store.GameID(data.ID))}
	case data.Action == button.Race:
		l.Screen = screen{Name: screenRace}
	case commands.WorksInApp(data.Action):
		l.Screen = screen{Name: screenButton, Data: entry.Data}
	case entry.Command != "":
		l.Screen = screen{Name: screenCommand, Data: entry.Command}
	}
	return l
}

// open switches the session to a game: one of the player's own games, or the game of their Home's chat. An id of zero
// means the session's current game. If there is no such game, the answer is Home.
func (s *session) open(ctx context.Context, id store.GameID) (m message, err error) {
	pass, excuse := s.shown.pass, ""
	if id != 0 && id != pass.Game {
		err = s.bot.Games.Update(ctx, s.atHome(func(p player) {
			g, r := play.Reopen(p.Tx, p.actor, id)
			pass, excuse = pass.For(g), ""
			if r != nil {
				excuse = p.Say("app.replaced")
			}
		}))
	}
	if err == nil && excuse == "" {
		m, err = s.read(ctx, pass, nil, nil)
	}
	if err == nil && m.State == nil {
		m.Notice = cmp.Or(m.Notice, excuse)
		m.Home, err = s.home(ctx)
	}
	return m, err
}

// ask runs one of the chat's commands, or presses one of its buttons.
func (s *session) ask(ctx context.Context, command, data string) (message, error) {
	answer, err := s.bot.Ask(ctx, s.shown.pass, command, data)
	if err != nil {
		return message{}, err
	}
	if answer.Game != nil {
		m, err := s.read(ctx, s.shown.pass.For(answer.Game), nil, nil)
		m.Notice = answer.Notice
		return m, err
	}
	// A setting may have changed how the game looks. So send the game first, in a message of its own.
	if answer.Edits {
		m, err := s.read(ctx, s.shown.pass, nil, nil)
		if err != nil {
			return m, err
		}
		s.page.write(m)
	}
	return message{Notice: answer.Notice, View: viewOf(answer, s.shown.voice)}, nil
}

// viewOf converts a command's answer for the page. It leaves out the buttons that do not work in the app, and also Back,
// since the page has its own Back button.
func viewOf(answer swipe.Answer, voice words.Voice) *view {
	if answer.View == nil {
		return nil
	}
	v := &view{Title: answer.View.Title, Text: answer.View.Text, Edits: answer.Edits}
	if file := answer.View.File; file != nil && file.Kind == chat.Picture {
		v.Picture = &picture{URL: "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Data), Description: file.Description}
	}
	for _, row := range answer.View.Buttons {
		var links []link
		for _, b := range row {
			if l := linkOf(views.Shortcut{Button: b}); b.Label == voice.Say("button.back") {
				v.Nested = true
			} else if l.Screen.Name != "" {
				links = append(links, l)
			}
		}
		v.Buttons = append(v.Buttons, links)
	}
	v.Buttons = slices.DeleteFunc(v.Buttons, func(row []link) bool { return len(row) == 0 })
	return v
}

// sendLater computes a message in a goroutine of its own and then sends it, so that no move waits for the work.
func (s *session) sendLater(ctx context.Context, work func() message) {
	s.workers.Go(func(context.Context) {
		select {
		case s.later <- work():
		case <-ctx.Done():
		}
	})
}
