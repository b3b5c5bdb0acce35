package views

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/games/contest"
	"chat2048/bot/internal/games/ledger"
	"chat2048/bot/internal/games/ranking"
	"chat2048/bot/internal/typed"
	"chat2048/bot/internal/words"
	"chat2048/store"
)

// raceNameBudget is how many characters the names on a race's card share, so that a full race fits one message.
const raceNameBudget = 600

// A race holds what is needed to show one race.
type race struct {
	Speaker
	*contest.RaceState
}

// RacerName returns what a racer is called, in at most limit characters. Only a bot's name can contain the robot emoji.
func RacerName(v words.Voice, r contest.Racer, limit int) string {
	if r.Bot > 0 {
		return "🤖 " + v.Say("bot."+strconv.Itoa(r.Bot))
	}
	return typed.Isolate(cmp.Or(typed.Plain(strings.ReplaceAll(r.Name, "🤖", ""), limit), v.Say("player.unnamed")))
}

// RaceSignature signs a race's id. Joining from outside the race's chat needs the signature, since an id can be guessed.
func (p *Platform) RaceSignature(id store.MatchID) string {
	return p.Ledger.ShortMAC("race link", ledger.FormatID(id))
}

func (r race) action(emoji, key string, action button.Action) chat.Button {
	return r.button(emoji, key, matchData(action, r.Match))
}

func (r race) joinButton() chat.Button {
	if r.In.Private {
		data := button.Data{Action: button.JoinRace, ID: uint64(r.Match.ID), Arg: r.RaceSignature(r.Match.ID)}
		return styled(chat.Primary, r.button("", "button.join", data))
	}
	return r.privateButton("button.join", matchData(button.JoinRace, r.Match), LinkRace, ledger.FormatID(r.Match.ID), r.RaceSignature(r.Match.ID))
}

func (r race) startButton() chat.Button {
	return styled(chat.Success, r.action("", "button.start", button.StartRace))
}

// botButton returns the button that adds a bot. If no more bots fit, a filler takes its place, so an
// extra tap does no harm.
func (r race) botButton() chat.Button {
	if !contest.HasRoomForBot(r.Match) {
		return filler("bot", "·")
	}
	return r.action("🤖", "button.add_bot", button.AddBot)
}

func (r race) leaveButton() chat.Button { return r.action("", "button.leave", button.LeaveRace) }

func (r race) callOffButton() chat.Button { return r.action("", "button.call_off", button.CallOff) }

func (r race) reviewButton(kept store.GameID) chat.Button {
	return r.button("🔍", "button.review", button.Data{Action: button.Review, ID: uint64(kept)})
}

func (r race) rematchButton() chat.Button {
	return styled(chat.Primary, r.action("🏁", "button.rematch", button.RaceAgain))
}

func (r race) round() []words.Arg {
	return []words.Arg{words.Number("Round", r.Round), words.Number("Rounds", r.Match.Race.Rounds)}
}

func (r race) title() string {
	switch r.Phase {
	case contest.InLobby:
		return r.Say("race.title", words.Number("Count", r.Match.Race.Rounds))
	case contest.InRound:
		return r.Say("race.title_round", r.round()...)
	case contest.InBreak:
		if scored := r.Match.Race.Scored; scored > 0 {
			return r.Say("race.title_after", words.Number("Round", scored), words.Number("Rounds", r.Match.Race.Rounds))
		}
	}
	return "🏁 " + r.Say("kind.race")
}

func (r race) secondsLeft() int {
	return int(max(0, r.Deadline.Sub(r.Tx.Now)).Round(time.Second).Seconds())
}

func (r race) timeLeft() string {
	return r.Say("race.time_left", words.Text("Time", fmt.Sprintf("%d:%02d", r.secondsLeft()/60, r.secondsLeft()%60)))
}

// headline says what is happening in a race that has left its lobby.
func (r race) headline() (text []string) {
	if r.Match.Race.Repeated && r.Match.IsLive() {
		text = append(text, r.Say("race.repeated"))
	}
	switch r.Phase {
	case contest.InRound:
		return append(text, r.timeLeft())
	case contest.InCountdown, contest.InBreak:
		return append(text, r.Say("race.next_round", r.round()[0], words.Number("Seconds", r.secondsLeft())))
	case contest.Finished:
		if len(r.Racers) > 1 && r.Racers[1].Place == 1 {
			return []string{r.Say("duel.draw")}
		}
		return []string{r.Say("duel.winner", words.Text("Name", RacerName(r.Voice, r.Racers[0], MaxNameLength)))}
	case contest.CalledOff:
		return []string{r.Say("race.called_off")}
	}
	return []string{r.Say("race.abandoned")}
}

