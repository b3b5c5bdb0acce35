// fromTemplate returns a copy of one of the page's templates, which hold all of its sentences.
export function fromTemplate(id) {
  return document.importNode(document.getElementById(id).content.firstElementChild, true);
}

export function create(tag, properties = {}) {
  return Object.assign(document.createElement(tag), properties);
}

// setText leaves unchanged text alone, so that a screen reader does not read it again.
export function setText(element, text = "") {
  if (element.textContent !== text) element.textContent = text;
  element.hidden = text === "";
}
