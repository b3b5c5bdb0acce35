// fromTemplate returns a copy of one of the page's templates, which hold all of its sentences.
export function fromTemplate(id) {
  return document.importNode(document.getElementById(id).content.firstElementChild, true);
}

export function create(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

// setText reports whether the text changed. If not it is left alone, so that a screen reader does not read it again.
export function setText(element, text = "") {
  const changed = element.textContent !== text;
  if (changed) element.textContent = text;
  element.hidden = text === "";
  return changed;
}
