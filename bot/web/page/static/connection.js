const RETRY_MS = 500;

// A Connection is the socket of one player in one chat. It reconnects until it is closed.
export class Connection {
  #url;
  #listener;
  #socket;
  #closed = false;

  // The listener has online(boolean) and update(object).
  constructor(seat, listener) {
    this.#url = `ws://${location.host}/socket?${new URLSearchParams({ ...seat, locale: navigator.language })}`;
    this.#listener = listener;
    this.#connect();
  }

  // send reports whether the input went out. Nothing is kept for later: moves made
  // blind while the bot was away would all land at once on its return.
  send(input) {
    const open = this.#socket.readyState === WebSocket.OPEN;
    if (open) this.#socket.send(JSON.stringify(input));
    return open;
  }

  close() {
    this.#closed = true;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
  }

  #connect() {
    this.#socket = new WebSocket(this.#url);
    this.#socket.onopen = () => this.#listener.online(true);
    this.#socket.onmessage = (event) => this.#listener.update(JSON.parse(event.data));
    this.#socket.onclose = () => {
      this.#listener.online(false);
      this.#reconnect();
    };
  }

  // Browsers delay a socket for longer after each one that failed, so a plain request does the waiting.
  async #reconnect() {
    let up = false;
    while (!up && !this.#closed) {
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      up = await fetch("/", { method: "HEAD" }).then((response) => response.ok, () => false);
    }
    if (!this.#closed) this.#connect();
  }
}
