import { part } from "./dom.js";

/** @import { Direction } from "./protocol.js" */

/**
 * A drag counts as soon as it is `midway` pixels long, and a flick that ends sooner from `released` on.
 * On a button such a flick is a careless tap.
 */
const SWIPE = { midway: 24, released: 10 };

/** @type {Record<string, Direction | undefined>} */
const MOVE_KEYS = {
  arrowleft: "left",
  arrowright: "right",
  arrowup: "up",
  arrowdown: "down",
  a: "left",
  d: "right",
  w: "up",
  s: "down",
};

/** @type {Record<string, string | undefined>} the ids of the buttons that have a key */
const BUTTON_KEYS = { u: "undo", h: "hint", n: "new", g: "give-up" };

/** @typedef {(direction: Direction, held?: boolean) => void} Mover */

/**
 * Reports each swipe, arrow key and press on an arrow, while the game's screen is shown.
 * @param {Mover} move
 */
export function listen(move) {
  listenToKeys(move);
  listenToFingers(move);
}

export const arrows = () => [...part("arrows").querySelectorAll("button")].filter((button) => button.value);

const isActive = () => !part("game").hidden && !document.querySelector("dialog[open]");

/** @param {Mover} move */
function listenToKeys(move) {
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || !isActive()) return;
    // A layout of another script has no U, H or N, so there a key stands for the letter that a US keyboard has in its place.
    const place = event.code.replace(/^Key/, "").toLowerCase();
    const letter = /^[ -~]+$/.test(event.key) ? event.key.toLowerCase() : place;
    const button = BUTTON_KEYS[letter];
    // The four keys in the places of W, A, S and D move in any layout, unless their letters mean something else.
    const direction = MOVE_KEYS[letter] ?? MOVE_KEYS[place];
    if (button) {
      if (!event.repeat && part(button).offsetParent) part(button).click();
    } else if (direction) move(direction, event.repeat);
    else return;
    event.preventDefault();
  });
}

/**
 * A finger that is down, or a mouse button.
 * @typedef {object} Finger
 * @property {PointerEvent} start
 * @property {HTMLButtonElement | null} button is the one that it landed on
 * @property {"undecided" | "swiped" | "pinching"} doing
 */

/** @param {Mover} move */
function listenToFingers(move) {
  /** @type {Map<number, Finger>} */
  const fingers = new Map();
  /** Whether the click that follows the last finger is dealt with already, as a swipe or as a tap on an arrow. */
  let handled = false;
  /** @param {HTMLButtonElement | null} button */
  const pressArrow = (button) => {
    const isArrow = button !== null && arrows().includes(button);
    if (isArrow) move(/** @type {Direction} */ (button.value));
    return isArrow;
  };
  /**
   * @param {PointerEvent} event
   * @param {number} least
   */
  const judge = (event, least) => {
    const finger = fingers.get(event.pointerId);
    if (finger?.doing !== "undecided") return;
    const [x, y] = [event.clientX - finger.start.clientX, event.clientY - finger.start.clientY];
    if (distance(finger.start, event) < least) return;
    finger.doing = "swiped";
    if (Math.abs(x) > Math.abs(y)) move(x < 0 ? "left" : "right");
    else move(y < 0 ? "up" : "down");
  };

  addEventListener("pointerdown", (event) => {
    handled = false;
    if (event.isPrimary) fingers.clear(); // a finger's end can be missed
    if (event.button !== 0 || !isActive() || !(event.target instanceof Element) || takesDrags(event.target)) return;
    // Quick thumbs overlap, but then the first has swiped before the second lands.
    const others = [...fingers.values()].filter((other) => other.doing !== "swiped");
    for (const other of others) other.doing = "pinching";
    const doing = others.length > 0 ? "pinching" : "undecided";
    fingers.set(event.pointerId, { start: event, button: event.target.closest("button"), doing });
  });
  addEventListener("pointermove", (event) => judge(event, SWIPE.midway));
  addEventListener("pointerup", (event) => {
    const finger = fingers.get(event.pointerId);
    if (!finger) return;
    judge(event, finger.button ? SWIPE.midway : SWIPE.released);
    fingers.delete(event.pointerId);
    // An arrow does not wait for its click, which quick or overlapping taps do not get.
    handled = finger.doing === "swiped" || distance(finger.start, event) >= SWIPE.midway || pressArrow(finger.button);
  });
  addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));
  const onClick = (/** @type {MouseEvent} */ event) => {
    // A keyboard's click has no detail, and a screen reader's follows no finger.
    if (handled && event.detail > 0) event.stopPropagation();
    else if (event.target instanceof Element) pressArrow(event.target.closest("button"));
    handled = false;
  };
  addEventListener("click", onClick, { capture: true });

  // A browser takes a swipe for a fling, and the next tap for stopping it. A tap that wobbles must keep its click.
  const onTouchMove = (/** @type {TouchEvent} */ event) => {
    const swiping = [...fingers.values()].some((finger) => !finger.button || finger.doing === "swiped");
    if (swiping && event.cancelable) event.preventDefault();
  };
  addEventListener("touchmove", onTouchMove, { passive: false });
}

/** @type {(a: PointerEvent, b: PointerEvent) => number} */
const distance = (a, b) => Math.max(Math.abs(a.clientX - b.clientX), Math.abs(a.clientY - b.clientY));

/**
 * Reports whether a drag from an element is for the review's chart, or scrolls text that does not fit.
 * @param {Element} target
 */
function takesDrags(target) {
  const text = target.closest("#news, #card");
  return target.closest("#chart") !== null || (text !== null && text.scrollHeight > text.clientHeight + 1);
}
