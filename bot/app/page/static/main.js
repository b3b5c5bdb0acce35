import { App } from "./app.js";
import { browserHost } from "./browser.js";
import { discordHost } from "./discord.js";
import { part } from "./dom.js";
import { localHost } from "./host.js";
import { Look } from "./look.js";
import { telegramHost } from "./telegram.js";
import { Words } from "./words.js";

/** @type {{language: string, words: Record<string, string>, clients: Record<string, string | undefined>}} */
const setup = JSON.parse(part("setup").textContent ?? "");
const words = new Words();
words.learn(setup);
const look = new Look();

function findHost() {
  const query = new URLSearchParams(location.search);
  const fragment = new URLSearchParams(location.hash.slice(1));
  // Any site may frame the page at such an address, so there it takes no proof but Discord's.
  if (query.has("frame_id")) return discordHost(query, setup.clients.discord ?? "");
  if (fragment.has("tgWebAppVersion") || fragment.has("tgWebAppData")) return telegramHost(fragment, look);
  return "web" in setup.clients ? localHost(fragment) : browserHost(fragment);
}

const host = findHost();
if (host.tint) look.onTint = host.tint;
new App(host, look, words).start();