// hasTable reports whether there are scores to show.
func (r race) hasTable() bool {
	return r.Phase == contest.InRound || r.Phase == contest.Finished || r.Phase == contest.InBreak && r.Match.Race.Scored > 0
}

func (r race) nameLimit() int { return min(MaxNameLength, raceNameBudget/max(1, len(r.Racers))) }

// row is one line of the table: the best game while a round runs, and else the points too.
func (r race) row(racer contest.Racer) string {
	key, place, score := "race.row", r.Voice.Figure(int64(racer.Place))+".", racer.RoundBest
	switch r.Phase {
	case contest.InRound:
		key = "top.row_total"
	case contest.Finished:
		score = racer.Best
		if medals := []string{"🥇", "🥈", "🥉"}; racer.Place <= len(medals) && racer.Points > 0 {
			place = medals[racer.Place-1]
		}
	}
	name := RacerName(r.Voice, racer, r.nameLimit())
	if racer.Left {
		name += " 🚪"
	}
	return r.Say(key, words.Text("Place", place), words.Text("Name", name), words.Number("Count", racer.Points), words.Number("Score", score))
}

// entrants names up to limit of those who have joined.
func (r race) entrants(limit int) string {
	var names []string
	for _, racer := range r.Racers[:min(limit, len(r.Racers))] {
		names = append(names, RacerName(r.Voice, racer, r.nameLimit()))
	}
	if len(names) == 0 {
		return r.Say("race.nobody")
	}
	if len(r.Racers) > limit {
		names = append(names, "…")
	}
	return r.Say("race.entrants", words.Number("Number", len(r.Racers)), words.Text("Names", strings.Join(names, ", ")))
}

// RaceCard is a race's one message in its chat: the lobby, then the live table, then the result.
func RaceCard(s Speaker, m *store.Match) chat.View {
	r := race{s, contest.StateOf(s.Tx, m)}
	text, exits := r.headline(), []chat.Button{r.leaveButton(), r.callOffButton()}
	entries := append([]chat.Button{r.joinButton()}, s.appButton(matchData(button.SwipeRace, m), s.RaceAppLink(m.ID))...)
	buttons := [][]chat.Button{entries, exits}
	switch {
	case r.Phase == contest.InLobby:
		text = []string{s.Say("race.rules"), s.Say("race.host", s.name(m.Sides[0].Player))}
		buttons = [][]chat.Button{append(entries, r.startButton()), append([]chat.Button{r.botButton()}, exits...)}
	case !m.IsLive():
		buttons = [][]chat.Button{{r.rematchButton()}}
	}
	if r.hasTable() {
		text = append(text, "")
		for _, racer := range r.Racers {
			text = append(text, r.row(racer))
		}
	} else if m.IsLive() {
		text = append(text, "", r.entrants(contest.MostRacers))
	}
	return chat.View{Title: r.title(), Text: lines(text...), Buttons: buttons}
}

// HasChampion reports whether anyone has points from races in the week of a day.
func HasChampion(s Speaker, day store.Day) bool {
	return len(ranking.Ranks(s.Tx, ranking.RaceTable(s.In, ranking.PeriodWeek, day), 0, 1)) > 0
}

// Champion announces who had the most points from races in the week of a day.
func Champion(s Speaker, day store.Day) chat.View {
	var text []string
	for _, e := range ranking.Entries(s.Tx, s.In, ranking.RaceTable(s.In, ranking.PeriodWeek, day), 0, 3) {
		text = append(text, rankLine(s, e))
	}
	return chat.View{Title: s.Say("race.champion"), Text: lines(text...), Buttons: [][]chat.Button{{RaceButton(s)}}}
}

// RaceButton opens a race in the chat.
func RaceButton(s Speaker) chat.Button {
	return styled(chat.Primary, s.button("🏁", "button.race", button.Data{Action: button.Race}))
}
