import { recallVisit } from "./visits.js";

const RETRY_MS = 500;
// The server says each second that the bot is alive. After this long without that, it is not answering.
const SILENCE_MS = 4000;
// After this long, the socket or a request is given up for a new one.
const GIVE_UP_MS = 30000;

// A Connection is the socket of one player in one chat. It reconnects until it is closed.
export class Connection {
  #seat;
  #listener;
  #socket;
  #closed = false;
  #online = false;
  #timers = [];

  // The listener has online(boolean) and update(object).
  constructor(seat, listener) {
    this.#seat = seat;
    this.#listener = listener;
    this.#connect();
  }

  // send reports whether the input went out. Nothing is kept for later: moves made
  // blind while the bot was away would all land at once on its return.
  send(input) {
    const open = this.#online && this.#socket.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(input));
    return open;
  }

  close() {
    this.#closed = true;
    this.#hangUp();
  }

  #hangUp() {
    this.#timers.forEach(clearTimeout);
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #connect() {
    const query = new URLSearchParams({ ...this.#seat, ...recallVisit(this.#seat.player), locale: navigator.language });
    this.#socket = new WebSocket(`ws://${location.host}/socket?${query}`);
    this.#socket.onmessage = (event) => {
      const update = JSON.parse(event.data);
      if (update.alive) {
        this.#setOnline(true);
        this.#awaitBeat();
      }
      this.#listener.update(update);
    };
    this.#socket.onclose = () => this.#startOver();
    this.#awaitBeat();
  }

  #awaitBeat() {
    this.#timers.forEach(clearTimeout);
    this.#timers = [setTimeout(() => this.#setOnline(false), SILENCE_MS), setTimeout(() => this.#startOver(), GIVE_UP_MS)];
  }

  #setOnline(up) {
    this.#online = up;
    this.#listener.online(up);
  }

  #startOver() {
    this.#hangUp();
    this.#setOnline(false);
    this.#reconnect();
  }

  // Browsers delay a socket for longer after each one that failed, so a plain request does the waiting.
  async #reconnect() {
    let up = false;
    while (!up && !this.#closed) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      up = await fetch("/", { method: "HEAD", signal: AbortSignal.timeout(GIVE_UP_MS) }).then((response) => response.ok, () => false);
    }
    if (!this.#closed) this.#connect();
  }
}
