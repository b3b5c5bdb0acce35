// The socket's messages, as protocol.go writes and reads them. This module holds types alone.

/** @typedef {"left" | "right" | "up" | "down"} Direction */

/**
 * The first message: a ticket from an earlier welcome, a sign-in link's secret, or else the platform's proof.
 * @typedef {object} Hello
 * @property {string} [ticket]
 * @property {boolean} [reloaded] says that the ticket is from before a reload, and that inputs are numbered anew
 * @property {string} [secret] is that of a sign-in link
 * @property {string} [holder] is random. A link that has been used works again only with the same one.
 * @property {string} [platform]
 * @property {string} [proof]
 * @property {string} [link] names the game that a button was for
 * @property {boolean} [home] asks for no link to be followed, not even one in the proof
 */

/**
 * @typedef {object} Action
 * @property {Direction | "undo" | "hint" | "new" | "give up"} do
 * @property {string} game
 * @property {number} [size] of a new game
 * @property {number} [sure] the revision at which the player was asked, and said yes
 * @property {number} [seen] the revision that a move was made on. A vote counts for that one alone.
 * @property {string} [deal] is that of the state that it was made on. It counts for no other.
 * @property {boolean} [next] says that a move was made after asking for a new game, and is for that one
 */

/** @typedef {Action & {n: number}} Input */

/**
 * What the page can show.
 * @typedef {object} Screen
 * @property {"home" | "game" | "review" | "attempt" | "command" | "button" | "race" | "launch" | "sign out"} name
 * @property {string} [game] of a game or a review
 * @property {string} [data] is the name of one of the chat's commands, the data of one of its buttons, or a race's id.
 *   A race with no id is that of Home, which is opened if there is none.
 * @property {number} [move] is the number of the move that an attempt tries again, with a direction as its data
 * @property {number} [revision] is that of an attempt's review
 */

/**
 * A button that leads to a screen.
 * @typedef {object} Link
 * @property {string} label
 * @property {Screen} screen
 * @property {string} [emoji]
 * @property {boolean} [primary]
 * @property {number} [line] is the line of its view's text that it is about, from 1
 * @property {string} [detail]
 * @property {number[]} [board] is that of a game to go on with
 */

/** @typedef {{games: Link[], places: Link[]}} Home */

/**
 * One of the chat's messages.
 * @typedef {object} View
 * @property {string} title
 * @property {string} text
 * @property {{url: string, description: string}} [picture]
 * @property {Link[][]} [buttons]
 * @property {boolean} [edits] says that it takes the place of the view whose button was pressed
 * @property {boolean} [nested] says that it is a step down from another view, which a choice or Back returns to
 */

/** @typedef {{ask: number, show: Screen}} Request is answered after the inputs that came before it */

/** @typedef {{ask: number}} Shown marks the answer to a request */

/**
 * @typedef {object} Appearance
 * @property {string} language
 * @property {Record<string, string>} words
 * @property {string} [theme] is left out if the player has chosen none
 */

/**
 * @typedef {object} SignIn
 * @property {string} ticket
 * @property {number} life is how many milliseconds the ticket has left
 * @property {string} [grant] is for the platform's bridge
 * @property {string} [invite] leads a friend to the bot
 */

/** @typedef {SignIn & Appearance} Welcome */

/**
 * A move that was made, with the tile that it was dealt.
 * @typedef {object} Step
 * @property {Direction} move
 * @property {number} cell
 * @property {number} value
 * @property {string} [by] names the player, of the newest move, if it was someone else
 */

/**
 * The game as it is stored, once the inputs up to `done` have been applied.
 * @typedef {object} State
 * @property {number} done
 * @property {string} game
 * @property {number} revision
 * @property {string} [deal] tells a racer's games apart, which all have one name. It is left out between rounds.
 * @property {number[]} board
 * @property {boolean} [capped]
 * @property {Step[]} [steps] lead here from the state before, as far as the server knows them
 * @property {number} score
 * @property {number} best
 * @property {number} moves
 * @property {string} [title]
 * @property {string} status
 * @property {string[]} [notes]
 * @property {number} [ahead] is how many moves the player may make in a row, if there is a limit
 * @property {boolean} [assist]
 * @property {boolean} [renew]
 * @property {boolean} [won]
 * @property {Vote} [vote]
 * @property {Result} [result]
 */

/**
 * @typedef {object} Vote
 * @property {Partial<Record<Direction, number>>} tally
 * @property {Direction} [mine]
 * @property {number} left milliseconds of the round
 */

/** @typedef {{lines?: string[], share: string, reviewable?: boolean, next?: Link}} Result */

/** @typedef {{text: string, yes: string, action: Action}} Question */

/** @typedef {{move: Direction, text: string, game: string, revision: number}} Hint */

/**
 * @typedef {object} Review
 * @property {string} game
 * @property {number} revision
 * @property {string} [title]
 * @property {boolean} [capped]
 * @property {number[]} opening
 * @property {(Step & {best: Direction, mistake?: string, prompt?: string})[]} moves
 * @property {number[]} strength rates the board before each move, and then the last, from 0 to 100
 * @property {string} summary
 */

/** @typedef {{text: string, solved?: boolean}} Verdict */

/**
 * The race that the player is in or watches. It comes with the answer to a sign-in or a request, and whenever it changes.
 * @typedef {object} Race
 * @property {string} id
 * @property {"lobby" | "countdown" | "round" | "break" | "finished" | "called_off" | "abandoned"} phase
 * @property {string} title
 * @property {string} [text]
 * @property {number} left milliseconds of the phase
 * @property {number} length of a round, in milliseconds
 * @property {boolean} [joined]
 * @property {number} count is the number of racers
 * @property {Racer[]} [racers] are in order. In a round they are only the leaders and the player's neighbours.
 * @property {Link[]} [buttons] One whose screen has no name is a gap.
 */

/**
 * @typedef {object} Racer
 * @property {number} side
 * @property {string} name
 * @property {number} place is in the round while one runs, and else in the race
 * @property {boolean} [you]
 * @property {boolean} [gone]
 * @property {number[]} [board]
 * @property {number} [best] is the best score of the running or last round, and at the end of the whole race
 * @property {number} [points]
 */

/** @typedef {{names: string[], more?: number}} Company */

/**
 * What the server sends. One with no field shows that the connection is alive.
 * @typedef {object} Message
 * @property {Welcome} [welcome]
 * @property {Appearance} [look] comes when the language or the theme has changed
 * @property {string} [ticket] takes the place of the last
 * @property {State} [state]
 * @property {number} [done] stands in for a state's while there is no game
 * @property {Shown} [shown]
 * @property {Home} [home]
 * @property {View} [view]
 * @property {string} [notice]
 * @property {Question} [question]
 * @property {Hint} [hint]
 * @property {Review} [review]
 * @property {Verdict} [verdict] answers an attempt, and the review stays on the screen
 * @property {Company} [here]
 * @property {Race} [race]
 * @property {boolean} [launched] says that the player has pressed Swipe again. The screen "launch" is that game.
 * @property {string} [farewell] says why there is no use in connecting again
 * @property {boolean} [signedOut] comes with a farewell after which the ticket is of no use
 */

export {};
