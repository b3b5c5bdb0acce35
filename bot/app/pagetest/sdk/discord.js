// What the page does in Discord, done with Discord's own SDK.
import { DiscordSDK } from "@discord/embedded-app-sdk";

const query = new URLSearchParams(location.search);
const sdk = new DiscordSDK(query.get("client"), { disableConsoleLogOverride: true });
await sdk.ready();
await sdk.commands.authorize({ client_id: sdk.clientId, response_type: "code", prompt: "none", scope: ["identify"] });
await sdk.commands.authenticate({ access_token: query.get("grant") });
if (sdk.platform === "mobile") await sdk.commands.setOrientationLockState({ lock_state: 2 });
await sdk.commands.shareLink({ message: query.get("text") });
document.body.textContent = "completed";
