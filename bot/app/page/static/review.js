import { Chart } from "./chart.js";
import { element, part, write } from "./dom.js";
import { fit } from "./fit.js";
import { slide } from "./slide.js";

/** @import { Connection } from "./connection.js" */
/** @import { Direction, Review, State, Step, Verdict } from "./protocol.js" */
/** @import { Words } from "./words.js" */

/** @type {Record<Direction, string>} */
const ARROWS = { left: "⬅️", right: "➡️", up: "⬆️", down: "⬇️" };

/** @typedef {Pick<State, "game" | "board" | "score" | "capped">} Position */

/**
 * Returns the position before each move of a game, and the last.
 * @param {Review} review
 * @returns {Position[]}
 */
export function positionsOf({ game, opening, moves, capped }) {
  let position = { game, capped, board: opening, score: 0 };
  const positions = [position];
  for (const { move, cell, value } of moves) {
    const before = position.board.flatMap((value, cell) => (value ? { id: cell, cell, value } : []));
    const { tiles, points } = slide(before, move, { size: Math.sqrt(opening.length), capped });
    position = { game, capped, board: opening.map(() => 0), score: position.score + points };
    for (const tile of [...tiles, { cell, value }]) position.board[tile.cell] = tile.value;
    positions.push(position);
  }
  return positions;
}

/** Steps through a finished game, with the coach's move drawn beside the one that was played, and lets its mistakes be tried again. */
export class Reviewer {
  #words;
  #connection;
  #draw;
  #chart = new Chart((at) => at !== this.#at && this.#go(at));
  /** @type {Review | undefined} */
  #review;
  /** @type {Position[]} */
  #positions = [];
  #at = 0;
  /** Whether the player is trying the mistake on the board again. */
  #trying = false;
  /** @type {Direction | undefined} the move that waits for the coach's verdict */
  #tried;

  /**
   * @param {Words} words
   * @param {Connection} connection
   * @param {(position: Position, step?: Step) => void} draw is given the step if the position follows from the last
   */
  constructor(words, connection, draw) {
    this.#words = words;
    this.#connection = connection;
    this.#draw = draw;
    part("try").onclick = () => this.#tryNext();
    part("earlier").onclick = () => this.steer("left");
    part("later").onclick = () => this.steer("right");
  }

  /** @param {Review} review */
  open(review) {
    this.#review = review;
    this.#positions = positionsOf(review);
    this.#chart.draw(review.strength, this.#mistakes());
    const jumps = this.#mistakes().map((at) => {
      const name = this.#words.say("app.mistake", { Move: at + 1 });
      const jump = element("button", { type: "button", "aria-label": name }, `? ${at + 1}`);
      jump.onclick = () => this.#go(at);
      return jump;
    });
    part("jumps").replaceChildren(...jumps);
    part("try").hidden = jumps.length === 0;
    part("game").classList.add("reviewing");
    this.#at = review.moves.length;
    this.#go(this.#at);
    this.#chart.focus();
  }

  close() {
    this.#review = undefined;
    this.#trying = false;
    part("game").classList.remove("reviewing", "trying");
    part("pointer").dataset.direction = part("played").dataset.direction = "";
  }

  /** @param {Direction} direction is the move of a second try. Otherwise sideways is a move back or on, and up or down a mistake. */
  steer(direction) {
    if (this.#trying) return this.#try(direction);
    const mistakes = this.#mistakes();
    const to = {
      left: this.#at - 1,
      right: this.#at + 1,
      up: mistakes.filter((at) => at < this.#at).at(-1),
      down: mistakes.find((at) => at > this.#at),
    }[direction];
    if (to !== undefined) this.#go(to);
  }

  /** @param {Verdict} verdict */
  judge({ text, solved }) {
    if (!this.#trying || !this.#tried) return;
    part("pointer").dataset.direction = solved ? this.#tried : "";
    part("played").dataset.direction = solved ? "" : this.#tried;
    this.#tried = undefined;
    write(part("lesson"), text);
  }

  /** @param {Direction} direction */
  #try(direction) {
    if (!this.#review || this.#tried) return;
    this.#tried = direction;
    const { game, revision } = this.#review;
    this.#connection.request({ name: "attempt", game, revision, move: this.#at + 1, data: direction });
  }

  /** Starts with the mistake on the board or else the first, goes on to the next, and after the last back to the summary. */
  #tryNext() {
    const mistakes = this.#mistakes();
    const next = this.#trying ? mistakes.find((at) => at > this.#at) : (mistakes.find((at) => at === this.#at) ?? mistakes[0]);
    this.#go(next ?? this.#positions.length - 1, next !== undefined);
  }

  #mistakes() {
    return this.#review?.moves.flatMap(({ mistake }, at) => (mistake ? at : [])) ?? [];
  }

  /**
   * @param {number} at how many moves have been made
   * @param {boolean} [trying] hides the coach's move, and asks for one
   */
  #go(at, trying = false) {
    const position = this.#positions[at];
    if (!this.#review || !position) return;
    const { moves, summary } = this.#review;
    this.#draw(position, at === this.#at + 1 ? moves[this.#at] : undefined);
    this.#at = at;
    this.#chart.point(at);
    this.#setTrying(trying);
    const next = moves[at];
    if (trying) {
      part("pointer").dataset.direction = part("played").dataset.direction = "";
      return write(part("lesson"), next?.prompt ?? "");
    }
    part("pointer").dataset.direction = next?.best ?? "";
    part("played").dataset.direction = next && next.move !== next.best ? next.move : "";
    if (!next) return write(part("lesson"), summary);
    const blanks = { Move: at + 1, Played: ARROWS[next.move], Best: ARROWS[next.best] };
    write(part("lesson"), next.mistake ?? this.#words.say(next.move === next.best ? "app.agreed" : "app.differed", blanks));
  }

  /** @param {boolean} trying */
  #setTrying(trying) {
    const changed = trying !== this.#trying;
    this.#trying = trying;
    this.#tried = undefined;
    const onward = this.#mistakes().some((at) => at > this.#at) ? "retry.next" : "button.review";
    write(part("try"), this.#words.say(trying ? onward : "retry.start"));
    part("game").classList.toggle("trying", trying);
    if (changed) fit();
  }
}
