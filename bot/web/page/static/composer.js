import { create } from "./dom.js";

// A Composer is the command box, with its list of suggestions.
export class Composer {
  commands = [];
  #input;
  #list;
  #send;
  #offered = [];
  #selected = -1;

  // send is called with a line, and reports whether it went out.
  constructor(form, send) {
    this.#input = form.querySelector("#command");
    this.#list = form.querySelector("#suggestions");
    this.#send = send;

    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.#submit();
    });
    this.#input.addEventListener("input", () => {
      // The menu has typed a slash for someone who goes on to type their own.
      if (this.#input.value.startsWith("//")) this.#input.value = this.#input.value.slice(1);
      this.#suggest();
    });
    this.#input.addEventListener("blur", () => this.#offer([]));
    this.#input.addEventListener("keydown", (event) => {
      if (!event.isComposing && this.#onKey(event)) event.preventDefault();
    });

    const menu = form.querySelector("#menu");
    menu.addEventListener("click", () => (this.#list.hidden ? this.#fill("/") : this.#dismiss()));
    // Neither may take the focus from the box, or the list would close before the click.
    for (const element of [menu, this.#list]) element.addEventListener("mousedown", (event) => event.preventDefault());
    document.addEventListener("keydown", (event) => {
      if (event.key !== "/" || event.target === this.#input || event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      this.#fill("/");
    });
  }

  // #onKey reports whether it used the key.
  #onKey({ key, shiftKey }) {
    if (key === "Escape") {
      const open = this.#input.value !== "";
      this.#dismiss();
      return open;
    }
    const count = this.#offered.length;
    if (count === 0 || shiftKey) return false;
    if (key === "ArrowDown") this.#select((this.#selected + 1) % count);
    else if (key === "ArrowUp") this.#select((Math.max(this.#selected, 0) + count - 1) % count);
    else if (this.#selected < 0) return false;
    else if (key === "Tab") this.#fill(`${this.#offered[this.#selected].line} `);
    else if (key === "Enter") this.#choose(this.#offered[this.#selected]);
    else return false;
    return true;
  }

  #submit() {
    const line = this.#input.value.trim();
    if (line !== "" && this.#send(line)) this.#dismiss();
    // On a phone, the keyboard would cover the answer.
    if (matchMedia("(pointer: coarse)").matches) this.#input.blur();
  }

  #choose({ line, incomplete }) {
    this.#fill(`${line} `);
    if (!incomplete) this.#submit();
  }

  #fill(text) {
    this.#input.value = text;
    this.#input.focus();
    this.#suggest();
  }

  #dismiss() {
    this.#input.value = "";
    this.#offer([]);
  }

  #suggest() {
    const text = this.#input.value.trimStart();
    const words = text.toLowerCase().replace(/^\/?/, "/").split(/\s+/);
    const begun = words.pop();
    const [name, ...given] = words;
    const options = this.commands.find((command) => command.text === name)?.options ?? [];
    const open = options.filter((values) => !values.some((value) => given.includes(value.text)));
    const candidates = name ? open.flat() : this.commands;
    const matches = text === "" ? [] : candidates.filter((candidate) => candidate.text.startsWith(begun));
    this.#offer(matches.map((match) => ({ ...match, line: [...words, match.text].join(" ") })));
    // Enter completes a word that is begun, but never adds one that the player did not start.
    // Nor does it make a command of a bare word, which may be a move: "u" is not /undo.
    if (matches.length > 0 && begun !== "" && begun !== "/" && (name || text.startsWith("/"))) {
      this.#select(Math.max(0, matches.findIndex((match) => match.text === begun)));
    }
  }

  #offer(suggestions) {
    this.#offered = suggestions;
    this.#selected = -1;
    this.#list.replaceChildren(
      ...suggestions.map((suggestion, i) => {
        const item = create("li", { id: `suggestion-${i}`, onclick: () => this.#choose(suggestion) });
        item.setAttribute("role", "option");
        item.append(create("b", { textContent: suggestion.text }), create("span", { textContent: suggestion.description }));
        return item;
      }),
    );
    this.#list.hidden = suggestions.length === 0;
    this.#input.setAttribute("aria-expanded", !this.#list.hidden);
    this.#input.removeAttribute("aria-activedescendant");
  }

  #select(index) {
    this.#list.children[this.#selected]?.removeAttribute("aria-selected");
    this.#selected = index;
    const item = this.#list.children[index];
    item.setAttribute("aria-selected", true);
    item.scrollIntoView({ block: "nearest" });
    this.#input.setAttribute("aria-activedescendant", item.id);
  }
}
