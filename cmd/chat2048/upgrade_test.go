//go:build unix && postgres && upgrade

package main

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"chat2048/internal/telegramtest"
)

// The people and groups of the upgrade. Di and Ed keep apart, as their vote may close at any moment.
const (
	ann, bo, cy, di, ed int64 = 101, 102, 103, 104, 105
	club, council       int64 = -1001, -1002
)

// earlyMoves leave an empty cell on a 3×3 board whatever is dealt, even with one more move.
const earlyMoves = 4

// firstPlace tells a leaderboard from the news of a record, which some deals bring just before it.
const firstPlace = "🥇"

// An upgrade holds messages as the released program wrote them, so today's gets the released buttons.
//
// The released program deals its own tiles and reads the real clock. So each move is chosen from the
// board, and nothing is expected that a midnight would change, such as a daily puzzle's rank.
type upgrade struct {
	messenger
	solo, shared, daily, duel, long telegramtest.Message
	question, modes, challenge      telegramtest.Message
	// firstSolo and firstSide are Ann's finished boards.
	firstSolo, firstSide telegramtest.Message
}

// testUpgrade leaves games of every kind on the released program, and ends them on today's.
func testUpgrade(m machine, released string) {
	m = m.withTelegram()
	u := &upgrade{messenger: m.telegram}

	old := m.spawnProgram(released, "serve")
	u.beginSolos()
	u.beginDailies()
	u.beginDuels()
	before := u.records()
	u.beginVotedGame()
	old.stop()
	if board := u.latest(u.shared); figure(board.Text, "Moves") != earlyMoves {
		m.t.Fatalf("the vote closed before the upgrade:\n%s", board.Text)
	}

	testReadingUpgradesNothing(m, released)

	current := m.spawn("serve")
	for i, after := range u.records() {
		u.expectKept(before[i], after)
	}
	u.endSolos()
	u.endDaily()
	u.endDuels()
	u.endVotedGame()
	current.stop()
	expectIn(m.t, m.succeed("check"), "damaged 0") // which replays every game from its seed
}

// testReadingUpgradesNothing ends with the released program, which would refuse a newer format.
func testReadingUpgradesNothing(m machine, released string) {
	counts := listed(m.t, m.succeed("check"), `(\(games .*damaged 0\))`)[0]
	expectIn(m.t, m.succeed("export"), user(cy).FirstName)
	m.succeed("backup", m.path("backup.db"))
	source := "store.path"
	if slices.ContainsFunc(m.environ, func(v string) bool { return strings.HasPrefix(v, "CHAT2048_STORE_URL=") }) {
		source = "store.url"
	}
	m.succeed("copy-store", source, m.path("copy.db"))

	onFile := func(name string) machine {
		return m.with("CHAT2048_STORE_URL=off", "CHAT2048_STORE_PATH="+m.path(name))
	}
	onFile("restored.db").succeed("restore", m.path("backup.db"))
	for _, name := range []string{"copy.db", "restored.db"} {
		expectIn(m.t, onFile(name).succeed("check"), counts)
	}
	for _, kept := range []machine{m, onFile("backup.db")} {
		report, _ := kept.finishProgram(released, "check") // a failure shows in the report
		expectIn(m.t, report, counts)
	}
}

// play has players take turns for some moves, or until the game is over, and returns the board as it then is.
func (u *upgrade) play(board telegramtest.Message, moves int, players ...int64) telegramtest.Message {
	u.t.Helper()
	now := u.latest(board)
	for i := 0; i < moves && !strings.Contains(now.Text, "Game over"); i++ {
		now = u.move(players[i%len(players)], board)
	}
	return now
}

func (u *upgrade) playOut(board telegramtest.Message, players ...int64) telegramtest.Message {
	u.t.Helper()
	return u.play(board, math.MaxInt, players...)
}

// choose presses a button, and waits for its message to have the given words, in its text or on a button.
func (u *upgrade) choose(player int64, on telegramtest.Message, label, words string) telegramtest.Message {
	u.t.Helper()
	u.press(player, on, label)
	return u.awaitMessage(on.Chat, words, func(m telegramtest.Message) bool {
		return m.ID == on.ID && strings.Contains(fmt.Sprint(m.Text, m.Buttons), words)
	})
}

func (u *upgrade) beginSolos() {
	u.firstSolo = u.playOut(u.ask(ann, club, "/solo 3", "Moves 0"), ann)
	u.solo = u.play(u.ask(bo, club, "/solo 3", "Moves 0"), earlyMoves, bo)
	// This one is long enough for its first moves to have left the game's own record.
	u.long = u.play(u.ask(cy, club, "/solo 6", "Moves 0"), 70, cy)
	u.question = u.ask(cy, club, "/new", "start a new one?")
}

func (u *upgrade) endSolos() {
	solo := u.playOut(u.solo, bo)
	top := u.ask(bo, club, "/top 3", firstPlace).Text
	u.expectScore(top, ann, u.firstSolo)
	u.expectScore(top, bo, solo)
	u.expectTotals(bo, solo, earlyMoves) // the daily's; a duel's count when it ends

	long := u.latest(u.long)
	u.press(cy, u.question, "Yes")
	u.awaitMessage(club, "the new game", func(m telegramtest.Message) bool {
		return m.ID > u.question.ID && strings.Contains(m.Text, user(cy).FirstName) && strings.Contains(m.Text, "Moves 0")
	})
	u.expectScore(u.ask(cy, club, "/top 6", firstPlace).Text, cy, long)
	u.expectTotals(cy, long, 0)
}

