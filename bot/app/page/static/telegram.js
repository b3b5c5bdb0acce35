// The few messages of Telegram's bridge that the page needs.

/** @import { Feeling, Host } from "./host.js" */
/** @import { Look } from "./look.js" */

/** @typedef {{top?: number, right?: number, bottom?: number, left?: number}} Insets */
/** @typedef {Insets & {theme_params?: {bg_color?: string}}} EventData */

/** @type {Record<Feeling, object>} */
const HAPTICS = {
  move: { type: "impact", impact_style: "light" },
  merge: { type: "impact", impact_style: "medium" },
  won: { type: "notification", notification_type: "success" },
  over: { type: "notification", notification_type: "warning" },
};

/**
 * A phone's or desktop's client injects a proxy. The web clients frame the page.
 * @param {string} eventType
 * @param {object | ""} eventData
 */
function post(eventType, eventData = "") {
  const proxy = Reflect.get(window, "TelegramWebviewProxy");
  if (proxy) proxy.postEvent(eventType, JSON.stringify(eventData));
  else if (parent !== window) parent.postMessage(JSON.stringify({ eventType, eventData }), "*");
}

/** @param {(eventType: string, eventData: EventData) => void} receiveEvent */
function listen(receiveEvent) {
  // Android calls the first of these, and iOS and Telegram Desktop the second.
  Object.assign(window, { Telegram: { WebView: { receiveEvent } }, TelegramGameProxy: { receiveEvent } });
  addEventListener("message", (event) => {
    if (event.source !== parent) return;
    const { eventType, eventData } = parse(event.data);
    if (eventType) receiveEvent(eventType, eventData);
  });
}

/** @param {string | null} json */
function parse(json) {
  try {
    return JSON.parse(json ?? "") ?? {};
  } catch {
    return {};
  }
}

/** @param {string} color as #rrggbb */
function isDark(color) {
  const [r = 0, g = 0, b = 0] = [1, 3, 5].map((i) => Number.parseInt(color.slice(i, i + 2), 16));
  return 0.299 * r + 0.587 * g + 0.114 * b < 128;
}

/**
 * @param {URLSearchParams} launch the fragment
 * @param {Look} look
 * @returns {Host}
 */
export function telegramHost(launch, look) {
  const [major = 6, minor = 0] = (launch.get("tgWebAppVersion") ?? "6.0").split(".").map(Number);
  /** @type {(wantMajor: number, wantMinor: number) => boolean} */
  const since = (wantMajor, wantMinor) => major > wantMajor || (major === wantMajor && minor >= wantMinor);

  /** @param {EventData["theme_params"]} theme */
  const followTheme = (theme) => theme?.bg_color && look.setDark(isDark(theme.bg_color));
  followTheme(parse(launch.get("tgWebAppThemeParams")));
  let back = () => {};
  listen((type, data) => {
    if (type === "back_button_pressed") back();
    if (type === "theme_changed") followTheme(data.theme_params);
    if (type === "safe_area_changed") look.setInsets("device", data);
    if (type === "content_safe_area_changed") look.setInsets("host", data);
  });

  if (parent !== window) post("iframe_ready", { reload_supported: false });
  post("web_app_request_theme");
  post("web_app_request_safe_area");
  post("web_app_request_content_safe_area");
  post("web_app_expand");
  // Otherwise a swipe down would close the app.
  if (since(7, 7)) post("web_app_setup_swipe_behavior", { allow_vertical_swipe: false });
  post("web_app_ready");

  return {
    knowsPlayer: true,
    prove: async () => ({
      platform: "telegram",
      proof: launch.get("tgWebAppData") ?? "",
      link: new URLSearchParams(location.search).get("game") ?? "",
    }),
    feel: (feeling) => since(6, 1) && post("web_app_trigger_haptic_feedback", HAPTICS[feeling]),
    onBack(pressed) {
      back = pressed;
    },
    showBack: (visible) => since(6, 1) && post("web_app_setup_back_button", { is_visible: visible }),
    tint(color) {
      if (since(6, 1)) post("web_app_set_background_color", { color });
      if (since(6, 9)) post("web_app_set_header_color", { color });
    },
    async share(text, invite) {
      if (!since(6, 1) || !invite) return false;
      const path = `/share/url?url=${encodeURIComponent(invite)}&text=${encodeURIComponent(text)}`;
      post("web_app_open_tg_link", { path_full: path });
      return true;
    },
  };
}
