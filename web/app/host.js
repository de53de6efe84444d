// The one way in which the pages reach Kaya. The static site has `../site/local.js` in place of the server.

import { host } from "./server.js";

export const { onLine } = host;

/**
 * @template {keyof Requests} Type
 * @param {Type} type
 * @param {Requests[Type][0]} fields
 * @param {CallOptions<Requests[Type][2]>} [options]
 * @returns {Promise<Requests[Type][1]>}
 */
export function call(type, fields, options = {}) {
  return options.signal?.aborted ? new Promise(() => {}) : host.call({ type, ...fields }, options);
}

export const about = call("about", {});
