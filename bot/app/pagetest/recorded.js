// Run with CHAT2048_MOVES set to a file of moves that were recorded from the original game.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { slide } from "../page/static/slide.js";
import { boardOf, tilesOf } from "./boards.js";

test("the page slides as the original game does", () => {
  const lines = readFileSync(process.env.CHAT2048_MOVES, "utf8").trim().split("\n");
  assert.ok(lines.length > 100);
  for (const line of lines) {
    const { size, board, dir, after, points, travel, moved } = JSON.parse(line);
    const slid = slide(tilesOf(board), dir, { size });
    const stride = dir === "left" || dir === "right" ? 1 : size;
    const endOf = (id) => slid.tiles.find((tile) => tile.id === (slid.eaten.get(id) ?? id)).cell;
    const went = board.map((value, cell) => (value ? Math.abs(endOf(cell) - cell) / stride : 0));
    assert.deepEqual([boardOf(slid.tiles, size), slid.points, went, slid.moved], [after, points, travel, moved], line);
  }
});
