const KEYS = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down" };
const PAGES = { PageUp: -0.8, PageDown: 0.8 };
const SWIPE_PIXELS = 24;
// A key that is held down moves this often, which stays within the bot's limit for a player.
const REPEAT_MS = 120;

// Controls turns clicks, arrow keys and swipes into presses of the bot's buttons.
export class Controls {
  #log;
  #press;
  #seat;
  #board; // the message that arrow keys go to
  #lastUsed = new Map(); // the id of that message, for each seat that this tab has had
  #pressed; // a message without arrows that was last pressed, and may get some, as by Undo
  #swipe;
  #lastKeyAt = 0;

  // press is called with a message's id and a button's data.
  constructor(log, press) {
    this.#log = log;
    this.#press = press;
    document.addEventListener("keydown", (event) => this.#onKey(event));
    log.element.addEventListener("click", (event) => this.#onClick(event));
    log.element.addEventListener("focusin", (event) => this.#useBoardAt(event.target));
    log.element.addEventListener("pointerdown", (event) => this.#startSwipe(event));
    log.element.addEventListener("pointermove", (event) => this.#continueSwipe(event));
  }

  reset({ player, chat }) {
    this.#seat = `${player} ${chat}`;
    this.#board = this.#pressed = undefined;
  }

  // follow chooses the board for the keys after a drawing: one that the player has just asked
  // for, else the one that they last used, else the newest. A board whose game has ended keeps
  // the keys until a new one comes, so that one press too many never lands in another game.
  follow(added) {
    const boards = this.#log.botMessages.filter((message) => message.playable);
    const fresh = added.filter((message) => message.playable);
    const mine = (message) => message.mine;
    if (this.#pressed?.playable) this.#use(this.#pressed);
    if (!this.#board?.element.isConnected) {
      const last = boards.find((message) => message.id === this.#lastUsed.get(this.#seat));
      this.#use(last ?? fresh.findLast(mine) ?? boards.at(-1));
    } else {
      this.#use(fresh.findLast(mine) ?? (this.#board.playable ? undefined : fresh.at(-1)));
    }
  }

  #use(board) {
    if (!board) return;
    this.#board?.element.classList.remove("active");
    board.element.classList.add("active");
    this.#board = board;
    this.#pressed = undefined;
    this.#lastUsed.set(this.#seat, board.id);
  }

  #useBoardAt(node) {
    const message = this.#log.messageAt(node);
    if (message?.playable) this.#use(message);
  }

  #onClick({ target }) {
    const button = target.closest("button");
    if (!button || button.matches(".filler")) return;
    const message = this.#log.messageAt(button);
    this.#useBoardAt(button);
    this.#pressed = message.playable ? undefined : message;
    if (button.dataset.arrow) this.#log.returnTo(message);
    else this.#log.expectAnswer();
    this.#press(message.id, button.value);
  }

  // Escape answers the newest question with no, and else goes back to the board.
  #escape() {
    const question = this.#log.botMessages.findLast((message) => message.mine && message.part("cancels"));
    if (question) this.#press(question.id, question.part("cancels").value);
    else if (this.#board?.playable) this.#log.returnTo(this.#board);
  }

  #onKey(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || event.shiftKey || event.defaultPrevented) return;
    if (event.key === "Escape" && !event.repeat) this.#escape();
    const log = this.#log.element;
    if (event.key in PAGES) {
      event.preventDefault();
      log.scrollBy(0, PAGES[event.key] * log.clientHeight);
    }
    // An empty command box has no use for the arrows, so play goes on straight after a command.
    const typing = event.target instanceof HTMLInputElement && event.target.value !== "";
    if (!(event.key in KEYS) || typing || !this.#board?.playable) return;
    event.preventDefault();
    if (event.repeat && event.timeStamp - this.#lastKeyAt < REPEAT_MS) return;
    this.#lastKeyAt = event.timeStamp;
    this.#move(KEYS[event.key]);
  }

  #startSwipe({ target, pointerId, clientX, clientY, button }) {
    const figure = target.closest(".playable .figure");
    this.#swipe = undefined;
    if (!figure || button !== 0) return;
    figure.setPointerCapture(pointerId); // The picture under the finger may be replaced on the way.
    this.#useBoardAt(figure);
    this.#swipe = { pointerId, clientX, clientY };
  }

  #continueSwipe({ pointerId, clientX, clientY, buttons }) {
    if (this.#swipe?.pointerId !== pointerId || buttons === 0) return;
    const across = clientX - this.#swipe.clientX;
    const down = clientY - this.#swipe.clientY;
    if (Math.hypot(across, down) < SWIPE_PIXELS) return;
    this.#swipe = undefined;
    if (Math.abs(across) > Math.abs(down)) this.#move(across > 0 ? "right" : "left");
    else this.#move(down > 0 ? "down" : "up");
  }

  #move(direction) {
    const button = this.#board.arrow(direction);
    if (!button) return;
    this.#log.returnTo(this.#board);
    button.animate({ filter: ["brightness(0.8)", "none"] }, 180);
    this.#press(this.#board.id, button.value);
  }
}
