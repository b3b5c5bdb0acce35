import { Board } from "./board.js";
import { ask, celebrate, ResultCard } from "./cards.js";
import { Connection } from "./connection.js";
import { listen } from "./controls.js";
import { part, write } from "./dom.js";
import { Forecast } from "./forecast.js";
import { Panel } from "./panel.js";
import { Reviewer } from "./review.js";

/** @import { Host } from "./host.js" */
/** @import { Look } from "./look.js" */
/** @import { Action, Direction, Message, State, Step, Welcome } from "./protocol.js" */
/** @import { Words } from "./words.js" */

/** With this many inputs unanswered, the page says that it is waiting. */
const BACKLOG = 16;
const DIRECTIONS = ["left", "right", "up", "down"];

/** Joins the player's input, the connection and what is shown. */
export class Game {
  #host;
  #look;
  #words;
  #board;
  #panel;
  #card;
  #reviewer;
  #connection;
  #forecast = new Forecast();
  /** @type {State | undefined} */
  #state;
  #invite = "";

  /**
   * @param {Host} host
   * @param {Look} look
   * @param {Words} words
   */
  constructor(host, look, words) {
    this.#host = host;
    this.#look = look;
    this.#words = words;
    this.#board = new Board(words);
    this.#panel = new Panel(words);
    this.#card = new ResultCard(words);
    this.#reviewer = new Reviewer(words, (position, step) => this.#recall(position, step));
    const address = new URL("socket", location.href).href.replace(/^http/, "ws");
    this.#connection = new Connection(() => new WebSocket(address), {
      // Without proof the server has a farewell ready.
      prove: () => host.prove().catch(() => ({})),
      receive: (message) => this.#receive(message),
      lost: () => this.#showLink(),
    });
  }

  start() {
    listen((direction, held) => this.#move(direction, held));
    part("undo").onclick = () => this.#send({ do: "undo" });
    part("hint").onclick = () => this.#send({ do: "hint" });
    part("new").onclick = part("again").onclick = () => this.#send({ do: "new" });
    part("size").onclick = () => this.#chooseSize();
    part("share").onclick = () => this.#share();
    part("review").onclick = () => {
      this.#panel.toast(this.#words.say("app.studying"));
      this.#send({ do: "review" });
    };
    part("leave-review").onclick = () => this.#leaveReview();
    addEventListener("keydown", (event) => event.key === "Escape" && this.#leaveReview());
    part("back").hidden = !this.#host.leave;
    part("back").onclick = () => this.#host.leave?.();
    this.#showLink();
    this.#connection.connect();
  }

  /** @param {Omit<Action, "game">} action */
  #send(action) {
    if (this.#state) this.#connection.send({ game: this.#state.game, ...action });
    this.#showLink();
  }

  /**
   * @param {Direction} direction
   * @param {boolean} [held] is true of a key that repeats by itself, which must not pile up moves unseen
   */
  #move(direction, held) {
    if (this.#reviewer.isOpen) return this.#reviewer.steer(direction);
    if (!this.#state || this.#state.result || (held && this.#isWaiting())) return;
    const before = this.#scene();
    this.#send({ do: direction });
    const scene = this.#scene();
    if (part("pointer").dataset.direction) this.#panel.toast("");
    this.#panel.point();
    part("game").classList.add("begun");
    if (!scene.moved) return this.#board.nudge(direction);
    this.#board.beginSlide();
    this.#board.show(scene);
    this.#panel.showScore(scene.score, true);
    this.#host.feel?.(scene.score > before.score ? "merge" : "move");
  }

  #scene() {
    const moves = this.#connection.unanswered.filter(
      (input) => input.game === this.#state?.game && DIRECTIONS.includes(input.do),
    );
    return this.#forecast.after(moves.map((input) => /** @type {Direction} */ (input.do)));
  }

  /** @param {Message} message */
  #receive({ welcome, state, notice, question, hint, review, here, farewell }) {
    if (farewell) return this.#shut(farewell);
    if (welcome) this.#enter(welcome);
    if (state) this.#follow(state);
    if (here) this.#panel.showCompany(here);
    if (notice) this.#panel.toast(notice);
    if (question) ask(question).then((action) => action && this.#send(action));
    if (hint && this.#isCurrent(hint) && this.#connection.unanswered.length === 0) {
      this.#panel.toast(hint.text);
      this.#panel.point(hint.move);
    }
    if (review && this.#isCurrent(review)) {
      this.#panel.toast("");
      this.#reviewer.open(review, this.#state?.capped);
    }
    this.#showLink();
  }

  /** @param {{game: string, revision: number}} about */
  #isCurrent({ game, revision }) {
    return game === this.#state?.game && revision === this.#state.revision;
  }

  /**
   * Shows a position of the game's past.
   * @param {{board: number[], score: number}} position
   * @param {Step} [step]
   */
  #recall({ board, score }, step) {
    if (!this.#state) return;
    this.#forecast.confirm({ ...this.#state, board, score, steps: step ? [step] : [] });
    if (step) this.#board.beginSlide();
    this.#board.show(this.#scene());
    this.#panel.showScore(score, Boolean(step));
  }

  #leaveReview() {
    if (!this.#reviewer.isOpen || !this.#state) return;
    this.#reviewer.close();
    this.#recall(this.#state);
    part("card").focus();
  }

  /** @param {Welcome} welcome */
  #enter(welcome) {
    this.#invite = welcome.invite ?? "";
    this.#words.learn(welcome);
    this.#look.setTheme(welcome.theme);
    this.#host.welcomed?.(welcome);
    if (this.#state) return;
    part("door").hidden = true;
    part("game").hidden = false;
    part("grid").focus();
  }

  /** @param {State} state */
  #follow(state) {
    if (this.#reviewer.isOpen && this.#isCurrent(state)) return;
    this.#leaveReview();
    const before = state.game === this.#state?.game ? this.#state : undefined;
    this.#state = state;
    this.#forecast.confirm(state);
    const last = state.steps?.at(-1);
    // The slide of a move that was foreseen is under way already.
    const unforeseen = last !== undefined && (Boolean(last.by) || state.done === before?.done || before?.ahead === 0);
    if (unforeseen) this.#board.beginSlide();
    const scene = this.#scene();
    this.#board.show(scene);
    this.#panel.show(state);
    this.#panel.showScore(scene.score, unforeseen);
    this.#card.show(state);
    if (state.revision !== before?.revision) this.#panel.point();
    if (last?.by) this.#panel.credit(last.by);
    if (last) this.#speakTile(last, scene.size);
    if (before && state.result && !before.result) this.#host.feel?.("over");
    if (before && state.won && !before.won) {
      celebrate();
      this.#panel.toast(this.#words.say("board.won"));
      this.#host.feel?.("won");
    }
  }

  /**
   * Tells a screen reader what the status line leaves out.
   * @param {{cell: number, value: number}} dealt
   * @param {number} size
   */
  #speakTile({ cell, value }, size) {
    const blanks = { Tile: value, Row: Math.floor(cell / size) + 1, Column: (cell % size) + 1 };
    part("spoken").textContent = this.#words.say("app.dealt", blanks);
  }

  #isWaiting() {
    return this.#connection.unanswered.length >= BACKLOG;
  }

  #showLink() {
    if (!this.#state) return write(part("door-text"), this.#words.say("app.connecting"));
    const trouble = this.#isWaiting() ? "app.waiting" : !this.#connection.online && "app.reconnecting";
    write(part("link"), trouble ? this.#words.say(trouble) : "");
  }

  /** @param {string} reason */
  #shut(reason) {
    this.#state = undefined;
    part("game").hidden = true;
    part("door").hidden = false;
    part("door").classList.add("shut");
    write(part("door-text"), reason);
  }

  async #chooseSize() {
    if (!this.#state) return;
    /** @type {Action} */
    const action = { do: "new", game: this.#state.game, size: this.#scene().size };
    const chosen = await ask({ text: this.#words.say("app.size"), yes: this.#words.say("button.new"), action }, true);
    if (chosen) this.#send(chosen);
  }

  async #share() {
    const text = this.#state?.result?.share ?? "";
    if (await this.#host.share(text, this.#invite)) return;
    try {
      await navigator.clipboard.writeText(`${text}\n${this.#invite}`.trim());
      this.#panel.toast(this.#words.say("app.copied"));
    } catch {
      this.#panel.toast(text);
    }
  }
}
