import { animate, DOUBLE_TAP, element, every, part, write } from "./dom.js";
import { Racers } from "./racers.js";

/** @import { Race, Racer } from "./protocol.js" */
/** @import { Follow } from "./sheet.js" */
/** @import { Words } from "./words.js" */

/** A racer's board comes back this many seconds before a round. */
const READY = 3;
/** After a round the buttons take no press for this many milliseconds, since a thumb is still going. */
const WIND_DOWN = 1500;
/** A racer sees this many small boards. In a round the server chooses them. */
const BOARDS = 5;
/** The clock stands out from this many seconds left. */
const HURRY = 10;
/** A screen reader is told the time and the place at these seconds left. */
const CALLS = [90, 60, 30, HURRY];

/** A race. It has a screen of its own, and while the player is racing it adds the clock and the rivals to that of the game. */
export class RaceScreen {
  /** @type {Race | undefined} the newest, whether or not it is shown */
  race;
  /** Is called when the player's board is to come or go. */
  onSwitch = () => {};

  #words;
  #follow;
  #rivals;
  #table;
  /** When the phase ends, by performance.now. The device's own clock may be wrong. */
  #ends = 0;
  #timer = 0;
  #seconds = 0;
  #buttons = "";
  #pause = 0;
  /** @type {"game" | "race" | undefined} */
  #showing;

  /**
   * @param {Words} words
   * @param {Follow} follow
   */
  constructor(words, follow) {
    this.#words = words;
    this.#follow = follow;
    this.#rivals = new Racers(part("rivals"), words);
    this.#table = new Racers(part("racers"), words);
  }

  /** The id of the element that should show the race now. */
  get screen() {
    const { phase, joined } = this.race ?? {};
    const ready = phase === "round" || phase === "countdown" || (phase === "break" && this.#secondsLeft() <= READY);
    return joined && ready ? "game" : "race";
  }

  /** @param {Race} race */
  receive(race) {
    const before = this.race;
    const ends = performance.now() + race.left;
    // A message is only ever late, so within a phase the earliest end is the truest.
    const samePhase = race.id === before?.id && race.phase === before.phase && race.title === before.title;
    this.#ends = samePhase && race.phase === "round" && ends - this.#ends < 5000 ? Math.min(ends, this.#ends) : ends;
    this.race = race;
    if (!this.#showing) return;
    if (this.screen === this.#showing) this.#draw(race);
    else this.onSwitch();
    if (before?.phase === "round" && race.phase !== "round" && before.joined) this.#pauseButtons(WIND_DOWN);
    if (!samePhase) this.#announcePhase(race);
  }

  show() {
    this.#showing = this.screen;
    part("game").classList.toggle("racing", this.#showing === "game");
    this.#timer = setInterval(() => (this.screen === this.#showing ? this.#tick() : this.onSwitch()), 100);
    if (this.race) {
      this.#draw(this.race);
      this.#announcePhase(this.race);
    }
    if (this.#showing === "race") part("race-body").focus();
  }

  leave() {
    clearInterval(this.#timer);
    this.#showing = undefined;
    part("game").classList.remove("racing");
    this.#announce("");
  }

  /** @param {Race} race */
  #draw(race) {
    this.#tick();
    if (this.#showing === "game") {
      write(part("round"), race.title);
      write(part("ready-text"), race.text ?? "");
      part("ready").hidden = race.phase === "round";
      return this.#rivals.showBoards(leadersAndOwn(race.racers ?? []));
    }
    part("race").dataset.phase = race.phase;
    write(part("race-title"), race.title);
    write(part("race-text"), race.text ?? "");
    write(part("race-next"), race.phase === "round" ? "" : this.#words.say("app.next_round"));
    write(part("race-count"), `👥 ${this.#words.figure(race.count)}`);
    if (race.phase === "round") this.#table.showBoards(race.racers ?? []);
    else this.#table.showTable(race.racers ?? [], race.phase === "finished");
    this.#drawButtons(race);
  }

  /**
   * Keeps the buttons that have not changed, so that no press or focus is lost when the racers move.
   * @param {Race} race
   */
  #drawButtons({ buttons = [] }) {
    if (JSON.stringify(buttons) === this.#buttons) return;
    this.#buttons = JSON.stringify(buttons);
    const row = part("race-buttons");
    const hadFocus = row.contains(document.activeElement);
    const made = buttons.map(({ label, screen, primary }) => {
      const button = element("button", { type: "button", class: primary ? "primary" : "" }, label);
      button.onclick = () => this.#follow(screen, button);
      if (!screen.name) button.style.visibility = "hidden"; // it keeps the place of one that was there
      return button;
    });
    // The second tap on Rematch or Join must not press the button that takes its place.
    if (row.firstChild && row.firstChild.textContent !== buttons[0]?.label) this.#pauseButtons(DOUBLE_TAP);
    row.replaceChildren(...made);
    if (hadFocus) part("race-body").focus();
  }

  /** @param {number} milliseconds */
  #pauseButtons(milliseconds) {
    part("race-buttons").inert = true;
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => part("race-buttons").removeAttribute("inert"), milliseconds);
  }

  #secondsLeft() {
    return Math.max(0, Math.ceil((this.#ends - performance.now()) / 1000));
  }

  #tick() {
    const { phase, length = 1, racers, count = 0 } = this.race ?? {};
    const seconds = this.#secondsLeft();
    const running = phase === "round";
    // Beside a board that is yet to be dealt, the clock shows the whole round.
    const shown = running || this.#showing === "race" ? seconds : length / 1000;
    const time = `${Math.floor(shown / 60)}:${String(shown % 60).padStart(2, "0")}`;
    for (const clock of every(".clock")) {
      write(clock, time);
      clock.classList.toggle("hurry", running && seconds <= HURRY);
    }
    if (seconds === this.#seconds) return;
    this.#seconds = seconds;
    part("rivals").style.setProperty("--left", String(running ? (1000 * seconds) / length : 1));
    write(part("ready-count"), String(Math.max(1, seconds))); // the server may begin a moment late
    if (!running && seconds > 0) animate(part("ready-count"), { scale: [1.5, 1] }, { duration: 300, easing: "ease-out" });
    if (!running || !CALLS.includes(seconds)) return;
    const own = racers?.find((racer) => racer.you);
    const place = own ? this.#words.say("race.place", { Place: own.place, Number: count }) : "";
    this.#announce(`${this.#words.say("race.time_left", { Time: time })} ${place}`);
  }

  /**
   * Tells a screen reader of the phase, and after a round of the player's place and points.
   * @param {Race} race
   */
  #announcePhase({ title, text, phase, racers = [], count }) {
    const words = this.#words;
    const own = racers.find((racer) => racer.you);
    const said = [title, text];
    if (own?.points && phase !== "round")
      said.push(words.say("race.place", { Place: own.place, Number: count }), `${words.say("app.points")} ${own.points}`);
    if (phase === "countdown" || phase === "break") said.push(`${words.say("app.next_round")} ${this.#secondsLeft()}`);
    this.#announce(said.filter(Boolean).join(". "));
  }

  /** @param {string} text is for screen readers */
  #announce(text) {
    write(part("race-spoken"), text);
  }
}

/**
 * Returns as many racers as a round shows, so that the player's board keeps its size when the round begins.
 * @param {Racer[]} racers
 */
function leadersAndOwn(racers) {
  const leaders = racers.findIndex((racer) => racer.you) < BOARDS ? BOARDS : BOARDS - 1;
  return racers.filter((racer, i) => i < leaders || racer.you);
}
