import { part, write } from "./dom.js";

/** @import { Words } from "./words.js" */

/** The screen that is shown while the page is not signed in. */
export class Door {
  #words;

  /** @param {Words} words */
  constructor(words) {
    this.#words = words;
  }

  showConnecting() {
    part("door").classList.remove("shut");
    write(part("door-text"), this.#words.say("app.connecting"));
  }

  /**
   * Says why the server has sent the page away, and offers the ways back in.
   * @param {string} reason
   * @param {{known: boolean, hasTicket: boolean}} player is known if they can sign in to Home
   */
  showFarewell(reason, { known, hasTicket }) {
    part("door").classList.add("shut");
    write(part("door-text"), reason);
    write(part("retry"), this.#words.say(hasTicket ? "app.play_here" : "app.retry"));
    part("door-home").hidden = !known;
  }
}
