package app

import (
	"chat2048/bot/internal/games/contest"
	"chat2048/engine"
)

// The socket's messages, each a JSON object. page/static/protocol.js describes their fields.
// A page can stay open through an upgrade, so a field never changes its meaning.

// The page sends a hello, and after the welcome only inputs and requests.
type (
	hello struct {
		Ticket   string `json:"ticket"`
		Reloaded bool   `json:"reloaded"`
		Platform string `json:"platform"`
		Proof    string `json:"proof"`
		Link     string `json:"link"`
		Home     bool   `json:"home"`
		Secret   string `json:"secret"`
		Holder   string `json:"holder"`
	}

	input struct {
		N uint64 `json:"n"`
		action
		// A request for a screen sets Ask and Show, and none of the fields above.
		Ask  uint64  `json:"ask,omitempty"`
		Show *screen `json:"show,omitempty"`
	}

	screen struct {
		Name string `json:"name"`
		Game string `json:"game,omitempty"`
		Data string `json:"data,omitempty"`
		// These two, with a direction as Data, are of an attempt.
		Move     int    `json:"move,omitempty"`
		Revision uint64 `json:"revision,omitempty"`
	}

	action struct {
		Do   string  `json:"do"`
		Game string  `json:"game"`
		Size int     `json:"size,omitempty"`
		Sure *uint64 `json:"sure,omitempty"`
		Seen *uint64 `json:"seen,omitempty"`
		Next bool    `json:"next,omitempty"`
		Deal string  `json:"deal,omitempty"`
	}
)

// What an action can do, besides a direction.
const (
	doUndo   = "undo"
	doHint   = "hint"
	doNew    = "new"
	doReview = "review"
	doGiveUp = "give up"
)

// The names of screens.
const (
	screenHome    = "home"
	screenGame    = "game"
	screenReview  = "review"
	screenAttempt = "attempt"
	screenCommand = "command"
	screenButton  = "button"
	screenRace    = "race"
	screenLaunch  = "launch"
	screenSignOut = "sign out"
)

