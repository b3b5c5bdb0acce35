// Chooses the game's arrangement by trying each in the room that there is. So the choice allows for
// the language, the size of the type and the host's own bars. layout.css says what the words mean.

import { part } from "./dom.js";

/** Each list gives up something more: first nothing, then the arrows. Within one, the earlier is the nicer. */
const ARRANGEMENTS = [
  ["upright", "wide", "upright flat", "wide flat"],
  ["upright bare", "wide bare"],
];
/** A board is too small under this many pixels. A review is of no use without its text, so its board gives way further. */
const LEAST_SIDE = { play: 180, review: 120 };
/** The arrows give way until a hint has this many square pixels. */
const LEAST_NEWS = 20000;
/** A nicer arrangement may cost the board this share of its side. */
const TOLERANCE = 0.04;

export function fit() {
  const game = part("game");
  if (game.hidden) return;
  game.classList.add("measuring");
  const chosen = ARRANGEMENTS.map(bestOf).find(Boolean);
  game.dataset.fit = chosen ?? "tiny";
  game.classList.remove("measuring");
}

/** @param {string[]} arrangements */
function bestOf(arrangements) {
  const sides = arrangements.map(sideIn);
  const least = arrangements[0]?.includes("bare") && part("game").matches(".reviewing") ? LEAST_SIDE.review : LEAST_SIDE.play;
  const enough = Math.max(least, (1 - TOLERANCE) * Math.max(...sides));
  return arrangements[sides.findIndex((side) => side >= enough)];
}

/**
 * Returns the board's side, or 0 if the rest does not fit.
 * @param {string} arrangement
 */
function sideIn(arrangement) {
  const game = part("game");
  game.dataset.fit = arrangement;
  const fits = game.scrollHeight <= game.clientHeight && game.scrollWidth <= game.clientWidth;
  const news = part("news").offsetWidth * part("news").offsetHeight;
  return fits && (news >= LEAST_NEWS || arrangement.includes("bare")) ? part("board").offsetWidth : 0;
}
