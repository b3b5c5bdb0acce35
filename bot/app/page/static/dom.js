/**
 * Returns one of the elements in index.html.
 * @param {string} id
 */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * Returns the elements that several screens have one each of.
 * @param {string} selector
 */
export const every = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

/**
 * Sets an element's text if it differs, since a screen reader reads out each change.
 * @param {Element} target
 * @param {string} text
 */
export function write(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** How long a notice stays, in milliseconds, and how much longer for each character. */
const TOAST = { least: 2000, each: 40 };
let toastTimer = 0;

/**
 * Shows a notice for a while, in place of the last.
 * @param {string} text
 */
export function toast(text) {
  clearTimeout(toastTimer);
  for (const target of every(".toast")) target.textContent = text;
  if (text) toastTimer = setTimeout(() => toast(""), TOAST.least + TOAST.each * text.length);
}

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Animates an element, unless the player has asked for less motion.
 * @param {Element} target
 * @param {PropertyIndexedKeyframes} frames
 * @param {KeyframeAnimationOptions} timing
 */
export const animate = (target, frames, timing) => target.animate(frames, stillness.matches ? 0 : timing);

/** Two taps within this many milliseconds are taken for one. */
export const DOUBLE_TAP = 500;
