# Settings for chat2048. Every value here is the default, so keep only what you change.
# The program reads config.yaml in the current directory, or the file named by --config.
# The environment comes last and wins: telegram.api_url is CHAT2048_TELEGRAM_API_URL.
# `chat2048 config` prints what is in force.

telegram:
  # From @BotFather. Or name a file that holds it, with token_file.
  token: ""
  token_file: ""
  # A scheme and a host. Change it for a Bot API server of your own.
  api_url: https://api.telegram.org

discord:
  # From the Bot page of the developer portal. Or name a file that holds it, with token_file.
  token: ""
  token_file: ""
  api_url: https://discord.com
  # What boards are played with: buttons, reactions or both.
  controls: buttons
  # With webhook.listen, interactions arrive at /discord instead of over the gateway.
  public_key: ""
  # Only for the Activity: it signs players in there. From the portal's OAuth2 page. Or name a file, with client_secret_file.
  client_secret: ""
  client_secret_file: ""
  # Where Swipe launches the Activity of an application that is not verified: the ids of servers, with commas
  # between them, or all. Elsewhere it gives a link to the browser.
  activity_in: ""

game:
  # How boards look until a chat or a player chooses: auto, text, emoji, picture or animated.
  style: auto
  # An IANA name, such as Europe/Madrid. Its midnight starts the day's puzzle and leaderboards.
  time_zone: UTC

store:
  # The one file that holds all state. Empty is chat2048/games.db in the user's data directory.
  path: ""
  # A PostgreSQL URL, used in place of the file. Or name a file that holds it, with url_file.
  url: ""
  url_file: ""

backup:
  # For how many days daily backups and other copies of the store are kept. 0 makes no backups.
  keep: 7
  # Where they go. Empty is the store's path with .backups added.
  dir: ""

limits:
  # false lifts the bot's own pacing of edits, and its limit on each player's presses.
  pacing: true

web:
  # The local chat page, which is served when there is no token. It has no login.
  listen: 127.0.0.1:2048

app:
  # Where the swipe app is served, behind your TLS proxy, such as 127.0.0.1:8049.
  listen: ""
  # That address as the world sees it, such as https://play.example.org. Empty is off.
  url: ""

ops:
  # /healthz, /readyz and /metrics, such as 127.0.0.1:9048. Empty is off.
  listen: ""

webhook:
  # Where events arrive over HTTP, behind your TLS proxy, such as 127.0.0.1:8048. Empty is off.
  listen: ""
  # That address as the world sees it, such as https://bot.example.org. It turns on Telegram's webhook.
  url: ""

log:
  # debug, info, warn or error.
  level: info
  # text or json.
  format: text
