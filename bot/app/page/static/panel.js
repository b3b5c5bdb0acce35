import { arrows } from "./controls.js";
import { animate, element, part, write } from "./dom.js";

/** @import { Company, Direction, State, Vote } from "./protocol.js" */
/** @import { Words } from "./words.js" */

/** All that stands around the board: figures, tools, who is here and the vote. */
export class Panel {
  #words;
  #score = 0;
  #best = 0;
  #countdown = 0;

  /** @param {Words} words */
  constructor(words) {
    this.#words = words;
  }

  /** @param {State} state */
  show(state) {
    this.#best = state.best;
    this.showTitle(state.title);
    write(part("status"), state.status);
    write(part("notes"), (state.notes ?? []).join("\n"));
    part("best-figure").hidden = !state.renew;
    part("undo").hidden = part("hint").hidden = !state.assist;
    part("new").hidden = part("size").hidden = !state.renew;
    write(part("side"), `${Math.sqrt(state.board.length)}×${Math.sqrt(state.board.length)}`);
    this.#showVote(state.vote);
  }

  /** @param {string} [title] */
  showTitle(title = "") {
    write(part("title"), title);
  }

  /**
   * @param {number} score
   * @param {boolean} moved is whether a move is the reason for the change
   */
  showScore(score, moved) {
    if (moved && score > this.#score) {
      write(part("gain"), `+${this.#words.figure(score - this.#score)}`);
      animate(part("gain"), { opacity: [1, 1, 0], translate: ["0 0", "0 -0.5em"] }, { duration: 600, easing: "ease-out" });
    }
    this.#score = score;
    write(part("score"), this.#words.figure(score));
    write(part("best"), this.#words.figure(Math.max(this.#best, score)));
  }

  /**
   * Draws a hint's arrow over the board, or takes it away.
   * @param {Direction} [direction]
   */
  point(direction) {
    part("pointer").dataset.direction = direction ?? "";
  }

  /** @param {Company} company */
  showCompany({ names, more }) {
    const labels = more ? [...names, `+${this.#words.figure(more)}`] : names;
    part("here").replaceChildren(...(names.length > 1 ? labels : []).map((name) => element("li", { dir: "auto" }, name)));
  }

  /**
   * Lights up the name of someone who has just moved.
   * @param {string} name
   */
  credit(name) {
    const chip = [...part("here").children].find((other) => other.textContent === name);
    if (chip) animate(chip, { scale: [1.15, 1], boxShadow: ["0 0 0 3px var(--accent)", "none"] }, { duration: 600 });
  }

  /** @param {Vote | undefined} vote */
  #showVote(vote) {
    for (const arrow of arrows()) {
      const direction = /** @type {Direction} */ (arrow.value);
      const count = vote?.tally[direction];
      write(/** @type {Element} */ (arrow.lastElementChild), count ? this.#words.figure(count) : "");
      arrow.setAttribute("aria-current", String(vote?.mine === direction));
    }
    clearInterval(this.#countdown);
    part("countdown").hidden = !vote;
    part("notes").classList.toggle("brief", Boolean(vote));
    if (!vote) return;
    const ends = performance.now() + vote.left;
    const tick = () => write(part("countdown"), String(Math.max(0, Math.ceil((ends - performance.now()) / 1000))));
    tick();
    this.#countdown = setInterval(tick, 200);
  }
}
