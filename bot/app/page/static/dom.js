/**
 * Returns one of the elements in index.html.
 * @param {string} id
 */
export const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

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

const stillness = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Animates an element, unless the player has asked for less motion.
 * @param {Element} target
 * @param {PropertyIndexedKeyframes} frames
 * @param {KeyframeAnimationOptions} timing
 */
export const animate = (target, frames, timing) => target.animate(frames, stillness.matches ? 0 : timing);
