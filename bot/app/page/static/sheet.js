import { part, write } from "./dom.js";

/** @import { Screen } from "./protocol.js" */
/** @import { Words } from "./words.js" */

/** The screen for all that has no board. */
export class Sheet {
  #words;

  /** @param {Words} words */
  constructor(words) {
    this.#words = words;
  }

  /**
   * Stands in for a screen until the server has answered.
   * @param {Screen} screen
   */
  await(screen) {
    write(part("sheet-text"), this.#words.say(screen.name === "review" ? "app.studying" : "app.connecting"));
  }

  /** @param {string} reason why there is no such screen */
  excuse(reason) {
    write(part("sheet-text"), reason);
  }
}
