//go:build unix && postgres && upgrade

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"chat2048/internal/pgtest"
	"chat2048/internal/telegramtest"
)

// The people and groups of the upgrade. Di and Ed keep apart in the council, as their vote may close
// at any moment. Each further duel has its own pair and group, so that no answer is taken for another's.
const (
	ann, bo, cy, di, ed                 int64 = 101, 102, 103, 104, 105
	fay, gus, hal, ida, jo, kit, lu, mo int64 = 106, 107, 108, 109, 110, 111, 112, 113
	club, council, ring, pub, gym, cafe int64 = -1001, -1002, -1003, -1004, -1005, -1006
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
	firstSolo, firstSide  telegramtest.Message
	result, openChallenge telegramtest.Message
	// While down is set, Telegram refuses the released program's messages to the gym. refused counts them.
	down    atomic.Bool
	refused atomic.Int64
}

// testUpgrade leaves games of every kind on the released program, and ends them on today's.
func testUpgrade(m machine, r release) {
	m = m.withTelegram()
	u := &upgrade{messenger: m.telegram}

	old := m.with("CHAT2048_TELEGRAM_API_URL="+u.startOutage()).spawnProgram(r.program, "serve")
	u.beginSolos()
	u.beginDailies()
	u.beginDuels()
	u.finishDuel()
	u.abandonDuel()
	if r.format >= 2 { // The first release had neither.
		u.beginOpenChallenge()
		u.oweResult()
	}
	before := u.records()
	u.beginVotedGame()
	old.stop()
	if board := u.latest(u.shared); figure(board.Text, "Moves") != earlyMoves {
		m.t.Fatalf("the vote closed before the upgrade:\n%s", board.Text)
	}

	overdue := makeDuelOverdue(m)
	testReadingUpgradesNothing(m, r.program)

	current := m.spawn("serve")
	for i, after := range u.records() {
		u.expectKept(before[i], after)
	}
	u.endSolos()
	u.endDaily()
	u.endDuels()
	u.playRematch()
	if overdue {
		expectIn(m.t, u.awaitText(cafe, 0, "wins!").Text, user(lu).FirstName+" wins!", "(unfinished)")
	}
	if r.format >= 2 {
		u.acceptOpenChallenge()
		u.expectOwedResult()
	}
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
	if databaseOf(m) != "" {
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
	u.startDuel(ann, bo, club)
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

	u.accept(ann, u.challenge)
}

// resign has a player give up their duel, from their private chat.
func (u *upgrade) resign(player int64) {
	u.t.Helper()
	board := u.ask(player, player, "/duel", "Moves 0")
	if !strings.Contains(fmt.Sprint(board.Buttons), "Resign") { // as it is on the released boards
		board = u.choose(player, board, "More", "Resign")
	}
	u.press(player, board, "Resign")
	u.press(player, u.awaitText(player, board.ID, "Resign this duel?"), "Yes")
}

// awaitText waits for a message with the given words in it, which is newer than the given one.
func (u *upgrade) awaitText(chat, after int64, words string) telegramtest.Message {
	u.t.Helper()
	return u.awaitMessage(chat, words, func(m telegramtest.Message) bool { return m.ID > after && strings.Contains(m.Text, words) })
}

func (u *upgrade) startDuel(challenger, opponent, group int64) {
	u.t.Helper()
	u.accept(opponent, u.ask(challenger, group, "/duel", "challenges", telegramtest.ReplyingTo(user(opponent))))
}

// accept waits for the news of the duel, in the challenge's message or in one that replaces it.
func (u *upgrade) accept(player int64, challenge telegramtest.Message) {
	u.t.Helper()
	u.press(player, challenge, "Accept")
	u.awaitText(challenge.Chat, challenge.ID-1, "The duel is on")
}

// finishDuel leaves a result with its Rematch button. Fay has won.
func (u *upgrade) finishDuel() {
	u.startDuel(fay, gus, ring)
	u.playOut(u.ask(fay, fay, "/duel", "Moves 0"), fay)
	u.resign(gus)
	u.result = u.awaitText(ring, 0, user(fay).FirstName+" wins!")
}

// playRematch has Gus win this time, which the pair's record adds to the duel of the released program.
func (u *upgrade) playRematch() {
	u.press(gus, u.result, "Rematch")
	u.accept(fay, u.awaitText(ring, u.result.ID, "challenges"))
	u.playOut(u.ask(gus, gus, "/duel", "Moves 0"), gus)
	u.resign(fay)
	second := u.awaitText(ring, u.result.ID, user(gus).FirstName+" wins!")
	expectIn(u.t, second.Text, user(fay).FirstName+" 1", user(gus).FirstName+" 1")
}

// abandonDuel leaves a duel that only its timer can end, since Mo never plays.
func (u *upgrade) abandonDuel() {
	u.startDuel(lu, mo, cafe)
	u.playOut(u.ask(lu, lu, "/duel", "Moves 0"), lu)
}

// makeDuelOverdue moves the abandoned duel's deadline into the past. It can do so only on PostgreSQL.
func makeDuelOverdue(m machine) (done bool) {
	if databaseOf(m) == "" {
		return false
	}
	pgtest.Exec(m.t, databaseOf(m), fmt.Sprintf(`
		UPDATE timers SET due = now(), data = jsonb_set(data, '{due}', to_jsonb(now())) WHERE kind = 1 AND chat LIKE '%%%[1]d';
		UPDATE duels SET data = jsonb_set(data, '{expires}', to_jsonb(now())) WHERE chat LIKE '%%%[1]d'`, cafe))
	return true
}

func databaseOf(m machine) string {
	for _, variable := range m.environ {
		if url, ok := strings.CutPrefix(variable, "CHAT2048_STORE_URL="); ok {
			return url
		}
	}
	return ""
}

func (u *upgrade) beginOpenChallenge() {
	u.openChallenge = u.ask(hal, pub, "/duel 3", "whoever accepts")
}

func (u *upgrade) acceptOpenChallenge() {
	u.accept(ida, u.openChallenge)
	u.awaitText(pub, u.openChallenge.ID, "has accepted")
	u.playOut(u.ask(ida, ida, "/duel", "Moves 0"), ida)
	u.resign(hal)
	u.awaitText(pub, u.openChallenge.ID, user(ida).FirstName+" wins!")
}

// startOutage returns an address for Telegram that refuses new messages to the gym while u.down is set.
func (u *upgrade) startOutage() string {
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body) // Telegram refuses a body that is cut short
		r.Body = io.NopCloser(bytes.NewReader(body))
		if u.down.Load() && strings.HasSuffix(r.URL.Path, "/sendMessage") && bytes.Contains(body, fmt.Append(nil, gym)) {
			u.refused.Add(1)
			w.WriteHeader(http.StatusBadGateway)
			return
		}
		u.ServeHTTP(w, r)
	}))
	u.t.Cleanup(front.Close)
	return front.URL
}

