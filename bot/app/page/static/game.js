import { Board } from "./board.js";
import { ask, celebrate, ResultCard } from "./cards.js";
import { listen } from "./controls.js";
import { part, toast } from "./dom.js";
import { fit } from "./fit.js";
import { Forecast } from "./forecast.js";
import { Panel } from "./panel.js";
import { Reviewer } from "./review.js";

/** @import { Connection } from "./connection.js" */
/** @import { Host } from "./host.js" */
/** @import { Action, Direction, Hint, Message, Review, State, Step } from "./protocol.js" */
/** @import { Words } from "./words.js" */

const DIRECTIONS = ["left", "right", "up", "down"];
/** A key that repeats by itself makes no move while this many are unanswered. */
const HELD_AHEAD = 3;
/** A hint that was overtaken is asked for again once the player has paused for this many milliseconds. */
const PAUSE = 400;

/** The screen with the board, which shows either the game in play or a review. */
export class Game {
  /** @type {State | undefined} the newest, whether or not it is shown */
  state;

  #host;
  #words;
  #connection;
  #board;
  #panel;
  #card;
  #reviewer;
  #forecast = new Forecast();
  /** @type {"play" | "review" | undefined} */
  #showing;
  /** @type {"asked" | "overtaken" | undefined} what has become of a hint that the player has yet to see */
  #hint;
  #hintTimer = 0;
  #invite = "";

