import { animate, element, write } from "./dom.js";

/** @import { Racer } from "./protocol.js" */
/** @import { Words } from "./words.js" */

const MEDALS = ["🥇", "🥈", "🥉"];
/** A race is played on 3×3. */
const CELLS = 9;

/** A list of racers, as small boards or as a table. Each keeps their element, which slides when their place changes. */
export class Racers {
  #list;
  #words;
  /** @type {Map<string, HTMLElement>} */
  #items = new Map();

  /**
   * @param {HTMLElement} list
   * @param {Words} words
   */
  constructor(list, words) {
    this.#list = list;
    this.#words = words;
  }

  /** @param {Racer[]} racers */
  showBoards(racers) {
    this.#show("boards", racers, (item, { board, best = 0, place }) => {
      item.querySelectorAll("i").forEach((cell, i) => {
        const text = board?.[i] ? String(board[i]) : "";
        if (cell.textContent === text) return;
        cell.textContent = text;
        cell.dataset.power = text && String(Math.log2(Number(text)));
      });
      fill(item, ".place", board ? String(place) : "");
      fill(item, ".best", board ? this.#words.figure(best) : "–");
    });
  }

  /**
   * @param {Racer[]} racers
   * @param {boolean} final
   */
  showTable(racers, final) {
    const scored = racers.some((racer) => racer.points);
    const kind = !scored ? "entrants" : final ? "table podium" : "table";
    this.#show(kind, racers, (item, { place, best = 0, points = 0 }) => {
      fill(item, ".place", (final && points > 0 && MEDALS[place - 1]) || String(place));
      fill(item, ".best", `${this.#words.say("app.best_game")} ${this.#words.figure(best)}`);
      fill(item, ".points b", this.#words.figure(points));
      fill(item, ".points small", this.#words.say("app.points"));
    });
  }

  /**
   * @param {string} kind is the list's class
   * @param {Racer[]} racers
   * @param {(item: HTMLElement, racer: Racer) => void} draw
   */
  #show(kind, racers, draw) {
    const before = this.#list.className === kind ? this.#items : new Map();
    this.#list.className = kind;
    this.#items = new Map();
    for (const racer of racers) {
      const key = `${racer.side} ${racer.name.slice(0, 4)}`; // sides move up when someone leaves the lobby
      const item = before.get(key) ?? newItem(kind === "boards");
      this.#items.set(key, item);
      item.classList.toggle("you", Boolean(racer.you));
      fill(
        item,
        ".name",
        `${racer.you && kind === "boards" ? this.#words.say("app.you") : racer.name}${racer.gone ? " 🚪" : ""}`,
      );
      draw(item, racer);
    }
    this.#arrange([...this.#items.values()]);
    if (kind === "table" && before.size === 0) this.#list.querySelector(".you")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {HTMLElement[]} items */
  #arrange(items) {
    const { children } = this.#list;
    if (items.length === children.length && items.every((item, i) => item === children[i])) return;
    const origins = items.map((item) => (item.isConnected ? item.getBoundingClientRect() : undefined));
    for (const item of items) for (const slide of item.getAnimations()) slide.cancel();
    this.#list.replaceChildren(...items);
    const targets = items.map((item) => item.getBoundingClientRect());
    items.forEach((item, i) => {
      const [from, to] = [origins[i], targets[i]];
      const frames =
        from && to ? { translate: [`${from.x - to.x}px ${from.y - to.y}px`, "0 0"] } : { opacity: [0, 1], scale: [0.8, 1] };
      animate(item, frames, { duration: 300, easing: "ease-out" });
    });
  }
}

/** @param {boolean} withBoard */
function newItem(withBoard) {
  const cells = Array.from({ length: CELLS }, () => element("i"));
  const extra = withBoard
    ? element("span", { class: "miniature", "aria-hidden": "true" }, ...cells)
    : element("span", { class: "points" }, element("small"), " ", element("b"));
  const [place, name, best] = ["place", "name", "best"].map((field) => element("span", { class: field }));
  return element("li", {}, place ?? "", name ?? "", extra, best ?? "");
}

/** @type {(item: HTMLElement, selector: string, text: string) => void} */
const fill = (item, selector, text) => write(/** @type {Element} */ (item.querySelector(selector)), text);
