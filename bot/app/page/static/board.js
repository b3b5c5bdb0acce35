import { animate, element, part } from "./dom.js";

/** @import { Scene } from "./forecast.js" */
/** @import { Direction } from "./protocol.js" */
/** @import { Tile } from "./slide.js" */
/** @import { Words } from "./words.js" */

/** Milliseconds. board.css has the slide's length too. */
const SLIDE = 100;
const POP = 180;

/** Longer numbers are written as powers of two, as on the chat's pictures. */
const MAX_DIGITS = 6;

/** @typedef {Tile & {node: HTMLElement, entrance?: Animation}} Sprite */

/** The board: a grid for screen readers, under the tiles that move. */
export class Board {
  #words;
  #size = 0;
  /** @type {HTMLElement[]} */
  #cells = [];
  /** @type {Map<number, Sprite>} */
  #sprites = new Map();
  /** @type {Set<Sprite>} the halves of merges, which stay until the whole has covered them */
  #halves = new Set();
  #slideEnds = 0;

  /** @param {Words} words */
  constructor(words) {
    this.#words = words;
  }

  /** Starts a move. What the last one was still to reveal shows now, so that quick play never lags. */
  beginSlide() {
    this.#slideEnds = performance.now() + SLIDE;
    for (const half of this.#halves) half.node.remove();
    this.#halves.clear();
    for (const { entrance } of this.#sprites.values()) {
      if (entrance?.playState !== "running") continue;
      const delay = entrance.effect?.getTiming().delay ?? 0;
      entrance.currentTime = Math.max(Number(entrance.currentTime), delay + POP / 3);
    }
  }

  /**
   * Moves the tiles to where a scene has them, from wherever they are.
   * @param {Scene} scene
   */
  show({ size, tiles, eaten }) {
    if (size !== this.#size) this.#layOut(size);
    const before = this.#sprites;
    const delay = Math.max(0, this.#slideEnds - performance.now());
    this.#sprites = new Map();
    for (const tile of tiles) {
      const old = before.get(tile.id);
      const sprite = old?.value === tile.value ? old : this.#enter(tile, old && old.value < tile.value, delay);
      this.#sprites.set(tile.id, sprite);
      this.#place(sprite, tile.cell);
    }
    for (const old of before.values()) {
      if (this.#sprites.get(old.id) !== old) this.#leave(old, eaten, delay);
    }
    const values = new Map(tiles.map((tile) => [tile.cell, String(tile.value)]));
    this.#cells.forEach((cell, i) => {
      const label = values.get(i) ?? this.#words.say("board.empty_cell");
      if (cell.getAttribute("aria-label") !== label) cell.setAttribute("aria-label", label);
    });
  }

  /**
   * Leans the tiles toward a move that shifts none of them.
   * @param {Direction} direction
   */
  nudge(direction) {
    const lean = { left: "-1.2% 0", right: "1.2% 0", up: "0 -1.2%", down: "0 1.2%" }[direction];
    animate(part("tiles"), { translate: ["0 0", lean, "0 0"] }, { duration: 1.5 * SLIDE, easing: "ease-out" });
  }

  /** @param {number} size */
  #layOut(size) {
    this.#size = size;
    this.#sprites.clear();
    this.#cells = Array.from({ length: size * size }, () => element("div", { role: "gridcell" }));
    const rows = Array.from({ length: size }, (_, y) => this.#cells.slice(y * size, (y + 1) * size));
    part("board").style.setProperty("--size", String(size));
    part("grid").replaceChildren(...rows.map((cells) => element("div", { role: "row" }, ...cells)));
    part("tiles").replaceChildren();
  }

  /**
   * @param {Tile} tile
   * @param {boolean | undefined} merged
   * @param {number} delay
   * @returns {Sprite}
   */
  #enter(tile, merged, delay) {
    const power = String(Math.log2(tile.value));
    const digits = String(tile.value);
    const text = digits.length > MAX_DIGITS ? ["2", element("sup", {}, power)] : [digits];
    const width = String(digits.length > MAX_DIGITS ? 3 : digits.length);
    const face = element("div", { "data-power": power, "data-digits": width }, element("span", {}, ...text));
    const node = element("div", { class: "tile" }, face);
    part("tiles").append(node);
    const frames = merged ? { scale: [0.8, 1.2, 1], opacity: [0, 1, 1, 1, 1, 1, 1] } : { scale: [0, 1], opacity: [0, 1] };
    const entrance = animate(face, frames, { duration: POP, delay, easing: "ease", fill: "backwards" });
    return { ...tile, node, entrance };
  }

  /**
   * Sends the half of a merge under the whole. Any other tile that is gone just goes.
   * @param {Sprite} old
   * @param {Map<number, number>} eaten
   * @param {number} delay
   */
  #leave(old, eaten, delay) {
    let id = old.id;
    while (eaten.has(id)) id = eaten.get(id) ?? id;
    const whole = this.#sprites.get(id);
    if (!whole || whole.value <= old.value) return old.node.remove();
    old.node.classList.add("half");
    this.#place(old, whole.cell);
    this.#halves.add(old);
    animate(old.node, {}, { duration: delay + POP / 2 }).onfinish = () => {
      old.node.remove();
      this.#halves.delete(old);
    };
  }

  /**
   * @param {Sprite} sprite
   * @param {number} cell
   */
  #place(sprite, cell) {
    sprite.cell = cell;
    sprite.node.style.transform = `translate(${(cell % this.#size) * 100}%, ${Math.floor(cell / this.#size) * 100}%)`;
  }
}
