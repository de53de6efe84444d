// The analysis that is open: its tree, the position on the board, and the address and the copy on disk that follow them.

import { notices } from "../controls.js";
import { call } from "../host.js";
import { t } from "../language.js";
import { randomToken, recall, remember } from "../settings.js";
import { addressOf, blankSheet, sheetIn } from "../sheet.js";
import { loadStudy, saveStudy } from "./saving.js";
import { Node, flatten, grow, movesTo } from "./tree.js";

/**
 * One stay at a position.
 * @typedef {object} Stop
 * @property {Node} node
 * @property {Sheet} game
 * @property {Promise<Facts>} facts It never settles if the host refuses the position.
 * @property {boolean} isPlayed Whether a move has just led here, and not a step through the tree.
 * @property {AbortSignal} signal It comes when the stay ends.
 */

export const notify = notices("analysis-notice");
const root = new Node();
/** `sheet` has the start, and no moves. `loaded` is the time of the saved version that was opened. */
export const study = { id: randomToken(), loaded: 0, sheet: blankSheet(), root, node: root };

/** @type {((stop: Stop) => void)[]} */
const listeners = [];
let stay = new AbortController();
/** @type {AbortSignal} It comes when the screen is left. */
let visit = AbortSignal.abort();
let [isSaving, isUnsaved, addressTimer] = [false, false, 0];

/** @type {(listener: (stop: Stop) => void) => void} */
export const onStop = (listener) => void listeners.push(listener);
/** @type {(node?: Node) => Sheet} */
export const gameAt = (node = study.node) => ({ ...study.sheet, moves: movesTo(node) });
/** @type {() => string} */
export const positionAddress = () => addressOf("analysis", { ...gameAt(), names: ["", ""], result: null, date: "" });

/**
 * Puts a position on the board.
 * @param {Node} [node]
 * @param {boolean} [isPlayed]
 * @returns {void}
 */
export function goTo(node = study.node, isPlayed = false) {
  study.node = node;
  for (const step of node.path()) if (step.parent) step.parent.next = step;
  stay.abort();
  if (visit.aborted) return;
  stay = new AbortController();
  writeAddress();
  const [game, { signal }] = [gameAt(), stay];
  /** @type {Promise<Facts>} */
  const facts = new Promise((resolve) => call("position", { game }, { signal }).then(resolve, notify));
  listeners.forEach((listener) => listener({ node, game, facts, isPlayed, signal }));
}

/**
 * Browsers refuse more than a few changes of address a second, which a held key would make.
 * @returns {void}
 */
function writeAddress() {
  const write = () => visit.aborted || history.replaceState({ study: study.id }, "", positionAddress());
  if (addressTimer) clearTimeout(addressTimer);
  else write();
  addressTimer = setTimeout(() => ((addressTimer = 0), write()), 300);
}

/**
 * Saves the tree after a change. Changes that come during a write share the next.
 * @returns {Promise<void>}
 */
export async function save() {
  isUnsaved = true;
  if (isSaving) return;
  isSaving = true;
  while (isUnsaved) await write();
  isSaving = false;
}

/** @returns {Promise<unknown>} */
function write() {
  isUnsaved = false;
  remember("study", study.id);
  return saveStudy(study.id, study.loaded, gameAt(), flatten(study.root)).catch(notify);
}

/**
 * Plays moves from the position on the board.
 * @param {(string | null)[]} moves
 * @returns {void}
 */
export function play(...moves) {
  notify("");
  goTo(follow(study.node, moves), true);
  void save();
}

/** @type {(from: Node, moves: (string | null)[]) => Node} */
const follow = (from, moves) => moves.reduce((node, point) => node.child(point), from);

/**
 * @param {string} id
 * @param {number} loaded
 * @param {Sheet} game Its moves are put on the board.
 * @param {Node} tree
 * @returns {void}
 */
function adopt(id, loaded, game, tree) {
  if (isUnsaved) void write();
  Object.assign(study, { id, loaded, sheet: { ...game, moves: [] }, root: tree, node: follow(tree, game.moves) });
}

/**
 * Opens another analysis. The one that was open stays saved, and Back returns to it.
 * @param {Sheet} game
 * @param {Node} [tree]
 * @returns {void}
 */
export function begin(game, tree = new Node()) {
  if (visit.aborted) return;
  history.replaceState({ study: study.id }, "", positionAddress());
  history.pushState(null, "");
  adopt(randomToken(), 0, game, tree);
  remember("study", study.id);
  notify("");
  goTo();
  if (tree.children.length || tree.notes || game.stones.flat().length) void save();
}

/**
 * Opens what the address asks for: a saved analysis, a position, or else the last analysis.
 * @param {import("../main.js").Arrival} arrival
 * @returns {Promise<void>}
 */
export async function arrive({ path, query, signal }) {
  signal.addEventListener("abort", () => stay.abort());
  notify("");
  /** @type {Sheet | undefined} */
  let addressed;
  try {
    if (query.size) addressed = sheetIn(query);
  } catch (error) {
    notify(error);
  }
  const id = path || history.state?.study || (query.size ? "" : recall("study"));
  const found = id ? await loadStudy(id).catch(notify) : undefined;
  if (signal.aborted) return;
  if (path && !found) notify(new Error(t("This analysis is not in this browser. Its link to a position is under File.")));
  if (found) {
    // The address is newer than the saved position, unless the board has been turned or set up since.
    const [{ game, time }, start] = [found.saved, /** @type {(sheet: Sheet) => string} */ (sheet) => String([sheet.size, sheet.stones.map(String), sheet.first])];
    adopt(id, time, addressed && start(addressed) === start(game) ? { ...game, moves: addressed.moves } : game, grow(found.nodes));
  } else if (addressed || query.size || id !== study.id) {
    adopt(randomToken(), 0, addressed ?? blankSheet(), new Node());
  }
  remember("study", study.id);
  visit = signal;
  goTo(study.node.path()[Number(query.get("at") ?? NaN)]);
  // A game that was handed over whole would be lost with the next change of address.
  if (!found && study.root.children.length) void save();
}
