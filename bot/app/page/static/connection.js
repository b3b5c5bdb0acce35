/** @import { Action, Hello, Input, Message, Request, Screen } from "./protocol.js" */

/**
 * How long the server may be silent, in milliseconds. Opening a socket takes three round trips.
 * The patience for an answer that is owed doubles each time that it runs out, so a slow link gets through.
 */
const PATIENCE = { opening: 15000, owed: 6000, idle: 40000 };
const RETRY = { first: 100, longest: 3000 };
/** The page takes no more inputs while one has waited this many milliseconds, or this many wait with the link down. */
const BACKLOG = { age: 1000, offline: 3 };

/**
 * @typedef {object} Listener
 * @property {() => Promise<Hello>} hello is asked at each attempt until there is a ticket
 * @property {(message: Message) => void} receive
 * @property {() => void} changed is called when the link or the unanswered inputs may have changed
 */

/**
 * A connection that mends itself. Inputs are numbered, sent at once, and kept until the server
 * says that they are done. It stores that number with each move, so it is safe to
 * send them all again on a new socket.
 */
export class Connection {
  /** @type {Input[]} */
  unanswered = [];
  ticket = "";
  online = false;

  #open;
  #listener;
  /** @type {WebSocket | undefined} */
  #socket;
  #numbered = 0;
  /** The number of the newest input that was made more than BACKLOG.age ago. */
  #aged = 0;
  /** @type {Request | undefined} */
  #request;
  #requests = 0;
  #failures = 0;
  #patience = PATIENCE.owed;
  #resting = false;
  /** @type {ReturnType<typeof setTimeout> | undefined} for the next attempt, or for giving up on this one */
  #timer;

  /**
   * @param {() => WebSocket} open
   * @param {Listener} listener
   */
  constructor(open, listener) {
    this.#open = open;
    this.#listener = listener;
  }

  /** Whether a further move would be played blind, on a board that lacks the tiles dealt since. */
  get isWaiting() {
    const [oldest] = this.unanswered;
    return oldest !== undefined && (oldest.n <= this.#aged || (!this.online && this.unanswered.length >= BACKLOG.offline));
  }

  async connect() {
    this.#hangUp();
    const hello = this.ticket ? { ticket: this.ticket } : await this.#listener.hello();
    const socket = this.#open();
    this.#socket = socket;
    socket.onopen = () => {
      socket.send(JSON.stringify(hello));
      // A first sign-in waits for the platform too.
      this.#expect(hello.ticket ? this.#patience : PATIENCE.idle);
    };
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    this.#expect(Math.max(PATIENCE.opening, this.#patience));
  }

  /** Cuts the wait for the next attempt short. */
  hurry() {
    if (this.#resting) this.connect();
  }

  /** Ends the connection, until connect is called again. */
  close() {
    this.#hangUp();
  }

  /** @param {Action} action */
  send(action) {
    const input = { ...action, n: ++this.#numbered };
    this.#transmit(input);
    this.unanswered.push(input);
    setTimeout(() => {
      this.#aged = input.n;
      if (this.isWaiting) this.#listener.changed();
    }, BACKLOG.age);
    this.#listener.changed();
  }

  /**
   * Asks for a screen, in place of any that is still asked for. Only the answer to the newest request has `shown`.
   * @param {Screen} [screen] is left out to ask for none
   */
  request(screen) {
    this.#request = screen && { ask: ++this.#requests, show: screen };
    if (this.#request && this.online) this.#socket?.send(JSON.stringify(this.#request));
  }

  /** @param {Input} input */
  #transmit(input) {
    if (!this.online) return;
    this.#socket?.send(JSON.stringify(input));
    if (this.unanswered.length === 0) this.#expect(this.#patience);
  }

  /** @param {Message} message */
  #receive(message) {
    const { welcome, state, farewell } = message;
    const done = state?.done ?? message.done ?? 0;
    this.unanswered = this.unanswered.filter((input) => input.n > done);
    this.ticket = welcome?.ticket ?? message.ticket ?? this.ticket;
    if (welcome) {
      this.online = true;
      for (const again of [...this.unanswered, this.#request]) if (again) this.#socket?.send(JSON.stringify(again));
    }
    if (message.shown && message.shown.ask === this.#request?.ask) this.#request = undefined;
    else delete message.shown;
    // A server that welcomes and then fails at the first input is not tried again at full speed.
    if (this.unanswered.length === 0 && !this.#request) this.#failures = 0;
    if (farewell) this.#hangUp();
    else this.#expect(this.unanswered.length > 0 ? this.#patience : PATIENCE.idle);
    this.#listener.receive(message);
    this.#listener.changed();
  }

  /** @param {number} within */
  #expect(within) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      if (within < PATIENCE.idle) this.#patience = Math.min(2 * this.#patience, PATIENCE.idle);
      this.#retry();
    }, within);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.online = this.#resting = false;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #retry() {
    this.#hangUp();
    const wait = Math.min(RETRY.first * 2 ** this.#failures++, RETRY.longest);
    this.#resting = true;
    this.#timer = setTimeout(() => this.connect(), wait * (0.5 + Math.random() / 2));
    this.#listener.changed();
  }
}
