// What the page does in Telegram, done with Telegram's own script.
import script from "@twa-dev/sdk";

const query = new URLSearchParams(location.search);
const app = script.default;
await new Promise((resolve) => app.onEvent("contentSafeAreaChanged", resolve));
app.expand();
app.BackButton.show();
app.BackButton.hide();
app.disableVerticalSwipes();
app.ready();
app.setBackgroundColor(query.get("color"));
app.setHeaderColor(query.get("color"));
app.HapticFeedback.impactOccurred("light");
app.HapticFeedback.impactOccurred("medium");
app.HapticFeedback.notificationOccurred("warning");
app.openTelegramLink(
  `https://t.me/share/url?url=${encodeURIComponent(query.get("invite"))}&text=${encodeURIComponent(query.get("text"))}`,
);
document.body.textContent = "completed";
