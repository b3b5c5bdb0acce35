// What interrupts play: a question, the moment of 2048, and the end.

import { animate, element, part, write } from "./dom.js";

/** @import { Action, Question, State } from "./protocol.js" */
/** @import { Follow } from "./sheet.js" */
/** @import { Words } from "./words.js" */

/**
 * @param {Question} question
 * @param {(action: Action) => void} confirm is called on a yes, before any input that follows it
 * @param {boolean} offerSizes lets the player change the action's size
 */
export function ask({ text, yes, action }, confirm, offerSizes = false) {
  const dialog = /** @type {HTMLDialogElement} */ (part("question"));
  if (dialog.open) return;
  const sizes = [...dialog.querySelectorAll("input")];
  write(part("question-text"), text);
  write(part("yes"), yes);
  part("sizes").hidden = !offerSizes;
  for (const input of sizes) input.checked = Number(input.value) === action.size;
  part("yes").onclick = () => confirm({ ...action, size: Number(sizes.find((input) => input.checked)?.value ?? 0) });
  dialog.showModal();
}

/** Throws small tiles over the board. Play goes on beneath them. */
export function celebrate() {
  const banner = element("b", { "data-power": "11" }, "2048");
  const pieces = Array.from({ length: 48 }, (_, i) => element("i", { "data-power": String(3 + (i % 12)) }));
  part("confetti").replaceChildren(...pieces, banner);
  for (const piece of pieces) {
    const [angle, reach] = [Math.random() * 2 * Math.PI, 25 + Math.random() * 40];
    const [x, y] = [Math.cos(angle) * reach, Math.sin(angle) * reach];
    const frames = {
      translate: ["0 0", `${x}cqw ${y}cqw`, `${x * 1.2}cqw ${y + 25}cqw`],
      rotate: ["0deg", `${Math.random() * 720 - 360}deg`],
      opacity: [1, 1, 0],
    };
    animate(piece, frames, { duration: 1400 + Math.random() * 800, easing: "cubic-bezier(.15, .7, .4, 1)" });
  }
  const swell = { scale: [0.2, 1.15, 1, 1, 1.3], opacity: [0, 1, 1, 1, 0], offset: [0, 0.12, 0.2, 0.85, 1] };
  animate(banner, swell, { duration: 1700 });
}

/** The card that a finished game gets. It can be put aside, to see the board. */
export class ResultCard {
  #words;
  #follow;
  #ended = false;

  /**
   * @param {Words} words
   * @param {Follow} follow
   */
  constructor(words, follow) {
    this.#follow = follow;
    this.#words = words;
    part("close").onclick = () => this.#raise(false);
    part("result").onclick = () => this.#raise(true);
    part("card").addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      event.preventDefault();
      this.#raise(false);
    });
  }

  /**
   * @param {State} state
   * @param {boolean} watched is whether the game was on the screen before this state
   */
  show({ game, result, score, renew }, watched) {
    if (result) {
      write(part("card-title"), this.#words.say("board.over"));
      write(part("card-score"), this.#words.figure(score));
      write(part("card-text"), (result.lines ?? []).join("\n"));
      part("again").hidden = !renew;
      part("review").hidden = !result.reviewable;
      part("review").onclick = () => this.#follow({ name: "review", game });
      const { next } = result;
      part("next").hidden = !next;
      part("next").onclick = () => next && this.#follow(next.screen, part("next"));
      write(part("next"), next?.label ?? "");
    }
    if (watched && this.#ended === Boolean(result)) return;
    this.#ended = Boolean(result);
    part("game").classList.toggle("ended", this.#ended);
    this.#raise(this.#ended);
    if (!result || !watched) return;
    // The last move is seen first, and a thumb that is still going hits no button.
    const arrival = animate(part("card"), { opacity: [0, 1], visibility: ["hidden", "visible"] }, ARRIVAL);
    arrival.onfinish = () => part("card").contains(document.activeElement) || this.#focus();
  }

  /** @param {boolean} up */
  #raise(up) {
    part("card").hidden = !up;
    part("result").hidden = up || !this.#ended;
    this.#focus();
  }

  #focus() {
    part(part("card").hidden ? "grid" : "card").focus();
  }
}

/** @type {KeyframeAnimationOptions} */
const ARRIVAL = { delay: 700, duration: 300, fill: "backwards" };
