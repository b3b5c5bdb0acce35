package store

import (
	"time"

	"chat2048/engine"
)

// A GameID names a game. It is below 1<<63, zero is no game, and later games have larger ids.
type GameID uint64

// A Game is one game, in progress or ended, and the message that shows it.
// Its record holds only the latest moves, so its size does not grow with play.
type Game struct {
	ID    GameID `cbor:"1,keyasint,omitzero" json:"id,omitzero"`
	Kind  Kind   `cbor:"2,keyasint,omitzero" json:"kind,omitzero"`
	Place Place  `cbor:"3,keyasint,omitzero" json:"place,omitzero"`
	// Owner started the game. It is empty once that player is forgotten.
	Owner    PlayerID     `cbor:"4,keyasint,omitzero" json:"owner,omitzero"`
	Rules    engine.Rules `cbor:"5,keyasint,omitzero" json:"rules,omitzero"`
	Seed     engine.Seed  `cbor:"6,keyasint,omitzero" json:"-"`
	Position Position     `cbor:"7,keyasint,omitzero" json:"position,omitzero"`
	// Previous is the position before the newest move. [Tx.Play] and [Tx.Undo] update it.
	Previous Position `cbor:"8,keyasint,omitzero" json:"previous,omitzero"`
	// Recent holds the newest moves, and at least one if any was made.
	Recent Segment `cbor:"9,keyasint,omitzero" json:"recent,omitzero"`
	// Credits holds the credit of the first player who moved. The other credits are in a table, so that a move
	// costs the same however many have played: see [Tx.Credits]. Format 1 and exports have them all here.
	Credits []Credit  `cbor:"10,keyasint,omitzero" json:"credits,omitzero"`
	Started time.Time `cbor:"11,keyasint,omitzero" json:"started,omitzero"`
	// Touched is the time of the last change that a player made.
	Touched time.Time `cbor:"12,keyasint,omitzero" json:"touched,omitzero"`
	// Revision grows with each move and undo. It tells whether a question was about the present position.
	Revision uint64 `cbor:"13,keyasint,omitzero" json:"revision,omitzero"`
	Assisted bool   `cbor:"14,keyasint,omitzero" json:"assisted,omitzero"`
	// WinningMove is the number of the move that first made 2048, or zero. In a game that was won
	// under format 1 or 2 it is some other positive number, so use [Game.HasWon].
	WinningMove int `cbor:"15,keyasint,omitzero" json:"won,omitzero"`
	// Counted says that the game's result is in the records. An undo may still reopen it.
	Counted bool `cbor:"16,keyasint,omitzero" json:"counted,omitzero"`
	// Closed says that the game was replaced, resigned or timed out, and takes no more moves.
	Closed bool  `cbor:"17,keyasint,omitzero" json:"closed,omitzero"`
	Round  Round `cbor:"18,keyasint,omitzero" json:"round,omitzero"`
	// Day is the day of a daily puzzle.
	Day   Day     `cbor:"19,keyasint,omitzero" json:"day,omitzero"`
	Match MatchID `cbor:"20,keyasint,omitzero" json:"duel,omitzero"`
	// ResultPosted says that the result was shared under format 1 or 2, which did not record the chat.
	// Nothing sets it now.
	ResultPosted bool `cbor:"21,keyasint,omitzero" json:"shared,omitzero"`
	Post         Post `cbor:"22,keyasint,omitzero" json:"post,omitzero"`
	// Crowd sums up the credits and votes that are kept in tables. Only this package changes it.
	Crowd *crowdSummary `cbor:"23,keyasint,omitzero" json:"crowd,omitzero"`
	// Rating is set some moments after a daily puzzle is finished.
	Rating Rating `cbor:"24,keyasint,omitzero" json:"rating,omitzero"`
	Series Series `cbor:"60,keyasint,omitzero" json:"series,omitzero"`
	// Home is set in a solo game that moved from a group to the private chat, and in the games that replace
	// it there. It names the group's chat, because those games still count for the group's leaderboards.
	Home ChatID `cbor:"25,keyasint,omitzero" json:"home,omitzero"`
	// Best says that the game has beaten the best score in its [Tally], and Record says that it has beaten
	// a group's best score.
	Best   bool `cbor:"26,keyasint,omitzero" json:"best,omitzero"`
	Record bool `cbor:"27,keyasint,omitzero" json:"record,omitzero"`
	// Marked says that the moves match the coach's too closely for unaided play. Leaderboards show that.
	Marked bool `cbor:"28,keyasint,omitzero" json:"marked,omitzero"`
	// Rounds counts the closed rounds of voting. Regulars lists who voted in the last few of them:
	// a round closes early once they have all voted.
	Rounds   int       `cbor:"29,keyasint,omitzero" json:"rounds,omitzero"`
	Regulars []Regular `cbor:"30,keyasint,omitzero" json:"regulars,omitzero"`
	// Crowded is the last round that had too many voters to keep as Regulars, or zero.
	Crowded int `cbor:"31,keyasint,omitzero" json:"crowded,omitzero"`
	// Contested says that a second player has voted, even if their vote never won.
	Contested bool `cbor:"40,keyasint,omitzero" json:"contested,omitzero"`
	// SharedIn lists the chats in which the present result has been posted.
	SharedIn []ChatID `cbor:"41,keyasint,omitzero" json:"shared_in,omitzero"`
	// FirstUndo is how many moves the game had at its first undo. Undone lists which of those moves have
	// been taken back, last first. Leaderboard entries stand for these moves: see [Tx.OriginalHistory].
	FirstUndo int                `cbor:"42,keyasint,omitzero" json:"first_undo,omitzero"`
	Undone    []engine.Direction `cbor:"43,keyasint,omitzero" json:"undone,omitzero"`
	// FirstResult is the score at which a ranked game was over, if an undo then reopened it. Averages keep that score.
	FirstResult int64 `cbor:"46,keyasint,omitzero" json:"first_result,omitzero"`
	// ReplacedBy and Replaces link an old game and the new game that took its seat. They are set only if
	// the old game was ended while others were playing it.
	ReplacedBy GameID `cbor:"44,keyasint,omitzero" json:"replaced_by,omitzero"`
	Replaces   GameID `cbor:"45,keyasint,omitzero" json:"replaces,omitzero"`
}

