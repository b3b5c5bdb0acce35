import { Connection } from "./connection.js";
import { DOUBLE_TAP, every, part, toast, write } from "./dom.js";
import { Door } from "./door.js";
import { fit } from "./fit.js";
import { Game } from "./game.js";
import { RaceScreen } from "./race.js";
import { Sheet } from "./sheet.js";
import { deliverLeftovers, Keeper } from "./storage.js";
import { Trail } from "./trail.js";

/** @import { Host } from "./host.js" */
/** @import { Look } from "./look.js" */
/** @import { Hello, Message, Screen } from "./protocol.js" */
/** @import { Words } from "./words.js" */

/** How many milliseconds the sign-in waits for an earlier page's inputs to be delivered, so that its board has them. */
const LEFTOVERS = 10000;

/** @type {Screen} */
const HOME = { name: "home" };

/** Signs in, and shows the screen that the trail ends in. */
export class App {
  #host;
  #look;
  #words;
  #connection;
  #door;
  #game;
  #sheet;
  #race;
  #trail = new Trail();
  #keeper = new Keeper(this.#trail.opening);
  #signedIn = false;
  /** Whether the player has chosen Home at the door, in place of the game that their link names. */
  #homeward = false;
  /** @type {Screen | undefined} the button that was pressed, until its answer says where it leads */
  #pressed;
  /** Whether an unanswered request may have changed the game that the server takes inputs for. */
  #switching = false;
  /** @type {Map<string | undefined, string>} the game that has replaced each game on the trail, which may be deleted by now */
  #successors = new Map();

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
    const follow = this.#follow.bind(this);
    this.#door = new Door(words);
    this.#game = new Game(host, words, this.#connection, follow);
    this.#sheet = new Sheet(words, follow);
    this.#race = new RaceScreen(words, follow);
    this.#race.onSwitch = () => this.#showRace();
  }

  async start() {
    this.#trail.onMove = () => this.#enter();
    let wentHome = -Infinity; // On Home, Back is where the house was.
    for (const button of every(".home"))
      button.onclick = ({ timeStamp }) => {
        wentHome = timeStamp;
        this.#follow(HOME);
      };
    for (const button of every(".back")) button.onclick = ({ timeStamp }) => timeStamp - wentHome > DOUBLE_TAP && this.#back();
    part("retry").onclick = () => this.#signIn();
    part("door-home").onclick = () => this.#signIn(true);
    this.#host.onBack?.(() => this.#back());
    addEventListener("keydown", (event) => {
      const unclaimed = !event.defaultPrevented && !document.querySelector("dialog[open]");
      if (event.key === "Escape" && unclaimed && this.#trail.previous) this.#back();
    });
    addEventListener("online", () => this.#connection.hurry());
    this.#display("door");
    this.#door.showConnecting();
    await Promise.race([deliverLeftovers(openSocket), new Promise((resolve) => setTimeout(resolve, LEFTOVERS))]);
    this.#signIn();
  }

  #signIn(homeward = false) {
    this.#homeward = homeward;
    if (homeward) this.#trail.replace(HOME);
    this.#door.showConnecting();
    this.#connection.connect();
  }

  /** @returns {Promise<Hello>} */
  async #hello() {
    const ticket = this.#keeper.earlierTicket();
    if (ticket) return { ticket, reloaded: true };
    // Without proof the server has a farewell ready.
    return { ...(await this.#host.prove().catch(() => ({}))), home: this.#homeward };
  }

  /** @param {Message} message */
  #receive(message) {
    const { welcome, state, race, shown, notice, farewell } = message;
    if (farewell) return this.#shut(farewell, message.signedOut);
    const look = welcome ?? message.look;
    if (look) {
      this.#words.learn(look);
      this.#look.setTheme(look.theme);
    }
    this.#game.receive(message);
    if (race) this.#race.receive(race);
    if (welcome) {
      this.#keeper.signIn(welcome.life);
      this.#host.welcomed?.(welcome);
    }
    const { name, game } = this.#trail.current;
    if (welcome && race && name === "game" && !game) this.#trail.replace({ name: "race", data: race.id });
    const lostGame = message.done !== undefined && !race && (name === "game" || name === "race") && !this.#switching && !shown;
    if (lostGame) this.#trail.replace(HOME);
    const opening = welcome !== undefined && !this.#signedIn;
    this.#signedIn ||= opening;
    if (opening || lostGame) this.#enter(opening);
    if (message.launched) {
      this.#trail.replace({ name: "launch" });
      this.#enter();
    }
    if (shown && !message.verdict) this.#arrive(message);
    else if (notice) toast(notice);
    if (look) fit();
    // A new game takes the place of the old one on the trail too.
    if (state && this.#game.isPlaying && this.#trail.current.name !== "race") {
      const { name, game: old } = this.#trail.current;
      if (name === "game" && old && old !== state.game && !shown) this.#noteSuccessor(old, state.game);
      this.#trail.replace({ name: "game", game: state.game });
    }
  }

  /**
   * @param {string} old
   * @param {string} next
   */
  #noteSuccessor(old, next) {
    for (const [earlier, successor] of this.#successors) if (successor === old) this.#successors.set(earlier, next);
    this.#successors.set(old, next);
  }

  /**
   * Goes where a link leads. A button of the chat's may lead to a game, a view or just a notice, so the screen stays until its answer.
   * @param {Screen} screen
   * @param {HTMLElement} [button]
   */
  #follow(screen, button) {
    if (screen.name !== "button" && screen.name !== "command") return this.#trail.go(screen);
    this.#request(screen);
    this.#pressed = screen;
    button?.setAttribute("aria-busy", "true");
  }

  /** @param {Screen} [screen] */
  #request(screen) {
    this.#pressed = undefined;
    this.#switching ||= screen !== undefined && screen.name !== "home" && screen.name !== "review";
    for (const button of every("[aria-busy]")) button.removeAttribute("aria-busy");
    this.#connection.request(screen);
  }

  /**
   * Shows the screen that the trail ends in, or asks the server for it.
   * @param {boolean} [opening] says that the page has just signed in
   */
  #enter(opening) {
    if (!this.#signedIn) return;
    const successor = this.#trail.current.name === "game" && this.#successors.get(this.#trail.current.game);
    if (successor) this.#trail.replace({ name: "game", game: successor });
    const screen = this.#trail.current;
    const game = this.#game.state?.game;
    toast("");
    if (screen.name === "game" && game && !this.#switching && (screen.game === game || (opening && !screen.game))) {
      this.#request();
      this.#display("game");
      return this.#game.play();
    }
    if (opening && screen.name === "race" && screen.data && screen.data === this.#race.race?.id) return this.#showRace();
    this.#request(screen);
    this.#display("sheet");
    this.#sheet.await(screen);
  }

  /**
   * Shows the answer to the newest request.
   * @param {Message} message
   */
  #arrive({ state, race, review, home, view, notice = "" }) {
    const pressed = this.#pressed;
    this.#request();
    this.#switching = false;
    if (race && !home) {
      this.#trail.replace({ name: "race", data: race.id });
      this.#showRace();
      return toast(notice);
    }
    if (pressed && !state && !view) return toast(notice);
    if (pressed && view?.edits && this.#sheet.nested && !view.nested) return this.#trail.back();
    if (pressed && view?.edits && this.#sheet.nested === Boolean(view.nested)) this.#trail.replace(pressed);
    else if (pressed) this.#trail.add(pressed);

    if (home) this.#trail.replace(HOME); // it also stands in for a game that is gone
    this.#display(state || review ? "game" : "sheet");
    if (review) this.#game.review(review);
    else if (state) this.#game.play();
    else if (view) this.#sheet.showView(view);
    else if (home) this.#sheet.showHome(home, this.#host.knowsPlayer ? undefined : () => this.#signOut());
    else return this.#sheet.excuse(notice);
    if (notice) toast(notice);
  }

  /** Drops the tab's ticket at once, since the link may be down, and waits at the door for the server to end the sign-in. */
  #signOut() {
    this.#keeper.signOut();
    this.#request({ name: "sign out" });
    this.#display("door");
    this.#door.showConnecting();
  }

  #showRace() {
    const { screen } = this.#race;
    toast("");
    this.#display(screen);
    this.#race.show();
    if (screen === "game") this.#game.play();
  }

  #back() {
    if (this.#signedIn && this.#trail.previous) this.#trail.back();
    else this.#host.leave?.();
  }

  /** @param {"door" | "game" | "race" | "sheet"} shown */
  #display(shown) {
    this.#game.leave();
    this.#race.leave();
    /** @type {HTMLDialogElement} */ (part("question")).close();
    for (const id of ["door", "game", "race", "sheet"]) part(id).hidden = id !== shown;
    const behind = this.#signedIn ? this.#trail.previous : undefined;
    this.#host.showBack?.(behind !== undefined);
    for (const button of every(".back")) {
      // Beside a board there is no room for two buttons that lead to Home.
      button.hidden = behind ? shown !== "sheet" && shown !== "door" && behind.name === "home" : !this.#host.leave;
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

  /**
   * @param {string} reason
   * @param {boolean} [signedOut]
   */
  #shut(reason, signedOut) {
    const known = !signedOut || (this.#signedIn && Boolean(this.#host.knowsPlayer));
    this.#request();
    if (signedOut) {
      // The inputs of a sign-in that has ended must not be sent under the next.
      this.#connection.unanswered = [];
      this.#connection.ticket = "";
      this.#keeper.signOut();
      this.#trail.replace({ name: "game" });
    }
    this.#signedIn = this.#switching = false;
    this.#display("door");
    this.#door.showFarewell(reason, { known, hasTicket: Boolean(this.#connection.ticket) });
  }
}

const openSocket = () => new WebSocket(new URL("socket", location.href).href.replace(/^http/, "ws"));
