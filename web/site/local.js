// The static site's host: two workers, so that the rules answer while the engine thinks, and tables that the browser keeps.

import { transact } from "../app/database.js";
import { t } from "../app/language.js";
import { Thread } from "./thread.js";

/** @typedef {{table: string, session: object, view: View, time: number}} Stored */

const THINKING = ["hint", "analyse", "review", "advise", "prove", "follow_proof"];
/** The tables, and the games, that are listed at a time. */
const LISTED = 24;
/** A stone that lands at once is hard to notice. */
const PAUSE_MS = 250;

const [rules, engine] = [new Thread(), new Thread()];
/** Each names a table that has changed, in this page or in another. */
const [news, listening] = [new BroadcastChannel("kaya.tables"), new BroadcastChannel("kaya.tables")];
/** @type {Promise<unknown>} Changes take turns. */
let lastChange = Promise.resolve();

/** @type {(table: string) => Promise<Stored | undefined>} */
const load = (table) => transact((shelf) => shelf("tables").get(table));

/**
 * Gives a table's session to the rules with `request`, and keeps what comes back.
 * @param {string} table
 * @param {{type: string} & Record<string, unknown>} request
 * @returns {Promise<null>}
 */
function change(table, request) {
  const work = async () => {
    const old = await load(table);
    if (request.type === "new_session" && old) return null;
    if (request.type !== "new_session" && !old) throw new Error(t("This table has ended, or never was."));
    const { session, view, finished } = await rules.call({ ...request, session: old?.session });
    await transact((shelf) => {
      if (finished) shelf("games").add({ time: Math.floor(Date.now() / 1000), game: finished });
      return shelf("tables").put({ table, session, view, time: Date.now() }, table);
    });
    news.postMessage(table);
    return null;
  };
  return (lastChange = lastChange.then(work, work));
}

/**
 * Tells of a table at each change, and moves for the computer.
 * @param {string} table
 * @param {CallOptions<View>} options
 * @returns {Promise<null>} Only if there is no such table.
 */
function watch(table, { signal, onNews }) {
  let thinking = new AbortController();
  signal?.addEventListener("abort", () => thinking.abort());
  return new Promise((resolve, reject) => {
    const look = async () => {
      thinking.abort();
      const own = (thinking = new AbortController()).signal;
      const stored = await load(table);
      if (own.aborted) return;
      if (!stored) return resolve(null);
      // A view that an older release has stored may lack something.
      const { view } = await rules.call({ type: "view", session: stored.session });
      if (own.aborted) return;
      onNews?.(view);
      if (!view.thinking) return;
      const request = { type: "computer_move", session: stored.session, seed: crypto.getRandomValues(new Uint32Array(1))[0] };
      const [point] = await Promise.all([engine.call(request, { signal: own }), new Promise((wake) => setTimeout(wake, PAUSE_MS))]);
      await change(table, { type: "play_for_computer", point, version: view.version });
    };
    listening.addEventListener("message", ({ data }) => data === table && look().catch(reject), { signal });
    look().catch(reject);
  });
}

/** @type {Record<string, ((request: any, options: CallOptions) => Promise<unknown>) | undefined>} */
const OWN = {
  about: async () => ({}),
  open: ({ table, wish }) => change(table, { type: "new_session", wish }),
  act: ({ table, action }) => change(table, { type: "act", action }),
  watch: ({ table }, options) => watch(table, options),
  async tables() {
    /** @type {Stored[]} */
    const all = await transact((shelf) => shelf("tables").getAll());
    return all.filter(({ view }) => view.version > 0).sort((one, other) => other.time - one.time).slice(0, LISTED);
  },
  async games({ skipped }) {
    const all = (await transact((shelf) => shelf("games").getAll())).reverse();
    return { games: all.slice(skipped, skipped + LISTED), has_more: all.length > skipped + LISTED };
  },
};

/** @type {Host} */
export const host = {
  onLine() {},
  async call(request, options) {
    if (THINKING.includes(request.type)) return engine.call(request, options);
    // The rest is quick, so a stop only needs its answer dropped.
    const answer = await (OWN[request.type]?.(request, options) ?? rules.call(request, { file: options.file }));
    return options.signal?.aborted ? new Promise(() => {}) : answer;
  },
};

// Only HTTPS and this computer have service workers. Elsewhere the site works, but not offline.
navigator.serviceWorker?.register(new URL("../offline.js", import.meta.url)).catch(console.warn);