// A Regular is a recent voter. Mark is a hash of their id, and Round is the last round that they voted in.
type Regular struct {
	Mark  uint32 `cbor:"1,keyasint,omitzero" json:"mark,omitzero"`
	Round int    `cbor:"2,keyasint,omitzero" json:"round,omitzero"`
}

// A Rating holds a game's skill and luck, from 0 to 99, and what the coach scored on the same tiles, which is never zero.
type Rating struct {
	Skill      int   `cbor:"1,keyasint,omitzero" json:"skill"`
	Luck       int   `cbor:"2,keyasint,omitzero" json:"luck"`
	CoachScore int64 `cbor:"3,keyasint,omitzero" json:"coach_score,omitzero"`
}

// A crowdSummary sums up a game's rows in the tables of credits, votes and sharers.
type crowdSummary struct {
	// Joined counts the credits after the first.
	Joined int `cbor:"1,keyasint,omitzero" json:"joined,omitzero"`
	// Cast counts the votes cast in the open round. A changed vote counts again.
	Cast    int            `cbor:"2,keyasint,omitzero" json:"cast,omitzero"`
	Ballots []ballotRecord `cbor:"3,keyasint,omitzero" json:"ballots,omitzero"`
	// Voted says that the game may have rows in the table of sharers.
	Voted bool `cbor:"4,keyasint,omitzero" json:"voted,omitzero"`
}

// A Ballot counts the standing votes for one direction.
type Ballot struct {
	Direction engine.Direction `cbor:"1,keyasint,omitzero" json:"direction,omitzero"`
	Votes     int              `cbor:"2,keyasint,omitzero" json:"votes,omitzero"`
}

// A ballotRecord is a ballot with its tie-breaker. Earliest is the number of the oldest vote for its direction.
type ballotRecord struct {
	Ballot
	Earliest int `cbor:"3,keyasint,omitzero" json:"earliest,omitzero"`
}

// A Position is the part of a game that a move changes.
type Position struct {
	Board engine.Board `cbor:"1,keyasint,omitzero" json:"board,omitzero"`
	Score int64        `cbor:"2,keyasint,omitzero" json:"score,omitzero"`
	Moves int          `cbor:"3,keyasint,omitzero" json:"moves,omitzero"`
}

// A Segment is a run of moves and the position that it starts from.
type Segment struct {
	Start      Position           `cbor:"1,keyasint,omitzero" json:"start,omitzero"`
	Directions []engine.Direction `cbor:"2,keyasint,omitzero" json:"directions,omitzero"`
	// Movers holds each move's index into [Game.Credits]. Zeros at its end are left out.
	Movers []uint16 `cbor:"3,keyasint,omitzero" json:"movers,omitzero"`
}

// A Credit is one player's part in a game. Player is empty once they are forgotten.
type Credit struct {
	Player PlayerID `cbor:"1,keyasint,omitzero" json:"player,omitzero"`
	Moves  int      `cbor:"2,keyasint,omitzero" json:"moves,omitzero"`
	Points int64    `cbor:"3,keyasint,omitzero" json:"points,omitzero"`
}

// A Round is an open vote on the next move. Only format 1 and exports fill Votes: see [Tx.Votes].
type Round struct {
	Ends  time.Time `cbor:"1,keyasint,omitzero" json:"ends,omitzero"`
	Votes []Vote    `cbor:"2,keyasint,omitzero" json:"votes,omitzero"`
}

