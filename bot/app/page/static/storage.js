// What the page keeps in the browser. docs/privacy.md promises that there is nothing else.

import { Connection } from "./connection.js";

/** @import { Input } from "./protocol.js" */

/** In sessionStorage, which ends with the tab: the ticket, so that a reload stays signed in. */
const TICKET = "chat2048 ticket";
/** In sessionStorage, from the opening of a sign-in link to the welcome: its secret. */
const LINK = "chat2048 link";
/** In localStorage, for as long as a page has unanswered inputs: those, with the ticket that they were made under. */
const UNANSWERED = "chat2048 unanswered ";

/** @typedef {{ticket: string, expires: number, opening?: string, unanswered?: Input[]}} Kept */
/** @typedef {{secret: string, holder: string}} SignInLink */

/**
 * Storage can be refused or full, and then even naming it throws.
 * @template T
 * @param {() => T} use
 */
function attempt(use) {
  try {
    return use();
  } catch {
    return undefined;
  }
}

/**
 * @param {string | null} json
 * @returns {Kept | undefined} unless it is unreadable or has expired
 */
function read(json) {
  const kept = attempt(() => JSON.parse(json ?? ""));
  return kept?.ticket && kept.expires > Date.now() ? kept : undefined;
}

/** @returns {SignInLink | undefined} */
export const keptLink = () => attempt(() => JSON.parse(sessionStorage.getItem(LINK) ?? ""));

/** @param {SignInLink | undefined} link */
export function keepLink(link) {
  attempt(() => (link ? sessionStorage.setItem(LINK, JSON.stringify(link)) : sessionStorage.removeItem(LINK)));
}

/** One page's part of the storage. Each load of the page numbers its inputs anew, so no two tabs share a count. */
export class Keeper {
  /** Whether unanswered inputs would outlast the page. */
  works = true;

  #key = UNANSWERED + Math.random().toString(36).slice(2);
  #opening;
  #ticket = "";
  #expires = 0;

  /** @param {string} opening stays the same through a reload, and differs each time that the app is opened */
  constructor(opening) {
    this.#opening = opening;
  }

  /** Returns the ticket from before a reload, if there is one. */
  earlierTicket() {
    const kept = attempt(() => read(sessionStorage.getItem(TICKET)));
    return kept?.opening === this.#opening ? kept.ticket : undefined;
  }

  /** @param {number} life how many milliseconds the sign-in has left */
  signIn(life) {
    this.#expires = Date.now() + life;
    this.#ticket = "";
  }

  /** @param {Pick<Connection, "ticket" | "unanswered">} connection */
  keep({ ticket, unanswered }) {
    if (!ticket) return;
    const kept = { ticket, expires: this.#expires };
    if (ticket !== this.#ticket)
      attempt(() => sessionStorage.setItem(TICKET, JSON.stringify({ ...kept, opening: this.#opening })));
    this.#ticket = ticket;
    // A hint would mark the game with nobody there to read it.
    const worthKeeping = unanswered.filter((input) => input.do !== "hint");
    this.works = Boolean(
      attempt(() => {
        if (worthKeeping.length === 0) localStorage.removeItem(this.#key);
        else localStorage.setItem(this.#key, JSON.stringify({ ...kept, unanswered: worthKeeping }));
        return true;
      }),
    );
  }

  signOut() {
    attempt(() => sessionStorage.removeItem(TICKET));
    attempt(() => localStorage.removeItem(this.#key));
  }
}

/**
 * Delivers the inputs that earlier pages left unanswered, each page's under its own ticket.
 * That does no harm if the page is still open and sends them too.
 * @param {() => WebSocket} open
 */
export function deliverLeftovers(open) {
  const keys = attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(UNANSWERED))) ?? [];
  return Promise.all(
    keys.map(async (key) => {
      const json = localStorage.getItem(key);
      const kept = read(json);
      if (kept) await deliver(open, kept);
      if (localStorage.getItem(key) === json) localStorage.removeItem(key);
    }),
  );
}

/**
 * @param {() => WebSocket} open
 * @param {Kept} kept
 * @returns {Promise<void>}
 */
function deliver(open, { ticket, unanswered = [] }) {
  return new Promise((resolve) => {
    const connection = new Connection(open, {
      hello: async () => ({ ticket }),
      receive({ farewell }) {
        if (!farewell && connection.unanswered.length > 0) return;
        connection.close();
        resolve();
      },
      changed() {},
    });
    connection.unanswered = unanswered;
    connection.connect();
  });
}
