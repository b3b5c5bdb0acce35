import { BotMessage, loadFile, PlayerMessage } from "./message.js";

// How far from the end, in pixels, still counts as reading the newest message.
const NEAR_END = 80;

// A Log shows the messages of one chat.
export class Log {
  element;
  #onDrawn;
  #player;
  #shown = new Map(); // by id, oldest first
  #waiting = null; // what has arrived and is not drawn yet
  #drawing = false;
  #generation = 0;
  #typed = false; // whether this player's last line has yet to show an effect

  // onDrawn is called after each drawing with the bot's new messages.
  constructor(element, onDrawn) {
    this.element = element;
    this.#onDrawn = onDrawn;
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
    this.#typed = false;
    this.#keepOnly([]);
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
    // Lines that were typed under a board stay out of sight, and do not count as unread.
    const unread = (this.botMessages.at(-1)?.element.getBoundingClientRect().bottom ?? 0) - log.getBoundingClientRect().bottom;
    const hadFocus = log.contains(document.activeElement);
    const wasEmpty = this.#shown.size === 0;
    const added = [];

    this.#keepOnly(order);
    changed.forEach((data, i) => {
      let message = this.#shown.get(data.id);
      if (!message) {
        message = data.from ? new PlayerMessage(data, this.#player) : new BotMessage(data, this.#player);
        this.#shown.set(data.id, message);
        log.append(message.element);
        added.push(message);
      }
      message.draw(data, files[i]);
    });

    if (hadFocus && !log.contains(document.activeElement)) log.focus({ preventScroll: true });
    if (wasEmpty || (below <= 1 && added.length === 0)) log.scrollTop = log.scrollHeight;
    const answers = added.filter((message) => message instanceof BotMessage);
    this.#onDrawn(answers);

    // A typed line never pushes a board in play out of sight, and one that moves a board brings it back.
    const inPlay = this.botMessages.find((message) => message.element.matches(".active.playable"));
    const news = inPlay ? answers : added;
    this.#typed ||= !wasEmpty && added.some((message) => message instanceof PlayerMessage && message.mine);
    const redrawn = changed.map(({ id }) => this.#shown.get(id));
    const moved = redrawn.find((message) => this.#typed && message.element.matches(".active"));
    // Another player's message never pulls this one away from what they are reading, unless it mentions
    // them between games. Nor from a private board, under which the group's card may land as it opens.
    const forMe = (message) => message.mine || (!inPlay && message.element.matches(".mentioned"));
    const newest = unread < NEAR_END && !inPlay?.element.matches(".private") ? news.at(-1) : news.findLast(forMe);
    (newest ?? moved)?.reveal();
    const answer = answers.findLast((message) => message.mine);
    if (moved || answer) this.#typed = false;

    const typing = document.activeElement instanceof HTMLInputElement && document.activeElement.value !== "";
    if (!typing && (!wasEmpty || added.length === 1)) answer?.takeFocus();
  }

  #keepOnly(ids) {
    for (const [id, message] of this.#shown) {
      if (ids.includes(id)) continue;
      message.remove();
      this.#shown.delete(id);
    }
  }
}
