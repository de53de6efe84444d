// The large things that a browser keeps: analyses and, on the static site, tables and finished games.

import { t } from "./language.js";

/** @typedef {"studies" | "trees" | "tables" | "games"} Shelf */
/** @type {Shelf[]} */
const SHELVES = ["studies", "trees", "tables", "games"];
/** @type {Promise<IDBDatabase> | undefined} */
let opened;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("kaya", 1);
    request.onupgradeneeded = () => SHELVES.forEach((name) => request.result.createObjectStore(name, { autoIncrement: true }));
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * Runs one transaction, and gives the result of the request that `work` returns.
 * @template T
 * @param {(shelf: (name: Shelf) => IDBObjectStore) => IDBRequest<T>} work
 * @returns {Promise<T>}
 */
export async function transact(work) {
  try {
    const transaction = (await (opened ??= open())).transaction(SHELVES, "readwrite");
    const request = work((name) => transaction.objectStore(name));
    await new Promise((resolve, reject) => {
      transaction.oncomplete = resolve;
      transaction.onabort = () => reject(transaction.error);
    });
    return request.result;
  } catch (error) {
    throw new Error(t("This browser cannot save anything here: {0}", String(error)), { cause: error });
  }
}
