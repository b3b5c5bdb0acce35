/** The page's words, which the server takes from the bot's catalogs. */
export class Words {
  /** @type {Record<string, string>} */
  #sentences = {};
  #numbers = new Intl.NumberFormat();

  /**
   * Puts the whole page into a language.
   * @param {{language: string, words: Record<string, string>}} catalog
   */
  learn({ language, words }) {
    this.#sentences = words;
    this.#numbers = new Intl.NumberFormat(language, { useGrouping: true });
    document.documentElement.lang = language;
    for (const target of document.querySelectorAll("[data-say]")) {
      target.textContent = this.say(target.getAttribute("data-say") ?? "");
    }
    for (const target of document.querySelectorAll("[data-label]")) {
      target.setAttribute("aria-label", this.say(target.getAttribute("data-label") ?? ""));
    }
  }

  /**
   * @param {string} key
   * @param {Record<string, number | string>} blanks
   */
  say(key, blanks = {}) {
    return (this.#sentences[key] ?? key).replace(/\{(\w+)\}/g, (_, name) => String(blanks[name]));
  }

  /** @param {number} n */
  figure(n) {
    return this.#numbers.format(n);
  }
}