  /**
   * @param {Host} host
   * @param {Words} words
   * @param {Connection} connection
   * @param {import("./sheet.js").Follow} follow takes a next step from the end of a game
   */
  constructor(host, words, connection, follow) {
    this.#host = host;
    this.#words = words;
    this.#connection = connection;
    this.#board = new Board(words);
    this.#panel = new Panel(words);
    this.#card = new ResultCard(words, follow);
    this.#reviewer = new Reviewer(words, connection, (position, step) => this.#recall(position, step));

    listen((direction, held) => this.#move(direction, held));
    part("undo").onclick = () => this.#send({ do: "undo" });
    part("hint").onclick = () => this.#send({ do: "hint" });
    part("new").onclick = part("again").onclick = () => this.#send({ do: "new" });
    part("give-up").onclick = () => this.#send({ do: "give up" });
    part("size").onclick = () => this.#chooseSize();
    part("share").onclick = () => this.#share();
    new ResizeObserver(fit).observe(document.body);
  }

  get isPlaying() {
    return this.#showing === "play";
  }

  /** Shows the game in play. */
  play() {
    this.leave();
    this.#showing = "play";
    if (this.state) this.#draw({ ...this.state, steps: [] });
    if (this.#hint === "overtaken") this.#askAgainSoon();
  }

  /** @param {Review} review */
  review(review) {
    this.#showing = "review";
    this.#panel.showTitle(review.title);
    this.#reviewer.open(review);
    fit();
  }

  /** Notes that another screen is shown. */
  leave() {
    this.#showing = undefined;
    this.#reviewer.close();
  }

  /** @param {Message} message */
  receive({ welcome, state, notice, question, hint, here, done, verdict, shown }) {
    if (done !== undefined) this.state = undefined;
    if (welcome) this.#invite = welcome.invite ?? "";
    if (state) {
      const before = state.game === this.state?.game && state.deal === this.state.deal ? this.state : undefined;
      if (!before || state.result) this.#hint = undefined;
      this.state = state;
      if (this.#showing === "play") this.#draw(state, before);
    }
    if (here) this.#panel.showCompany(here);
    if (notice || question) this.#hint = undefined;
    if (question && this.#showing === "play") ask(question, (action) => this.#confirm(action));
    if (hint) this.#showHint(hint);
    if (verdict && shown) this.#reviewer.judge(verdict);
    // The coach's answer was lost with the socket, unless the question is only now being sent.
    if (welcome && this.#hint && !this.#awaits("hint")) this.#hint = "overtaken";
    if (this.#hint === "overtaken" && (state || hint)) this.#askAgainSoon();
  }

  /**
   * @param {Omit<Action, "game">} action
   * @returns {boolean} whether it was taken
   */
  #send(action) {
    const doubleTap = action.do === "new" && this.#awaits("new");
    if (!this.state || this.#connection.isWaiting || doubleTap) return false;
    this.#confirm({ game: this.state.game, deal: this.state.deal, ...action });
    return true;
  }

  /** @param {Action} action */
  #confirm(action) {
    if (action.do === "hint") this.#hint = "asked";
    this.#connection.send(action);
  }

  /** @param {Action["do"]} what */
  #awaits(what) {
    return this.#connection.unanswered.some((input) => input.do === what);
  }

  /**
   * @param {Direction} direction
   * @param {boolean} [held] is true of a key that repeats by itself
   */
  #move(direction, held) {
    if (this.#showing === "review") return this.#reviewer.steer(direction);
    const next = this.#awaits("new");
    if (!this.state || (this.state.result && !next && !this.#awaits("undo"))) return;
    if (part("game").matches(".racing") && (!this.state.deal || this.#awaits("give up"))) return;
    if (held && this.#connection.unanswered.length >= HELD_AHEAD) return;
    const before = this.#scene();
    if (!this.#send(next ? { do: direction, next } : { do: direction, seen: this.state.revision })) return;
    const scene = this.#scene();
    if (part("pointer").dataset.direction) toast("");
    this.#panel.point();
    part("game").classList.add("begun");
    if (!scene.moved || next) return this.#board.nudge(direction);
    this.#board.beginSlide();
    this.#board.show(scene);
    this.#panel.showScore(scene.score, true);
    this.#host.feel?.(scene.score > before.score ? "merge" : "move");
  }

  /** Returns the board as the unanswered moves will leave it. Those for a game that is yet to come are left out. */
  #scene() {
    const renewing = this.#awaits("new");
    const moves = this.#connection.unanswered.filter(
      (input) =>
        DIRECTIONS.includes(input.do) &&
        (input.next ? !renewing : input.game === this.state?.game && input.deal === this.state.deal),
    );
    return this.#forecast.after(moves.map((input) => /** @type {Direction} */ (input.do)));
  }

  /** @param {Hint} hint */
  #showHint({ game, revision, text, move }) {
    if (game !== this.state?.game) return;
    const overtaken = revision !== this.state.revision || this.#connection.unanswered.length > 0 || !this.isPlaying;
    this.#hint = overtaken && !this.state.result ? "overtaken" : undefined;
    if (overtaken) return;
    toast(text);
    this.#panel.point(move);
  }

  /** The game is marked as assisted by now, so the player is owed a hint for the board that they have. */
  #askAgainSoon() {
    clearTimeout(this.#hintTimer);
    this.#hintTimer = setTimeout(() => {
      const paused = this.#connection.unanswered.length === 0;
      if (this.#hint === "overtaken" && paused && this.#showing === "play") this.#send({ do: "hint" });
    }, PAUSE);
  }

  /**
   * Shows a position of a review.
   * @param {Pick<State, "game" | "board" | "score" | "capped">} position
   * @param {Step} [step]
   */
  #recall(position, step) {
    this.#forecast.confirm({ ...position, steps: step ? [step] : [] });
    if (step) this.#board.beginSlide();
    this.#board.show(this.#forecast.after([]));
    this.#panel.showScore(position.score, Boolean(step));
  }

  /**
   * @param {State} state
   * @param {State} [before] the last of the same game, if that is on the screen
   */
  #draw(state, before) {
    this.#forecast.confirm(state);
    const last = state.steps?.at(-1);
    // The slide of a move that was foreseen is under way already.
    const unforeseen = last !== undefined && (Boolean(last.by) || state.done === before?.done || before?.ahead === 0);
    if (unforeseen) this.#board.beginSlide();
    const scene = this.#scene();
    this.#board.show(scene);
    this.#panel.show(state);
    this.#panel.showScore(scene.score, unforeseen);
    this.#card.show(state, before !== undefined);
    if (state.revision !== before?.revision) this.#panel.point();
    if (last?.by) this.#panel.credit(last.by);
    if (last) this.#speakTile(last, scene.size);
    if (!before) return fit();
    if (state.result && !before.result) this.#host.feel?.("over");
    if (state.won && !before.won) {
      celebrate();
      toast(this.#words.say("board.won"));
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

  #chooseSize() {
    if (!this.state) return;
    /** @type {Action} */
    const action = { do: "new", game: this.state.game, size: this.#scene().size };
    const question = { text: this.#words.say("app.size"), yes: this.#words.say("button.new"), action };
    ask(question, (chosen) => this.#confirm(chosen), true);
  }

  async #share() {
    const text = this.state?.result?.share ?? "";
    if (await this.#host.share(text, this.#invite)) return;
    try {
      await navigator.clipboard.writeText(`${text}\n${this.#invite}`.trim());
      toast(this.#words.say("app.copied"));
    } catch {
      toast(text);
    }
  }
}
