import { keepLink, keptLink } from "./storage.js";

/** @import { Host } from "./host.js" */

/**
 * A plain browser, which a sign-in link has opened. The link's secret leaves the address at once, and is
 * kept until the welcome, so that neither a lost socket nor a reload costs the player their link.
 * @param {URLSearchParams} fragment
 * @returns {Host}
 */
export function browserHost(fragment) {
  const secret = fragment.get("signin");
  let link = secret ? { secret, holder: crypto.getRandomValues(new Uint32Array(4)).join("-") } : keptLink();
  history.replaceState(history.state, "", location.pathname + location.search);
  keepLink(link);

  return {
    prove: async () => ({ ...link }),
    welcomed() {
      link = undefined;
      keepLink(link);
    },
    share: async () => false,
  };
}
