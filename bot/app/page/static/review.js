import { element, part, write } from "./dom.js";
import { slide } from "./slide.js";

/** @import { Direction, Review, State, Step } from "./protocol.js" */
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

/** Steps through a finished game, with the coach's move drawn beside the one that was played. */
export class Reviewer {
  #words;
  #draw;
  #slider = /** @type {HTMLInputElement} */ (part("slider"));
  /** @type {Review | undefined} */
  #review;
  /** @type {Position[]} */
  #positions = [];
  #at = 0;

  /**
   * @param {Words} words
   * @param {(position: Position, step?: Step) => void} draw is given the step if the position follows from the last
   */
  constructor(words, draw) {
    this.#words = words;
    this.#draw = draw;
    this.#slider.oninput = () => this.#go(this.#slider.valueAsNumber);
    part("earlier").onclick = () => this.steer("left");
    part("later").onclick = () => this.steer("right");
  }

  /** @param {Review} review */
  open(review) {
    this.#review = review;
    this.#positions = positionsOf(review);
    this.#slider.max = String(review.moves.length);
    const jumps = this.#mistakes().map((at) => {
      const name = this.#words.say("app.mistake", { Move: at + 1 });
      const jump = element("button", { type: "button", "aria-label": name }, `? ${at + 1}`);
      jump.onclick = () => this.#go(at);
      return jump;
    });
    part("mistakes").replaceChildren(...jumps);
    part("game").classList.add("reviewing");
    this.#at = review.moves.length;
    this.#go(this.#at);
    this.#slider.focus();
  }

  close() {
    this.#review = undefined;
    part("game").classList.remove("reviewing");
    part("pointer").dataset.direction = part("played").dataset.direction = "";
  }

  /** @param {Direction} direction sideways is a move back or on, and up or down a mistake */
  steer(direction) {
    const mistakes = this.#mistakes();
    const to = {
      left: this.#at - 1,
      right: this.#at + 1,
      up: mistakes.filter((at) => at < this.#at).at(-1),
      down: mistakes.find((at) => at > this.#at),
    }[direction];
    if (to !== undefined) this.#go(to);
  }

  #mistakes() {
    return this.#review?.moves.flatMap(({ mistake }, at) => (mistake ? at : [])) ?? [];
  }

  /** @param {number} at how many moves have been made */
  #go(at) {
    const position = this.#positions[at];
    if (!this.#review || !position) return;
    const { moves, summary } = this.#review;
    this.#draw(position, at === this.#at + 1 ? moves[this.#at] : undefined);
    this.#at = at;
    this.#slider.value = String(at);
    const next = moves[at];
    part("pointer").dataset.direction = next?.best ?? "";
    part("played").dataset.direction = next && next.move !== next.best ? next.move : "";
    if (!next) return write(part("lesson"), summary);
    const blanks = { Move: at + 1, Played: ARROWS[next.move], Best: ARROWS[next.best] };
    write(part("lesson"), next.mistake ?? this.#words.say(next.move === next.best ? "app.agreed" : "app.differed", blanks));
  }
}
