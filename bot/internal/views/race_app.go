package views

import (
	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
)

// RaceScreen has the words and buttons of a race for its reader in the app. The page draws the racers and the clock.
func RaceScreen(s Speaker, state *contest.RaceState) chat.View {
	r := race{s, state}
	m, own := r.Match, r.RacerOf(s.Reader.ID)
	var text []string
	switch {
	case r.Phase == contest.InLobby:
		text = []string{s.Say("race.rules"), s.Say("race.host", s.name(m.Sides[0].Player))}
	case !m.IsLive():
		text = r.headline()
		if next := contest.RaceIn(s.Tx, m.Place); next != nil {
			text = append(text, s.Say("race.next_is_open", s.name(next.Sides[0].Player)))
		}
	case r.Phase == contest.InRound:
	case m.Race.Repeated:
		text = []string{s.Say("race.repeated")}
	case r.Phase == contest.InCountdown:
		text = []string{s.Say("race.tip")}
	}
	return chat.View{Title: r.title(), Text: lines(text...), Buttons: [][]chat.Button{r.appButtons(own != nil && !own.Left)}}
}

// appButtons puts the likeliest next step first, in the style that the app makes stand out.
func (r race) appButtons(joined bool) (row []chat.Button) {
	hosts := r.Phase == contest.InLobby && contest.IsHost(r.Match, r.Reader.ID)
	switch {
	case !r.Match.IsLive():
		row = append(row, styled(chat.Success, r.rematchButton()))
		if side := r.Match.SideOf(r.Reader.ID); side != nil {
			if g := r.Tx.Game(side.Game); g != nil && g.Series.KeptBest != 0 {
				row = append(row, r.reviewButton(g.Series.KeptBest))
			}
		}
	case !joined:
		row = append(row, styled(chat.Success, r.action("", "button.join", button.JoinRace)))
	case hosts:
		row = append(row, r.startButton())
	case r.Phase == contest.InLobby: // a moderator may start, and after a while anyone
		row = append(row, r.action("", "button.start", button.StartRace), r.leaveButton())
	case r.Phase != contest.InRound:
		row = append(row, r.leaveButton())
	}
	if hosts {
		row = append(row, r.botButton(), r.callOffButton())
	}
	return row
}

// raceShortcut is Home's way to the race of the actor's place.
func raceShortcut(s Speaker, a ledger.Actor) Shortcut {
	entry := Shortcut{Button: s.button("🏁", "button.race", button.Data{Action: button.Race}), Detail: s.Say("app.race_new")}
	if m := contest.RaceIn(s.Tx, a.Place()); m != nil { // it names the race, which may be over by the time of the tap
		entry.Data, entry.Detail = matchData(button.Race, m).String(), s.Say("app.race_on")
	}
	return entry
}
