import { Connection } from "./connection.js";
import { every, part, toast, write } from "./dom.js";
import { fit } from "./fit.js";
import { Game } from "./game.js";
import { Sheet } from "./sheet.js";
import { deliverLeftovers, Keeper } from "./storage.js";
import { Trail } from "./trail.js";

/** @import { Host } from "./host.js" */
/** @import { Look } from "./look.js" */
/** @import { Hello, Message, Screen } from "./protocol.js" */
/** @import { Words } from "./words.js" */

/** How many milliseconds the sign-in waits for an earlier page's inputs to be delivered, so that its board has them. */
const LEFTOVERS = 10000;

/** Signs in, and shows the screen that the trail ends in: the door, the game or a sheet. */
export class App {
  #host;
  #look;
  #words;
  #connection;
  #game;
  #sheet;
  #trail = new Trail();
  #keeper = new Keeper(this.#trail.opening);
  #signedIn = false;

  /**
   * @param {Host} host
   * @param {Look} look
   * @param {Words} words
   */
  constructor(host, look, words) {
    this.#host = host;
    this.#look = look;
    this.#words = words;
    this.#connection = new Connection(openSocket, {
      hello: () => this.#hello(),
      receive: (message) => this.#receive(message),
      changed: () => this.#showLink(),
    });
    this.#game = new Game(host, words, this.#connection, (screen) => this.#trail.go(screen));
    this.#sheet = new Sheet(words);
  }

  async start() {
    this.#trail.onMove = () => this.#enter();
    for (const button of every(".back")) button.onclick = () => this.#back();
    this.#host.onBack?.(() => this.#back());
    addEventListener("keydown", (event) => {
      const unclaimed = !event.defaultPrevented && !document.querySelector("dialog[open]");
      if (event.key === "Escape" && unclaimed && this.#trail.previous) this.#back();
    });
    addEventListener("online", () => this.#connection.hurry());
    this.#knock();
    await Promise.race([deliverLeftovers(openSocket), new Promise((resolve) => setTimeout(resolve, LEFTOVERS))]);
    this.#connection.connect();
  }

  /** @returns {Promise<Hello>} */
  async #hello() {
    const ticket = this.#keeper.earlierTicket();
    // Without proof the server has a farewell ready.
    return ticket ? { ticket, reloaded: true } : this.#host.prove().catch(() => ({}));
  }

  /** @param {Message} message */
  #receive(message) {
    const { welcome, shown, notice, farewell } = message;
    if (farewell) return this.#shut(farewell, message.signedOut);
    const look = welcome ?? message.look;
    if (look) {
      this.#words.learn(look);
      this.#look.setTheme(look.theme);
    }
    this.#game.receive(message);
    if (welcome) {
      this.#keeper.signIn(welcome.life);
      this.#host.welcomed?.(welcome);
    }
    if (welcome && !this.#signedIn) {
      this.#signedIn = true;
      this.#enter(true);
    }
    if (shown) this.#arrive(message);
    else if (notice) toast(notice);
    if (look) fit();
    // A new game takes the place of the old one on the trail too.
    if (message.state && this.#trail.current.name === "game" && !part("game").hidden) {
      this.#trail.replace({ name: "game", game: message.state.game });
    }
  }

  /**
   * Shows the screen that the trail ends in, or asks the server for it.
   * @param {boolean} [opening] says that the page has just signed in
   */
  #enter(opening) {
    if (!this.#signedIn) return;
    const screen = this.#trail.current;
    toast("");
    if (screen.name === "game" && this.#game.state && (opening || screen.game === this.#game.state.game)) {
      this.#connection.request();
      this.#display("game");
      return this.#game.play();
    }
    this.#connection.request(screen);
    this.#display("sheet");
    this.#sheet.await(screen);
  }

  /**
   * Shows the answer to the request for a screen.
   * @param {Message} message
   */
  #arrive({ state, review, notice }) {
    if (!state && !review) return this.#sheet.excuse(notice ?? "");
    this.#display("game");
    if (review) this.#game.review(review);
    else this.#game.play();
  }

  #back() {
    if (this.#signedIn && this.#trail.previous) this.#trail.back();
    else this.#host.leave?.();
  }

  /** @param {"door" | "game" | "sheet"} shown */
  #display(shown) {
    this.#game.leave();
    for (const id of ["door", "game", "sheet"]) part(id).hidden = id !== shown;
    const behind = this.#signedIn && this.#trail.previous !== undefined;
    this.#host.showBack?.(behind);
    for (const button of every(".back")) {
      button.hidden = !behind && !this.#host.leave;
      button.setAttribute("aria-label", this.#words.say(behind ? "app.go_back" : "app.back"));
    }
  }

  #showLink() {
    const connection = this.#connection;
    this.#keeper.keep(connection);
    const trouble = connection.isWaiting ? "app.waiting" : !connection.online && "app.reconnecting";
    const promise = this.#words.say(this.#keeper.works ? "app.kept" : "app.keep_open");
    const text = trouble ? `${this.#words.say(trouble)} ${connection.unanswered.length > 0 ? promise : ""}`.trim() : "";
    for (const banner of every(".link")) write(banner, text);
  }

  /** Shows the door while the page signs in. */
  #knock() {
    this.#display("door");
    part("door").classList.remove("shut");
    write(part("door-text"), this.#words.say("app.connecting"));
  }

  /**
   * Says why the server has sent the page away, and offers the way back in.
   * @param {string} reason
   * @param {boolean} [signedOut]
   */
  #shut(reason, signedOut) {
    if (signedOut) {
      this.#connection.ticket = "";
      this.#keeper.signOut();
    }
    this.#signedIn = false;
    /** @type {HTMLDialogElement} */ (part("question")).close();
    this.#display("door");
    part("door").classList.add("shut");
    write(part("door-text"), reason);
    write(part("retry"), this.#words.say(signedOut ? "app.retry" : "app.play_here"));
    part("retry").onclick = () => {
      // The inputs of a sign-in that has ended must not be sent under the next.
      if (signedOut) this.#connection.unanswered = [];
      this.#knock();
      this.#connection.connect();
    };
  }
}

const openSocket = () => new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
