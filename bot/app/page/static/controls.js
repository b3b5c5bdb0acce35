import { part } from "./dom.js";

/** @import { Direction } from "./protocol.js" */

/** A drag counts as soon as it is this many pixels long; a flick that ends sooner, from the second figure on. */
const SWIPE = { midway: 24, released: 10 };

/** @type {Record<string, Direction | undefined>} by place on the keyboard, so that any layout has WASD */
const MOVE_KEYS = {
  ArrowLeft: "left",
  ArrowRight: "right",
  ArrowUp: "up",
  ArrowDown: "down",
  KeyA: "left",
  KeyD: "right",
  KeyW: "up",
  KeyS: "down",
};

/** @type {Record<string, string | undefined>} the ids of the buttons that have a key */
const BUTTON_KEYS = { KeyU: "undo", KeyH: "hint", KeyN: "new" };

/** @typedef {(direction: Direction, held?: boolean) => void} Mover */

/**
 * Reports each swipe, arrow key and press on an arrow.
 * @param {Mover} move
 */
export function listen(move) {
  listenToKeys(move);
  listenToSwipes(move);
  for (const arrow of arrows()) {
    const press = () => move(/** @type {Direction} */ (arrow.value));
    // A finger counts as it lands. Its click is told from a keyboard's or a screen reader's by that.
    let landed = false;
    arrow.addEventListener("pointerdown", (event) => {
      landed = event.button === 0;
      if (landed) press();
    });
    arrow.addEventListener("click", (event) => {
      if (!landed || event.detail === 0) press();
      landed = false;
    });
  }
}

export const arrows = () => [...part("arrows").querySelectorAll("button")].filter((button) => button.value);

/** @param {Mover} move */
function listenToKeys(move) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]")) return;
    const direction = MOVE_KEYS[event.key] ?? MOVE_KEYS[event.code];
    const button = BUTTON_KEYS[event.code];
    if (direction) move(direction, event.repeat);
    else if (button && !event.repeat && !part(button).hidden) part(button).click();
    else return;
    event.preventDefault();
  });
}

/** @param {Mover} move */
function listenToSwipes(move) {
  /** @type {Map<number, PointerEvent>} where each finger landed, until it has made its move */
  const starts = new Map();
  /**
   * @param {PointerEvent} event
   * @param {number} least
   */
  const judge = (event, least) => {
    const start = starts.get(event.pointerId);
    if (!start) return;
    const [x, y] = [event.clientX - start.clientX, event.clientY - start.clientY];
    if (Math.max(Math.abs(x), Math.abs(y)) < least) return;
    starts.delete(event.pointerId);
    if (Math.abs(x) > Math.abs(y)) move(x < 0 ? "left" : "right");
    else move(y < 0 ? "up" : "down");
  };
  addEventListener("pointerdown", (event) => {
    const onControl = event.target instanceof Element && event.target.closest("button, input, dialog");
    if (event.button === 0 && !onControl) starts.set(event.pointerId, event);
  });
  addEventListener("pointermove", (event) => judge(event, SWIPE.midway));
  addEventListener("pointerup", (event) => {
    judge(event, SWIPE.released);
    starts.delete(event.pointerId);
  });
  addEventListener("pointercancel", (event) => starts.delete(event.pointerId));
}
