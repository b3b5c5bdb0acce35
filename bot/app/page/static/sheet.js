import { element, part, write } from "./dom.js";

/** @import { Home, Link, Screen, View } from "./protocol.js" */
/** @import { Words } from "./words.js" */

/** @typedef {(screen: Screen, pressed?: HTMLElement) => void} Follow */

/** The screen for all that has no board: Home, and the chat's views, such as the standings and the settings. */
export class Sheet {
  /** Whether the view that is shown is a step down from the one before it on the trail. */
  nested = false;

  #words;
  #follow;

  /**
   * @param {Words} words
   * @param {Follow} follow
   */
  constructor(words, follow) {
    this.#words = words;
    this.#follow = follow;
  }

  /**
   * Stands in for a screen until the server has answered.
   * @param {Screen} screen
   */
  await({ name }) {
    const text = this.#words.say(name === "review" ? "app.studying" : "app.loading");
    this.#fill(name === "home" ? "2048" : "", [element("p", { class: "aside pending" }, text)]);
  }

  /** @param {string} reason why there is no such screen */
  excuse(reason) {
    const home = this.#button({ label: this.#words.say("app.home"), screen: { name: "home" }, primary: true });
    this.#fill("", [element("p", { class: "aside", role: "alert" }, reason), element("div", { class: "choices" }, home)]);
  }

  /**
   * @param {Home} home
   * @param {() => void} [signOut]
   */
  showHome({ games, places }, signOut) {
    const cards = games.map(({ board, detail, ...link }, i) => {
      const face = board ? miniature(board) : element("span", { class: "face", "aria-hidden": "true" }, link.emoji ?? "");
      const text = element("span", {}, element("strong", {}, link.label), element("small", { id: `detail-${i}` }, detail ?? ""));
      const card = this.#button(link, face, text);
      card.setAttribute("aria-describedby", `detail-${i}`);
      return card;
    });
    const content = [element("div", { class: "games" }, ...cards)];
    content.push(element("div", { class: "places" }, ...places.map((link) => this.#button(link))));
    if (signOut) {
      const button = element("button", { type: "button", class: "plain" }, this.#words.say("app.sign_out"));
      button.onclick = signOut;
      content.push(button);
    }
    this.#fill("2048", content);
  }

  /**
   * Draws each paragraph as a list of lines. A button that is about one line makes that line a button.
   * @param {View} view
   */
  showView({ title, text, picture, buttons = [], nested = false }) {
    const lists = [element("ul")];
    text.split("\n").forEach((line, i) => {
      const link = buttons.flat().find((button) => button.line === i + 1);
      if (line) lists.at(-1)?.append(element("li", {}, link ? this.#row(line, link) : element("span", {}, line)));
      else lists.push(element("ul"));
    });
    const content = lists.filter((list) => list.hasChildNodes());
    if (picture) content.push(element("img", { src: picture.url, alt: picture.description }));
    for (const row of buttons.map((all) => all.filter((button) => !button.line))) {
      if (row.length > 0) content.push(element("div", { class: "row" }, ...row.map((link) => this.#button(link))));
    }
    this.#fill(title, content);
    this.nested = nested;
  }

  /**
   * @param {string} line
   * @param {Link} link
   */
  #row(line, link) {
    // In the chat a number ties the button to its line.
    const action = line.startsWith(link.label) ? "" : link.label.replace(/^\d+\. /, "");
    const button = this.#button(link, element("span", {}, line), element("em", {}, action));
    button.removeAttribute("aria-label");
    return button;
  }

  /**
   * @param {Link} link
   * @param {HTMLElement[]} content is the link's emoji and label, unless it is given
   */
  #button({ label, emoji, screen, primary }, ...content) {
    const button = element("button", { type: "button", "aria-label": label }, ...content);
    if (content.length === 0) button.append(...(emoji ? [element("i", {}, emoji)] : []), label);
    button.classList.toggle("primary", Boolean(primary));
    button.onclick = () => this.#follow(screen, button);
    return button;
  }

  /**
   * @param {string} title
   * @param {HTMLElement[]} content
   */
  #fill(title, content) {
    this.nested = false;
    write(part("sheet-title"), title);
    part("sheet-body").replaceChildren(...content);
    part("sheet-body").scrollTop = 0;
    part("sheet-body").focus();
  }
}

/**
 * A board in small, in its tiles' colours alone. The text beside it says how the game stands.
 * @param {number[]} board
 */
function miniature(board) {
  const cells = board.map((value) => element("i", value ? { "data-power": String(Math.log2(value)) } : {}));
  const face = element("span", { class: "face miniature", "aria-hidden": "true" }, ...cells);
  face.style.setProperty("--size", String(Math.sqrt(board.length)));
  return face;
}
