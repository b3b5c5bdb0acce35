import { BotMessage, loadFile, PlayerMessage } from "./message.js";

// How far from the end, in pixels, still counts as reading the newest message.
const NEAR_END = 80;
// For this long after a game ends, a late tap may still come, so nothing scrolls by itself.
const LATE_TAP_MS = 2000;

// A Log shows the messages of one chat. The board in play stays at its end, so that the arrows stay
// under the thumb: what arrives goes in above it, and the board shrinks to make room for an answer.
export class Log {
  element;
  #onDrawn;
  #player;
  #shown = new Map(); // by id, oldest first
  #waiting = null; // what has arrived and is not drawn yet
  #drawing = false;
  #generation = 0;
  #typed = false; // whether this player's last line has yet to show an effect
  #expecting = false; // whether their last press has yet to bring a message
  #answer; // the message that they asked for, until they go back to the board
  #places = 0; // how many places in the order of showing have been given out
  #playedAt = -Infinity; // when a board was last in play
  #sign;
  #unseen; // the message that the sign leads to

  // sign is the button that tells of a message out of sight. onDrawn is called after each drawing with the bot's new messages.
  constructor(element, sign, onDrawn) {
    this.element = element;
    this.#sign = sign;
    this.#onDrawn = onDrawn;
    sign.addEventListener("click", () => this.#showAnswer(this.#unseen));
    element.addEventListener("scroll", () => this.#drawSign());
  }

  // expectAnswer takes the bot's next message for this player's, even if it is posted to everyone, as by Share.
  expectAnswer() {
    this.#expecting = true;
  }

  // returnTo gives a board its full size again, and shows it.
  returnTo(board) {
    this.#expecting = false;
    this.#answer = undefined;
    board.element.style.removeProperty("--answer");
    board.reveal();
  }

  get botMessages() {
    return [...this.#shown.values()].filter((message) => message instanceof BotMessage);
  }

  // messageAt returns the bot's message that holds a node, if there is one.
  messageAt(node) {
    return this.botMessages.find((message) => message.element.contains(node));
  }

  reset(player) {
    this.#player = player;
    this.#generation++;
    this.#waiting = null;
    this.#typed = this.#expecting = false;
    this.#keepOnly([]);
    this.#drawSign();
  }

  // update takes the server's history. What arrives during a drawing is merged into the next one.
  update({ order, changed }) {
    const newest = new Map([...(this.#waiting?.changed ?? []), ...changed].map((message) => [message.id, message]));
    this.#waiting = { order, changed: order.flatMap((id) => newest.get(id) ?? []) };
    if (!this.#drawing) this.#drawWaiting();
  }

  async #drawWaiting() {
    this.#drawing = true;
    try {
      while (this.#waiting) {
        const { order, changed } = this.#waiting;
        const generation = this.#generation;
        this.#waiting = null;
        // Pictures are decoded first, so that the old one stays until the new one can be painted.
        const files = await Promise.all(changed.map((message) => message.file && loadFile(message.file)));
        if (generation === this.#generation) this.#draw(order, changed, files);
        else files.forEach((file) => file?.release());
      }
    } finally {
      this.#drawing = false;
    }
  }

  #draw(order, changed, files) {
    const log = this.element;
    const below = log.scrollHeight - log.scrollTop - log.clientHeight;
    const hadFocus = log.contains(document.activeElement);
    const wasEmpty = this.#shown.size === 0;
    const board = this.#activeBoard;
    const wasLast = board === this.#last;
    const buttonsTop = () => board?.part("buttons").getBoundingClientRect().top;
    if (board?.playable) this.#playedAt = performance.now();
    const rows = () => board?.part("buttons").children.length;
    const rowsWere = rows();
    const buttonsWereAt = board?.hiddenBy === 0 && board.playable ? buttonsTop() : undefined;
    const added = [];

    this.#keepOnly(order);
    changed.forEach((data, i) => {
      let message = this.#shown.get(data.id);
      if (!message) {
        message = data.from ? new PlayerMessage(data, this.#player) : new BotMessage(data, this.#player);
        this.#shown.set(data.id, message);
        log.append(message.element);
        this.#putLast(message);
        added.push(message);
      }
      message.draw(data, files[i]);
    });
    if (hadFocus && !log.contains(document.activeElement)) log.focus({ preventScroll: true });
    const answers = added.filter((message) => message instanceof BotMessage);
    this.#onDrawn(answers);

    const active = this.#activeBoard;
    const inPlay = active?.playable ? active : undefined;
    if (inPlay && ((inPlay === board && wasLast) || added.includes(inPlay))) this.#putLast(inPlay);
    if (!this.#answer) active?.element.style.removeProperty("--answer");
    if (buttonsWereAt !== undefined && active === board && rows() === rowsWere) log.scrollTop += buttonsTop() - buttonsWereAt;
    else if (this.#expecting && active === board && rows() > rowsWere) board.part("buttons").scrollIntoView({ block: "nearest" }); // as after More
    else if (wasEmpty || (below <= 1 && added.length === 0)) log.scrollTop = log.scrollHeight;

    this.#typed ||= !wasEmpty && added.some((message) => message instanceof PlayerMessage && message.mine);
    const redrawn = changed.map(({ id }) => this.#shown.get(id));
    const moved = this.#typed && redrawn.includes(active);
    // Another player's message never pulls this one away from a board or from what they are reading,
    // unless it mentions them between games.
    const forMe = (message) => message.mine || this.#expecting || (!inPlay && message.element.matches(".mentioned"));
    const asked = answers.findLast(forMe);
    const reading = below >= NEAR_END || inPlay || performance.now() - this.#playedAt < LATE_TAP_MS;
    if (wasEmpty) (inPlay ?? added.at(-1))?.reveal();
    else if (asked) this.#showAnswer(asked);
    else if (redrawn.includes(this.#answer)) this.#showAnswer(this.#answer);
    else if (moved) this.returnTo(active);
    else if (!reading) added.at(-1)?.reveal();
    else if (!inPlay) added.findLast((message) => message.mine)?.reveal();
    if (moved || asked) this.#typed = this.#expecting = false;
    if (!wasEmpty) this.#unseen = answers.findLast((message) => message.hiddenBy !== 0) ?? this.#unseen;
    this.#drawSign();

    const typing = document.activeElement instanceof HTMLInputElement && document.activeElement.value !== "";
    if (!typing && (!wasEmpty || added.length === 1)) answers.findLast((message) => message.mine)?.takeFocus();
  }

  // The message that is shown at the end.
  get #last() {
    const place = (message) => Number(message.element.style.order);
    return [...this.#shown.values()].sort((a, b) => place(a) - place(b)).at(-1);
  }

  get #activeBoard() {
    return this.botMessages.find((message) => message.element.matches(".active"));
  }

  // Only the order of showing changes. The document keeps that of arrival, which is what a screen reader wants.
  #putLast(message) {
    message.element.style.order = ++this.#places;
  }

  // #showAnswer shows a message from its top, with as much as fits of the board in play.
  #showAnswer(message) {
    const board = this.#activeBoard;
    this.#answer = message === board ? undefined : message;
    if (board?.playable && board === this.#last) {
      const room = board.element.offsetTop - message.element.offsetTop;
      board.element.style.setProperty("--answer", `${room}px`);
      this.element.scrollTop = this.element.scrollHeight;
    }
    message.reveal();
    this.#drawSign();
  }

  #drawSign() {
    const hiddenBy = this.#unseen?.hiddenBy ?? 0;
    if (hiddenBy === 0) this.#unseen = undefined;
    this.#sign.hidden = hiddenBy === 0;
    this.#sign.classList.toggle("below", hiddenBy > 0);
  }

  #keepOnly(ids) {
    for (const [id, message] of this.#shown) {
      if (ids.includes(id)) continue;
      message.remove();
      this.#shown.delete(id);
      if (message === this.#answer) this.#answer = undefined;
      if (message === this.#unseen) this.#unseen = undefined;
    }
  }
}
