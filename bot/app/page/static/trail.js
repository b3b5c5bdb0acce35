/** @import { Screen } from "./protocol.js" */

/**
 * The screens that lead to the one that is shown. They are kept in the history's state, which a reload
 * keeps and a new opening lacks. In a window of its own each screen is an entry of the history, so that
 * the browser's Back works. A frame shares its history with the platform's client, and adds nothing to it.
 */
export class Trail {
  /** @type {string} stays the same through a reload */
  opening = history.state?.opening ?? Math.random().toString(36).slice(2);
  /** Is called when another screen is to be shown. */
  onMove = () => {};

  /** @type {Screen[]} */
  #screens = history.state?.screens ?? [{ name: "game" }];
  #framed = parent !== window;

  constructor() {
    history.replaceState(this.#state(), "");
    addEventListener("popstate", ({ state }) => {
      // A link that differs only in its fragment is a new opening, but loads nothing by itself.
      if (state?.opening !== this.opening) return location.reload();
      this.#screens = state.screens;
      this.onMove();
    });
  }

  get current() {
    return /** @type {Screen} */ (this.#screens.at(-1));
  }

  get previous() {
    return this.#screens.at(-2);
  }

  /**
   * Goes to a screen. If it is on the trail, that is going back.
   * @param {Screen} screen
   */
  go(screen) {
    const at = this.#screens.findIndex((other) => isSame(other, screen));
    if (at >= 0) return this.back(this.#screens.length - 1 - at);
    this.add(screen);
    this.onMove();
  }

  back(steps = 1) {
    if (steps >= this.#screens.length) return;
    if (steps > 0 && !this.#framed) return history.go(-steps);
    this.#screens = this.#screens.slice(0, this.#screens.length - steps);
    history.replaceState(this.#state(), "");
    this.onMove();
  }

  /**
   * Notes that a further screen is shown.
   * @param {Screen} screen
   */
  add(screen) {
    this.#screens = [...this.#screens, screen];
    history[this.#framed ? "replaceState" : "pushState"](this.#state(), "");
  }

  /**
   * Notes that the screen which is shown has become another.
   * @param {Screen} screen
   */
  replace(screen) {
    if (isSame(screen, this.current)) return; // Safari allows only so many changes of the history
    this.#screens = [...this.#screens.slice(0, -1), screen];
    history.replaceState(this.#state(), "");
  }

  #state() {
    return { opening: this.opening, screens: this.#screens };
  }
}

/** @type {(a: Screen, b: Screen) => boolean} */
const isSame = (a, b) => a.name === b.name && a.game === b.game && a.data === b.data;
