// The analysis that is open: its tree, the position on the board, and the address and the copy on disk that follow them.

import { byId } from "../../shared/dom.js";
import { notices } from "../controls.js";
import { call } from "../host.js";
import { t } from "../language.js";
import { randomToken, recall, remember } from "../settings.js";
import { addressOf, blankSheet, sheetIn } from "../sheet.js";
import { leaveForNextPage, loadStudy, saveStudy } from "./saving.js";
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
export const study = { id: randomToken(), loaded: 0, isEdited: false, sheet: blankSheet(), root, node: root };

/** @type {((stop: Stop) => void)[]} */
const listeners = [];
let stay = new AbortController();
/** @type {AbortSignal} It comes when the screen is left. */
let visit = AbortSignal.abort();
/** `writes` counts those under way, and `isUnsaved` says that a change has come since the last began. */
let [writes, isUnsaved, addressTimer] = [0, false, 0];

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
  if (byId("analysis-notice").classList.contains("alarm")) notify("");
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
  if (addressTimer) return;
  const address = positionAddress();
  if (visit.aborted || (location.hash === address && history.state?.study === study.id)) return;
  history.replaceState({ study: study.id }, "", address);
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    writeAddress();
  }, 350);
}

/**
 * Saves the tree after a change. Changes that come during a write share the next.
 * @returns {void}
 */
export function save() {
  study.isEdited = isUnsaved = true;
  if (!writes) void write();
}

/** @returns {Promise<void>} */
async function write() {
  isUnsaved = false;
  writes++;
  remember("study", study.id);
  await saveStudy(study.id, study.loaded, gameAt(), flatten(study.root)).catch(notify);
  if (--writes === 0 && isUnsaved) await write();
}

addEventListener("pagehide", () => writes && leaveForNextPage(study.id, study.loaded, gameAt(), flatten(study.root)));

/**
 * Plays moves from the position on the board.
 * @param {(string | null)[]} moves
 * @returns {void}
 */
export function play(...moves) {
  notify("");
  goTo(follow(study.node, moves), true);
  save();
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
  Object.assign(study, { id, loaded, isEdited: loaded > 0, sheet: { ...game, moves: [] }, root: tree, node: follow(tree, game.moves) });
  remember("study", id);
  if (!loaded && (tree.children.length || tree.notes || game.stones.flat().length)) void write();
}

/**
 * Opens another analysis. The one that was open stays saved, and Back returns to it.
 * @param {Sheet} game
 * @param {Node} [tree]
 * @param {boolean} [mayReplace] Whether it takes that one's place instead, if nothing was changed there.
 * @returns {void}
 */
export function begin(game, tree = new Node(), mayReplace = false) {
  if (visit.aborted) return;
  if (isUnsaved) void write();
  const id = mayReplace && !study.isEdited ? study.id : randomToken();
  if (id !== study.id) {
    history.replaceState({ study: study.id }, "", positionAddress());
    history.pushState({ study: id }, "");
  }
  adopt(id, 0, game, tree);
  notify("");
  goTo();
}

/**
 * An id that a game has each time it is handed over, so that it opens with the variations of the last time.
 * @param {Sheet} game
 * @returns {string}
 */
function idOf(game) {
  const hash = [...addressOf("analysis", game)].reduce((sum, letter) => Math.imul(sum ^ letter.charCodeAt(0), 16777619), 0);
  return game.moves.length ? `game${hash >>> 0}` : randomToken();
}

/**
 * Opens a saved analysis, at the `addressed` position if it has that. It may have been turned or cut since.
 * @param {string} id
 * @param {Sheet | undefined} addressed
 * @param {boolean} mustFit Whether to leave it shut if it lacks that position.
 * @returns {Promise<(() => void) | "unfit" | undefined>} What opens it, if there is one.
 */
async function findSaved(id, addressed, mustFit) {
  const found = await loadStudy(id);
  if (!found) return undefined;
  const [{ game, time }, tree] = [found.saved, grow(found.nodes)];
  /** @type {(sheet: Sheet) => string} */
  const start = ({ rule, size, stones, first }) => JSON.stringify([rule, size, stones, first]);
  const fits = addressed && start(addressed) === start(game) && tree.find(addressed.moves);
  return !fits && mustFit ? "unfit" : () => adopt(id, time, fits ? { ...game, moves: addressed.moves } : game, tree);
}

/**
 * Opens what the address asks for: a saved analysis, a position, or else the last analysis.
 * @param {import("../main.js").Arrival} arrival
 * @returns {Promise<void>}
 */
export async function arrive({ path, query, signal }) {
  signal.addEventListener("abort", () => stay.abort());
  if (isUnsaved) void write();
  /** @type {unknown} */
  let trouble = "";
  /** @type {Sheet | undefined} */
  let addressed;
  try {
    if (query.size) addressed = sheetIn(query);
  } catch (error) {
    trouble = error;
  }
  const known = path || history.state?.study || (query.size ? "" : recall("study"));
  const id = known || idOf(addressed ?? blankSheet());
  try {
    const open = await findSaved(id, addressed, !known);
    if (signal.aborted) return;
    if (typeof open === "function") open();
    else adopt(open === "unfit" ? randomToken() : id, 0, addressed ?? blankSheet(), new Node());
    if (path && !open) trouble = new Error(t("This analysis is not in this browser. Its link to a position is under File."));
  } catch (error) {
    // With no storage, what is in memory is all there is.
    if (signal.aborted) return;
    if (addressed && id !== study.id) adopt(id, 0, addressed, new Node());
    trouble = error;
  }
  visit = signal;
  goTo(study.node.path()[Number(query.get("at") ?? NaN)]);
  notify(trouble);
}
