// A worker that runs the WebAssembly module, as the page sees it.

import { Calls } from "../app/calls.js";
import { t } from "../app/language.js";

/** Compiled once for all threads. Streaming would need the file host to name the right type. */
const compiled = fetch(new URL("kaya.wasm", import.meta.url)).then(async (response) => WebAssembly.compile(await response.arrayBuffer()));

export class Thread {
  #calls = new Calls();
  #worker = new Worker(new URL("worker.js", import.meta.url));
  #ready;

  constructor() {
    this.#worker.onmessage = ({ data: { id, json } }) => this.#calls.receive({ id, ...(json ? JSON.parse(json) : { refusal: t("The engine has failed.") }) });
    this.#worker.onerror = () => this.#calls.receive({ refusal: t("The engine has failed.") });
    this.#ready = compiled.then(
      (module) => this.#worker.postMessage({ module }),
      (error) => Promise.reject(new Error(t("The engine cannot be loaded in this browser: {0}", String(error)))),
    );
    this.#ready.catch(() => {});
  }

  /**
   * A busy worker reads no messages, and memory can be shared with it only under special headers. So each
   * call comes with the address of a blob, which the worker keeps trying, and revoking that stops the call.
   * @param {object} request
   * @param {CallOptions} [options]
   * @returns {Promise<any>}
   */
  async call(request, options = {}) {
    await this.#ready;
    if (options.signal?.aborted) return new Promise(() => {});
    const permit = options.signal && URL.createObjectURL(new Blob());
    const revoke = () => void (permit && URL.revokeObjectURL(permit));
    const start = /** @param {number} id */ (id) => {
      this.#worker.postMessage({ id, request: JSON.stringify(request), file: options.file, permit });
      return revoke;
    };
    return this.#calls.add(request, options, start).finally(revoke);
  }
}