// oweResult ends a duel whose result the released program cannot post, and so leaves as a stored job.
func (u *upgrade) oweResult() {
	u.startDuel(jo, kit, gym)
	u.awaitText(gym, 0, "has accepted")
	u.playOut(u.ask(jo, jo, "/duel", "Moves 0"), jo)
	u.down.Store(true)
	u.resign(kit)
	if !retry(u.t.Context(), func() bool { return u.refused.Load() > 0 }) {
		u.t.Fatal("the released program never tried to post the result")
	}
}

func (u *upgrade) expectOwedResult() {
	u.awaitText(gym, 0, user(jo).FirstName+" wins!")
	results := slices.DeleteFunc(u.Messages(gym), func(m telegramtest.Message) bool { return !strings.Contains(m.Text, "wins!") })
	if len(results) != 1 {
		u.t.Errorf("the owed result was posted %d times", len(results))
	}
}

func (u *upgrade) beginVotedGame() {
	u.SetAdmins(council, di)
	u.shared = u.play(u.ask(di, council, "/play 3", "Moves 0"), earlyMoves, di, ed)
	menu := u.choose(di, u.ask(di, council, "/settings", "settings"), "This chat", "Mode")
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
		expectIn(u.t, u.ask(player, council, "/stats", user(player).FirstName+"\nGames").Text, fmt.Sprintf("Together: %d moves", moves))
	}
}

// records returns what the bot says of the games that were played until now.
func (u *upgrade) records() (texts []string) {
	for _, player := range []int64{ann, bo, cy} {
		texts = append(texts, u.ask(player, player, "/stats", "Games").Text)
	}
	return append(texts, u.ask(ann, club, "/top 3", firstPlace).Text, u.ask(ann, ann, "/top global 3", firstPlace).Text)
}

// expectKept lets the wording and the order of lines change, and figures be added, but none be lost or changed.
func (u *upgrade) expectKept(before, after string) {
	u.t.Helper()
	// Today's program leaves out the latest dailies, and the reader's rank if the page shows it anyway.
	for line := range strings.Lines(regexp.MustCompile(`Latest dailies.*|.*(: rank|rank:) \d.*`).ReplaceAllString(before, "")) {
		rest := figures(after)
		for _, want := range figures(line) {
			i := slices.Index(rest, want)
			if i < 0 {
				u.t.Errorf("the upgrade turned\n%s\ninto\n%s", before, after)
				return
			}
			rest = rest[i+1:]
		}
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
