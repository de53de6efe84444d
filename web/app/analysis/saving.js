// The analyses that this browser keeps.

import { transact } from "../database.js";
import { randomToken } from "../settings.js";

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

/** @returns {Promise<Saved[]>} Latest first. */
export async function listStudies() {
  return (await transact((shelf) => shelf("studies").getAll())).sort((one, other) => other.time - one.time);
}

/**
 * @param {string} id
 * @returns {Promise<{saved: Saved, nodes: FlatNode[]} | undefined>}
 */
export async function loadStudy(id) {
  /** @type {IDBRequest<FlatNode[]> | undefined} */
  let tree;
  const saved = await transact((shelf) => ((tree = shelf("trees").get(id)), shelf("studies").get(id)));
  return saved && tree && { saved, nodes: tree.result };
}

/**
 * Saves an analysis. If another page has changed it since `loaded`, that page's version stays as a copy.
 * @param {string} id
 * @param {number} loaded The time of the version that this one grew from.
 * @param {Sheet} game
 * @param {FlatNode[]} nodes
 * @returns {Promise<unknown>}
 */
export function saveStudy(id, loaded, game, nodes) {
  return transact((shelf) => {
    /** @type {(saved: Saved, tree: FlatNode[]) => void} */
    const put = (saved, tree) => void (shelf("studies").put(saved, saved.id), shelf("trees").put(tree, saved.id));
    const [old, own] = [shelf("studies").get(id), { id, writer: PAGE, time: Date.now(), game, moves: nodes.length - 1 }];
    old.onsuccess = () => {
      if (!old.result || old.result.writer === PAGE || old.result.time === loaded) return put(own, nodes);
      const theirs = shelf("trees").get(id);
      theirs.onsuccess = () => (put({ ...old.result, id: randomToken() }, theirs.result), put(own, nodes));
    };
    return old;
  });
}

/**
 * @param {string} id
 * @returns {Promise<unknown>}
 */
export function deleteStudy(id) {
  return transact((shelf) => (shelf("trees").delete(id), shelf("studies").delete(id)));
}
