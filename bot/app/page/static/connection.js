/** @import { Action, Hello, Input, Message } from "./protocol.js" */

/** How long the server may be silent, in milliseconds, when it owes an answer and when it does not. */
const PATIENCE = { owed: 6000, idle: 40000 };
const RETRY = { first: 100, longest: 3000 };

/**
 * @typedef {object} Listener
 * @property {() => Promise<Hello>} prove is asked at each attempt until there is a ticket
 * @property {(message: Message) => void} receive
 * @property {() => void} lost
 */

/**
 * A connection that mends itself. Inputs are numbered, sent at once, and kept until a state
 * says that they are done. The server stores that number with each move, so it is safe to
 * send them all again on a new socket.
 */
export class Connection {
  /** @type {Input[]} */
  unanswered = [];
  online = false;

  #open;
  #listener;
  /** @type {WebSocket | undefined} */
  #socket;
  #ticket = "";
  #numbered = 0;
  #failures = 0;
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

  async connect() {
    const hello = this.#ticket ? { ticket: this.#ticket } : await this.#listener.prove();
    const socket = this.#open();
    this.#socket = socket;
    socket.onopen = () => socket.send(JSON.stringify(hello));
    socket.onmessage = (event) => this.#receive(JSON.parse(event.data));
    socket.onclose = () => this.#retry();
    // A first sign-in waits for the platform too.
    this.#expect(this.#ticket ? PATIENCE.owed : PATIENCE.idle);
  }

  /** @param {Action} action */
  send(action) {
    const input = { ...action, n: ++this.#numbered };
    this.unanswered.push(input);
    if (!this.online) return;
    this.#socket?.send(JSON.stringify(input));
    if (this.unanswered.length === 1) this.#expect(PATIENCE.owed);
  }

  /** @param {Message} message */
  #receive(message) {
    const { welcome, state, farewell } = message;
    if (state) this.unanswered = this.unanswered.filter((input) => input.n > state.done);
    if (welcome) {
      this.#ticket = welcome.ticket;
      this.online = true;
      for (const input of this.unanswered) this.#socket?.send(JSON.stringify(input));
    }
    // A server that welcomes and then fails at the first move is not tried again at full speed.
    if (this.unanswered.length === 0) this.#failures = 0;
    if (farewell) this.#hangUp();
    else this.#expect(this.unanswered.length > 0 ? PATIENCE.owed : PATIENCE.idle);
    this.#listener.receive(message);
  }

  /** @param {number} within */
  #expect(within) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#retry(), within);
  }

  #hangUp() {
    clearTimeout(this.#timer);
    this.online = false;
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = undefined;
  }

  #retry() {
    this.#hangUp();
    const wait = Math.min(RETRY.first * 2 ** this.#failures++, RETRY.longest);
    this.#timer = setTimeout(() => this.connect(), wait * (0.5 + Math.random() / 2));
    this.#listener.lost();
  }
}