// A Vote is one player's choice in a round.
type Vote struct {
	Player    PlayerID         `cbor:"1,keyasint,omitzero" json:"player,omitzero"`
	Direction engine.Direction `cbor:"2,keyasint,omitzero" json:"direction,omitzero"`
}

// A creditRecord is a credit after a game's first. Number is its index into [Game.Credits].
type creditRecord struct {
	Credit
	Number int `cbor:"4,keyasint,omitzero" json:"number,omitzero"`
}

// A voteRecord is a standing vote. Number is how many votes of its round were cast before it.
type voteRecord struct {
	Vote
	Number int `cbor:"3,keyasint,omitzero" json:"number,omitzero"`
}

// A sharersRecord lists the numbers of the credits that share one move, which are the credits of the
// winning voters. It holds no player's id, so erasing a player leaves it alone.
type sharersRecord struct {
	// Move is the number of the move, counted from 1.
	Move   int   `cbor:"1,keyasint,omitzero" json:"move,omitzero"`
	Movers []int `cbor:"2,keyasint,omitzero" json:"movers,omitzero"`
}

// A Post records which message shows a game, and whether that is up to date. Only package delivery changes it.
type Post struct {
	// Message is empty while the game has no message.
	Message string `cbor:"1,keyasint,omitzero" json:"message,omitzero"`
	// Address is the chat's address at the time when Message was sent.
	Address string `cbor:"2,keyasint,omitzero" json:"address,omitzero"`
	// Picture says that the message holds a picture.
	Picture bool `cbor:"3,keyasint,omitzero" json:"picture,omitzero"`
	// Private says that only the game's owner sees the message.
	Private bool `cbor:"4,keyasint,omitzero" json:"private,omitzero"`
	// Retired is an earlier message of this game, whose buttons have yet to be removed.
	Retired string `cbor:"6,keyasint,omitzero" json:"retired,omitzero"`
	// Version grows with each change that a player should see, and Shown is the last version known to be drawn.
	Version uint64 `cbor:"7,keyasint,omitzero" json:"version,omitzero"`
	Shown   uint64 `cbor:"8,keyasint,omitzero" json:"shown,omitzero"`
	// Stalled says that the message cannot be written until a player comes back to it.
	Stalled bool `cbor:"9,keyasint,omitzero" json:"stalled,omitzero"`
	// WinVersion is the first version that has the game's 2048. The first redraw of that version or a
	// later one celebrates the win.
	WinVersion uint64 `cbor:"10,keyasint,omitzero" json:"win_version,omitzero"`
	// Expanded says that the board shows the buttons behind More.
	Expanded bool `cbor:"11,keyasint,omitzero" json:"expanded,omitzero"`
}

// A gamePost decodes only the post of a stored [Game].
type gamePost struct {
	Post Post `cbor:"22,keyasint" json:"post"`
}

// behind reports whether the message should be redrawn. [Tx.GamesBehind] lists such games.
func (p Post) behind() bool { return p.Shown < p.Version && !p.Stalled }

// Terms returns the terms of the game's kind.
func (g *Game) Terms() Terms { return g.Kind.Terms() }

// Size returns the number of cells along a side of the board.
func (g *Game) Size() int { return g.Position.Board.Size() }

// IsOver reports whether no move is left.
func (g *Game) IsOver() bool { return g.Position.Board.Stuck(g.Rules) }

// HasEnded reports whether the game is over or closed.
func (g *Game) HasEnded() bool { return g.Closed || g.IsOver() }

// HasWon reports whether the game has ever had a 2048.
func (g *Game) HasWon() bool { return g.WinningMove > 0 }

// HasRound reports whether a round of voting is open.
func (g *Game) HasRound() bool { return !g.Round.Ends.IsZero() }

// At returns the game as the engine sees it at one of its positions.
func (g *Game) At(p Position) engine.Game {
	return engine.Game{Rules: g.Rules, Seed: g.Seed, Board: p.Board, Score: p.Score, Moves: p.Moves}
}

// PositionOf returns the part of an engine's game that a move changes.
func PositionOf(g engine.Game) Position {
	return Position{Board: g.Board, Score: g.Score, Moves: g.Moves}
}

// A Move is one entry of a game's history.
type Move struct {
	Direction engine.Direction
	// Mover is an index into [Game.Credits].
	Mover int
}

// LastMove returns the newest move, or false if none was made.
func (g *Game) LastMove() (Move, bool) {
	n := len(g.Recent.Directions)
	if n == 0 {
		return Move{}, false
	}
	return g.Recent.move(n - 1), true
}

func (s Segment) move(i int) Move {
	m := Move{Direction: s.Directions[i]}
	if i < len(s.Movers) {
		m.Mover = int(s.Movers[i])
	}
	return m
}
