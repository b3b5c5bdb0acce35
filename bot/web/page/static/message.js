import { drawButtons } from "./buttons.js";
import { create, fromTemplate, setText } from "./dom.js";

// For the sake of clients that show only one frame, a move's GIF flashes its result before it starts.
// The picture that it replaces covers it for this long, which hides that frame.
const POSTER_MS = 80;

// loadFile returns an element that is ready to be shown, and a function that frees what it holds.
export async function loadFile({ name, type, description = "", data }) {
  const bytes = Uint8Array.from(atob(data ?? ""), (char) => char.charCodeAt(0));
  const url = URL.createObjectURL(new Blob([bytes], { type }));
  let element;
  if (type.startsWith("image/")) {
    element = create("img", { src: url, alt: description, draggable: false });
    await element.decode().catch(() => {}); // A broken picture shows its description.
  } else {
    element = Object.assign(fromTemplate("document"), { href: url, download: name });
    element.querySelector("b").textContent = name;
  }
  return { element, animated: type === "image/gif", release: () => URL.revokeObjectURL(url) };
}

class Message {
  // mine says that this tab's player typed the message, or asked for it.
  constructor(template, id, mine) {
    this.id = id;
    this.mine = mine;
    this.element = fromTemplate(template);
    this.element.classList.toggle("mine", mine);
  }

  part(name) {
    return this.element.querySelector(`.${name}`);
  }

  // reveal scrolls no further than it must. Of a message taller than the log, it shows the top.
  reveal() {
    const tall = this.element.offsetHeight > this.element.parentElement.clientHeight;
    this.element.scrollIntoView({ block: tall ? "start" : "nearest" });
  }

  // hiddenBy returns how far the message is above (less than 0) or below the part of the log that shows, or 0 if it can be seen.
  get hiddenBy() {
    const glimpse = 40;
    const { top, bottom } = this.element.getBoundingClientRect();
    const log = this.element.parentElement.getBoundingClientRect();
    const enough = Math.min(glimpse, bottom - top);
    return Math.min(0, bottom - enough - log.top) + Math.max(0, top + enough - log.bottom);
  }

  remove() {
    this.element.remove();
  }
}

export class PlayerMessage extends Message {
  constructor({ id, from }, viewer) {
    super("player-message", id, from === viewer);
    const avatar = this.part("avatar");
    avatar.textContent = avatar.dataset.player = from;
    avatar.title = document.querySelector(`#seats [name=player][value="${from}"]`).title;
  }

  draw({ text }) {
    setText(this.part("text"), text);
  }
}

export class BotMessage extends Message {
  board = false;
  #file;
  #viewer;

  constructor(data, viewer) {
    super("bot-message", data.id, data.answers === viewer);
    this.#viewer = viewer;
    this.element.classList.toggle("private", Boolean(data.private));
    this.part("only-you").hidden = !data.private;
  }

  get playable() {
    return this.element.classList.contains("playable");
  }

  // takeFocus moves the focus here if the message asks something. Of several answers none gets
  // it, so that one Enter too many confirms nothing; Tab leads to the first.
  takeFocus() {
    const answers = this.element.querySelectorAll(".button");
    if (this.board || answers.length === 0) return;
    (answers.length === 1 ? answers[0] : this.element).focus({ preventScroll: true });
  }

  // arrow returns the button for a direction, or null.
  arrow(direction) {
    return this.element.querySelector(`[data-arrow=${direction}]`);
  }

  draw({ title, grid, text = "", buttons = [], board = false, mentions, language }, file) {
    const focused = document.activeElement;
    const hadFocus = this.element.contains(focused);
    const ended = this.playable && !buttons.flat().some((button) => button.arrow);
    const playable = buttons.flat().some((button) => button.arrow);
    const classes = this.element.classList;
    // While a board is played its text may grow but never shrinks, so the arrows stay under the thumb.
    const textBox = this.part("text");
    textBox.style.minHeight = this.playable && buttons.length > 0 ? `${textBox.getBoundingClientRect().height}px` : "";

    this.board = board;
    for (const name of ["title", "figure", "text", "buttons"]) if (language) this.part(name).lang = language;
    classes.toggle("mentioned", mentions === this.#viewer);
    classes.toggle("playable", playable);
    classes.toggle("board", board);
    setText(this.part("title"), title);
    if (setText(textBox, text) && board) {
      const [status] = text.split("\n", 1);
      textBox.replaceChildren(create("b", { textContent: status }), text.slice(status.length));
    }
    this.#drawFigure(grid, file);
    drawButtons(this.part("buttons"), buttons);
    // At the end of a game the buttons change their meaning, so one more Enter must not press any.
    if (hadFocus && (ended || !this.element.contains(document.activeElement))) this.element.focus({ preventScroll: true });
  }

  #drawFigure(grid, file) {
    const parts = [];
    if (grid) parts.push(gridElement(grid));
    if (file) parts.push(file.element);
    const figure = this.part("figure");
    const previous = this.#file?.element;
    if (file?.animated && previous instanceof HTMLImageElement) {
      previous.className = "cover";
      previous.alt = "";
      parts.push(previous);
      setTimeout(() => previous.remove(), POSTER_MS);
    }
    figure.replaceChildren(...parts);
    figure.hidden = parts.length === 0;
    this.#file?.release();
    this.#file = file;
  }

  remove() {
    super.remove();
    this.#file?.release();
  }
}

// gridElement tells the style sheet how wide the grid is, so that it can choose a size of type that fits.
function gridElement(grid) {
  const element = create("pre", { textContent: grid.trimEnd() });
  const widths = grid.split("\n").map((line) => line.replace(/\p{Extended_Pictographic}\ufe0f?/gu, "WW").length);
  element.style.setProperty("--columns", Math.max(...widths));
  return element;
}
