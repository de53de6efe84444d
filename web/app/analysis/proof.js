// Proving the position on the board, and then answering any defence by the proof.

import { byId } from "../../shared/dom.js";
import { showOnly } from "../controls.js";
import { call, onLine } from "../host.js";
import { colorName, sentences, t } from "../language.js";
import { mover } from "../sheet.js";
import { refreshBook } from "./book.js";
import { mark } from "./display.js";
import { gameAt, goTo, onStop, play, study } from "./study.js";

/** @typedef {import("./tree.js").Node} Node */
/**
 * @typedef {object} Proof
 * @property {Node} node Where it begins.
 * @property {Sheet} sheet The analysis's start at that time.
 * @property {Map<Node, string>} moves The winner's, as far as they have been asked for.
 * @property {Color} [winner] Known once it is done.
 * @property {boolean} [isHeld] Whether the host has it. A server keeps it only as long as the connection lasts.
 */

/** @type {Proof | undefined} */
let proof;

/** @type {() => boolean} */
export const isProving = () => proof !== undefined;
/** @type {(...all: string[]) => void} */
const tell = (...all) => void (byId("proof").textContent = sentences(...all));

/**
 * @param {Proof | undefined} next
 * @returns {void}
 */
function setProof(next) {
  proof = next;
  byId("prove").textContent = !proof ? t("Prove") : proof.winner ? t("End") : t("Cancel");
  byId("prove").ariaPressed = String(isProving());
  byId("proof").ariaBusy = String(!proof?.winner);
  showOnly({ proof });
}

/** @type {() => void} */
export const endProof = () => setProof(undefined);

/**
 * @param {Requests["prove"][2]} status
 * @returns {void}
 */
function showProgress({ winner, attack, beaten, defences, positions }) {
  if (!winner) return;
  tell(t("Proving a win for {0}…", colorName(winner)), defences ? t("Replies beaten: {0} of {1}.", beaten.length, defences) : "", t("Positions: {0}.", positions));
  /** @type {Mark[]} */
  const marks = beaten.map((point) => ({ point, kind: "lost" }));
  mark("proof", attack ? [...marks, { point: attack, kind: "hint", text: "?" }] : marks);
}

/**
 * @param {Proof} open
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
async function prove(open, signal) {
  const { winner, moves } = await call("prove", { game: gameAt(open.node) }, { signal, onNews: open.winner ? undefined : showProgress });
  open.node.percent = winner === "black" ? 100 : 0;
  setProof(Object.assign(open, { winner, isHeld: true }));
  mark("proof", []);
  tell(t("Proved: {0} wins within {1} moves.", colorName(winner), moves), t("Try any defence, and Kaya answers by the proof."));
  refreshBook();
}

/**
 * Does what the proof asks at a position: to finish it, or to show or play its move.
 * @param {import("./study.js").Stop} stop
 * @param {boolean} isOver Whether the game is.
 * @returns {Promise<void>}
 */
export async function followProof({ game, node, isPlayed, signal }, isOver) {
  const open = proof;
  if (!open || (isOver && open.winner)) return;
  const answers = isPlayed || !open.winner;
  if (!open.isHeld) await prove(open, signal);
  if (mover(game) !== open.winner) return;
  const { point, moves } = await call("follow_proof", { game }, { signal }).catch(async (error) => {
    if (open.isHeld) throw error;
    await prove(open, signal);
    return call("follow_proof", { game }, { signal });
  });
  open.moves.set(node, point);
  node.percent = open.node.percent;
  mark("proof", [{ point, kind: "win", text: t("W{0}", moves) }]);
  if (!answers) return;
  node.child(point).percent = node.percent;
  play(point);
}

/**
 * Whether the way to `node` leads through the proof's start, and has only the proof's moves for the winner.
 * @param {Proof} proof
 * @param {Node} node
 * @returns {boolean}
 */
function covers({ node: start, sheet, moves, winner }, node) {
  const path = node.path();
  /** @type {(step: Node) => boolean} */
  const keepsToIt = ({ ply, point }) => mover(sheet, ply - 1) !== winner || moves.get(path[ply - 1]) === point;
  return sheet === study.sheet && (winner ? path[start.ply] === start && path.slice(start.ply + 1).every(keepsToIt) : node === start);
}

onStop(({ node }) => setProof(proof && covers(proof, node) ? proof : undefined));
onLine(() => proof && (proof.isHeld = false));
byId("prove").onclick = () => {
  setProof(proof ? undefined : { node: study.node, sheet: study.sheet, moves: new Map() });
  tell(t("Thinking…"));
  goTo();
};
