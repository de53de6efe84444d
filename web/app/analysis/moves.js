// The tree as it is walked: the line through the position, the other moves at each fork, the comment and the chart.

import { chart } from "../../shared/chart.js";
import { byId, html, reveal } from "../../shared/dom.js";
import { button, confirmed, field } from "../controls.js";
import { t } from "../language.js";
import { addressOf } from "../sheet.js";
import { gameAt, goTo, onStop, save, study } from "./study.js";

/** @typedef {import("./tree.js").Node} Node */

/** The other moves that are named at a fork, unless it is beside the position on the board. */
const OTHERS_SHOWN = 3;

/**
 * @param {number} stride
 * @returns {void}
 */
export function step(stride) {
  const line = study.node.line();
  const target = line[Math.max(0, Math.min(line.length - 1, study.node.ply + stride))];
  if (target !== study.node) goTo(target);
}

/**
 * Goes to the next or the previous alternative to the last move.
 * @param {number} stride
 * @returns {void}
 */
export function switchVariation(stride) {
  const siblings = study.node.parent?.children ?? [];
  if (siblings.length > 1) goTo(siblings.at((siblings.indexOf(study.node) + stride) % siblings.length));
}

/** @returns {Promise<void>} */
export async function prune() {
  const { node } = study;
  const isLarge = node.children.length || node.notes;
  if (!node.parent || (isLarge && !(await confirmed(t("Delete this move, with its comment and all that follows it?"), t("Delete"))))) return;
  [node.parent.children, node.parent.next] = [node.parent.children.filter((child) => child !== node), undefined];
  goTo(node.parent);
  void save();
}

/** @returns {void} */
function promote() {
  for (const node of study.node.path()) {
    if (node.parent) node.parent.children = [node, ...node.parent.children.filter((child) => child !== node)];
  }
  goTo();
  void save();
}

/** @returns {void} */
export function drawChart() {
  const line = study.node.line();
  const picture = chart(line.map(({ percent }) => percent), study.node.ply, (ply) => goTo(line[ply]));
  byId("score-chart").replaceChildren(...(line.length > 1 ? [picture] : []));
}

/**
 * @param {Node} node
 * @param {string} [number]
 * @returns {HTMLElement}
 */
function chip(node, number = "") {
  const label = node.parent ? `${number}${node.point ?? t("pass")}` : t("Start position");
  const one = button(label, () => (goTo(node), /** @type {HTMLElement | null} */ (byId("tree").querySelector("[aria-current]"))?.focus()));
  one.classList.toggle("noted", Boolean(node.notes?.comment || node.notes?.is_marked));
  one.ariaCurrent = node === study.node ? "true" : null;
  return one;
}

/**
 * @param {Node} node
 * @returns {HTMLElement[]} Its chip, and those of its alternatives.
 */
function withOthers(node) {
  const others = node.parent?.children.filter((child) => child !== node) ?? [];
  const shown = node === study.node || node.parent === study.node ? others : others.slice(0, OTHERS_SHOWN);
  const more = others.length > shown.length ? `+${others.length - shown.length}` : "";
  return [chip(node, `${node.ply}. `), ...(others.length ? [html("span", { class: "others" }, ...shown.map((other) => chip(other)), more)] : [])];
}

onStop(({ node }) => {
  const line = node.line();
  byId("tree").replaceChildren(...line.flatMap(withOthers));
  reveal(byId("tree"));
  field("note").value = node.notes?.comment ?? "";
  /** @type {(path: Node[]) => boolean} */
  const isMain = (path) => path.every((one) => !one.parent || one.parent.children[0] === one);
  byId("promote").toggleAttribute("disabled", isMain(node.path()));
  byId("prune").toggleAttribute("disabled", !node.parent);
  byId("study-review").hidden = line.length < 2;
  // The file's result is that of its main line.
  byId("study-review").setAttribute("href", addressOf("review", { ...gameAt(line.at(-1)), result: isMain(line) ? study.sheet.result : null }));
  drawChart();
});
byId("note").oninput = () => {
  study.node.annotate({ comment: field("note").value });
  void save();
};
byId("promote").onclick = promote;
byId("prune").onclick = prune;