// The server sends messages.
type (
	message struct {
		Welcome   *welcome    `json:"welcome,omitempty"`
		Look      *appearance `json:"look,omitempty"`
		Shown     *answered   `json:"shown,omitempty"`
		Ticket    string      `json:"ticket,omitempty"`
		Done      *uint64     `json:"done,omitempty"`
		Home      *home       `json:"home,omitempty"`
		View      *view       `json:"view,omitempty"`
		State     *state      `json:"state,omitempty"`
		Notice    string      `json:"notice,omitempty"`
		Question  *question   `json:"question,omitempty"`
		Hint      *hint       `json:"hint,omitempty"`
		Review    *review     `json:"review,omitempty"`
		Verdict   *verdict    `json:"verdict,omitempty"`
		Here      *company    `json:"here,omitempty"`
		Race      *race       `json:"race,omitempty"`
		Launched  bool        `json:"launched,omitempty"`
		Farewell  string      `json:"farewell,omitempty"`
		SignedOut bool        `json:"signedOut,omitempty"`
	}

	answered struct {
		Ask uint64 `json:"ask"`
	}

	appearance struct {
		vocabulary
		Theme string `json:"theme,omitempty"`
	}

	welcome struct {
		Ticket string `json:"ticket"`
		Life   int64  `json:"life"`
		appearance
		Grant  string `json:"grant,omitempty"`
		Invite string `json:"invite,omitempty"`
	}

	state struct {
		Done     uint64       `json:"done"`
		Game     string       `json:"game"`
		Revision uint64       `json:"revision"`
		Deal     string       `json:"deal,omitempty"`
		Board    engine.Board `json:"board"`
		Capped   bool         `json:"capped,omitempty"`
		Steps    []step       `json:"steps,omitempty"`
		Score    int64        `json:"score"`
		Best     int64        `json:"best"`
		Moves    int          `json:"moves"`
		Title    string       `json:"title,omitempty"`
		Status   string       `json:"status"`
		Notes    []string     `json:"notes,omitempty"`
		Ahead    *int         `json:"ahead,omitempty"` // how many unconfirmed moves the page may show; nil if the game's mode sets no limit
		Assist   bool         `json:"assist,omitempty"`
		Renew    bool         `json:"renew,omitempty"`
		Won      bool         `json:"won,omitempty"`
		Vote     *vote        `json:"vote,omitempty"`
		Result   *result      `json:"result,omitempty"`
	}

	step struct {
		Move  string `json:"move"`
		Cell  int    `json:"cell"`
		Value int64  `json:"value"`
		By    string `json:"by,omitempty"`
	}

	vote struct {
		Tally map[string]int `json:"tally"`
		Mine  string         `json:"mine,omitempty"`
		Left  int64          `json:"left"`
	}

	result struct {
		Lines      []string `json:"lines,omitempty"`
		Share      string   `json:"share"`
		Reviewable bool     `json:"reviewable,omitempty"`
		Next       *link    `json:"next,omitempty"`
	}

	link struct {
		Label   string        `json:"label"`
		Screen  screen        `json:"screen"`
		Emoji   string        `json:"emoji,omitempty"`
		Primary bool          `json:"primary,omitempty"`
		Line    int           `json:"line,omitempty"`
		Detail  string        `json:"detail,omitempty"`
		Board   *engine.Board `json:"board,omitempty"`
	}

	home struct {
		Games  []link `json:"games"`
		Places []link `json:"places"`
	}

	view struct {
		Title   string   `json:"title"`
		Text    string   `json:"text"`
		Picture *picture `json:"picture,omitempty"`
		Buttons [][]link `json:"buttons,omitempty"`
		Edits   bool     `json:"edits,omitempty"`
		Nested  bool     `json:"nested,omitempty"`
	}

	picture struct {
		URL         string `json:"url"`
		Description string `json:"description"`
	}

	question struct {
		Text   string `json:"text"`
		Yes    string `json:"yes"`
		Action action `json:"action"`
	}

	hint struct {
		Move     string `json:"move"`
		Text     string `json:"text"`
		Game     string `json:"game"`
		Revision uint64 `json:"revision"`
	}

	review struct {
		Game     string       `json:"game"`
		Revision uint64       `json:"revision"`
		Title    string       `json:"title,omitempty"`
		Capped   bool         `json:"capped,omitempty"`
		Opening  engine.Board `json:"opening"`
		Moves    []reviewed   `json:"moves"`
		Summary  string       `json:"summary"`
		Strength []int        `json:"strength"`
	}

	reviewed struct {
		step
		Best    string `json:"best"`
		Mistake string `json:"mistake,omitempty"`
		Prompt  string `json:"prompt,omitempty"`
	}

	verdict struct {
		Text   string `json:"text"`
		Solved bool   `json:"solved,omitempty"`
	}

	race struct {
		ID      string        `json:"id"`
		Phase   contest.Phase `json:"phase"`
		Title   string        `json:"title"`
		Text    string        `json:"text,omitempty"`
		Left    int64         `json:"left"`
		Length  int64         `json:"length"`
		Joined  bool          `json:"joined,omitempty"`
		Count   int           `json:"count"`
		Racers  []racer       `json:"racers,omitempty"`
		Buttons []link        `json:"buttons,omitempty"`
	}

	racer struct {
		Side   int          `json:"side"`
		Name   string       `json:"name"`
		Place  int          `json:"place"`
		You    bool         `json:"you,omitempty"`
		Gone   bool         `json:"gone,omitempty"`
		Board  engine.Board `json:"board,omitzero"`
		Best   int64        `json:"best,omitempty"`
		Points int64        `json:"points,omitempty"`
	}

	company struct {
		Names []string `json:"names"`
		More  int      `json:"more,omitempty"`
	}
)

func stepOf(made engine.Step) step {
	return step{Move: made.Direction.String(), Cell: made.Spawned, Value: made.After.At(made.Spawned).Value()}
}

func directionNamed(name string) (engine.Direction, bool) {
	for d := range engine.Directions {
		if d.String() == name {
			return d, true
		}
	}
	return 0, false
}
