// The analyses that this browser keeps.

import { transact } from "../database.js";
import { randomToken, recall, remember } from "../settings.js";

/**
 * What a list needs to know of one. Its tree is on a shelf of its own.
 * @typedef {object} Saved
 * @property {string} id
 * @property {string} writer The page that wrote it last.
 * @property {number} time
 * @property {Sheet} game With the moves that were on the board.
 * @property {number} moves How many the tree has.
 */

const PAGE = randomToken();

/**
 * A page that is closing cannot wait for the database, so it leaves its last change for the next page to save.
 * @param {Parameters<typeof saveStudy>} change
 * @returns {void}
 */
export function leaveForNextPage(...change) {
  remember("unsaved", JSON.stringify([...change, PAGE]));
}

/** @returns {Promise<void>} */
async function saveLeftOver() {
  const change = recall("unsaved");
  if (!change) return;
  await saveStudy(.../** @type {Parameters<typeof saveStudy>} */ (JSON.parse(change)));
  remember("unsaved", "");
}

/** @returns {Promise<Saved[]>} Latest first. */
export async function listStudies() {
  await saveLeftOver();
  return (await transact((shelf) => shelf("studies").getAll())).sort((one, other) => other.time - one.time);
}

/**
 * @param {string} id
 * @returns {Promise<{saved: Saved, nodes: FlatNode[]} | undefined>}
 */
export async function loadStudy(id) {
  await saveLeftOver();
  const [saved, nodes] = await Promise.all([transact((shelf) => shelf("studies").get(id)), transact((shelf) => shelf("trees").get(id))]);
  return saved && nodes && { saved, nodes };
}

/**
 * Saves an analysis. If another page has changed it since `loaded`, that page's version stays as a copy.
 * @param {string} id
 * @param {number} loaded The time of the version that this one grew from.
 * @param {Sheet} game
 * @param {FlatNode[]} nodes
 * @param {string} [writer]
 * @returns {Promise<unknown>}
 */
export function saveStudy(id, loaded, game, nodes, writer = PAGE) {
  return transact((shelf) => {
    /** @type {(saved: Saved, tree: FlatNode[]) => void} */
    const put = (saved, tree) => {
      shelf("studies").put(saved, saved.id);
      shelf("trees").put(tree, saved.id);
    };
    const [old, own] = [shelf("studies").get(id), { id, writer, time: Date.now(), game, moves: nodes.length - 1 }];
    old.onsuccess = () => {
      if (!old.result || old.result.writer === writer || old.result.time === loaded) return put(own, nodes);
      const theirs = shelf("trees").get(id);
      theirs.onsuccess = () => {
        put({ ...old.result, id: randomToken() }, theirs.result);
        put(own, nodes);
      };
    };
    return old;
  });
}

/**
 * @param {string} id
 * @returns {Promise<unknown>}
 */
export function deleteStudy(id) {
  return transact((shelf) => {
    shelf("trees").delete(id);
    return shelf("studies").delete(id);
  });
}
