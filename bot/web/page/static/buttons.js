import { create, fromTemplate } from "./dom.js";

// drawButtons changes a message's buttons in place. One that stays where it was stays the
// same element, so it keeps the focus, and a click that spans a redraw still counts.
export function drawButtons(container, rows) {
  container.hidden = rows.length === 0;
  fit(container, rows.map(() => "div"));
  rows.forEach((row, r) => {
    const rowElement = container.children[r];
    fit(rowElement, row.map(tagOf));
    row.forEach((button, c) => drawButton(rowElement.children[c], button));
  });
}

// A filler is a button too. A browser moves a tap on anything else to the nearest button, which may be Undo.
function tagOf({ url }) {
  return url ? "a" : "button";
}

// fit gives parent one child for each tag, and keeps those that it has already.
function fit(parent, tags) {
  while (parent.children.length > tags.length) parent.lastChild.remove();
  tags.forEach((tag, i) => {
    const child = parent.children[i];
    if (!child) parent.append(create(tag));
    else if (child.localName !== tag) child.replaceWith(create(tag));
  });
}

function drawButton(element, { emoji = "", label = "", data = "", url, style = "", arrow, filler, cancels }) {
  element.className = filler ? "filler" : `button ${style}`;
  element.classList.toggle("cancels", Boolean(cancels));
  element.tabIndex = filler ? -1 : 0;
  element.ariaDisabled = filler ? "true" : null;
  element.ariaHidden = filler && !label ? "true" : null;
  if (url) Object.assign(element, { href: url, target: "_blank", rel: "noopener noreferrer" });
  else element.value = data;

  const face = `${emoji} ${label}`.trim();
  if (element.dataset.face === face) return;
  element.dataset.face = face;
  if (arrow) {
    element.dataset.arrow = arrow;
    element.replaceChildren(fromTemplate(`arrow-${arrow}`), label);
  } else {
    delete element.dataset.arrow;
    element.textContent = face;
  }
}
