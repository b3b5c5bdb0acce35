// The engine's slide, so that tiles can move before the server has answered.

/** @import { Direction } from "./protocol.js" */

/**
 * A tile keeps its id as it moves. Of two that merge, the one nearer the wall lives on.
 * @typedef {{id: number, cell: number, value: number}} Tile
 */

/**
 * @typedef {object} Slide
 * @property {Tile[]} tiles
 * @property {Map<number, number>} eaten leads from each tile that was merged away to the one that took it
 * @property {number} points
 * @property {boolean} moved
 */

export const GOAL = 2048;

/**
 * Pushes every tile as far as it goes.
 * @param {Tile[]} before
 * @param {Direction} direction
 * @param {{size: number, capped?: boolean}} rules
 * @returns {Slide}
 */
export function slide(before, direction, { size, capped }) {
  const at = new Map(before.map((tile) => [tile.cell, tile]));
  const stride = { left: 1, right: -1, up: size, down: -size }[direction];
  /** @type {Slide} */
  const after = { tiles: [], eaten: new Map(), points: 0, moved: false };
  for (let line = 0; line < size; line++) {
    const wall = { left: line * size, right: (line + 1) * size - 1, up: line, down: (size - 1) * size + line }[direction];
    let free = wall;
    /** @type {Tile | undefined} the tile placed last, while it may still take a merge */
    let open;
    for (let i = 0; i < size; i++) {
      const tile = at.get(wall + i * stride);
      if (!tile) continue;
      if (open?.value === tile.value && !(capped && tile.value >= GOAL)) {
        open.value *= 2;
        after.points += open.value;
        after.eaten.set(tile.id, open.id);
        after.moved = true;
        open = undefined;
      } else {
        open = { ...tile, cell: free };
        after.tiles.push(open);
        after.moved ||= free !== tile.cell;
        free += stride;
      }
    }
  }
  return after;
}