func (u *upgrade) beginDailies() {
	u.playOut(u.ask(ann, ann, "/daily", "Moves 0"), ann)
	u.daily = u.play(u.ask(bo, bo, "/daily", "Moves 0"), earlyMoves, bo)
}

func (u *upgrade) endDaily() {
	expectIn(u.t, u.playOut(u.daily, bo).Text, "Streak 1")
}

func (u *upgrade) beginDuels() {
	u.choose(bo, u.ask(ann, club, "/duel", "challenges", telegramtest.ReplyingTo(user(bo))), "Accept", "The duel is on")
	u.firstSide = u.playOut(u.ask(ann, ann, "/duel", "Moves 0"), ann)
	u.duel = u.play(u.ask(bo, bo, "/duel", "Moves 0"), earlyMoves, bo)
	u.challenge = u.ask(cy, club, "/duel", "challenges", telegramtest.ReplyingTo(user(ann)))
}

func (u *upgrade) endDuels() {
	secondSide := u.playOut(u.duel, bo)
	result := u.awaitMessage(club, "the duel's result", func(m telegramtest.Message) bool {
		return strings.Contains(m.Text, "wins!") || strings.Contains(m.Text, "a draw")
	})
	u.expectScore(result.Text, ann, u.firstSide)
	u.expectScore(result.Text, bo, secondSide)
	lead := cmp.Compare(figure(secondSide.Text, "Score"), figure(u.firstSide.Text, "Score"))
	expectIn(u.t, u.ask(bo, bo, "/stats", "Duels").Text, []string{"lost 1", "drawn 1", "won 1"}[lead+1])

	u.choose(ann, u.challenge, "Accept", "The duel is on")
}

func (u *upgrade) beginVotedGame() {
	u.SetAdmins(council, di)
	u.shared = u.play(u.ask(di, council, "/play 3", "Moves 0"), earlyMoves, di, ed)
	menu := u.choose(di, u.ask(di, council, "/settings", "Your settings"), "This chat", "Mode")
	menu = u.choose(di, u.choose(di, menu, "Mode", "Take turns"), "Voting", "Mode: Voting")
	u.modes = u.choose(di, menu, "Mode", "Take turns")

	way := arrow(u.openWay(u.shared.Text))
	u.choose(di, u.shared, way, way+"\ufe0f 1")
	u.choose(ed, u.shared, way, way+"\ufe0f 2")
}

func (u *upgrade) endVotedGame() {
	u.awaitMoves(u.shared, earlyMoves+1)
	u.choose(di, u.modes, "Free for all", "Mode: Free for all")
	end := u.playOut(u.shared, di, ed)
	// Both have credit for the voted move, and took turns at the others.
	others := figure(end.Text, "Moves") - 1
	for player, moves := range map[int64]int{di: 1 + (others+1)/2, ed: 1 + others/2} {
		u.expectBeside(u.ask(player, council, "/stats", "shared games").Text, player, moves)
	}
}

// records returns what the bot says of the games that were played until now.
func (u *upgrade) records() (texts []string) {
	for _, player := range []int64{ann, bo, cy} {
		texts = append(texts, u.ask(player, player, "/stats", "Games").Text)
	}
	return append(texts, u.ask(ann, club, "/top 3", firstPlace).Text, u.ask(ann, ann, "/top global 3", firstPlace).Text)
}

// expectKept lets the wording change and figures be added, but none be lost or changed.
func (u *upgrade) expectKept(before, after string) {
	u.t.Helper()
	rest := figures(after)
	// Wins now stand with each size that has any.
	for _, want := range figures(strings.Replace(before, "Wins 0", "", 1)) {
		i := slices.Index(rest, want)
		if i < 0 {
			u.t.Errorf("the upgrade turned\n%s\ninto\n%s", before, after)
			return
		}
		rest = rest[i+1:]
	}
}

// expectTotals checks the statistics of a player who has ended just the one game.
func (u *upgrade) expectTotals(player int64, end telegramtest.Message, otherMoves int) {
	u.t.Helper()
	stats := u.ask(player, player, "/stats", "Games").Text
	if figure(stats, "Moves") != figure(end.Text, "Moves")+otherMoves || figure(stats, "best score") != figure(end.Text, "Score") {
		u.t.Errorf("after\n%s\nthe statistics are\n%s", end.Text, stats)
	}
}

func (u *upgrade) expectScore(table string, player int64, board telegramtest.Message) {
	u.t.Helper()
	u.expectBeside(table, player, figure(board.Text, "Score"))
}

// expectBeside checks that a figure follows a player's name, on the same line.
func (u *upgrade) expectBeside(text string, player int64, want int) {
	u.t.Helper()
	if !regexp.MustCompile(fmt.Sprintf(`%s[^\d\n]+%d\b`, user(player).FirstName, want)).MatchString(strings.ReplaceAll(text, ",", "")) {
		u.t.Errorf("%s does not have %d in:\n%s", user(player).FirstName, want, text)
	}
}

func figures(text string) []string { return regexp.MustCompile(`\d+(,\d+)*`).FindAllString(text, -1) }
