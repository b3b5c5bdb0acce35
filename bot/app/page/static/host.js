/** @import { Hello, Welcome } from "./protocol.js" */

/**
 * What the page is shown in: a platform's client, a plain browser, or the local page.
 * @typedef {object} Host
 * @property {() => Promise<Hello>} prove
 * @property {(text: string, invite: string) => Promise<boolean>} share is false if the host has no way to
 * @property {boolean} [knowsPlayer] says that the host can sign its player in at any time, so that there is no use in signing out
 * @property {(welcome: Welcome) => void} [welcomed]
 * @property {(feeling: Feeling) => void} [feel]
 * @property {(color: string) => void} [tint] gives the host's own bars the page's colour
 * @property {(pressed: () => void) => void} [onBack] is for a host that has a Back button of its own
 * @property {(visible: boolean) => void} [showBack]
 * @property {() => void} [leave] is for a host that has no way out of its own
 */

/** @typedef {"move" | "merge" | "won" | "over"} Feeling */

/**
 * The local page, which names the chosen player and chat in the fragment.
 * @param {URLSearchParams} launch
 * @returns {Host}
 */
export function localHost(launch) {
  return {
    knowsPlayer: true,
    prove: async () => ({ platform: "web", proof: launch.toString() }),
    share: async () => false,
    leave: () => location.assign(`../?${launch}`),
  };
}
