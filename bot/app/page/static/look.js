/** Light or dark, the tiles' theme, and the edges that the page must keep clear of. */
export class Look {
  /** @type {(color: string) => void} is told the page's colour whenever that may have changed */
  onTint = () => {};

  #system = matchMedia("(prefers-color-scheme: dark)");
  /** @type {boolean | undefined} the host's word, which goes before the system's */
  #dark;
  /** @type {string | undefined} */
  #theme;

  constructor() {
    this.#system.addEventListener("change", () => this.#apply());
    this.#apply();
  }

  /** @param {boolean} dark */
  setDark(dark) {
    this.#dark = dark;
    this.#apply();
  }

  /** @param {string | undefined} theme the player's choice. With none, the tiles follow light and dark. */
  setTheme(theme) {
    this.#theme = theme;
    this.#apply();
  }

  /**
   * @param {"device" | "host"} owner
   * @param {{top?: number, right?: number, bottom?: number, left?: number}} insets
   */
  setInsets(owner, insets) {
    for (const edge of /** @type {const} */ (["top", "right", "bottom", "left"])) {
      document.documentElement.style.setProperty(`--${owner}-${edge}`, `${Number(insets[edge] ?? 0)}px`);
    }
  }

  #apply() {
    const root = document.documentElement;
    const dark = this.#theme === "dark" || (this.#dark ?? this.#system.matches);
    root.dataset.scheme = dark ? "dark" : "light";
    root.dataset.theme = this.#theme ?? (dark ? "dark" : "classic");
    this.onTint(getComputedStyle(root).getPropertyValue("--page").trim());
  }
}
