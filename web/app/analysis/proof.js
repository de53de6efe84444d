// Proving the position on the board, and then answering any defence by the proof.

import { byId } from "../../shared/dom.js";
import { showOnly } from "../controls.js";
import { call } from "../host.js";
import { colorName, sentences, t } from "../language.js";
import { mover } from "../sheet.js";
import { refreshBook } from "./book.js";
import { mark } from "./display.js";
import { goTo, notify, onStop, play, study } from "./study.js";

/** @type {{node: import("./tree.js").Node, sheet: Sheet, winner?: Color} | undefined} It has a winner once it is done. */
let proof;

/** @type {() => boolean} */
export const isProving = () => proof !== undefined;
/** @type {() => void} */
export const endProof = () => void (proof = undefined);
/** @type {(...all: string[]) => void} */
const tell = (...all) => void (byId("proof").textContent = sentences(...all));

/** @returns {void} */
function showState() {
  byId("prove").textContent = !proof ? t("Prove") : proof.winner ? t("End") : t("Cancel");
  byId("prove").ariaPressed = String(isProving());
  showOnly({ proof });
}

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
 * Does what the proof asks at a position: to finish it, or to show or play its move.
 * @param {import("./study.js").Stop} stop
 * @returns {Promise<void>}
 */
export async function followProof({ game, node, isPlayed, signal }) {
  if (!proof) return;
  if (!proof.winner) {
    tell(t("Thinking…"));
    try {
      const { winner, moves } = await call("prove", { game }, { signal, onNews: showProgress });
      [proof.winner, node.percent, isPlayed] = [winner, winner === "black" ? 100 : 0, true];
      notify("");
      mark("proof", []);
      tell(t("Proved: {0} wins within {1} moves.", colorName(winner), moves), t("Try any defence, and Kaya answers by the proof."));
      refreshBook();
    } catch (error) {
      endProof();
      return notify(error);
    } finally {
      showState();
    }
  }
  if (mover(game) !== proof.winner) return;
  const { point, moves } = await call("follow_proof", { game }, { signal });
  node.percent = proof.winner === "black" ? 100 : 0;
  mark("proof", [{ point, kind: "win", text: t("W{0}", moves) }]);
  if (!isPlayed) return;
  node.child(point).percent = node.percent;
  play(point);
}

onStop(({ node }) => {
  const isLeft = proof?.winner ? !node.path().includes(proof.node) : node !== proof?.node;
  if (isLeft || proof?.sheet !== study.sheet) endProof();
  showState();
});
byId("prove").onclick = () => {
  proof = proof ? undefined : { node: study.node, sheet: study.sheet };
  notify("");
  tell(t("The game is over."));
  goTo();
};
