import { slide } from "./slide.js";

/** @import { Direction, State } from "./protocol.js" */
/** @import { Tile } from "./slide.js" */

/**
 * What the player is shown.
 * @typedef {object} Scene
 * @property {number} size
 * @property {Tile[]} tiles
 * @property {Map<number, number>} eaten
 * @property {number} score
 * @property {boolean} moved is whether the last of the unanswered moves changed anything
 */

/**
 * The stored position, and what the unanswered moves make of it. The tiles that those will be
 * dealt are unknown, so a forecast may be wrong; since tiles keep their ids, the next one corrects
 * it by moving them.
 */
export class Forecast {
  /** @type {Tile[]} */
  #tiles = [];
  /** @type {Map<number, number>} the merges that led to the stored position */
  #eaten = new Map();
  #rules = { size: 0, capped: false };
  #game = "";
  #score = 0;
  #ahead = Infinity;
  #lastId = 0;

  /** @param {Pick<State, "game" | "deal" | "board" | "score" | "capped" | "steps" | "ahead" | "result">} state */
  confirm(state) {
    this.#rules = { size: Math.sqrt(state.board.length), capped: state.capped ?? false };
    this.#score = state.score;
    this.#ahead = state.result ? 0 : (state.ahead ?? Infinity);
    this.#eaten = new Map();
    const game = `${state.game} ${state.deal}`;
    let tiles = game === this.#game ? this.#tiles : [];
    this.#game = game;
    for (const { move, cell, value } of state.steps ?? []) {
      const slid = slide(tiles, move, this.#rules);
      tiles = [...slid.tiles.filter((tile) => tile.cell !== cell), { id: ++this.#lastId, cell, value }];
      this.#eaten = new Map([...this.#eaten, ...slid.eaten]);
    }
    // The board has the last word: steps are missing after an undo, or a lost connection.
    this.#tiles = state.board.flatMap((value, cell) => {
      if (value === 0) return [];
      return tiles.find((tile) => tile.cell === cell && tile.value === value) ?? { id: ++this.#lastId, cell, value };
    });
  }

  /**
   * @param {Direction[]} unanswered
   * @returns {Scene}
   */
  after(unanswered) {
    const scene = { size: this.#rules.size, tiles: this.#tiles, eaten: this.#eaten, score: this.#score, moved: false };
    for (const move of unanswered.slice(0, this.#ahead)) {
      const slid = slide(scene.tiles, move, this.#rules);
      scene.tiles = slid.tiles;
      scene.eaten = new Map([...scene.eaten, ...slid.eaten]);
      scene.score += slid.points;
      scene.moved = slid.moved && unanswered.length <= this.#ahead;
    }
    return scene;
  }
}
