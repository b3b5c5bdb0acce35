import assert from "node:assert/strict";
import { test } from "node:test";
import { Forecast } from "../page/static/forecast.js";
import { slide } from "../page/static/slide.js";
import { boardOf, tilesOf } from "./boards.js";

const stored = (board, more) => ({ game: "g", score: 0, board, ...more });

test("two 2048s merge unless the rules are capped", () => {
  const tiles = tilesOf([2048, 2048, 0, 0, 0, 0, 0, 0, 0]);
  assert.equal(slide(tiles, "left", { size: 3 }).points, 4096);
  assert.equal(slide(tiles, "left", { size: 3, capped: true }).moved, false);
});

test("unanswered moves are foreseen without their new tiles", () => {
  const forecast = new Forecast();
  forecast.confirm(stored([2, 0, 2, 0, 0, 0, 4, 0, 0]));
  const scene = forecast.after(["left", "down"]);
  assert.deepEqual(boardOf(scene.tiles, 3), [0, 0, 0, 0, 0, 0, 8, 0, 0]);
  assert.equal(scene.score, 12);
});

test("a dealt tile corrects the forecast, and the others keep their ids", () => {
  const forecast = new Forecast();
  forecast.confirm(stored([0, 0, 8, 0, 0, 0, 0, 0, 0]));
  const [foreseen] = forecast.after(["left", "down"]).tiles;
  forecast.confirm(stored([8, 0, 0, 2, 0, 0, 0, 0, 0], { steps: [{ move: "left", cell: 3, value: 2 }] }));
  const { tiles } = forecast.after(["down"]);
  assert.deepEqual(boardOf(tiles, 3), [0, 0, 0, 8, 0, 0, 2, 0, 0]);
  assert.equal(tiles.find((tile) => tile.value === 8).id, foreseen.id);
});

test("the stored board wins over steps that do not lead to it", () => {
  const forecast = new Forecast();
  forecast.confirm(stored([2, 2, 0, 0, 0, 0, 0, 0, 0]));
  const board = [0, 0, 16, 0, 4, 0, 0, 0, 2];
  forecast.confirm(stored(board, { steps: [{ move: "right", cell: 8, value: 2 }] }));
  assert.deepEqual(boardOf(forecast.after([]).tiles, 3), board);
});

test("a vote or a second move in a row is not foreseen", () => {
  const forecast = new Forecast();
  const board = [0, 0, 2, 0, 0, 0, 0, 0, 0];
  forecast.confirm(stored(board, { ahead: 0 }));
  assert.deepEqual(boardOf(forecast.after(["left"]).tiles, 3), board);
  forecast.confirm(stored(board, { ahead: 1 }));
  const scene = forecast.after(["left", "down"]);
  assert.deepEqual([scene.tiles[0].cell, scene.moved], [0, false]);
});
