// What this browser remembers of each player: that they have been here, and in which language.
// The server cannot know the first, since a player who deletes their data leaves no trace there.

/**
 * Returns what the server should be told of a player's earlier visits. A browser
 * that keeps nothing has no newcomers, so a deleted player is never taken for one.
 * @param {string} player
 * @returns {Record<string, string>} parameters for the socket's address
 */
export function recallVisit(player) {
  try {
    const language = localStorage.getItem(keyOf(player));
    return language === null ? { newcomer: "true" } : { language };
  } catch {
    return {};
  }
}

/**
 * Notes that a player has been here.
 * @param {string} player
 * @param {string} language the one in which the bot last spoke to them, or "" if it has not
 */
export function noteVisit(player, language) {
  try {
    localStorage.setItem(keyOf(player), language);
  } catch {
    // The visitor has turned storage off.
  }
}

/**
 * @param {string} player
 * @returns {string}
 */
function keyOf(player) {
  return `chat2048.player${player}`;
}
