// Runs the WebAssembly module, one call after another. `web/wasm/` is the other end, and `thread.js` the page's.

/** @typedef {{memory: WebAssembly.Memory, reserve: (length: number) => number, answer: (requestLength: number) => void}} Exports */
/** @typedef {{id: number, request: string, file?: Blob, permit?: string}} Job */

/** How often a call looks whether it has been stopped. A look takes about a millisecond. */
const LOOK_MS = 35;

/** @type {WebAssembly.Module} */
let module;
/** @type {Exports | undefined} */
let kaya;
/** @type {Job} */
let job;
let nextLook = 0;
/** @type {Promise<void>} */
let queue = Promise.resolve();

/** @returns {boolean} */
function isStopped() {
  if (!job.permit || performance.now() < nextLook) return false;
  try {
    const look = new XMLHttpRequest();
    look.open("GET", job.permit, false);
    look.send();
    nextLook = performance.now() + LOOK_MS;
    return false;
  } catch {
    return true;
  }
}

/** @type {(start: number, length: number) => Uint8Array} An address of 2 GB or more comes as a negative number. */
const bytesAt = (start, length) => new Uint8Array(/** @type {Exports} */ (kaya).memory.buffer, start >>> 0, length);

const host = {
  now: () => performance.now(),
  is_stopped: isStopped,
  /** @type {(start: number, length: number) => void} */
  emit: (start, length) => postMessage({ id: job.id, json: new TextDecoder().decode(bytesAt(start, length)) }),
};

/**
 * @param {Job} next
 * @returns {Promise<void>}
 */
async function run(next) {
  [job, nextLook] = [next, 0];
  try {
    if (isStopped()) return;
    kaya ??= /** @type {Exports} */ ((await WebAssembly.instantiate(module, { host })).exports);
    const [request, file] = [new TextEncoder().encode(job.request), new Uint8Array((await job.file?.arrayBuffer()) ?? new ArrayBuffer(0))];
    const length = request.length + file.length;
    const input = bytesAt(kaya.reserve(length), length);
    input.set(request);
    input.set(file, request.length);
    kaya.answer(request.length);
  } catch (error) {
    // After a trap, as when memory runs out, the instance cannot be trusted.
    console.error(error);
    kaya = undefined;
    postMessage({ id: job.id });
  }
}

onmessage = ({ data }) => (data.module ? (module = data.module) : (queue = queue.then(() => run(data))));
