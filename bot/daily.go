package bot

import (
	"slices"
	"strconv"
	"strings"

	"chat2048/bot/internal/button"
	"chat2048/bot/internal/chat"
	"chat2048/bot/internal/words"
	"chat2048/engine"
	"chat2048/store"
)

// dailyGroups is how many groups' standings one player takes part in.
const dailyGroups = 10

// contestVariant is the game of daily puzzles and duels: short enough for a chat's rate limits.
func contestVariant() variant { return variant{engine.MinSize, engine.Classic} }

func (t *turn) daily() {
	t.enrol(t.here, t.place.Topic)
	if !t.canWhisper() {
		t.sequel = func() { t.reply(t.standings(t.voice, t.site, t.here, t.today())) }
		return
	}
	t.openDaily()
}

// pressDaily opens today's puzzle, or the player's earlier attempt.
func (t *turn) pressDaily(d button.Data) {
	switch g := t.game(store.GameID(d.ID)); {
	case d.ID == 0:
		t.daily()
	case g == nil || g.Kind != store.DailyGame || g.Owner != t.player.ID || !t.canWhisper():
		t.tell("game.gone")
	default:
		t.open(g)
	}
}

// dailyLink is the payload of a link from a group to the sender's own puzzle.
func (b *Bot) dailyLink(c *store.Chat) []string {
	_, address, _ := strings.Cut(string(c.ID), ":")
	return []string{linkDaily, address}
}

// followDailyLink also enters the sender in the group's standings, but only if they
// have played there, since a link can be typed or passed on.
func (t *turn) followDailyLink(address string) {
	c, origin := t.chat(t.site.chatID(address)), t.player.Daily.Origin
	switch {
	case address == "":
	case c == nil || t.member(c.ID, t.player.ID) == nil:
		t.tell("daily.join")
	case origin.Chat != c.ID:
		t.enrol(c, "")
	}
	t.openDaily()
}

// enrol enters the player in a group's standings, with today's result if they have one.
func (t *turn) enrol(c *store.Chat, topic string) {
	if c.Private || c.Embedded {
		return
	}
	daily := &t.player.Daily
	others := slices.DeleteFunc(daily.Chats, func(id store.ChatID) bool { return id == c.ID })
	daily.Chats = append(others[max(0, len(others)-dailyGroups+1):], c.ID)
	daily.Origin = store.Place{Chat: c.ID, Topic: topic}
	t.savePlayer(t.player)
	t.join(c.ID, t.player.ID, 0, 0)
	if g := t.game(daily.Game); g != nil && g.Day == t.today() && g.Counted {
		t.enterStandings(c, g)
	}
}

// usedDaily is the key under which a forgotten player's attempt is remembered until midnight.
func (b *Bot) usedDaily(id store.PlayerID, day store.Day) string {
	return "daily:" + b.seal("used daily", string(id), strconv.Itoa(int(day)))
}

func (t *turn) openDaily() {
	daily, today := &t.player.Daily, t.today()
	if daily.Day < today {
		used, err := t.tx.Remembered(t.bot.usedDaily(t.player.ID, today))
		if t.checkRead(err); !used {
			g := t.deal(store.DailyGame, contestVariant(), t.bot.derive("daily", strconv.Itoa(int(today))))
			g.Day = today
			daily.Day, daily.Game, daily.Earlier = today, g.ID, daily.Game
			t.open(g)
			return
		}
	}
	if g := t.game(daily.Game); g != nil && daily.Day >= today {
		t.open(g)
	} else {
		t.tell("daily.used")
	}
}

// dailyBoard names a day's leaderboard in a group, or in the whole installation for no chat.
func dailyBoard(day store.Day, c store.ChatID) string {
	name := "daily/" + strconv.Itoa(int(day))
	if c != "" {
		name += "/chat=" + string(c)
	}
	return name
}

// standingsKept is for how many days a day's standings can be seen.
const standingsKept = 3

func isRanked(g *store.Game) bool { return g.Counted && dayOf(g.Touched) <= g.Day }

func (t *turn) finishDaily(g *store.Game) {
	p := t.playerOf(g.Owner)
	extend(&p.Daily.Streak, g.Day)
	t.savePlayer(p)
	if isRanked(g) {
		t.enterRank(dailyBoard(g.Day, ""), g, p.ID, startOf(g.Day+standingsKept))
	}
	for _, id := range p.Daily.Chats {
		if c := t.chat(id); c != nil {
			t.enterStandings(c, g)
		}
	}
}

func (t *turn) enterStandings(c *store.Chat, g *store.Game) {
	extend(&c.Streak, g.Day)
	t.saveChat(c)
	if isRanked(g) {
		t.enterRank(dailyBoard(g.Day, c.ID), g, g.Owner, startOf(g.Day+standingsKept))
	}
}

// dailyLines says what the puzzle's terms are, or what came of it.
func (sc *scene) dailyLines() []string {
	switch g := sc.game; {
	case sc.ended:
		return []string{sc.dailyResult(sc.voice, g)}
	case g.Day < sc.today():
		return []string{sc.say("daily.late")}
	}
	return []string{sc.say("daily.terms")}
}

func (l *ledger) dailyResult(v words.Voice, g *store.Game) string {
	streak := words.Number("Streak", streakOn(l.playerOf(g.Owner).Daily.Streak, l.today()))
	rank, place := l.rankOf(dailyBoard(g.Day, ""), g.Owner)
	switch {
	case rank != nil:
		return v.Say("daily.ranked", words.Text("Place", placeIn(v, place)), streak)
	case isRanked(g): // so long ago that the standings are gone
		return v.Say("daily.streak", streak)
	}
	return v.Say("daily.unranked", streak)
}

func (sc *scene) dailyButtons() (rows [][]chat.Button) {
	g := sc.game
	if sc.ended {
		share := sc.button("📣", "button.share", button.Share)
		share.Style = chat.Success
		rows = [][]chat.Button{{share, sc.button("🏆", "button.standings", button.Standings)}, sc.studyRow()}
	} else {
		rows = sc.arrows(filler("left"), filler("right"))
	}
	// The earlier attempt can be finished or studied, but its private board may be long gone.
	if daily := sc.playerOf(g.Owner).Daily; daily.Game == g.ID && daily.Earlier != 0 && (sc.ended || g.Position.Moves == 0) {
		rows = append(rows, []chat.Button{{
			Emoji: "📅", Label: sc.say("button.earlier"), Data: button.Data{Action: button.Daily, ID: uint64(daily.Earlier)}.String(),
		}})
	}
	return rows
}
