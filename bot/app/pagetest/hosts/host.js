// Frames the page at ?src= as the client of ?platform= would, and keeps what it hears in window.heard.

const query = new URLSearchParams(location.search);
const frame = document.querySelector("iframe");
window.heard = [];

function telegram(data) {
  const { eventType, eventData } = JSON.parse(data);
  window.heard.push({ name: eventType, data: eventData });
  const answers = {
    web_app_request_theme: ["theme_changed", { theme_params: { bg_color: query.get("background") ?? "#ffffff" } }],
    web_app_request_viewport: ["viewport_changed", { height: innerHeight, is_expanded: true, is_state_stable: true }],
    web_app_request_safe_area: ["safe_area_changed", { top: 0, right: 0, bottom: Number(query.get("bottom")), left: 0 }],
    web_app_request_content_safe_area: [
      "content_safe_area_changed",
      { top: Number(query.get("top")), right: 0, bottom: 0, left: 0 },
    ],
  };
  const [type, answer] = answers[eventType] ?? [];
  return type && JSON.stringify({ eventType: type, eventData: answer });
}

function discord([opcode, payload]) {
  if (opcode === 0) {
    window.heard.push({ name: "HANDSHAKE", data: payload });
    return [1, { cmd: "DISPATCH", evt: "READY", nonce: null, data: { v: 1, config: { api_endpoint: "x", environment: "x" } } }];
  }
  const { cmd, args, nonce } = payload;
  window.heard.push({ name: cmd, data: args });
  const answers = {
    AUTHORIZE: query.has("code") ? { code: query.get("code") } : undefined,
    AUTHENTICATE: {
      access_token: args.access_token,
      expires: "2100-01-01T00:00:00Z",
      scopes: ["identify"],
      user: { id: "1", username: "someone", discriminator: "0", public_flags: 0 },
      application: { id: "1", name: "2048", description: "" },
    },
    SET_ORIENTATION_LOCK_STATE: null,
    SHARE_LINK: { success: true, didCopyLink: false, didSendMessage: true },
  };
  if (answers[cmd] === undefined) return [1, { cmd, evt: "ERROR", nonce, data: { code: 4002, message: "refused" } }];
  return [1, { cmd, evt: null, nonce, data: answers[cmd] }];
}

window.pressBack = () => frame.contentWindow.postMessage(JSON.stringify({ eventType: "back_button_pressed" }), "*");

addEventListener("message", ({ source, data }) => {
  if (source !== frame.contentWindow) return;
  const answer = { telegram, discord }[query.get("platform")](data);
  if (answer) source.postMessage(answer, "*");
});
frame.src = query.get("src");
