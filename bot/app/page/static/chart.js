import { element, part } from "./dom.js";

/** A tap within this many pixels of a mistake goes to the mistake. */
const SNAP = 14;
/** A long game's curve has about this many points. */
const POINTS = 200;

/** The strength of a reviewed game at each move. A tap or a drag on it chooses a move, as does its slider for a keyboard. */
export class Chart {
  #slider = /** @type {HTMLInputElement} */ (part("slider"));
  #moves = 1;
  /** @type {number[]} */
  #mistakes = [];

  /** @param {(at: number) => void} choose is given how many moves have been made */
  constructor(choose) {
    const chart = part("chart");
    this.#slider.oninput = () => choose(this.#slider.valueAsNumber);
    chart.onpointerdown = (event) => {
      chart.setPointerCapture(event.pointerId);
      choose(this.#moveAt(event.clientX));
    };
    chart.onpointermove = (event) => {
      if (chart.hasPointerCapture(event.pointerId)) choose(this.#moveAt(event.clientX));
    };
  }

  /**
   * @param {number[]} strength is from 0 to 100, before each move and after the last
   * @param {number[]} mistakes are places in it
   */
  draw(strength, mistakes) {
    this.#moves = strength.length - 1;
    this.#mistakes = mistakes;
    this.#slider.max = String(this.#moves);
    const every = Math.ceil(this.#moves / POINTS);
    const drawn = (/** @type {number} */ at) => at % every === 0 || at === this.#moves || mistakes.includes(at);
    const points = strength.flatMap((value, at) => (drawn(at) ? `${this.#percent(at)},${100 - value}` : []));
    part("curve").setAttribute("d", `M0,100 L${points.join(" ")} V100`);
    const dots = mistakes.map((at) => {
      const dot = element("i");
      dot.style.left = `${this.#percent(at)}%`;
      dot.style.bottom = `${strength[at]}%`;
      return dot;
    });
    part("dots").replaceChildren(...dots);
  }

  /** @param {number} at */
  point(at) {
    this.#slider.value = String(at);
    part("cursor").style.left = `${this.#percent(at)}%`;
  }

  focus() {
    this.#slider.focus();
  }

  /** @param {number} at */
  #percent(at) {
    return (100 * at) / this.#moves;
  }

  /** @param {number} x */
  #moveAt(x) {
    const { left, width } = part("chart").getBoundingClientRect();
    const at = Math.min(Math.max((x - left) / width, 0), 1) * this.#moves;
    const pixelsTo = (/** @type {number} */ move) => (Math.abs(move - at) * width) / this.#moves;
    const [nearest] = [...this.#mistakes].sort((a, b) => pixelsTo(a) - pixelsTo(b));
    return nearest !== undefined && pixelsTo(nearest) <= SNAP ? nearest : Math.round(at);
  }
}
