import { Composer } from "./composer.js";
import { Connection } from "./connection.js";
import { Controls } from "./controls.js";
import { Log } from "./log.js";
import { noteVisit } from "./visits.js";
import { showWords } from "./words.js";

const seatButtons = [...document.querySelectorAll("#seats button")];
const toast = document.getElementById("toast");
const offline = document.getElementById("offline");

let connection;
let toastTimer;

const log = new Log(document.getElementById("log"), document.getElementById("unseen"), (boards) => controls.follow(boards));
const controls = new Controls(log, (message, data) => send({ message, data }));
const composer = new Composer(document.getElementById("composer"), (typed) => send({ typed }));

function send(input) {
  hideToast(); // It was about the last thing that the player did.
  return connection.send(input);
}

function hideToast() {
  toast.classList.remove("shown");
}

function showToast(notice) {
  toast.textContent = notice;
  toast.classList.add("shown");
  clearTimeout(toastTimer);
  toastTimer = setTimeout(hideToast, 2000 + 50 * notice.length);
}

// The address holds the player and the chat, so each tab has its own, and keeps them over a reload.
function seatInAddress() {
  const query = new URLSearchParams(location.search);
  const choice = (name) => {
    const values = seatButtons.filter((button) => button.name === name).map((button) => button.value);
    return values.includes(query.get(name)) ? query.get(name) : values[0];
  };
  return { player: choice("player"), chat: choice("chat") };
}

function sit(seat) {
  for (const button of seatButtons) button.setAttribute("aria-pressed", seat[button.name] === button.value);
  document.title = `${seatButtons.find((b) => b.name === "player" && b.value === seat.player).title} · chat2048`;
  hideToast();
  log.reset(seat.player);
  controls.reset(seat);
  connection?.close();
  connection = new Connection(seat, {
    online(up) {
      offline.hidden = up;
    },
    update({ words, language = "", commands, history, notice, swipe }) {
      if (words) {
        showWords(words);
        noteVisit(seat.player, language);
      }
      if (commands) composer.commands = commands;
      if (history) log.update(history);
      if (notice) showToast(notice);
      if (swipe) location.assign(`${swipe}#${new URLSearchParams(seat)}`);
    },
  });
}

document.getElementById("command").addEventListener("input", hideToast);

for (const button of seatButtons) {
  button.addEventListener("click", () => {
    const seat = { ...seatInAddress(), [button.name]: button.value };
    history.replaceState(null, "", `?${new URLSearchParams(seat)}`);
    sit(seat);
  });
}

sit(seatInAddress());
