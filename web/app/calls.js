// The calls that are open on one channel: a socket, or a worker.

import { say } from "./language.js";

/**
 * @param {Reply} reply
 * @returns {unknown}
 */
export function unwrap({ answer, refusal }) {
  if (refusal !== undefined) throw new Error(say(refusal));
  return answer;
}

export class Calls {
  /** @type {Map<number, {request: object, take: (reply: Reply) => void}>} Oldest first. */
  open = new Map();
  #count = 0;

  /**
   * @param {object} request
   * @param {CallOptions} options
   * @param {(id: number) => () => void} start Sends the request, and returns what stops it.
   * @returns {Promise<unknown>}
   */
  add(request, { signal, onNews }, start) {
    const id = ++this.#count;
    const last = new Promise((resolve) => {
      /** @type {(reply: Reply) => void} */
      const take = (reply) => {
        if ("news" in reply) return onNews?.(reply.news);
        this.open.delete(id);
        resolve(reply);
      };
      this.open.set(id, { request, take });
    });
    const stop = start(id);
    signal?.addEventListener("abort", () => this.open.delete(id) && stop());
    return last.then(unwrap);
  }

  /**
   * A refusal without an id ends every call.
   * @param {Reply} reply
   * @returns {void}
   */
  receive(reply) {
    if (reply.id !== undefined) this.open.get(reply.id)?.take(reply);
    else if (reply.refusal) [...this.open.values()].forEach(({ take }) => take(reply));
  }
}
