// The few messages of Discord's Embedded App SDK that the page needs.

/** @import { Host } from "./host.js" */

const HANDSHAKE = 0;
const FRAME = 1;
/** The release of the SDK whose messages these are. */
const SDK_VERSION = "2.5.0";
/** Older phone clients refuse a handshake that names it. */
const FIRST_MOBILE_WITH_VERSION = 250;
const PORTRAIT = 2;
/** How long the client may take over the handshake, in milliseconds. */
const PATIENCE = 15000;

/** A phone's client frames the page from a file, whose origin browsers give as one of the last two. */
const CLIENT_ORIGIN = /^(https:\/\/((ptb|canary)\.)?discord(app)?\.com|null|file:\/\/)$/;

/** @typedef {{cmd: string, evt: string | null, nonce: string | null, data: {code?: string}}} Frame */

/**
 * @param {URLSearchParams} launch the query
 * @param {string} clientId
 * @returns {Host}
 */
export function discordHost(launch, clientId) {
  // A popped-out Activity is framed by a window that the client opened.
  /** @type {Window} */
  const client = parent.opener ?? parent;
  // After a reload the referrer is the page itself, and no longer the client.
  const target = CLIENT_ORIGIN.test(document.referrer.replace(/\/$/, "")) ? document.referrer : "*";
  /** @type {Map<string | null, (frame: Frame) => void>} by nonce, or by the event's name */
  const awaited = new Map();
  let sent = 0;

  addEventListener("message", ({ origin, data }) => {
    if ((origin !== location.origin && !CLIENT_ORIGIN.test(origin)) || !Array.isArray(data) || data[0] !== FRAME) return;
    const key = data[1].nonce ?? data[1].evt;
    awaited.get(key)?.(data[1]);
    awaited.delete(key);
  });

  /**
   * @param {string} cmd
   * @param {object} args
   * @returns {Promise<Frame["data"]>}
   */
  const command = (cmd, args) =>
    new Promise((resolve, reject) => {
      const nonce = `${Date.now()}-${++sent}`;
      awaited.set(nonce, ({ evt, data }) => (evt === "ERROR" ? reject(new Error(`${cmd}: ${data.code}`)) : resolve(data)));
      client.postMessage([FRAME, { cmd, args, nonce }], target);
    });

  const mobile = launch.get("platform") === "mobile";
  const ready = new Promise((resolve, reject) => {
    awaited.set("READY", resolve);
    setTimeout(() => reject(new Error("no handshake")), PATIENCE);
    const hello = { v: 1, encoding: "json", client_id: clientId, frame_id: launch.get("frame_id") };
    const versioned = !mobile || Number.parseInt(launch.get("mobile_app_version") ?? "", 10) >= FIRST_MOBILE_WITH_VERSION;
    client.postMessage([HANDSHAKE, versioned ? { ...hello, sdk_version: SDK_VERSION } : hello], target);
  });
  ready.catch(() => {}); // a page that has a ticket never waits for it

  return {
    knowsPlayer: true,
    async prove() {
      await ready;
      const asked = { client_id: clientId, response_type: "code", prompt: "none", scope: ["identify"] };
      const { code = "" } = await command("AUTHORIZE", asked);
      const proof = new URLSearchParams({ code, instance: launch.get("instance_id") ?? "" });
      return { platform: "discord", proof: proof.toString() };
    },
    async welcomed({ grant }) {
      if (!grant) return;
      // The game needs neither, so an old client may refuse them.
      await command("AUTHENTICATE", { access_token: grant }).catch(() => {});
      if (mobile) await command("SET_ORIENTATION_LOCK_STATE", { lock_state: PORTRAIT }).catch(() => {});
    },
    share: (message) =>
      command("SHARE_LINK", { message }).then(
        () => true,
        () => false,
      ),
  };
}
